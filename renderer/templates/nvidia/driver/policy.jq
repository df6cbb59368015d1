# Deploys a ClusterPolicy's own driver or vGPU manager. Each is a role, as roles.jq describes them.
include "common/jq/k8s";
include "renderer/templates/nvidia/sections";
include "renderer/templates/nvidia/driver/ignored";
include "renderer/templates/nvidia/driver/pools";
include "renderer/templates/nvidia/driver/roles";
include "renderer/templates/nvidia/driver/volumes";

# In: pools. Out: each with the name of its DaemonSet. Two kernels may differ only in their architecture, which the name
# leaves out. The one that is deployed, or else the first, keeps the plain name, and the other gets a hash added.
def _named($base; $deployed):
  map(.daemonset = ([$base, (.kernel | values | clean_kernel), (select(.kernel) | .release), .ostree // empty]
                    | join("-") | safe_name))
  | group_by(.daemonset)[]
  | $deployed[.[0].daemonset] as $taken
  | ($taken | pool_of) as $value
  | ( if $value then [.[] | select(.value == $value)][0].kernel
      else (map(select(.kernel == ($taken | selected_value("kernel-version.full")))) + .)[0].kernel end ) as $first
  | .[]
  | "\(.daemonset)-\(.kernel // "" | name_hash)" as $hashed
  | if .kernel != $first or $deployed[$hashed] then .daemonset = $hashed else . end;

# In: a pool. Out: the operating system that its DaemonSet is made for. The other systems get variants of it. A deployed
# DaemonSet keeps its system while it serves a node of that system, or no node at all. It also does while another system
# has a variant, whose nodes would otherwise have to move to it.
def _system($live):
  (.systems + .others) as $all
  | ($live.variants // {}) as $variants
  | [ ( $all[] | .tag as $tag
        | select(if $live.system then $live.system == $tag else $live.image // "" | endswith("-\($tag)") end)
        | select((.served and ($variants != {} or ($live.idle | not))) or all($all[]; .served | not)) ),
      ( select($variants | keys - [""] != []) | $live.system | values
        | {tag: ., id: sub("[0-9.]+\\z"; ""), entitlements: {needed: []}} ),
      .systems[] ][0];

# In: the spec. Out: the role's sections, each perhaps with a `fault`.
def _sections($role; $pool; $tag; $env):
  .[$role.field] as $own
  | def _tagged($suffix): if .image then .image |= with_system($suffix) else . end;
    ( $own | section("spec.\($role.field)"; $role.variable; if $pool.kernel then {} else $env end)
      | _tagged([$pool.kernel // empty, $tag] | join("-")) ) as $main
  | def _helper($field; $variable):
      helper_section("spec.\($field)"; $variable; $env) + {env, resources: $main.resources}
      | .imagePullPolicy //= "IfNotPresent";
    def _module($field; $variable; $name):
      if $role.policyVgpuManager or (.[$field].enabled | not) then null
      elif $pool.kernel then
        {fault: { field: "spec.\($field).enabled", fix: "disable it, or turn spec.driver.usePrecompiled off",
                  cause: "\($name) is not supported along with pre-compiled NVIDIA drivers" }}
      else .[$field] | _helper($field; $variable) | _tagged($tag) end;
    { manager: ($own[$role.manager] | _helper("\($role.field).\($role.manager)"; "DRIVER_MANAGER_IMAGE")),
      main: (if $pool.ostree then $main | del(.args) else $main end),
      peermem: ($main | {image, imagePullPolicy, resources}),
      gds: _module("gds"; "GDS_IMAGE"; "GPUDirect Storage driver (nvidia-fs)"),
      gdrcopy: _module("gdrcopy"; "GDRCOPY_IMAGE"; "GDRCopy") };

# In: the role's section of the spec. Out: {volumes, mounts}, or {fault}.
def _storage($pool; $system; $verdict; $live; $proxy):
  $verdict.files as $files
  | [.kernelModuleConfig.name | config_volume("/drivers"; $files)] as $options
  | [ select($pool.kernel | not)
      | (.repoConfig.configMapName | system_volume("repo"; $system.id; "spec.driver.repoConfig"; $files)),
        (.certConfig.name | system_volume("cert"; $system.id; "spec.driver.certConfig"; $files)) ] as $sources
  | (($system | is_entitled($live)) and $verdict.openshift == null and (.repoConfig.configMapName // "") == "")
      as $entitled
  | [select($pool.ostree) | toolkit_volume] as $shared
  | [ (.licensingConfig | licensing_volume(.secretName; .configMapName; .nlsEnabled)),
      (.virtualTopology.config | topology_volume), $options[], $sources[],
      (select($pool.policyVgpuManager | not) | $system.id
       | if $pool.kernel then modules_volume else subscription_volumes($entitled) end),
      ($proxy.trustedCA.name | given | trusted_ca_volume), $shared[] ]
  | ([.[] | select(.fault)][0]) //
    { volumes: volume_sources,
      mounts: {main: [.[].mounts[]], peermem: [$options[].mounts[]], modules: [($sources + $shared)[].mounts[]]} };

# In: the spec. Out: {envFrom, resources, warnings}. Upstream gets these two settings wrong. With $inherited they stay
# wrong, with a warning, because a fix would restart the pods.
def _corrections($role; $pool; $inherited):
  .[$role.field] as $own
  | ($inherited and $pool.kernel and ($own.secretEnv // "") != "") as $secretless
  | ($inherited and $pool.ostree and .driver.resources != $own.resources) as $borrowed
  | { envFrom: (if $secretless then [] else $own.secretEnv | secret_env end),
      resources: (if $borrowed then .driver.resources else $own.resources end),
      warnings: [
        (select($secretless) | inherited_warning("spec.driver.secretEnv"; "does not get this Secret")),
        (select($borrowed) | inherited_warning("spec.vgpuManager.resources"; "its toolkit has the driver's resources"))
      ] };

# In: a pool. Out: the DaemonSet's names and labels.
def _identity($role; $toolkit):
  (if .ostree then .daemonset else "\($role.account)-daemonset" end) as $app
  | { name: .daemonset, account: $role.account, container: "\($role.account)-ctr",
      selector: ({app: $app} + if .ownSelector then {"rigger/pool": (.daemonset | name_hash)} else {} end),
      labels: ({app: $app} + ($toolkit | toolkit_labels)
               + if $role.policyVgpuManager then {}
                 else { "app.kubernetes.io/component": "nvidia-driver",
                        "nvidia.com/precompiled": (.kernel != null | tostring) } end),
      ownLabels: (if .ostree then {"openshift.driver-toolkit.rhcos": .ostree} else {} end) };

# In: the input of driver-pod.yaml so far. $own is the role's section of the spec. $old_manager is $live if the default
# image of k8s-driver-manager has changed since that was deployed, and otherwise null. A summary's `plain` has the
# digest and that image as they were before any overlay.
def _as_driver($own; $live; $old_manager; $version; $proxy):
  (($own.rdma | rdma_env) // null) as $rdma
  | ($proxy | proxy_env | sort_by(.name | ascii_upcase)) as $proxies
  | (.toolkit | toolkit_env) as $fallback
  | .daemonsets |= del(.fault) + {updateStrategy: {type: "OnDelete"}}
  | . + { digestFromPod: true, avoids: ["nvidia-driver"], moduleType: $own.kernelModuleType,
          probe: ($own.startupProbe | startup_probe(60)), rdma: $rdma, hostMofed: ($rdma.USE_HOST_MOFED != null),
          env: $rdma, envLast: (($version + $fallback | as_env) + $proxies), proxies: ($proxies | length),
          moduleEnv: $fallback,
          deployed: ($old_manager.plain // if $proxies == [] then null else $live.plain | {digest} end) };

# The vGPU manager has no digest, so it keeps its default manager image for as long as its own image.
def _as_vgpu_manager($live; $version):
  . + {policyVgpuManager: true, vgpuHost: true, env: $version, envLast: (.toolkit | toolkit_env)}
  | if $live.image == .sections.main.image then .sections.manager.image = $live.plain.manager else . end;

# In: the spec. Out: the fields of the template's input that both roles have, and `warnings`.
def _common($role; $pool; $live; $sections; $openshift):
  _corrections($role; $pool; is_inherited($live; $sections.main.image)) as $corrected
  | toolkit_for($pool; $openshift) as $toolkit
  | ($pool | _identity($role; $toolkit) + selectors($role.gate; "ClusterPolicy"; {}))
    + { inherited: ($corrected.warnings != []), warnings: $corrected.warnings, envFrom: $corrected.envFrom,
        toolkit: $toolkit,
        sections: ($sections + {toolkit: { image: ($toolkit.image // $sections.main.image),
                                           imagePullPolicy: "IfNotPresent", resources: $corrected.resources }}) };

# In: the input of `plan`. Out: {input, warnings} for the pool's DaemonSet on that system, or {fault}.
def _for_system($role; $pool; $system; $live):
  . as {$verdict, $family}
  | policy_shared as $shared
  | .resource.spec
  | .[$role.field] as $own
  | _sections($role; $pool; $system.tag; $family.env) as $sections
  | (if $pool.kernel then null else $verdict.openshift end) as $openshift
  | (if $role.policyVgpuManager then null else $openshift.proxy end) as $proxy
  | (if $openshift then {OPENSHIFT_VERSION: $openshift.version} else {} end) as $version
  | ($own | _storage($pool + {policyVgpuManager: $role.policyVgpuManager}; $system; $verdict; $live; $proxy))
      as $storage
  | (if ($own[$role.manager].image // "") == "" and $live.plain.manager != $sections.manager.image then $live
     else null end) as $old_manager
  | [$pool, $sections[], $storage, (select($role.policyVgpuManager) | $shared.daemonsets)] as $may_fail
  | ([$may_fail[] | select(.fault) | {fault}][0])
    // ( $shared + $storage + {system: $system.tag} + _common($role; $pool; $live; $sections; $openshift)
         | if $role.policyVgpuManager then _as_vgpu_manager($old_manager; $version)
           else _as_driver($own; $live; $old_manager; $version; $proxy) end
         | {input: del(.warnings),
            warnings: (.warnings + [$system | entitlement_warning($live)])} );

# The same for the system that the DaemonSet is made for, with the same for each other system under `variants`.
def _describe($role; $pool; $live):
  ($pool | _system($live)) as $own
  | [ ($pool.systems[] | select(.tag != $own.tag)) as $system
      | {key: $system.tag, value: _for_system($role; $pool; $system; $live.variants[$system.tag])} ] as $others
  | _for_system($role; $pool; $own; $live)
  | .warnings += [$others[].value.warnings[]?]
  | .variants = ($others | map(.value |= del(.warnings)) | from_entries);

def _access_part($role):
  .verdict.openshift as $openshift
  | { name: "\($role.state)/access",
      templates: ["driver-access", (select($role.policyVgpuManager | not) | "driver-files")],
      input: { account: $role.account, policyVgpuManager: $role.policyVgpuManager,
               namespace: .family.namespace, openshift: ($openshift != null),
               trustedCA: (($openshift.proxy.trustedCA.name // "") != ""
                           and (.resource.spec.driver.usePrecompiled | not)) } };

# In: the input of `plan`. Out: the plan for a role that is enabled. No DaemonSet is deleted while there is a fault, or
# no GPU node.
def _deploy($role; $deployed):
  .verdict.roles[$role.field] as $role_verdict
  | "DaemonSet/\(.family.namespace)/" as $prefix
  | [$role_verdict.pools | _named("\($role.account)-daemonset"; $deployed)] as $named
  | role_retired($deployed; [$named[].daemonset]) as $retired
  # The DaemonSets of all kernels select the same pods, so one would adopt another's orphan and delete it as misplaced.
  # A new DaemonSet then gets a pod selector of its own. A deployed one's summary has `apart` if it has such a selector.
  | ((any($retired.remove[]; . == "Orphan") and ($named | length) > 1) or ($deployed | map(.apart) | any))
      as $own_selectors
  | [ if $role_verdict.fault then {name: $role.state, fault: $role_verdict.fault}
      else
        $named[] as $pool
        | $deployed[$pool.daemonset] as $live
        | (if $live then $live.apart else $own_selectors and $pool.kernel end) as $own_selector
        | _describe($role; $pool + {ownSelector: $own_selector}; $live)
          + {name: ([$role.state, $pool.name // empty] | join("/"))}
      end ] as $pools
  | {parts: [_access_part($role), (select($pools != []) | guard_part), ($pools[] | pool_part)],
     warnings: [$pools[].warnings[]?]}
    + if $pools != [] and all($pools[]; .input) then $retired
      else {keep: [$prefix + (($deployed | keys) - [$pools[].input.name])[]]} end;

# In: the input of `plan`, with the `role` and its `deployed` DaemonSets. Out: as `_deploy`, with a warning for each
# field that the role ignores.
def role_plan:
  . as {$role, $deployed}
  | [select($role.policyVgpuManager | not) | .resource.spec | policy_driver_ignored] as $ignored
  | _deploy($role; $deployed) | .warnings += $ignored;
