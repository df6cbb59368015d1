# The faults of a DeviceConfig's sections. Each has `holds`, the parts that it keeps from being written.
include "common/jq/k8s";
include "common/jq/needs";
include "validator/rules/amd/spec";

# In: a reference to a Secret. One with no name is a need that can never be met.
def _secret($field; $holds): values | {kind: "Secret", name: (.name // ""), field: "spec.\($field)", holds: $holds};

def _config_map($section; $holds):
  .[$section].config.name | need("ConfigMap"; "spec.\($section).config.name") | .holds = $holds;

# In: a spec. Out: the Secrets and ConfigMaps that must exist.
def spec_needs:
  turned_on as $on
  | (.commonConfig.imageRegistrySecrets[]? | _secret("commonConfig.imageRegistrySecrets"; ["all"])),
    ( select(uses_kmm) | .driver
      | (.imageRegistrySecret | _secret("driver.imageRegistrySecret"; ["driver"])),
        (.imageSign.keySecret | _secret("driver.imageSign.keySecret"; ["driver"])),
        (.imageSign.certSecret | _secret("driver.imageSign.certSecret"; ["driver"])) ),
    ( select($on.plugin) | .devicePlugin.imageRegistrySecret
      | _secret("devicePlugin.imageRegistrySecret"; ["plugin", "labeller"]) ),
    (select($on.dra) | .draDriver.imageRegistrySecret | _secret("draDriver.imageRegistrySecret"; ["dra"])),
    ( select($on.exporter)
      | (.metricsExporter.imageRegistrySecret | _secret("metricsExporter.imageRegistrySecret"; ["exporter"])),
        _config_map("metricsExporter"; ["exporter"]) ),
    (select($on.remediation) | _config_map("remediationWorkflow"; ["remediation"]));

def _fault($holds; $field; $cause; $fix): {holds: $holds, field: "spec.\($field)", cause: $cause, fix: $fix};

# In: a resource. Out: the faults that keep its nodes from being labelled for a driver.
def label_faults:
  select(.spec.driver.enable == true)
  | ( select(resource_id | length > 48)
      | { holds: ["driver"], field: "metadata.name",
          cause: "with its namespace it is too long for the node labels that carry it",
          fix: "give the two at most 47 characters together" } ),
    ( .spec | select(uses_kmm) | .driver.version | given | select(is_label_value | not)
      | _fault(["driver"]; "driver.version"; "\(tojson) cannot be a label's value";
               "use at most 63 letters, digits, dots, hyphens and underscores") );

def _driver($served; $watches):
  select(.driver.enable == true)
  | ( select(uses_kmm and $watches and $served.Module == null)
      | _fault(["driver"]; "driver.enable"; "the cluster has no Kernel Module Management to load the driver";
               "install KMM, or use the kernel's own driver with enable: false") ),
    ( .driver.imageBuild.baseImageRegistry | given | select(test("\\A[A-Za-z0-9][-A-Za-z0-9_.:/]*\\z") | not)
      | _fault(["driver"]; "driver.imageBuild.baseImageRegistry"; "\(tojson) is not the start of an image's name";
               "write a host, and maybe a port and a path") ),
    ( .driver.vfioConfig.deviceIDs[]? | select(test("\\A[0-9A-Fa-f]{4}\\z") | not)
      | _fault(["workers"]; "driver.vfioConfig.deviceIDs"; "\(tojson) is not a PCI device ID";
               "write four hexadecimal digits, such as 74a1") );

def _plugin:
  { resource_naming_strategy: ["single", "mixed"],
    driver_type: ["container", "vf-passthrough", "pf-passthrough"] } as $known
  | .devicePlugin.devicePluginArguments // {} | to_entries[]
  | select([.value] - ($known[.key] // []) != [])
  | "devicePlugin.devicePluginArguments.\(.key)" as $field
  | if $known[.key] then
      _fault(["plugin"]; $field; "\(.value | tojson) is not a value of it"; "use \($known[.key] | join(" or "))")
    else _fault(["plugin"]; $field; "the plugin has no such argument"; "use \($known | keys | join(" or "))") end;

def _is_label_key:
  split("/")
  | length <= 2 and (last // "" | . != "" and is_label_value)
    and (.[:-1] | all(length <= 253 and test("\\A[a-z0-9]([-a-z0-9.]*[a-z0-9])?\\z")));

def _remediation:
  .remediationWorkflow
  | ( select((.config.name // "") == "" and (.configMapImage // "") == "")
      | _fault(["remediation"]; "remediationWorkflow.config"; "neither it nor configMapImage is set";
               "turn remediationWorkflow off, and repair nodes with a MaintenancePolicy") ),
    ( .nodeRemediationLabels // {} | to_entries[] | select((.key | _is_label_key) and (.value | is_label_value) | not)
      | _fault(["remediation"]; "remediationWorkflow.nodeRemediationLabels";
               "\("\(.key)=\(.value)" | tojson) is not a valid label"; "correct it") ),
    ( .nodeRemediationTaints[]?
      | select( (.key | _is_label_key) and (.value // "" | is_label_value)
                and (.effect | IN("NoSchedule", "PreferNoSchedule", "NoExecute")) | not )
      | _fault(["driver", "exporter"]; "remediationWorkflow.nodeRemediationTaints";
               "\(tojson) is not a valid taint"; "correct it") );

# In: the input of `judge`.
def section_faults:
  . as $input
  | (.resource | label_faults),
    ( .resource.spec // {}
      | turned_on as $on
      | ( spec_needs
          | .holds as $holds
          | if .name == "" then {field, cause: "it has no name", fix: "name a Secret, or remove the field"}
            else [.] | missing($input) end
          | .holds = $holds ),
        _driver($input.facts.served; $input.facts.watchesKmm),
        ( select($on.plugin and $on.dra)
          | _fault(["plugin", "dra"]; "draDriver.enable"; "the device plugin is on too, and both would offer each GPU";
                   "turn this off, or devicePlugin.enableDevicePlugin") ),
        (select($on.plugin) | _plugin),
        ( select($on.exporter and .metricsExporter.prometheus.serviceMonitor.enable == true)
          | select($input.facts.served.ServiceMonitor == null)
          | _fault(["exporter"]; "metricsExporter.prometheus.serviceMonitor.enable";
                   "the cluster does not serve ServiceMonitors"; "install the Prometheus operator, or turn this off") ),
        (select($on.remediation) | _remediation) );

def _same_repair:
  { apiVersion: "fleet.rigger/v1alpha1", kind: "MaintenancePolicy", metadata: {name: .metadata.name},
    spec: {nodeSelector: {matchLabels: (.spec | module_selector)}, repair: {actions: ["Restart", "Reboot"]}} }
  | tojson;

# In: a resource. Out: the faults that hold nothing.
def spec_warnings:
  ( select(.spec.remediationWorkflow.enable == true)
    | { reason: "RemediationWorkflowIgnored", field: "spec.remediationWorkflow",
        cause: "rigger runs no Argo workflow, and repairs nodes only under a MaintenancePolicy",
        fix: "apply \(_same_repair)" },
      ( .spec | select(uses_kmm and (module_tolerations | tolerates_cordon | not))
        | { reason: "RepairNeedsToleration", field: "spec.driver.tolerations",
            cause: "that policy's repairs cordon a node, and KMM would then unload its driver",
            fix: "add \(cordon_toleration | tojson)" } ) ),
  ( .spec // {}
    | turned_on as $on
    | ( select(.driver.blacklist == true and driver_type != "pf-passthrough")
        | { reason: "Blacklist", field: "spec.driver.blacklist" }
          + if $on.labeller | not then
              {cause: "it has no effect without the node labeller", fix: "turn devicePlugin.enableNodeLabeller on"}
            elif $on.driver | not then
              { cause: "with the driver off, a node has no driver at all after its next boot",
                fix: "turn the driver on, or this off" }
            else empty end ),
      ( select($on.exporter) | .metricsExporter.rbacConfig
        | select(.staticAuthorization.enable == true and .enable != true)
        | { reason: "MetricsUnprotected", field: "spec.metricsExporter.rbacConfig.staticAuthorization",
            cause: "it has no effect without the proxy, so anyone can read the metrics",
            fix: "set rbacConfig.enable" } ),
      ( select(uses_kmm and driver_type == "vf-passthrough") | .driver.imageBuild.baseImageRegistryTLS
        | select(.insecure == null or .insecureSkipTLSVerify == null)
        | { reason: "BaseImageUnverified", field: "spec.driver.imageBuild.baseImageRegistryTLS",
            cause: "for vf-passthrough its fields default to true, so the base image's registry is not verified",
            fix: "set both to false" } ),
      ( select(.selector == null and ($on.plugin or $on.labeller))
        | { reason: "NoSelector", field: "spec.selector", cause: "without it the pods run on nodes with no GPU too",
            fix: "select \(gpu_label): \"true\"" } ) );
