# A cluster for a plan that has none: from the rows of a recording, or as Kubernetes would run what the stages want.
# Pods are rows of the bus, and all else is manifests. A node's name and UID are left to cli/plan/world.c.
include "common/jq/k8s";
include "common/jq/taints";

def _present: with_entries(select(.value != null));

# In: a node's row. The API server names whoever cordoned a node in its managed fields.
def _cordoner: [{manager: (.cordonedBy | values), fieldsV1: {"f:spec": {"f:unschedulable": {}}}}];

def _ready_condition:
  { type: "Ready", status: (if .notReady then "False" else "True" end),
    lastTransitionTime: ((.notReadySince | numbers | todate) // null) };

# The row has only those conditions that some rule calls bad.
def _bad_conditions:
  .conditions // {} | to_entries[] | select(.key != "Ready")
  | {type: .key} + (.value | {status, reason, message, lastTransitionTime: (.since | todate)});

def _devices($amount): .devices // {} | map_values(.[$amount] | tostring);

# In: a node's rows `node` and `class`.
def _node:
  { apiVersion: "v1", kind: "Node",
    metadata: { labels: ((.class.labels // {}) + .node.labels | _present),
                annotations: ((.class.annotations // {}) + .node.annotations | _present),
                managedFields: (.node | _cordoner) },
    spec: (.node | {taints, unschedulable}),
    status: { conditions: [.node | _ready_condition, _bad_conditions | _present],
              capacity: (.node | _devices("capacity")), allocatable: (.node | .allocatable + _devices("allocatable")),
              nodeInfo: ( {containerRuntimeVersion: ((.class.runtime | given | "\(.)://") // "")} + .class.info
                          + (.node | {bootID} | _present) ) } };

def recorded_node: {node: _node};

def _controlled_by($owner): [$owner | {apiVersion, kind, name: .metadata.name, uid: .metadata.uid, controller: true}];

def _revision($hash):
  { apiVersion: "apps/v1", kind: "ControllerRevision", revision: 1,
    metadata: { name: "\(.metadata.name)-\($hash)", namespace: .metadata.namespace,
                labels: {"controller-revision-hash": $hash}, ownerReferences: _controlled_by(.) } };

# A recording does not say what kubectl applied last. So a file is taken for the whole of $fields, and it lifts a pause
# that it does not repeat. The pause that `rigger release` sets was never in a file, so it stays.
def _as_applied($fields):
  (.metadata.annotations // {} | {"rigger/paused"} | with_entries(select(.value and .value != "released"))) as $pause
  | .metadata.annotations["kubectl.kubernetes.io/last-applied-configuration"] =
      ($fields + {metadata: {annotations: $pause}} | tojson);

# The row lacks the fields that its summary was made from, so the watcher is handed the summary itself.
def _with_summary:
  if .summary then .["rigger/recorded"] = {summary, generation: (.metadata.generation // 1)} else . end;

# An overlay's data is in its summary. Of any other ConfigMap only the keys are known.
def _config_map:
  if .summary.overlay then .data = .summary.overlay | _as_applied({data})
  else .data //= ([{key: .summary.keys[]?, value: ""}] | from_entries) end;

# In: an object's rows `object`, `live` and `revision`.
def recorded_object:
  .revision.hash as $hash
  | if .live then .live + (.object | {status} | _present)
    elif .object.kind == "ConfigMap" then .object | _config_map
    else .object | _with_summary | if .spec then _as_applied({spec}) else . end end
  | del(.summary, .source, .sources, .metadata.uidMadeUp)
  | ., (select($hash) | _revision($hash));

def _with_uid: .metadata.uid = "settled-\(key)";

# An object that has no owner is known as rigger's by its field manager.
def _with_manager:
  if .metadata.ownerReferences then .
  else .metadata.managedFields = [{manager: "rigger", operation: "Apply", fieldsV1: {"f:metadata": {}}}] end;

# In: a wanted object.
def settled_object:
  _with_uid | _with_manager
  | if .kind == "DaemonSet" then (.status = {observedGeneration: 1}), _revision("settled") else . end;

# In: a DaemonSet. Out: the row of any of its pods. Of its variables a row has only the first of each digest.
def _pod($digests):
  _with_uid
  | .spec.template as $template
  | { namespace: .metadata.namespace, owner: {kind, name: .metadata.name, uid: .metadata.uid},
      labels: ($template.metadata.labels + {"controller-revision-hash": "settled"}),
      image: $template.spec.containers[0].image, phase: "Running", ready: true,
      env: ( [$template.spec | (.initContainers[]?, .containers[]).env[]? | select($digests[.name] and .value > "")]
             | reverse | from_entries ) };

# In: the wanted `daemonSets` and the `families`. Out: for each, its `pod` and what decides where that runs.
def settled_workloads:
  ([{key: (.families[].data.upgrade.digest | values), value: true}] | from_entries) as $digests
  | .daemonSets[]
  | {pod: _pod($digests), spec: (.spec.template.spec | {nodeSelector, tolerations, hostNetwork}),
     keepsOff: (.metadata.annotations | if .["rigger/variant-of"] then null else .["rigger/variant-label"] end)};

def _placed:
  reduce (.placement["\(.families[])/\(.node.class)"] | values) as $placement (.;
    .class.labels += $placement.labels + $placement.gated.labels
    | .class.annotations += ($placement.annotations // {} | with_entries(select(.value | type != "object"))));

# In: as _node, with those `workloads`, the table `placement` and the names of the `families`.
def settled_node:
  _placed
  | . as {$node, $class}
  | { node: _node,
      pods: [ .workloads[] | .spec as $spec
              | select($class.labels | holds($spec.nodeSelector // {}))
              | select($class.labels[.keepsOff // ""] == null)
              | select(($node.taints // [] | untolerated($spec)) == [])
              | .pod ] };
