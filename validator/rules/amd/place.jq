# What one class of nodes gets from the DeviceConfigs: an owner, labels, and maybe a worker pod.
#
# KMM loads a driver while a node's version label has the Module's version, and unloads it the moment that the label
# moves or goes. So that label is written here only where no driver is loaded. Any other change is the planner's.
include "common/jq/k8s";
include "validator/rules/amd/spec";
include "validator/rules/amd/system";

def _marks($kind; $id): .marks[]? | split(" ") | select(.[:2] == [$kind, $id]) | .[2:];

# In: a class. Out: {image, earlier} of the resource's driver that KMM has loaded there, or null.
def _loaded($id): [_marks("loaded"; $id) | {image: .[0], earlier: (.[1] == "boot=earlier")}][0];

# In: a class. Out: how that driver was loaded, in the form of `loading`, or null if KMM does not say.
def _loaded_with($id): [_marks("loading"; $id) | join(" ") | fromjson][0];

# In: a class. With KMM_WATCH_ENABLED off, KMM's reports and version labels are the user's business.
def _without_kmm:
  .marks = [.marks[]? | select(startswith("worker "))]
  | .labels = (.labels // {} | with_entries(select(.key | startswith("" | version_label) | not)));

# In: a class. Whether rigger has labelled it for a first driver that has not come, so that it can follow a new version.
def _is_installing($claim):
  $claim.upgrades and _loaded($claim.id) == null
  and .annotations["rigger/amd-installed"] == .labels[$claim.id | version_label];

def _has_labels_of($id): .labels as $labels | any($id | type_label, version_label, vfio_label; $labels[.] != null);

# A node stays with the resource that has it. Otherwise one that has been accepted goes first, and then the oldest.
def _owner($class):
  [.[]] | min_by(
    .id as $id
    | [ $class.annotations["rigger/amd-owner"] != $id, ($class | _has_labels_of($id) | not), (.established | not),
        .unfit, .created, $id ]);

def _labeller_labels:
  .labels as $labels
  | ( ("firmware", "family", "driver-version", "driver-src-version", "device-id", "product-name", "vram", "simd-count",
       "cu-count")
      | "amd.com/gpu.\(.)", ("beta.amd.com/gpu.\(.)" | ., "\(.).\($labels[.] | values)") ),
    "amd.com/compute-partitioning-supported", "amd.com/memory-partitioning-supported",
    "amd.com/compute-memory-partition";

def _test_runner_labels: .labels // {} | keys[] | select(startswith("testrunner.amd.com"));

# In: a class. Out: a map that removes those of the labels that it has.
def _without(names): .labels as $labels | [names | select($labels[.] != null) | {(.): null}] | add // {};

# In: a class. Whether its GPUs have gone, which leaves the labeller's labels behind.
def _has_lost_gpus($claim):
  (.labels // {}) as $labels
  | $labels[gpu_label] == null and $labels[vgpu_label] == null
    and ($labels | holds($claim.selector | del(.[gpu_label], .[vgpu_label])))
    and ( ($claim.on.driver | not)
          or ($labels[$claim.id | loaded_label] == null
              and $labels["kmm.node.kubernetes.io/\($claim.id).device-plugin-ready"] == null) );

# In: a class. Out: the labels that make the resource's driver come, or go, and whether they disturb GPUs in use.
def _driver_labels($claim; $stays; $facts):
  ($claim.id | [type_label, version_label, vfio_label]) as [$type, $version, $vfio]
  | _loaded($claim.id) as $loaded
  | (.labels[$vfio] != null or ($loaded != null and .labels[$version] != null)) as $in_use
  | if $stays | not then {labels: _without($type, $version), disturbs: $in_use}
    elif ($claim.on.driver and $claim.sound) | not then {labels: {}}
    else
      [system | $claim.version // .default][0] as $wanted
      | .labels[$version] as $present
      | ( $claim.kmm and $wanted != null and $loaded == null
          and ($facts.offline or $facts.modules[$claim.id].version == $wanted)
          and ($present == null or _is_installing($claim)) ) as $installs
      # Binding takes the GPUs from whichever driver has them, and the kernel's own may serve jobs on any node.
      | if $claim.type == "pf-passthrough" and .labels[$type] != $claim.type then
          {labels: {($type): $claim.type}, disturbs: true}
        elif .labels[$type] | . != null and . != $claim.type then {labels: {($type): $claim.type}, disturbs: $in_use}
        elif $installs then
          {labels: {($type): $claim.type, ($version): $wanted}, annotations: {"rigger/amd-installed": $wanted}}
        else {labels: {($type): $claim.type}} end
    end;

# In: a class. Out: the passthrough worker that its nodes need, and what follows from the end of the last.
def _passthrough($claim; $leaves):
  ($claim.id | vfio_label) as $vfio
  | (.labels[$claim.id | type_label] // "") as $type
  | (.labels[$vfio] != null) as $bound
  | ([_marks("worker"; $claim.id)][0] // []) as [$last, $phase]
  | .annotations["rigger/amd-worker-retry"] as $retry
  | { labels: {($vfio): null}, annotations: {"rigger/amd-vfio": null} } as $unbound
  | ( if ($claim.type | endswith("passthrough") | not) then null
      elif $type == $claim.type and ($bound | not) and ($leaves | not) then "loadVFIO"
      elif $type == "" and $bound and $claim.unbinds then "unloadVFIO"
      else null end ) as $action
  | if $bound and .annotations["rigger/amd-vfio"] == "boot=earlier" then $unbound
    elif $action == null then
      if $bound and $type == "" then $unbound
      elif $bound then {annotations: {"rigger/amd-vfio": {boot: true}}}
      else {} end
    elif [$last, $phase] == [$action, "Succeeded"] then
      if $bound then $unbound else {labels: {($vfio): ""}, annotations: {"rigger/amd-vfio": {boot: true}}} end
      | .worker = $action
    # A worker that has failed stays for a minute, and is then made again.
    elif [$last, $phase] == [$action, "Failed"] then
      {annotations: {"rigger/amd-worker-retry": {after: 60}}, worker: (if $retry == "due" then null else $action end)}
    else {worker: $action} end
  | if $retry != null and $phase != "Failed" then .annotations["rigger/amd-worker-retry"] = null else . end
  | .working = ($last != null);

# In: a class. Out: the version that the resource's Module has for it, or nothing if the Module leaves it out.
def _version($claim):
  select($claim.kmm and (.labels // {} | holds($claim.moduleSelector))) | system | $claim.version // .default;

# In: a class. Out: what the planner needs to know of KMM's work there. Only a version that the user has `chosen` is
# worth an upgrade, as the default can change with a node's system.
def _assignment($claim; $stays; $facts):
  _loaded($claim.id) as $loaded
  | $facts.modules[$claim.id] as $live
  | [select($stays) | _version($claim)][0] as $version
  | (.info.kernelVersion // "" | rtrimstr("+")) as $kernel
  | { "label": ($claim.id | version_label), version: $version,
      chosen: ($version != null and $claim.version != null and (_is_installing($claim) | not)),
      loaded: ($loaded != null), stale: ($loaded.earlier == true),
      current: ($loaded.image // "" | is_of_version($version)),
      unbuilt: ( $live.version == $version
                 and ( $facts.images[$claim.id].built
                       | . != null and all(.[]; is_of_version($version) and contains($kernel) | not) ) ),
      dropped: ($live != null and (.labels // {} | holds($live.selector) | not)) }
  + if $live == null or ($live.tolerations | tolerates_cordon) then {}
    else
      { cordonObstacle: {
          cause: "its driver to tolerate a cordon, as KMM would unload it under the jobs",
          fix: "add \(cordon_toleration | tojson) to spec.driver.tolerations of \($claim.key)" } }
    end;

def _merged: reduce .[] as $next ({}; . * ($next | with_entries(select(.value != null))));

# In: a class. Out: one resource's share of the placement. $stays says that the class is to be that resource's.
def _share($claim; $stays; $is_free; $facts):
  $claim.id as $id
  | _loaded($id) as $loaded
  | .labels[$id | version_label] as $present
  | (if $stays and ($is_free | not) then {labels: {}} else _driver_labels($claim; $stays; $facts) end) as $driver
  | _passthrough($claim; $stays | not) as $vfio
  | (($stays or $present != null) and $claim.kmm) as $builds
  | [select($builds) | system][0] as $system
  | [ (if $driver.disturbs then {gated: {labels: $driver.labels, from: $claim.key}} else $driver end),
      ($vfio | {labels, annotations}),
      ( _assignment($claim; $stays; $facts) | select($driver.disturbs or (.version != null and $is_free))
        | {upgrade: $claim.key, assignment: .} ),
      ( (.annotations["rigger/amd-installed"] != $present and $present != null) as $has_moved_on
        | select(($stays | not) or ($has_moved_on and $driver.annotations == null))
        | {annotations: {"rigger/amd-installed": null}} ),
      { for: { ($claim.key): (
          { own: $stays, system: $system, loadedAt: (if $loaded then $present else null end),
            loadedWith: (if $loaded.image // "" | is_of_version($present) then _loaded_with($id) else null end),
            vgpu: (.labels[vgpu_label] != null), taints: (if $loaded then .taints else null end),
            remains: ( ($stays | not)
                       and (_has_labels_of($id) or $vfio.working or any(.taints[]?; . == upgrade_taint)) ),
            driverRemains: (($stays | not) and $present != null) }
          + if $stays and $builds and $system == null then {unknown: (.info.osImage // "")} else {} end
          + if $vfio.worker then {worker: $vfio.worker, allNames: true} else {} end) } } ]
  | _merged;

# In: a class. Out: the labels that operands which are off, or gone, have left behind.
def _leftovers($owner; $claims):
  . as $class
  | [ ( $owner | values | select(.acts)
        | . as $claim | $class
        | (select($claim.deleting or ($claim.on.labeller | not)) | _without(_labeller_labels)),
          (select($claim.deleting or ($claim.on.testRunner | not)) | _without(_test_runner_labels)) ),
      ( $claims[] | select(.acts and .on.labeller and (.deleting | not))
        | . as $claim | $class | select($owner == null or $owner.id == $claim.id)
        | select(_has_lost_gpus($claim)) | _without(_labeller_labels) ) ]
  | add // {};

def place_class:
  .facts as $facts
  | (.class | if $facts.watchesKmm then . else _without_kmm end) as $class
  | (.selectedBy | map_values(select(.id)) | _owner($class)) as $owner
  | [$facts.claims[] | select(.id != $owner.id and (.id as $id | $class | _has_labels_of($id)))] as $former
  | ($class | _leftovers($owner; $facts.claims)) as $leftovers
  | (if $owner.established and ($owner.deleting | not) then $owner.id else null end) as $recorded
  | [ ( ($owner | values), $former[]
        | . as $claim
        | $class | _share($claim; $claim.id == $owner.id and ($claim.deleting | not); $former == []; $facts)
        | if $claim.acts then . elif $claim.paused then {for, upgrade, assignment} else {for} end ),
      {labels: $leftovers},
      (select($owner.paused | not) | {annotations: {"rigger/amd-owner": $recorded}}),
      ( select($owner.deleting and ($leftovers != {} or $class.annotations["rigger/amd-owner"] != null))
        | {for: {($owner.key): {remains: true}}} ),
      (.selectedBy[] | select(.id and .id != $owner.id) | {for: {(.key): {rival: $owner.key}}}),
      ($facts.claims[] | {for: {(.key): {openshift: ($class | is_openshift)}}}),
      ( $owner | values
        | { member: { of: .key, version: (. as $claim | [$class | _version($claim)][0]),
                      labelled: $class.labels[.id | version_label],
                      image: (.id as $id | $class | _loaded($id).image),
                      installed: $class.annotations["rigger/amd-installed"] } } ) ]
  | _merged
  | del(.disturbs)
  | .named = ([.for[]? | select(.rival or .unknown or .worker or .driverRemains)] != []);
