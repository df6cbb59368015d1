# Sums the views of nodes, for `fleet` and for `why` on a resource.
include "cli/jq/words";

def _nodes(condition): map(select(condition) | .count) | add // 0;

# In: {resources, groups}. Out: each DaemonSet with the numbers of its nodes.
def pools:
  ([.groups[] | (.names | length) as $count | .step as $step | .workloads[]
    | {key, $count, ready: (.pod.ready == true), current, moving: ($step.rollout == .resource)}]
   | group_by(.key) | map({key: .[0].key, value: .}) | from_entries) as $members
  | .resources[].workloads[]
  | {key, name, resource, pool, system, version, image}
    + ($members[.key] // []
       | { nodes: _nodes(true), ready: _nodes(.ready), upToDate: _nodes(.current and .ready and (.moving | not)),
           upgrading: any(.[]; .moving or (.ready and (.current | not))) });

# In: the same. Out: findings with their `nodes`. Those of one kind are one, told for the node `example`.
def node_findings:
  [.groups[] | . as $group | .findings[]
   | . + {example: $group.name, nodes: (if .alone then [$group.name] else $group.names end)}]
  | [to_entries
     | group_by(.value | [.level, .topic, .resource, .workload, (select(.level == "note") | .cause), .taints])[]
     | sort_by(.value.example)
     | {key: (map(.key) | min), value: (.[0].value + {nodes: (map(.value.nodes[]) | unique)})}]
  | sort_by(.key)
  | map(.value);

# In: a survey, with `unchecked`.
def all_unchecked:
  .unchecked + [select(.podless and any(.groups[]; .workloads != [])) | "whether pods run: the files hold none"];

def public_finding:
  {level, topic, resource, cause, fix, command, example, nodes} | with_entries(select(.value != null));

# "gpu-3 (and 41 more nodes)"
def where_text:
  if .example == null then .resource
  elif (.nodes | length) == 1 then .example
  else "\(.example) (and \(.nodes | length - 1) like it)" end;

def ready_cell: (if .ready == .nodes then "green" else "yellow" end) as $style | "\(.ready)/\(.nodes)" | styled($style);

def progress_cell:
  def run($mark; $count): if $count > 0 then $mark * $count else "" end;
  if .upgrading then
    (.upToDate * 20 / .nodes | floor) as $full | "[\(run("#"; $full))\(run("."; 20 - $full))] \(.upToDate)/\(.nodes)"
  else "-" end;
