# What a DeviceConfig's spec turns on, and the names that follow from it. The rules of several stages share this.
include "common/jq/k8s";

def amd_finalizer: "amd.node.kubernetes.io/deviceconfig-finalizer";
def gpu_label: "feature.node.kubernetes.io/amd-gpu";
def vgpu_label: "feature.node.kubernetes.io/amd-vgpu";
def upgrade_taint: "amd-gpu-driver-upgrade";

# In: a resource's id, which is NAMESPACE.NAME. Out: the key of a node label.
def type_label: "gpu.operator.amd.com/\(.).driver";
def vfio_label: "gpu.operator.amd.com/\(.).vfio.ready";
def version_label: "kmm.node.kubernetes.io/version-module.\(.)";
def loaded_label: "kmm.node.kubernetes.io/\(.).ready";

def resource_id: .metadata | "\(.namespace).\(.name)";

# In: a system. Out: the name of the ConfigMap with its Dockerfile, for the resource with this `name` and `namespace`.
def build_file_name($resource): "\(.name)-\($resource.name)-\($resource.namespace)";

# In: a section. Out: the imagePullSecrets of its pod, given the spec's commonConfig.
def pull_secrets($common): [$common.imageRegistrySecrets[]?, .imageRegistrySecret | select(.name > "") | {name}];

def is_label_value: length <= 63 and test("\\A([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?\\z");

# In: a spec, here and below. An absent section is off, and the CRD's defaults say what an empty one is.
def turned_on:
  { driver: (.driver.enable == true),
    plugin: (.devicePlugin.enableDevicePlugin == true),
    labeller: (.devicePlugin.enableNodeLabeller == true),
    dra: (.draDriver.enable == true),
    exporter: (.metricsExporter.enable == true),
    configManager: (.configManager.enable == true),
    remediation: (.remediationWorkflow.enable == true) }
  + {testRunner: (.testRunner.enable == true and .metricsExporter.enable == true)};

def driver_type: .driver.driverType // "container";

# Whether Kernel Module Management loads a driver.
def uses_kmm: .driver.enable == true and driver_type != "pf-passthrough";

def module_selector: .selector // {(gpu_label): "true"};

def repair_tolerations:
  (.remediationWorkflow.nodeRemediationTaints | given) // [{key: "amd-gpu-unhealthy", effect: "NoSchedule"}]
  | map({key, operator: "Exists", effect});

# KMM takes the driver off a cordoned node, unless the Module has this toleration.
def cordon_toleration: {key: "node.kubernetes.io/unschedulable", operator: "Exists"};

def tolerates_cordon:
  any(.[]?; (.key | IN(null, "", cordon_toleration.key)) and (.effect | IN(null, "", "NoSchedule"))
            and (.operator == "Exists" or (.key > "" and (.value // "") == "")));

def module_tolerations:
  .driver.tolerations
  + [ {key: upgrade_taint, operator: "Equal", value: "true", effect: "NoSchedule"},
      {key: "amd-dcm", operator: "Equal", value: "up"} ]
  + repair_tolerations;

# The fields of a Module whose change makes KMM load the driver again at once, on every node that has its version.
def loading($openshift; $vgpu):
  driver_type as $type
  | .driver
  | { modprobe: {
        moduleName: (if $type == "vf-passthrough" then "gim" else "amdgpu" end),
        parameters: ( (.kernelModuleConfig.parameters | given)
                      // if $vgpu and $type == "container" then ["ip_block_mask=0x7f"] else null end ),
        load: ((.kernelModuleConfig.loadArgs | given) // null),
        unload: ((.kernelModuleConfig.unloadArgs | given) // null) },
      repository: ( (.image | given)
                    // "image-registry\(if $openshift then ".openshift-image-registry.svc" else "" end)"
                       + ":5000/$MOD_NAMESPACE/amdgpu_kmod" ),
      insecure: (.imageRegistryTLS | .insecure == true or .insecureSkipTLSVerify == true) };

# Whether a driver's image, as KMM names it, is of that version. The hyphen keeps 16.4 from passing for 6.4.
def is_of_version($version): $version != null and endswith("-\($version)");
