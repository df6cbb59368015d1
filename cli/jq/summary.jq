# Sums up the views of nodes, for `fleet` and for `why` on a resource.
include "cli/jq/words";

def _nodes(condition): map(select(condition) | .count) | add // 0;

# In: a survey. Out: each DaemonSet with the numbers of its nodes. `version` is the one that its template asks for, and
# `running` has the versions that its pods do run, each with its number of `nodes`.
def pools:
  ([.groups[] | (.names | length) as $count | .step as $step | .workloads[]
    | { key, $count, ready: (.pod.ready == true), current, moving: ($step.rollout == .resource),
        image: (if .pod.phase == "Running" then .pod.image else null end) }]
   | group_by(.key) | map({key: .[0].key, value: .}) | from_entries) as $members
  | .resources[].workloads[]
  | "-\(.system)" as $suffix
  | {key, name, resource, pool, system, version, image}
    + ($members[.key] // []
       | { nodes: _nodes(true), ready: _nodes(.ready), upToDate: _nodes(.current and .ready and (.moving | not)),
           upgrading: any(.[]; .moving or (.ready and (.current | not))),
           running: (map(select(.image) | .version = (.image | image_tag | rtrimstr($suffix)))
                     | group_by(.version) | map({version: .[0].version, nodes: _nodes(true)})) });

# In: a pool. Out: its version; or if some pods run another, each version with its count, and the wanted one last.
def version_cell:
  .version as $wanted
  | (.running | map(select(.version != $wanted)) | sort_by(-.nodes)) as $others
  | if $others == [] then $wanted // "-"
    else
      ($others | map("\(.version) (\(.nodes))") | listed(2))
      + " -> \($wanted) (\([0, (.running[] | select(.version == $wanted).nodes)] | add))"
    end;

# In: a node's findings. One that is `shared` has the same cause and fix for every pod, and is told for the first.
def without_repeats:
  [ to_entries | group_by(if .value.shared then .value.topic else .key end)[]
    | (length - 1) as $others
    | .[0] | .value.cause += (($others | select(. > 0) | ". The same holds for \(counted("more pod"))") // "") ]
  | sort_by(.key) | map(.value);

# In: a survey. Out: findings with their `nodes`. Those of one kind become one, told for the node `example`.
def node_findings:
  [.groups[] | . as $group | .findings | without_repeats[]
   | . + {example: $group.name, nodes: (if .alone then [$group.name] else $group.names end)}]
  | [to_entries
     | group_by(.value | [.level, .topic, .resource, .workload, (select(.level == "note") | .cause), .taints,
                          .about, .comparison.trait])[]
     | sort_by(.value.example)
     | {key: (map(.key) | min), value: (.[0].value + {nodes: (map(.value.nodes[]) | unique)})}]
  | sort_by(.key)
  | map(.value);

# In: a survey, with `unchecked`.
def all_unchecked:
  .unchecked + [select(.podless and any(.groups[]; .workloads != [])) | "whether pods run: the files hold none"];

# In: views of resources, of which nothing else was found to be wrong. A status that is not ready is no all-clear.
def unready_findings:
  .[] | select(.unready) | {level: "wait", topic: "status", resource: .key, cause: "its status says: \(.unready)"};

# In: what could not be checked. Out: the last line of an answer that has no findings.
def verdict_line($all_clear):
  if . == [] then [$all_clear | styled("green")]
  else ["No fault was found, but not everything could be checked." | styled("yellow")] end;

def public_finding:
  .cause += ((.comparison.text | values | "; \(.)") // "")
  | {level, topic, resource, cause, fix, command, example, nodes, signal} | with_entries(select(.value != null));

# In: a finding. Out: its resource, or a text such as "gpu-3 (and 41 like it)".
def where_text:
  if .example == null then .resource // "-"
  elif (.nodes | length) == 1 then .example
  else "\(.example) (and \(.nodes | length - 1) like it)" end;

def ready_cell: (if .ready == .nodes then "green" else "yellow" end) as $style | "\(.ready)/\(.nodes)" | styled($style);

def progress_cell:
  def run($mark; $count): if $count > 0 then $mark * $count else "" end;
  if .upgrading then
    (.upToDate * 20 / .nodes | floor) as $full | "[\(run("#"; $full))\(run("."; 20 - $full))] \(.upToDate)/\(.nodes)"
  else "-" end;
