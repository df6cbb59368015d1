# Makes the answer of `rigger fleet` and its text, whose length does not grow with the number of nodes.
include "cli/jq/words";
include "cli/jq/rollout-lines";
include "cli/jq/summary";
include "cli/jq/gpus";

# In: a survey. Out: what cli/fleet/map.h needs of each group of nodes.
def map_views:
  ([pools | {key, value: "-\(.system)"}] | from_entries) as $suffixes
  | [ .groups[]
      | { names, problem: any(.findings[]; .level == "problem"),
          driver: [ .workloads[] | select(.driver and .pod.phase == "Running") | .key as $key
                    | .pod.image // "" | image_tag | rtrimstr($suffixes[$key] // "") ][0] } ];

# In: a survey, with `nodes` (how many the cluster has), `unchecked`, `gpus`, and maybe `gpuFinding` and `map`. It is
# `saved` if it comes from a snapshot.
def answer:
  [pools] as $all
  | (node_findings + [.gpuFinding | values | .command |= shell]) as $of_nodes
  | { nodes, unchecked: (all_unchecked + [select(.podless and .nodes == 0) | "the nodes: the files hold none"]),
      served: (if .saved then null else [.groups[] | select(.workloads != []) | .names[]] | unique | length end),
      gpus: (if .gpus then .gpus | with_use else null end),
      pools: [$all[] | select(.pool) | del(.pool)],
      rollouts: (.rollouts // []),
      operands: [$all[] | select((.pool | not) and .nodes > 0) | {key, name, resource, image, nodes, ready}],
      notes: [$of_nodes[] | select(.level == "note" and .notable) | public_finding],
      attention: ([.resources[].findings[], $of_nodes[] | select(.level != "note" and (.onPurpose or .echo | not))]
                  as $found
                  | .operator + if $found == [] then [.resources | unready_findings] else $found end
                  | by_level | map(public_finding)) }
    + if .map then {map} else {} end
  | .healthy = (.unchecked == [] and all(.attention[]; .level == "note"));

def _pool_lines:
  if . == [] then "No pools: no resource selects a node."
  else
    [ (["POOL", "SYSTEM", "VERSION", "READY", "UPGRADE"] | map(styled("faint"))),
      (.[] | [.resource, .system // "-", version_cell, ready_cell, progress_cell]) ]
    | columns("")
  end;

def _operand_line:
  map(select(.ready < .nodes) | "\(.name) \(.ready)/\(.nodes)") as $short
  | if $short == [] then "Operands: \(length | counted("DaemonSet")), all ready"
    else ["Operands not ready: ", ($short | listed(2) | styled("yellow"))] end;

def _attention_lines:
  12 as $most
  | ["Needs attention" | styled("bold")],
    (.[:$most] | map([level_word, where_text, (.cause | clipped(140))]) | columns("  ")),
    "  \(length - $most | and_more), which -o json lists",
    (.[0] | "For the fix: rigger why \((.example // empty | "node/\(.)") // (.resource | ascii_downcase))");

def _note_lines:
  5 as $most
  | ["Notes" | styled("bold")],
    (sort_by(.topic) | .[:$most] | map([where_text, (.cause | clipped(140))]) | columns("  ")),
    "  \(length - $most | and_more), which -o json lists",
    (map(select(.topic == "repair"))[0] | values | "To have faults repaired: \(.fix | split(";")[0])");

def text:
  (.attention | map(select(.topic != "operator"))) as $others
  | (.attention[] | select(.topic == "operator") | finding_lines(""), ""),
    [(.nodes | counted("node")) + (", \(.served | values) with accelerator pods" // "") | styled("bold")],
    (.gpus | values | gpu_headline),
    ( if .map then "", .map.lines[]
      else
        (.unchecked as $unchecked | .gpus | values | gpu_lines($unchecked)),
        (select(.served) | "", (.pools | _pool_lines), (.operands | select(length > 0) | _operand_line),
         (.rollouts // [] | rollout_lines))
      end ),
    ( if $others != [] then "", ($others | _attention_lines)
      elif all(.attention[]; .level == "note") then "", (.unchecked | verdict_line("Nothing needs attention."))
      else empty end ),
    (.notes // [] | select(length > 0) | "", _note_lines),
    (.unchecked | unchecked_lines);
