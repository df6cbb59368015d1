# Says why a plan cannot know its answer. cli/plan/unknown.c gathers the input, which has:
#
#   origin          what stands for the state before: "cluster", "recording", "snapshot" or "manifests"
#   change, base    the inputs after and before the change, as cli/plan/input.h describes them
#   rows, verdicts  the resources and ConfigMaps after the change; `before` has both for a state that came from files
#   files           all kinds files, by family; `families` has the rows of those that are served
#   listed          the rows of the families as the cluster or the recording had them
#   pods, empties   what is known of the pods, and whether some node would have to be emptied
#   blind, assumed  the kinds that could not be listed, and the keys of the objects that are taken to exist
include "common/jq/host";
include "common/jq/k8s";

def _about($about): {$about, cause: .};

def _is_overlay: .kind == "ConfigMap" and .metadata.labels["rigger/overlay"] != null;

def _is_policy: .kind == "MaintenancePolicy";

def _group: .apiVersion | [arrays[], strings][0] // "" | split("/") | if length > 1 then .[0] else "" end;

# In: the kinds files. Out: a map from GROUP/KIND to the family that declares it in one of the sections.
def _kinds(sections):
  [to_entries[] | .key as $family | .value | sections[]? | {key: "\(_group)/\(.kind)", value: $family}] | from_entries;

def _kind_key: if .apiVersion then "\(_group)/\(.kind)" else "" end;

def _empty_inputs:
  (.change + .base)[]
  | if .empty then "\(.empty) holds no value"
    else select(.count == 0 and .snapshot == null) | "\(.name) holds no object" end;

# Files that have nothing for rigger are most likely the wrong ones.
def _unread_inputs:
  (.files | _kinds(.resources)) as $resources
  | (.files | _kinds(.resources, .owned, .observed)) as $watched
  | [.change[].objects[]] as $objects
  | . as {$families, $rows}
  | ( select(any(.change[]; .release) | not) | .change[].charts[]
      | "the plan does not see the values inside \(.); give them with --values" ),
    ( select($objects != [] and all(.change[]; .count == (.objects | length) and .charts == [])
             and all($objects[]; $watched[_kind_key] == null and .apiVersion != null and .kind != "Namespace"))
      | "the files hold no object of a kind that rigger reads" ),
    ( $objects[] | $resources[_kind_key] as $family | select($family and $families[$family] == null)
      | "the files hold \(key), and the family \($family) is not served; give --families" ),
    ((.change + .base)[].skipped | values | "whether \(.) is deployed too; give -R, or --recursive=false"),
    ( $objects[] | select(_is_overlay and .metadata.namespace == null) | .metadata.name as $name
      | select([$rows[] | select(.kind == "ConfigMap" and .metadata.name == $name and .source)] == [])
      | "the overlay \($name) names no namespace, so it may not reach the operator; give -n" );

def _unreadable_settings:
  .settings.unreadable[]?,
  ( select(.settings.ownFamilies and (.given.familyDir | not))
    | "the operator has rules or templates of its own; give them with --family-dir" );

# Objects that rigger only makes or needs change no driver by being unseen. A family's name stands for all its kinds.
def _blind_kinds:
  ([.files[] | .owned[]?, (.observed[]? | select(.metadataOnly)) | .kind]
   + [.files[] | select(.data.upgrade | not) | .resources[].kind, .observed[]?.kind]
   - ["Node", "Pod", "DaemonSet", "ConfigMap"]) as $harmless
  | (.files | with_entries(select(.value.data.upgrade | not)) | keys) as $driverless
  | .blind | to_entries[] | select([.key] - $harmless - $driverless != []) | .value;

# A family that the files concern must be seen, even if it has no drivers.
def _blind_families:
  (.files | _kinds(.resources)) as $resources
  | . as {$families}
  | [.change[].objects[] | $resources[_kind_key] | values] | unique[]
  | $families[.] | select(. and ((.synced | not) or (.hosts and .waiting)))
  | "the family \(.name): \(.waiting)";

def _wrong_namespaces:
  . as {$families, $verdicts}
  | .rows | to_entries[]
  | $families[$verdicts[.key].family // ""].namespace as $watched
  | .value.status.namespace as $real
  | select($watched and ($real | type) == "string" and $real != "" and $real != $watched)
  | "the operands of \(.key) are in the namespace \($real), and the plan looked in \($watched); give -n";

def _dropped_families:
  . as {$verdicts}
  | .dropped[] | . as $family | select([$verdicts[] | select(.family == $family)] != [])
  | "the files turn the family \(.) off, so nothing would look after its drivers and resources";

# `emptyCluster` says that the user has asked to start from one, and for no gate.
def _nothing_before:
  if .nodes == 0 then
    "there is no node in " + {cluster: "the cluster", recording: "the recording", snapshot: "the snapshot",
                              manifests: "the files; give --from a snapshot, which `rigger snapshot` saves"}[.origin]
  elif .origin == "manifests" and .pods.running == {} and (.given.emptyCluster | not) then
    "no pod of rigger's runs before the change; give --from the present resources, and nodes with discovery labels"
  else empty end;

def _refusal: if .accepted then .fault else .faults[0] // {cause: "it is not accepted"} end | values | fault_text;

# In a world that was made from files, a refused resource has no pods, although it may well have them in the cluster.
def _refused_before:
  . as {$verdicts, $origin}
  | .before.verdicts | to_entries[] | .key as $key
  | select($origin == "manifests" or [$verdicts[$key] | values | _refusal] == [])
  | "what \($key) runs now, as it is refused before the change: \(.value | _refusal)";

# Such a world also has every driver up to date, whatever a pause or autoUpgrade has been holding back.
def _held_back:
  . as {$verdicts, $before}
  | ([.base[].snapshot | values][0].objects // {}) as $saved
  | $before.verdicts | to_entries[] | .key as $key | $verdicts[$key] as $next
  | if .value.paused and $next and ($next.paused | not) then
      "the files end the pause of \($key), and only the cluster can tell what it has held back"
    elif .value.upgrade.enabled == false and $next.upgrade.enabled and .value.occupied != []
         and $saved[$key].spec != $before.rows[$key].spec then
      "the files turn on the upgrades of \($key), and only the cluster or a new snapshot can tell which are due"
    else empty end;

# The base branch's values mean something else under another chart, whose defaults may name another driver.
def _other_chart:
  ([.base[].snapshot | values][0].objects // {}) as $saved
  | [ .base[] | select(.release) | .objects[]
      | [(., $saved[key]).metadata.labels["helm.sh/chart"]] | select(.[0] and .[1] and .[0] != .[1]) ][:1][]
  | "what runs now: the base is of the chart \(.[0]), and the fleet of \(.[1]); give --from-chart, or a new snapshot";

def _changed_rows:
  . as {$before, $deleted}
  | .rows | to_entries[] | select(.value.spec != $before.rows[.key].spec or ([.key] - $deleted) == []);

# Sample nodes may lack the very kind of node that a resource is for.
def _unsampled:
  select(.origin == "manifests" and .pods.running != {})
  | . as {$before, $pods}
  | _changed_rows | select(.value | _is_policy | not)
  | select(($before.rows[.key].spec.nodeSelector | length) > 0 and ($pods.running[.key] | not))
  | "no node of --from runs \(.key); add one that it selects, or use a snapshot";

# Where one folder is compared with another, a resource that the second lacks may well be meant to go.
def _left_out:
  select(any(.change[]; .folder) and (.given.prune | not))
  | . as {$verdicts, $deleted}
  | [.change[].objects[] | "\(.kind)/\(.metadata.name)"] as $kept
  | .base[] | select(.folder and .release == null) | .objects[] | select($verdicts[key] or _is_overlay)
  | select(["\(.kind)/\(.metadata.name)"] - $kept != [] and [key] - $deleted != [])
  | "whether \(key) is deleted, as it has left the folder; give --prune, or --prune=false";

def _is_recorded_label($files):
  . as $key
  | [$files[].nodes.labels[]? | . as $name | $key == . or (endswith("*") and ($key | startswith($name[:-1])))] | any;

def _overlay_nodes: .summary.overlay.select | strings | [try from_yaml catch empty][0] | objects | .nodes;

def _selected_pairs: [.[] | select(_is_policy | not) | (.spec.nodeSelector, _overlay_nodes) | objects | to_entries[]];

def _policy_labels:
  [ .[] | select(_is_policy).spec
    | (.nodeSelector, .rollout.stages[]?.nodeSelector | (.matchLabels // {} | keys[]), .matchExpressions[]?.key),
      (.groupBy | values) ];

# A recording has the labels that the families name, and the pairs that some resource selected on.
def _unrecorded_labels:
  select(.origin == "recording" and .change != [])
  | . as {$files}
  | (.before.rows | _policy_labels) as $whole
  | ( ((.rows | _selected_pairs) - (.before.rows | _selected_pairs) | unique[] | [.key, "\(.key)=\(.value)"]),
      (.rows | _policy_labels | unique[] | [., .]) )
  | select([.[0]] - $whole != [] and (.[0] | _is_recorded_label($files) | not))
  | "which nodes have the label \(.[1]): a recording does not hold it, and a snapshot does";

def _signals: [.[] | select(_is_policy).spec.repair.signals[]? | del(.action, .["for"])];

# A snapshot holds nothing that changes by itself, so it has no node's health. Any other saved state has only the
# conditions that were signals before the change. Only a gate on repairs asks for that.
def _unseen_health:
  select(.given.repairGate)
  | (.blind.MaintenancePolicy | values),
    ( select([.rows[] | select(_is_policy and .spec.repair != null)] != [])
      | select(.origin == "snapshot" or (.before.rows != {} and (.rows | _signals) - (.before.rows | _signals) != []))
      | "which nodes would be repaired: only the cluster can tell how healthy they are" );

# Among manifests, a pod of any kind outside the operator's namespace shows that they were meant to hold the pods.
def _unseen_pods:
  select(.empties and .origin != "snapshot")
  | if .origin == "manifests" then
      select((.pods.users | not) and [(.base + .change)[].podNamespaces | keys[]] - [.families[].namespace] == [])
      | "the files hold none; give --from a snapshot, which `rigger snapshot` saves"
    elif [.listed[].workloads] | any then empty
    elif .origin == "recording" then "the recording does not hold them"
    else "no permission to list pods in all namespaces" end
  | "which pods would be evicted: \(.)";

# Out: an {about, cause} for each reason.
def reasons:
  ( _empty_inputs, _unread_inputs, _unreadable_settings, _blind_kinds, _blind_families, _wrong_namespaces,
    _dropped_families, _nothing_before,
    (.assumed[] | "whether \(.) exists: no permission to list its kind")
    | _about("all") ),
  (_refused_before, _other_chart, _held_back, _unsampled, _unrecorded_labels, _left_out | _about("driver-restart")),
  (_unseen_pods | _about("eviction")),
  (_unseen_health | _about("repair"));

# A driver's image depends on its nodes' operating system and kernel, so it is listed only where there is a node.
def _without_nodes:
  . as {$files, $withNodes, $rows}
  | .verdicts | to_entries[]
  | select(.value.accepted and $files[.value.family].data.upgrade and $rows[.key].metadata.deletionTimestamp == null)
  | select(($withNodes[.value.family] and .value.daemonSets) | not)
  | "\(.key) has no node; give a Node of each operating system and kernel with -f, or --from a snapshot";

# Out: a sentence for each reason why an image may be missing from the list.
def image_gaps:
  _empty_inputs, _unread_inputs, _unreadable_settings, _blind_kinds, _blind_families, _wrong_namespaces,
  .unknown[].cause, _without_nodes;
