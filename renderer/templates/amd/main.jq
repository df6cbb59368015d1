# Turns a DeviceConfig into parts: the driver's Module, each operand, and a worker for each node that needs one.
include "common/jq/host";
include "common/jq/k8s";
include "common/jq/render/pod";
include "validator/rules/amd/spec";

def _key($kind; $name): "\($kind)/\(.family.namespace)/\($name)";

# An operand's own selector replaces the resource's. All but the labeller wait until KMM has loaded the driver.
def _operand($name; $template; $suffix; $field):
  .resource as $resource
  | $resource.spec as $spec
  | $spec[$field] as $section
  | { name: $name, templates: [$template],
      input: {
        owner: $resource.metadata.name, name: "\($resource.metadata.name)-\($suffix)", namespace: .family.namespace,
        section: $section, type: ($spec | driver_type), openshift: .verdict.openshift,
        initImage: (($spec.commonConfig.initContainerImage | given) // "busybox:1.36"),
        pullSecrets: ($section | pull_secrets($spec.commonConfig)),
        nodeSelector: ( ($section.selector // $spec.selector)
                        + if $name != "labeller" and ($spec | uses_kmm)
                          then {($resource | resource_id | loaded_label): ""}
                          else {} end ),
        spelt: .existing[_key("DaemonSet"; "\($resource.metadata.name)-\($suffix)")].spelt,
        simulated: .family.env.SIM_ENABLE } };

def _operands:
  .resource.spec as $spec
  | ($spec | turned_on) as $on
  | (select($on.plugin) | _operand("plugin"; "device-plugin"; "device-plugin"; "devicePlugin")),
    ( select($on.labeller) | _operand("labeller"; "node-labeller"; "node-labeller"; "devicePlugin")
      | .input.blacklist = ($spec.driver.blacklist == true) ),
    (select($on.dra) | _operand("dra"; "dra-driver"; "dra-driver"; "draDriver")),
    ( select($on.exporter) | _operand("exporter"; "metrics-exporter"; "metrics-exporter"; "metricsExporter")
      | .input.repairTolerations = ($spec | repair_tolerations) ),
    (select($on.testRunner) | _operand("testRunner"; "test-runner"; "test-runner"; "testRunner")),
    ( select($on.configManager)
      | _operand("configManager"; "config-manager"; "device-config-manager"; "configManager")
      | .input.kmm = ($spec | uses_kmm) );

def _driver:
  .resource as $resource
  | .verdict.openshift as $openshift
  | .verdict.driver | select(.systems | given)
  | .keptTolerations as $kept
  | { name: "driver", templates: ["module"],
      input: ( . + ($resource.metadata | {name, namespace})
               + ( $resource.spec
                   | { driver, openshift: $openshift, vf: (driver_type == "vf-passthrough"),
                       tolerations: (module_tolerations + $kept),
                       secret: (.driver.imageRegistrySecret // .commonConfig.imageRegistrySecrets[0]) } )
               | del(.driver.upgradePolicy) ) };

# A pod cannot be edited. So one that is not as it should be is left out, which deletes it, and is then made again.
def _workers:
  . as $in
  | .resource.spec as $spec
  | .verdict.workers[]
  | "worker-\($in.resource.metadata.name)-\(.node)" as $name
  | ( $spec.commonConfig.utilsContainer as $utils
      | { action, type: ($spec | driver_type), ids: $spec.driver.vfioConfig.deviceIDs,
          image: $utils.image, imagePullPolicy: $utils.imagePullPolicy, tolerations: $spec.driver.tolerations,
          pullSecrets: ($utils | pull_secrets($spec.commonConfig)) } ) as $pod
  | ($pod | sorted_json | fnv | tostring) as $digest
  | $in.existing[$in | _key("Pod"; $name)] as $present
  | select($present == null or ($present.action == .action and ($present.digest // $digest) == $digest))
  | {name: "workers/\(.node)", templates: ["worker"], input: ($pod + {name: $name, node, digest: $digest})};

def _build_files: [.existing | to_entries[] | select(.value.keys == ["dockerfile"]).key];

# Deleting the Module would unload the driver. So it stays when the driver is turned off, and in a deletion until the
# planner has taken the driver off each node.
def _deletion:
  _key("Module"; .resource.metadata.name) as $key
  | { parts: [_workers], whileDeleting: true,
      keep: (_build_files + [select(.verdict.driverRemains) | $key]),
      remove: (if .verdict.driverRemains then {} else {($key): "Background"} end),
      finalizers: (if .verdict.remains then {} else {(amd_finalizer): false} end) };

def _running:
  . as $in
  | ([.verdict.held[] | {(.holds[]): del(.holds)}] | reverse | add // {}) as $held
  | [_driver, _operands, _workers | select($held[.name | split("/")[0]] == null)] as $parts
  | [$parts[] | select(.name == "driver").input] as [$driver]
  | { parts: ($parts + [$held | to_entries[] | {name: .key, fault: .value}]),
      keep: ( _build_files - [$driver.systems[]? | build_file_name($driver) as $name | $in | _key("ConfigMap"; $name)]
              + [select($driver == null) | _key("Module"; .resource.metadata.name)] ),
      finalizers: {(amd_finalizer): true} };

# A deletion that orphans the objects leaves them, and the driver, as they are.
def plan:
  if .resource.metadata.deletionTimestamp == null then _running
  elif any(.resource.metadata.finalizers[]?; . == "orphan") then {parts: [], prune: false}
  else _deletion end;

# A template gives a pod's volumes as one list. Each has a `name` and one of `host`, `configMap` and `secret`. It is
# mounted `at` a path, by default the host's, in the container at position `in`, by default the first.
def _volume:
  {name}
  + if .host then {hostPath: {path: .host, type: (.type | or_default("Directory"))}}
    elif .configMap then {configMap: {name: .configMap}}
    else {secret: {secretName: .secret}} end;

def _with_volumes:
  .volumes as $volumes
  | .containers |= [ to_entries[] | .key as $at | .value
                     | .volumeMounts //= [ $volumes[] | select((.in // 0) == $at)
                                           | {name, mountPath: (.at // .host), readOnly} ] ]
  | .volumes |= map(_volume);

# Upstream's chart says false here, and its OLM bundle nothing. Both mean the same, so neither restarts a pod.
def _simulated:
  if .simulated == "true" or .spelt.simulated == "true" then .simulated else .spelt.simulated // .simulated end;

# The init container waits for the driver. A template's `waits` says where it finds /sys, and what else it does.
def _init_container($waits):
  (if .type == "vf-passthrough" and ($waits.anyType | not) then ["module/gim/drivers"]
   else ["class/kfd", "module/amdgpu/drivers"] end | map("\($waits.sys[1])/\(.)")) as $folders
  | { name: "driver-init", image: .initImage, securityContext: {privileged: true},
      command: ["sh", "-c",
        if .type == "pf-passthrough" and ($waits.anyType | not) then "true"
        else script("renderer/templates/amd/scripts/await-driver.sh";
                    { "@FOLDERS@": ($folders | join(" ")),
                      ": @FIRST@": ($waits.first // if $waits.simulated then "[ \"$SIM_ENABLE\" != true ] || exit 0"
                                                    else ":" end) };
                    $folders + $waits.means) end ],
      env: [select($waits.simulated) | {name: "SIM_ENABLE", value: ((_simulated | given) // null)}],
      volumeMounts: [$waits.sys, ($waits.also | values) | {name: .[0], mountPath: .[1]}] };

# The defaults are written out, as the API server would otherwise keep them beside a later OnDelete.
def _update_strategy:
  if .upgradeStrategy == "OnDelete" then {type: "OnDelete"}
  else {type: "RollingUpdate", rollingUpdate: {maxUnavailable: (.maxUnavailable // 1), maxSurge: 0}} end;

# `kind: Operand` is a DaemonSet with what all six share.
def _daemonset($input):
  .waits as $waits
  | { apiVersion: "apps/v1", kind: "DaemonSet", metadata: {name: $input.name},
      spec: {
        selector: {matchLabels: .labels},
        updateStrategy: ($input.section.upgradePolicy | _update_strategy),
        template: {
          metadata: {labels, annotations},
          spec: ( { serviceAccountName: "amd-gpu-operator-\(.account)", priorityClassName: "system-node-critical",
                    nodeSelector: $input.nodeSelector, imagePullSecrets: $input.pullSecrets,
                    initContainers: [$input | _init_container($waits)] }
                  + .pod
                  | .containers[0].securityContext = {privileged: true}
                  | .containers[].env |= expand_env
                  | _with_volumes ) } } };

def finish: .input as $input | .object | if .kind == "Operand" then _daemonset($input) else . end;
