# Makes the answer of `rigger why` and its text.
include "common/jq/k8s";
include "common/jq/pods";
include "cli/jq/words";
include "cli/jq/summary";

def _node_state:
  [ (if .notReady then "not ready" else "ready" end), (select(.unschedulable) | "cordoned"),
    (.taints[]? | select(.key != "node.kubernetes.io/unschedulable") | "taint \(taint_text)") ]
  | join(", ");

def _of_node:
  [.groups[].resources[]] as $involved
  | { subject: "node/\(.subject.node)", history,
      chain: [(.groups[0].node // empty | {title: "node", text: _node_state}), .groups[].chain[]],
      findings: [ (.resources[] | select(.key | IN($involved[])) | .findings[]
                   | select(.level != "note" or .topic == "deletion")
                   | .cause = "\(.resource): \(.cause)"),
                  (.groups[].findings | without_repeats[]),
                  (.gpuFinding | values | del(.example, .nodes) | .command |= shell) ] }
  | if .findings == [] and $involved == []
    then .findings = [{level: "note", topic: "idle", cause: "no resource has anything to run on this node"}] else . end;

def _of_resource:
  .subject.resource as $key
  | .resources |= map(select(.key == $key))
  | .groups[].findings |= map(select(.resource == $key))
  | (.resources[0].findings + node_findings) as $found
  | { subject: $key, chain: .resources[0].chain, pools: [pools],
      findings: ($found + [select(all($found[]; .level == "note")) | .resources | unready_findings]) };

# In: the answer for a pod's node, or nothing if it has none. Out: the same, after what $pod says of the pod itself.
def _with_pod($pod):
  .subject //= $pod.subject
  | .chain = $pod.chain + .chain
  | .findings = $pod.findings + [.findings[]? | select(.topic != "idle")]
  | .unchecked += $pod.unchecked;

# In: a survey, with `subject` and `unchecked`. The subject is `healthy` only if all was looked at, and nothing found.
def answer:
  .operator as $operator
  | .subject.pod as $pod
  | {via: .subject.via, unchecked: all_unchecked}
    + (if .subject.node then _of_node elif $pod then {} else _of_resource end)
  | if $pod then _with_pod($pod) else . end
  | .findings |= ($operator + . | by_level | map(public_finding))
  | .healthy = (.unchecked == [] and all(.findings[]; .level == "note"));

def _pool_lines:
  [ (["DAEMONSET", "READY", "UPGRADE", "IMAGE"] | map(styled("faint"))),
    ( .[] | [ .name, ready_cell, progress_cell,
              (.image // "-") + if version_cell == (.version // "-") then "" else "; running \(version_cell)" end ] ) ]
  | columns("  ");

def _history_lines:
  select(.entries != [] or .unread != [])
  | "", ["Lately:" | styled("bold")],
    (.entries[] | ["  ", (.time | styled("faint")), "  ", .text]), "  Not shown: \(.unread[])";

def text:
  (.findings[] | select(.topic == "operator") | finding_lines(""), ""),
  [(.subject | styled("bold")), (.via // empty | ", for \(.)")],
  ([.chain[] | [(.title | styled("faint")), .text]] | select(length > 0) | columns("  ")),
  (.pools // [] | select(length > 0) | "", _pool_lines),
  (.findings[] | select(.topic != "operator") | "", finding_lines((select(.example) | "\(where_text): ") // "")),
  (select(all(.findings[]; .level == "note")) | "", (.unchecked | verdict_line("Nothing is wrong."))),
  (.unchecked | unchecked_lines),
  (.history | values | _history_lines);
