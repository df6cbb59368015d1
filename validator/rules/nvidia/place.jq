# The placement of a class of nodes: its labels, the driver that it is assigned to, and what each resource learns of it.
#
# An assignment is {name, pool}, the values of the two labels in pools.jq. A change of labels that would take a running
# driver away is `gated`: the planner writes it when the node is empty.
include "common/jq/k8s";
include "validator/rules/nvidia/discovery";
include "validator/rules/nvidia/labels";
include "validator/rules/nvidia/managers";
include "validator/rules/nvidia/pools";

def _owner_label: "nvidia.com/gpu-operator.driver.owner";

# In: the facts. Out: the key of the resource that an assignment names.
def _key_of($name): if $name == policy_name then .policy.key // "ClusterPolicy/" else "NVIDIADriver/\($name)" end;

# In: the facts. Out: what they hold of an NVIDIADriver that selects the class, is in its labels or is the default.
def _driver($name): .byName[$name // ""] // .firstDefault[$name // ""];

# In: the facts. Out: what they hold of that resource, or null if it does not exist.
def _resource($name): if $name == policy_name then .policy else _driver($name) end;

# In: the facts. Labels are kept up under a ClusterPolicy or a GPUCluster, but not under both.
def _is_labelling: (.policy != null) != (.cluster != null) and (.policy // .cluster | .failed or .deleted | not);

# In: the facts.
def _has_drivers: .policy == null or .policy.drivers;

# In: the facts. Out: the NVIDIADriver that a GPU node should have: a name, or null. Where that is in doubt, the node
# keeps $current.
def _wanted_owner($current; $selecting; $found):
  _driver($current) as $present
  | (if $present.deleted then null else $current end) as $kept
  | if $present.orphaning then $current
    elif _has_drivers | not then (if $present and .policy.auto then null else $kept end)
    elif ($selecting | length) > 1 or ($selecting == [] and (.defaults | length) > 1) then $kept
    elif $kept and $present and ($present.invalid or $found.grace) then $kept
    else ($selecting + .defaults)[0] end;

# In: the facts, here and in the next three. Out: an assignment, or nothing.
def _to_driver($name; $system):
  .openshift as $openshift
  | _driver($name) | values | .form as $form
  | {$name, pool: ($system | driver_pool($form // "gpu"; $openshift))};

def _to_policy($workload; $system):
  (.policy.toolkit and .openshift.toolkit != null) as $toolkit
  | .policy
  | ( (select(.driver and $workload == "container") | driver_form("driver"; .precompiled)),
      (select(.vgpuManager and $workload == "vm-vgpu") | "vgpu-manager") ) as $form
  | {name: policy_name, pool: ($system | policy_pool($form; $toolkit))};

# A node that upstream has labelled has no assignment yet. It is taken to run what its other labels say.
def _implied_assignment($stored; $system):
  [ _to_driver($stored[_owner_label]; $system),
    (select(.policy.deleted | not) | _to_policy("container", "vm-vgpu"; $system))
    | select($stored[.pool | form_of | gate_of] == "true") ][0];

def _wanted_assignment($owner; $stored; $system):
  [ (select(_has_drivers | not) | _to_policy(.policy as $policy | $stored | workload_of($policy); $system)),
    _to_driver($owner; $system) ][0];

def _assignment_labels: {(driver_label): .name, (pool_label): .pool};

# Whether rigger may change the node's labels. A pause keeps those of a node that is served, and lets a new one join.
def _may_write($stored):
  $stored[_owner_label] as $current
  | _is_labelling
    and ( ((.policy // .cluster).paused or _driver($current).paused | not)
          or $stored["nvidia.com/gpu.present"] != "true"
          or (if _has_drivers then $current == null else false end)
          or ($stored[driver_label] != null and $stored[pool_label] == null) );

# In: the input of `place`. Out: what is decided for the class, which the functions below take.
#   writes            whether rigger may change its labels at all
#   changes, labels   the labels to write, but for the owner and the assignment, and those that it then has
#   current, wanted   the values of the owner label
#   from, to          its assignment now, and the one that it should have; either may be null
def _decide:
  .facts as $facts
  | (.class.labels // {}) as $stored
  | ([.selectedBy[].name] | sort) as $selecting
  | $stored[_owner_label] as $current
  | ($facts | _may_write($stored)) as $writes
  | (.class | lost_selector($facts | _driver($current); $current | IN($selecting[]))) as $lost
  | ( .class | discover($facts; $lost)
      | if $writes then . else .gpu = ($stored["nvidia.com/gpu.present"] == "true") end ) as $found
  | ( if $stored[driver_label] then {name: $stored[driver_label], pool: $stored[pool_label]}
      else $facts | _implied_assignment($stored; $found.system) end ) as $from
  | ($facts | _resource($from.name)) as $holder
  | ($holder.deleted and ($holder.orphaning or $holder.paused | not)) as $ending
  | ( if $writes and $found.gpu then $facts | _wanted_owner($current; $selecting; $found)
      elif $ending and $current == $from.name then null
      else $current end ) as $wanted
  | ( if $holder.orphaning then $from
      elif $writes then (if $found.gpu then $facts | _wanted_assignment($wanted; $stored; $found.system) else null end)
      elif $ending then null
      else $from end ) as $to
  | (if $writes then .class | node_labels($found; $facts) else {} end) as $changes
  | $found
    + { class, $facts, $stored, $selecting, $writes, $changes, labels: ($stored + $changes), $current, $wanted, $lost,
        $holder, $from, $to };

# A node that runs a candidate counts as being in the pool that it has come from.
def _with_candidate:
  .candidate = (.from.pool == candidate_pool)
  | if .candidate | not then .
    else
      .from.pool = ( .class.annotations[candidate_memory] // (select(.from.name == .to.name) | .to.pool)
                     // candidate_pool )
      # A node that is to stay where it is, as under a pause, has no other pool to go to.
      | if .to.pool == candidate_pool then .to = .from else . end
    end;

# Adds `closes` if the driver's opt-out label is to go, and `gated` if the node has a driver that it is to lose.
def _with_gating:
  (.from.pool | form_of | gate_of) as $gate
  | (.from != null and .from.pool != excluded_pool and .stored[$gate] == "true") as $runs
  | (.stored["nvidia.com/gpu.deploy.operands"] == "false") as $opted_out
  | .closes = ($runs and .labels[$gate] != "true")
  | .gated = ($runs and (.closes or .from != .to) and ($opted_out | not));

# Out: what may make room for a gated change. Only an edit lets the upgrade evict: a deletion or a lost label may be an
# accident. Turning useNvidiaDriverCRD off without autoUpgrade leaves it to the user to delete the NVIDIADrivers.
def _cleared_by:
  (.from.pool | form_of) as $form
  | if .holder == null or .holder.deleted then "waiting"
    elif .from.name != policy_name and .to.name == policy_name and (.facts.policy.auto | not) then "user"
    elif (.gpu | not) or .lost or ($form | is_vgpu_form) then "waiting"
    elif .closes then "upgrade"
    elif .from.name == .to.name and (.to.pool == null or (.to.pool | form_of) == $form) then "waiting"
    else "upgrade" end;

# Whether a driver pod belongs on the node once all its labels are written.
def _expects: .to.pool != null and .labels[.to.pool | form_of | gate_of] == "true";

# Out: the name of the resource whose upgrade policy governs the node's driver, or null.
def _governor: if _expects then .to.name elif .gated then .from.name else null end;

# Whether the node is meant to get its driver from an NVIDIADriver, and none selects it. With none at all, and no
# ClusterPolicy that asks for one, the hosts are taken to have their own drivers.
def _is_ownerless:
  .gpu and .wanted == null and .selecting == [] and (.facts | _is_labelling and _has_drivers)
  and (.facts.anyDriver or .facts.policy.wantsDriver)
  and (.labels["nvidia.com/gpu.deploy.driver"] == "true" or .labels["nvidia.com/gpu.deploy.vgpu-manager"] == "true");

def _notes:
  (select(.gpu) | .labels | manager_notes),
  ( select(_is_ownerless)
    | { code: "no-owner", cause: "it has a GPU, but no NVIDIADriver selects it",
        fix: "label it for one, or set spec.default on one" } ),
  ( select(.grace)
    | { code: "discovery",
        cause: "some of its discovery labels have vanished, and rigger goes by the last ones for now",
        fix: "check that Node Feature Discovery runs on it" } ),
  ( select(.gpu) | .labels as $labels
    | ("operands", "driver" | "nvidia.com/gpu.deploy.\(.)" | select($labels[.] == "false"))
    | { code: "opt-out", about: {"label": .}, cause: "it has opted out with the label \(.)=false",
        fix: "remove that label" } ),
  ( .selecting | select(length > 1)
    | { code: "conflict", about: {drivers: .}, cause: "multiple NVIDIADrivers select it: [\(join(" "))]",
        fix: "narrow spec.nodeSelector of one of them" } );

# Whether a resource may have to report the nodes by name. A policy's driver reports those of another system.
def _is_named:
  (.selecting | length) > 1
  or .attention != {}
  or (.gated and .holder.deleted)
  or ( .gpu
       and ( .grace or .facts.policy.driver or .facts.policy.vgpuManager
             or (.system | any(.id, .version, .major, .kernel; . == null))
             or (.facts.openshift != null and .system.ostree == null) ) );

# Only a precompiled driver is told of the kernel, so that nodes with many kernels make few distinct views.
def _gpu_view($by_kernel):
  { system: (if $by_kernel then .system else .system | del(.kernel) end), runtime: .class.runtime,
    gates: (.labels | open_gates), grace: (.grace // false), taints: (.class.taints // []) }
  + ((.class.noExecute | values | {noExecute: .}) // {});

# A resource that loses the nodes sees the pool that they leave until their labels have moved, and one that gains them
# sees them before, so that the right DaemonSets exist throughout.
def _assignment_views:
  . as {$facts, $selecting, $from, $to}
  | ( select($to)
      | ($facts | _resource($to.name) | .byKernel or (.form // "" | endswith("-precompiled"))) as $by_kernel
      | [ $to.name,
          (_gpu_view($by_kernel) | .gates |= map(select(endswith(".driver") or endswith(".vgpu-manager"))))
          + {pool: $to.pool, joining: (.gated and $from != $to)} ] ),
    (select(.gated and $from != $to) | [$from.name, {leaves: ($from.pool // "")}]),
    ($selecting | select(length > 1)[] | [., {conflict: $selecting}]);

def _cluster_views:
  ( {gpu, nfd: (.class | is_marked("nfd"))}
    + if .gpu then _gpu_view(.facts.policy.byKernel) + {toolkit: (.labels | runs_toolkit)} + .attention
      else {} end ) as $view
  | [.facts | .policy, .cluster | values | {key, value: $view}] | from_entries;

def _views:
  .facts as $facts
  | reduce (_assignment_views | select(.[0] as $name | $facts | _resource($name))) as [$name, $view]
      (_cluster_views; .[$facts | _key_of($name)] |= $view + .);

def _annotations:
  .facts as $facts
  | (.wanted as $name | $facts | _resource(if _has_drivers then $name else policy_name end)) as $upgrader
  | if .writes | not then {}
    else
      .annotations + {(candidate_memory): (if .candidate then .from.pool else null end)}
      + (if .lost then {} else selector_memory(.from.name as $name | $facts | _driver($name)) end)
      + if .gpu and (.wanted or ($facts | _has_drivers | not))
        then {"nvidia.com/gpu-driver-upgrade-enabled": (if $upgrader.auto then "true" else null end)}
        else {} end
    end;

def _owner:
  .facts as $facts
  | (if .gpu | not then null elif $facts | _has_drivers then .wanted elif $facts.policy.driver then policy_name
     else null end)
  | if . then . as $name | $facts | _key_of($name) else . end;

# Out: {labels, gated}.
def _label_changes:
  . as {$facts, $selecting, $from, $to}
  | (if .wanted == .current then {} else {(_owner_label): .wanted} end) as $owner
  | ($from + if .candidate then {pool: candidate_pool} else {} end | _assignment_labels) as $present
  | ( if ($from.pool == excluded_pool and $from.name == $to.name) or (.candidate and $from == $to) then $present
      else ($to | _assignment_labels) + if .candidate then {(candidate_label): null} else {} end end ) as $next
  | if .gated then
      { labels: ((if .closes then {} else .changes end) + $present),
        gated: { labels: ((if .closes then .changes else {} end) + $owner + $next), clearedBy: _cleared_by,
                 from: ($facts | _key_of($from.name)), selected: (($to.name // "") | IN($selecting[])) } }
    elif .writes or $from != $to then {labels: (.changes + $owner + $next)}
    else {labels: {}} end;

# Adds `notes`, and as `attention` what the status of the ClusterPolicy or GPUCluster may have to say of the nodes.
def _with_notes:
  .notes = [_notes]
  | .attention = ( {notes: (.notes | reported_notes), pluginConfig: .labels[plugin_config_label]}
                   | with_entries(select(.value | given)) );

# What the renderer chooses a ClusterPolicy's variants by. The runtimes are spelled as the toolkit does.
def _traits:
  select(.gpu and .facts.policy)
  | { system: (.system | if .id and .version then system_tag else null end),
      runtime: (.class.runtime | if . == "cri-o" then "crio" else . end) };

def _placement:
  .facts as $facts
  | _label_changes + ({traits: _traits} // {})
    + { annotations: _annotations, for: _views, named: _is_named,
        upgrade: (_governor | if . then . as $name | $facts | _key_of($name) else . end),
        assignment: (if _expects then .to | _assignment_labels else false end),
        owner: _owner, system, notes, gauges: [select(.gpu) | "gpu_operator_gpu_nodes_total"] };

# While another operator has the cluster, nodes are left to a resource that has no upgrade policy: nothing moves.
def place_class:
  if .facts.elsewhere then {upgrade: (.facts.policy // .facts.cluster).key}
  else _decide | _with_candidate | _with_gating | _with_notes | _placement end;
