# The plan for an NVIDIADriver. It has a DaemonSet for each pool, a ServiceAccount for each operating system, and the
# ConfigMaps that all drivers share.
include "common/jq/k8s";
include "renderer/templates/nvidia/sections";
include "renderer/templates/nvidia/driver/digest";
include "renderer/templates/nvidia/driver/ignored";
include "renderer/templates/nvidia/driver/images";
include "renderer/templates/nvidia/driver/pools";
include "renderer/templates/nvidia/driver/volumes";

def _state: {"nvidia.com/gpu-operator.state": "state-driver"};

def _is_vgpu_host: .driverType == "vgpu-host-manager";

# In: the resource. Out: [upstream's name, one that no other pool can have].
def _daemonset_names($pool):
  def _hashed($seed): ($seed | name_hash) as $hash | "\(.[:62 - ($hash | length)])-\($hash)";
  ([.metadata.uid // "", ($pool.kernel // $pool.ostree | values)] | join("-")) as $seed
  | "nvidia-\(.spec.driverType // "gpu")-driver-\($pool.tag)"
  | (safe_name | split(".") | join("-") | _hashed("\($seed)-\($pool.tag)")) as $own
  | [(_hashed($seed) | select(is_valid_name)) // $own, $own];

# In: the summary of a DaemonSet. Whether it was made for the pool.
def _serves($pool):
  if pool_of then pool_of == $pool.value
  else
    .os == $pool.tag[:63] and selected_value("kernel-version.full") == $pool.kernel
    and selected_value("system-os_release.OSTREE_VERSION") == $pool.ostree
  end;

# In: the input of `plan`. Out: {pool, name} for each pool. A deployed DaemonSet keeps its name, even if the hash in it
# is of the UID that the resource had before a restore. Upstream cuts a long name, so two pools may get the same one,
# and those pools get names of rigger's own.
def _named_pools:
  . as {$resource, $existing, $family}
  | "DaemonSet/\($family.namespace)/" as $prefix
  | [ $existing | to_entries | sort_by(.value.unowned, .key)[]
      | select(.key | startswith("\($prefix)nvidia-\($resource.spec.driverType // "gpu")-driver-")) ] as $deployed
  | [ .verdict.pools[] as $pool
      | {$pool, name: [$deployed[] | select(.value | _serves($pool)) | .key | ltrimstr($prefix)][0]} ]
  | if all(.name) then .[]
    else
      map(.pool as $pool | . + {names: ($resource | _daemonset_names($pool))})
      | (reduce .[].names[0] as $name ({}; .[$name] += 1)) as $uses
      | .[]
      | .names as [$upstream, $own]
      | { pool,
          name: ( .name
                  // if $uses[$upstream] == 1 and ($existing[$prefix + $upstream] | pool_of) == null then $upstream
                     else $own end ) }
    end;

def _account($pool):
  (.spec | if _is_vgpu_host then "vgpu-manager" else "\(.driverType // "gpu")-driver" end) as $type
  | "nvidia-\($type)-\(.metadata.name)-\($pool.tag)"[:253] | safe_name;

# In: the spec.
def _volumes($pool; $verdict; $live):
  $verdict.files as $files
  | ( select(.usePrecompiled | not)
      | (.repoConfig.name | system_volume("repo"; $pool.id; "spec.repoConfig"; $files)),
        (.certConfig.name | system_volume("cert"; $pool.id; "spec.certConfig"; $files)),
        ( (($pool | is_entitled($live)) and $verdict.openshift == null and (.repoConfig.name // "") == "") as $entitled
          | $pool.id | subscription_volumes($entitled) ) ),
    (.kernelModuleConfig.name | config_volume("/drivers"; $files)),
    (.licensingConfig | licensing_volume(.secretName; .name; .nlsEnabled | or_default(true))),
    (.virtualTopologyConfig.name | topology_volume);

# In: the spec. Out: {probe, modules, warnings}. Upstream gets these two settings wrong. With $inherited they stay
# wrong, with a warning, because a fix would restart the pods.
def _corrections($pool; $inherited):
  (if .usePrecompiled then 5 else 60 end) as $delay
  | { probe: (.startupProbe | startup_probe($delay)),
      modules: [select(.usePrecompiled) | $pool.id | modules_volume] } as $right
  | if $inherited | not then $right
    else
      ({timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3} + .startupProbe) as $partial
      | (.startupProbe != null and $partial != $right.probe and (_is_vgpu_host | not)) as $flawed
      | { probe: (if $flawed then $partial else $right.probe end),
          modules: [],
          warnings: [
            (select($flawed) | inherited_warning("spec.startupProbe"; "has Kubernetes' impatient defaults")),
            ($right.modules[] | inherited_warning("spec.usePrecompiled"; "does not mount the host's /lib/modules")) ] }
    end;

def _digest_fields($pool; $verdict; $images; $volumes; $toolkit):
  ($verdict.openshift | if $pool.kernel then {version} else . end) as $openshift
  | (.rdma.enabled // false) as $rdma
  | { AdditionalVolumeMounts: ([$volumes[].mounts[]] | digest_mounts // null),
      AdditionalVolumes: ([$volumes[] | {name} + .source] | digest_volumes // null),
      CertConfig: .certConfig.name, RepoConfig: .repoConfig.name, KernelModuleConfig: .kernelModuleConfig.name,
      LicensingConfigName: .licensingConfig.secretName, VirtualTopologyConfig: .virtualTopologyConfig.name,
      DriverArgs: .args, DriverEnv: (.env | digest_env // null), DriverImage: $images.main,
      DriverType: (.driverType // "gpu"), KernelModuleType: .kernelModuleType, SecretEnvSource: .secretEnv,
      DriverManagerImage: $images.manager, ManagerEnv: (.manager.env | digest_env // null),
      GDSEnabled: .gds.enabled, GDSImage: $images.gds, GDSEnv: ((.gds | select(.enabled).env | digest_env) // null),
      GDRCopyEnabled: .gdrcopy.enabled, GDRCopyImage: $images.gdrcopy,
      GDRCopyEnv: ((.gdrcopy | select(.enabled).env | digest_env) // null),
      GPUDirectRDMAEnabled: $rdma, PeermemImage: (if $rdma then $images.main else null end),
      UseHostMOFED: ($rdma and .rdma.useHostMofed), HostRoot: $verdict.hostRoot,
      UsePrecompiled: .usePrecompiled, KernelVersion: $pool.kernel,
      OpenshiftVersion: $openshift.version, DTKEnabled: ($toolkit != null), DTKImage: $toolkit.image,
      RHCOSVersion: $toolkit.version, TrustedCAConfigMapName: $openshift.proxy.trustedCA.name,
      HTTPProxy: $openshift.proxy.httpProxy, HTTPSProxy: $openshift.proxy.httpsProxy,
      NoProxy: $openshift.proxy.noProxy };

# In: the spec. Out: the variants for settled_digest, which are the differences that the user has not asked for: the
# default manager image, the two spellings of the host's root, and the order of environment variables with one name.
def _variants($live; $root):
  ({}, (select((.manager.image // "") == "") | {DriverManagerImage: $live.plain.manager}))
  + ({}, (select($root == "" or $root == "/") | {HostRoot: (if $root == "" then "/" else "" end)}))
  + ({}, {DriverEnv: (.env | env_orders)})
  | given;

def _sections($images; $toolkit):
  .resources as $resources
  | def _section($image):
      {image: $image, imagePullPolicy: ((.imagePullPolicy | given) // "IfNotPresent"), resources: $resources};
    def _own($image): _section($image) + {env, imagePullSecrets};
    { main: (_own($images.main) + {hostNetwork, args: (if $toolkit then null else ["init"] + .args end)}),
      manager: (.manager | _own($images.manager)),
      peermem: _section($images.main),
      gds: (.gds | if .enabled then del(.imagePullPolicy) | _own($images.gds) else null end),
      gdrcopy: (.gdrcopy | if .enabled then _own($images.gdrcopy) else null end),
      toolkit: (null | _section($toolkit.image // $images.main)) };

# In: the resource.
def _selectors($pool):
  .metadata.name as $name
  | (.spec.nodeSelector + {"nvidia.com/gpu.present": "true", "nvidia.com/gpu-operator.driver.owner": $name}) as $more
  | (if .spec | _is_vgpu_host then "vgpu-manager" else "driver" end) as $gate
  | $pool | selectors($gate; $name; $more);

# In: the spec.
def _labels($pool; $toolkit):
  { "nvidia.com/node.os-version": $pool.tag[:63], "nvidia.com/precompiled": (.usePrecompiled // false | tostring),
    "app.kubernetes.io/component": (if _is_vgpu_host then "nvidia-vgpu-host-manager" else "nvidia-driver" end) }
  + (if $pool.kernel then {"nvidia.com/precompiled.kernel-version": ($pool.kernel | clean_kernel)} else {} end)
  + ($toolkit | toolkit_labels);

def _settings($family):
  { labels: (.labels // {} | with_entries(select(.key | . == "app" or startswith("app.kubernetes.io/") | not))),
    annotations, podSecurityContext, priorityClassName: ((.priorityClassName | given) // null),
    tolerate: ($family | startup_tolerations), updateStrategy: {type: "OnDelete"} };

# In: the spec. Out: the pod's further `volumes` and `mounts`. The volume of a ConfigMap with no keys is left out of the
# pod, although it counts for the digest.
def _storage($volumes; $toolkit; $proxy):
  [$volumes[] | select(.mounts != [])] as $extra
  | [$toolkit | values | toolkit_volume] as $shared
  | ($extra + $shared + [$proxy.trustedCA.name | given | trusted_ca_volume]) as $all
  | { volumes: ($all | volume_sources),
      mounts: {main: [$all[].mounts[]], peermem: [$extra[].mounts[]], modules: [($shared + $extra)[].mounts[]]} };

# In: the resource. Out: the DaemonSet's names, and where its pods go.
def _identity($pool; $name; $toolkit; $family):
  { name: $name, account: _account($pool), container: "nvidia-driver-ctr", system: $pool.tag, objectLabels: _state,
    selector: {app: $name} }
  + _selectors($pool)
  + ( .spec
      | { labels: (_labels($pool; $toolkit) + {app: $name}), daemonsets: _settings($family), tolerations,
          ownLabels: (if $toolkit then {"openshift.driver-toolkit.rhcos": $pool.ostree} else {} end),
          avoids: ["nvidia-driver", "nvidia-vgpu-manager"], standalone: true, vgpuHost: _is_vgpu_host } );

# In: the spec. Out: the variables of the driver's container, besides the user's.
def _variables($toolkit; $openshift):
  ((.rdma | rdma_env) // null) as $rdma
  | { moduleType: .kernelModuleType, rdma: $rdma, envFrom: (.secretEnv | secret_env),
      env: (if $openshift then {OPENSHIFT_VERSION: $openshift.version} else {} end),
      envLast: (($rdma + ($toolkit | toolkit_env) | as_env) + ($openshift.proxy | proxy_env)) };

# In: the input of `plan`. Out: {input, warnings, trustedCA} for the pool's DaemonSet, or {fault}.
def _describe($pool; $name; $live):
  . as {$resource, $verdict, $family}
  | $resource.spec
  | standalone_images($pool; $family.env) as $images
  | _corrections($pool; is_inherited($live; $images.main)) as $corrected
  | ($corrected.modules + [_volumes($pool; $verdict; $live)]) as $volumes
  | (if ($verdict.openshift.toolkit | length) > 0 then toolkit_for($pool; $verdict.openshift) else null end) as $toolkit
  | (if $toolkit then $verdict.openshift else null end) as $openshift
  | ([$images, $volumes[] | select(.fault) | {fault}][0])
    // ( ( _digest_fields($pool; $verdict; $images; $volumes; $toolkit)
           | settled_digest($live.plain.digest; $resource.spec | _variants($live; $verdict.hostRoot)) ) as $settled
         | { warnings: ($corrected.warnings + [$pool | entitlement_warning($live)]),
             trustedCA: (($openshift.proxy.trustedCA.name // "") != ""),
             input: (
               ($resource | _identity($pool; $name; $toolkit; $family))
               + _storage($volumes; $toolkit; $openshift.proxy) + _variables($toolkit; $openshift)
               + { sections: _sections($images + {manager: $settled.fields.DriverManagerImage}; $toolkit),
                   digest: $settled.digest, toolkit: $toolkit, hostRoot: $verdict.hostRoot, probe: $corrected.probe,
                   hostMofed: .rdma.useHostMofed, inherited: (($corrected.warnings | length) > 0) }) } );

def standalone_plan:
  . as {$resource, $verdict, $family}
  | [ _named_pools as {$pool, $name}
      | "DaemonSet/\($family.namespace)/\($name)" as $key
      | _describe($pool; $name; .existing[$key]) + {key: $key, name: "state-driver/\($pool.name)"} ] as $pools
  | [$pools[] | select(.input)] as $renderable
  | ( .existing | with_entries(select(.key | startswith("DaemonSet/") and (IN($pools[].key) | not)))
      | retired($verdict.occupied) ) as $retired
  | { parts: [
        ( select($renderable != [])
          | {name: "state-driver", templates: ["driver-files"], input: {trustedCA: any($renderable[]; .trustedCA)}},
            guard_part ),
        ( [$renderable[].input.account] | unique[]
          | { name: "state-driver/\(.)", templates: ["driver-access"],
              input: {account: ., namespace: $family.namespace, openshift: ($verdict.openshift != null),
                      objectLabels: _state} } ),
        ($pools[] | pool_part) ],
      warnings: (([$pools[].warnings[]?] | unique) + [$resource.spec | standalone_ignored]) }
    # The pods of a DaemonSet that stays still need their ServiceAccount and their files.
    + if $renderable == $pools then {remove: $retired.remove, prune: ($retired.keep == [])} else {prune: false} end;
