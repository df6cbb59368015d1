# The parts of a ClusterPolicy, but for its driver and vGPU manager. In the functions that make a part, `.` is what
# `_context` gives. A part's input holds only what its templates use, so that an edit renders only what it changes.
include "common/jq/k8s";
include "common/jq/render/paths";
include "renderer/templates/nvidia/runtime";
include "renderer/templates/nvidia/sections";

# In: the input of `plan`. Out: the container runtime that the operands are set up for. The deployed choice stays while
# any node that runs the toolkit has that runtime or a variant for another, so a node that joins or leaves restarts no
# other node's pods. With no toolkit, a validator without a RuntimeClass is the only sign that they were made for CRI-O.
def _runtime($cdi):
  "DaemonSet/\(.family.namespace)/nvidia-" as $prefix
  | .verdict.cluster as $cluster
  | .existing[$prefix + "container-toolkit-daemonset"] as $toolkit
  | .existing[$prefix + "operator-validator"] as $validator
  | ([$toolkit, $validator | .variants // {} | keys[]] - [""] != []) as $has_variants
  | ( $toolkit.runtime
      // ( $validator | select(. and ($cdi | not))
           | if .runtimeClass then ($cluster.runtimes - ["crio"])[0] // "containerd" else "crio" end )
      // null ) as $deployed
  | if $deployed | IN(if $cluster.runtimes == [] or $has_variants then "containerd", "crio", "docker"
                      else $cluster.runtimes[] end)
    then $deployed else $cluster.runtime end;

def _with_runtime($runtime):
  .cluster.runtime = $runtime
  | .runtime = {nri, className: (if .nri or $runtime == "crio" and (.cdi | not) then null else .class end)};

def _context:
  .resource.spec as $spec
  | ($spec.cdi | is_enabled(true)) as $cdi
  | _runtime($cdi) as $runtime
  | { spec: $spec, env: .family.env, cluster: .verdict.cluster, shared: policy_shared, cdi: $cdi,
      nri: ($spec.cdi.nriPluginEnabled == true), class: (($spec.operator.runtimeClass | given) // "nvidia"),
      toolkitDir: (($spec.toolkit.installDir | given) // "/usr/local/nvidia") }
  | _with_runtime($runtime);

def _section($name; $variable): .env as $env | .spec[$name] | section("spec.\($name)"; $variable; $env);

# The section for the init containers named *-validation. $envFrom maps each component that they check to the key in
# spec.validator that has its environment variables.
def _validator($envFrom):
  .env as $env
  | .spec.validator
  | . as $section
  | helper_section("spec.validator"; "VALIDATOR_IMAGE"; $env)
    + {asRoot: true, envOf: ($envFrom | with_entries({key: "\(.key)-validation", value: $section[.value].env}))};

# The input of an operand with that section, whose init containers wait for validators.
def _operand($name; $variable; $envFrom):
  .shared + {sections: {validator: _validator($envFrom), main: _section($name; $variable)}};

# The same for one that waits for the toolkit and then sees all GPUs.
def _gpu_operand($name; $variable): _operand($name; $variable; {toolkit: "toolkit"}) + {runtime};

def _cdi_env:
  if .cdi | not then {}
  elif .spec.toolkit | is_enabled(true) then
    {CDI_ENABLED: "true", NVIDIA_CDI_HOOK_PATH: ("\(.toolkitDir)/toolkit/nvidia-cdi-hook" | clean_path)}
  else {CDI_ENABLED: "true"} end;

# The input of the plugin, the MPS daemon or feature discovery, which read the plugin's configuration.
def _configured($name; $variable):
  .env as $env
  | .spec as $spec
  | ($spec.mig.strategy // "") as $strategy
  | _gpu_operand($name; $variable)
  | if $spec.devicePlugin.config.name | given // false then
      .sections.main as $main
      | .config = $spec.devicePlugin.config
      | .configEnv.CONFIG_FILE = "/config/config.yaml"
      | .sections.configManager =
          ( $spec.devicePlugin | helper_section("spec.devicePlugin"; "DEVICE_PLUGIN_IMAGE"; $env)
            | .resources = $main.resources
            | if .image == $main.image then del(.imagePullSecrets) else . end )
    else . end
  | if $strategy != "" then .configEnv.MIG_STRATEGY = $strategy else . end
  | if $strategy != "none" then .configEnv.NVIDIA_MIG_MONITOR_DEVICES = "all" else . end;

def _mps_paths:
  ((.spec.devicePlugin.mps.root | given) // "/run/nvidia/mps") as $root
  | {mpsRoot: $root, mpsShm: ("\($root)/shm" | clean_path)};

def _toolkit:
  . as {$class, $nri, cluster: {$runtime}}
  | _operand("toolkit"; "CONTAINER_TOOLKIT_IMAGE"; {driver: "driver"})
    + {cdi, nri, toolkitDir, crio: ($runtime == "crio"),
       access: (.spec.toolkit | user_env | runtime_access($runtime; $class; $nri))}
  | del(.sections.main.args);

def _exporter:
  (.spec.dcgm | is_enabled(true)) as $dcgm
  | (.spec.dcgmExporter | user_env) as $user
  | ( any(.spec.dcgmExporter | .enablePodLabels, .enablePodUID; .)
      or any($user["DCGM_EXPORTER_KUBERNETES_ENABLE_POD_" + ("LABELS", "UID")] | values; ascii_downcase == "true")
    ) as $readsPods
  | _gpu_operand("dcgmExporter"; "DCGM_EXPORTER_IMAGE")
    + (.spec | exporter_settings(if $dcgm then "nvidia-dcgm:5555" else null end))
    + { name: "nvidia-dcgm-exporter", annotations: .spec.dcgmExporter.annotations, readsPods: $readsPods,
        token: ($readsPods or ($user.DCGM_EXPORTER_CONFIGMAP_DATA // "none") != "none") }
  | if ($dcgm | not) and ($user.DCGM_REMOTE_HOSTENGINE_INFO // "" | startswith("localhost"))
    then .sections.main.hostNetwork = true
    else . end;

def _container_parts:
  def on($name; $default): select(.spec[$name] | is_enabled($default));
  (on("toolkit"; true) | _toolkit | part("state-container-toolkit"; ["toolkit"])),
  ( _operand("validator"; "VALIDATOR_IMAGE"; {driver: "driver", toolkit: "toolkit", cuda: "cuda", plugin: "plugin"})
    + { runtime, plugin: (.spec.devicePlugin | is_enabled(true)), migStrategy: (.spec.mig.strategy // ""),
        pullPolicy: (.spec.validator.imagePullPolicy // "") }
    | part("state-operator-validation"; ["validator"]) ),
  ( on("devicePlugin"; true)
    | (_configured("devicePlugin"; "DEVICE_PLUGIN_IMAGE") + _mps_paths) as $plugin
    | ( $plugin + {cdiEnv: _cdi_env, gds: .spec.gds.enabled, gdrcopy: .spec.gdrcopy.enabled}
        | part("state-device-plugin"; ["device-plugin"]) ),
      ($plugin | del(.sections.main["args", "env"]) | part("state-mps-control-daemon"; ["mps"])) ),
  (on("dcgm"; true) | _gpu_operand("dcgm"; "DCGM_IMAGE") + {name: "nvidia-dcgm"} | part("state-dcgm"; ["dcgm"])),
  ( on("dcgmExporter"; true) | _exporter
    | part("state-dcgm-exporter"; ["dcgm-exporter", (select(.openshift) | "dcgm-exporter-rules")]) ),
  (on("gfd"; true) | _configured("gfd"; "GFD_IMAGE") | part("gpu-feature-discovery"; ["feature-discovery"])),
  ( on("migManager"; true)
    | _gpu_operand("migManager"; "MIG_MANAGER_IMAGE")
      + { cdiEnv: _cdi_env, layouts: ((.spec.migManager.config.name | given) // null),
          clients: ((.spec.migManager.gpuClientsConfig.name | given) // "default-gpu-clients") }
    | part("state-mig-manager"; ["mig-manager"]) ),
  ( on("nodeStatusExporter"; false) | .shared + {sections: {main: _section("nodeStatusExporter"; "VALIDATOR_IMAGE")}}
    | part("state-node-status-exporter"; ["node-status-exporter"]) );

def _sandbox_parts:
  def on($name): select(.spec[$name].enabled);
  def in_mode($mode): select((.spec.sandboxWorkloads.mode // "kubevirt") == $mode);
  ( on("vgpuDeviceManager")
    | _operand("vgpuDeviceManager"; "VGPU_DEVICE_MANAGER_IMAGE"; {})
      + (.spec.vgpuDeviceManager.config
         | {layouts: ((.name | given) // "default-vgpu-devices-config"), layout: ((.default | given) // "default")})
    | part("state-vgpu-device-manager"; ["vgpu-device-manager"]) ),
  ( _operand("validator"; "VALIDATOR_IMAGE";
             {"vfio-pci": "vfioPCI", "vgpu-manager": "vgpuManager", "vgpu-devices": "vgpuDevices"})
    + {cc: .spec.ccManager.enabled, workload: ((.spec.sandboxWorkloads.defaultWorkload | given) // "container")}
    | part("state-sandbox-validation"; ["sandbox-validator"]) ),
  ( on("vfioManager")
    | _section("vfioManager"; "VFIO_MANAGER_IMAGE") as $main
    | .env as $env
    | ( .spec.vfioManager.driverManager
        | helper_section("spec.vfioManager.driverManager"; "DRIVER_MANAGER_IMAGE"; $env)
          + {env, resources: $main.resources} ) as $manager
    | .shared + {sections: {manager: $manager, main: $main}}
    | part("state-vfio-manager"; ["vfio-manager"]) ),
  ( on("sandboxDevicePlugin") | in_mode("kubevirt")
    | _operand("sandboxDevicePlugin"; "SANDBOX_DEVICE_PLUGIN_IMAGE"; {}) + {name: "sandbox-device-plugin"}
    | part("state-sandbox-device-plugin"; ["sandbox-device-plugin"]) ),
  ( on("kataSandboxDevicePlugin") | in_mode("kata")
    | _operand("kataSandboxDevicePlugin"; "KATA_SANDBOX_DEVICE_PLUGIN_IMAGE"; {})
      + {name: "kata-sandbox-device-plugin", kata: true}
    | part("state-kata-device-plugin"; ["sandbox-device-plugin"]) ),
  ( on("ccManager") | in_mode("kata")
    | .shared + {sections: {main: _section("ccManager"; "CC_MANAGER_IMAGE")}, mode: .spec.ccManager.defaultMode}
    | part("state-cc-manager"; ["cc-manager"]) );

def _cluster_parts:
  ( select(.nri | not) | {classes: ([.class, (select(.cdi) | "nvidia-cdi", "nvidia-legacy")] | unique)}
    | part("pre-requisites"; ["runtime-classes"]) ),
  ( (.shared | {namespace, openshift}) + {monitor: (.spec.operator.metrics.serviceMonitor // {})}
    | part("state-operator-metrics"; ["operator-metrics", (select(.openshift) | "operator-alerts")]) );

# The ConfigMap with the default MIG or vGPU layouts is kept when the spec names another, because pods that have not
# restarted still mount it.
def _replaced_tables:
  .shared.namespace as $namespace
  | .spec
  | ( (.migManager | select(is_enabled(true))
       | [.config.name, "default-mig-parted-config"], [.gpuClientsConfig.name, "default-gpu-clients"]),
      (select(.sandboxWorkloads.enabled) | .vgpuDeviceManager | select(.enabled)
       | [.config.name, "default-vgpu-devices-config"]) )
  | select((.[0] | given) != .[1])
  | "ConfigMap/\($namespace)/\(.[1])";

# OpenShift's labels go only on the namespace that is made for this operator, and a user may turn its monitoring off.
def _namespace_labels:
  .family.namespace as $name
  | (.verdict.cluster.openshift != null) as $openshift
  | select(($openshift | not) or $name == "nvidia-gpu-operator")
  | (select(.resource.spec.psa.enabled) | {"pod-security.kubernetes.io/\("enforce", "audit", "warn")": "privileged"}),
    ( select($openshift) | .verdict.objects["Namespace/\($name)"].metadata.labels // {}
      | {"openshift.io/cluster-monitoring": (.["openshift.io/cluster-monitoring"] // "true")} );

def _warnings:
  ignored_fields({
    "cdi.default": "cdi.enabled makes CDI the default",
    "dcgm.hostPort": "the exporter reaches DCGM through its Service",
    "kataManager.enabled": "install Kata with kata-deploy",
    "operator.annotations": "use daemonsets.annotations",
    "operator.defaultRuntime": "the runtime is read from the GPU nodes",
    "operator.initContainer": "init containers run the validator's image",
    "operator.labels": "use daemonsets.labels",
    "psp.enabled": "use psa.enabled",
    "toolkit.args": "use toolkit.env" }),
  ( select(.operator.metrics.serviceMonitor.enabled == false)
    | {field: "spec.operator.metrics.serviceMonitor.enabled", cause: "the operator's ServiceMonitor is always made"} );

# Out: the container parts, each with a variant for every other runtime under which its input differs. That is the
# toolkit's, and without CDI those of the operands that use a RuntimeClass, which CRI-O then lacks.
def _parts_with_variants:
  [ ((.cluster.runtimes // []) - [.cluster.runtime])[] as $runtime
    | _with_runtime($runtime) | _container_parts | {name, key: $runtime, value: {input}} ] as $others
  | _container_parts
  | . as {$name, $input}
  | [$others[] | select(.name == $name and .value.input != $input) | {key, value}] as $variants
  | if $variants == [] then . else . + {trait: "runtime", variants: ($variants | from_entries)} end;

# In and Out: as `plan` in docs/dev/families.md.
def policy_plan:
  ([_namespace_labels] | add // {}) as $labels
  | _context
  | { parts: [_cluster_parts, _parts_with_variants, (select(.spec.sandboxWorkloads.enabled) | _sandbox_parts)],
      keep: [(select(.cluster.gpuNodes | not) | "DaemonSet"), _replaced_tables],
      namespaceLabels: $labels,
      warnings: [.spec | _warnings] };
