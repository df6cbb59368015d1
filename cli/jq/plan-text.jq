# The text of `rigger plan`: the verdict and the drivers first, then warnings, other operands, edits and objects.
# Its length does not grow with the fleet. plan-markdown.jq arranges the same lines for a pull request's comment.
include "cli/jq/words";
include "cli/jq/diff";
include "cli/jq/plan-schedule";
include "cli/jq/plan-verdict";

def at_most($most; $indent; lines):
  (.[:$most][] | lines), (select(length > $most) | "\($indent)and \(length - $most) more, which -o json lists");

def _short_path:
  sub("\\Aspec[.]template[.](spec[.])?"; "") | sub("\\Ametadata[.](?<rest>labels|annotations)"; "\(.rest)");

def _short_key: "\(kind_of_key)/\(name_of_key)";

# In: an edit. Its resource is left out if it is $known.
def _edit_text($known):
  if .overlay then "overlay \(.overlay)\(if .deleted then " is deleted" else "" end)"
  elif .created then "\(.resource | _short_key) is new"
  elif .deleted then "\(.resource | _short_key) is deleted"
  else "\(if .resource == $known then "" else "\(.resource | _short_key) " end)\(.field): \(change_text)" end;

# In: the restarts of one resource. Out: the edits that are shown as their causes. Its own hide those of other
# resources, unless nodes change hands.
def _blamed_edits($plan):
  .[0].rollout as $resource
  | (map(.reason) | unique) as $reasons
  | [$plan.edits[] | select(.restarts and $reasons - ["outdated", "requested", "rollback"] != [])]
  | if all(.resource != $resource) or any($reasons[]; . == "owner" or . == "removed") then .
    else map(select(.resource == $resource)) + map(select(.resource | startswith("ConfigMap/"))) end;

# In: the restarts of one resource. With no edit to blame, the cause is what changes in the pod template.
def _causes($plan):
  .[0].rollout as $resource
  | (map(.daemonSet) | unique) as $sets
  | _blamed_edits($plan) as $edits
  | [$plan.changes[] | select($edits == [] and .restarts and (.key | IN($sets[])))] as $changes
  | ($edits | at_most(10; ""; _edit_text($resource))),
    ( [$changes[].diff[] | select(.path | startswith("spec.template.")) | "\(.path | _short_path): \(change_text)"]
      | distinct_by(.) | .[:3][] ),
    ([$changes[].overlays[]] | unique[] | "overlay \(.)"),
    ( map(.reason) | unique[]
      | { owner: "nodes change their owner or their DaemonSet", removed: "nodes lose their driver for good",
          replaced: "its DaemonSet is replaced or removed", rollback: "nodes return to the proven driver",
          outdated: "pods are outdated already", requested: "an upgrade was requested" }[.] // empty );

def _flow_text:
  [ (select(.reason == "removed") | "no driver follows"), (select(.reboots) | "with a reboot"),
    (select(.deletes) | "pods are deleted past their disruption budgets"),
    { "restart-only": "the installed driver stays; nothing is evicted",
      "when-empty": "once no GPU pod runs there; nothing is evicted",
      immediate: "at once, with no cordon or eviction" }[.flow] // (select(.drains) | "drained") ]
  | if . == [] then "" else " (\(join("; ")))" end;

def _held_text:
  if .flow == "manual" and .pod == null then "upgrades are off, so the driver stays until you move the node's label"
  elif .flow == "manual" then "upgrades are off, so the old pod stays until you delete it"
  else "by \(.held)\((.fix | values | "; \(.)") // "")" end;

# In: the restarts of one resource.
def _rollout_rows($plan):
  (_causes($plan) | ["because", .]),
  (.[0].rollout as $resource | $plan | schedule_rows($resource)),
  ( [.[] | select(.wave)] | group_by([.wave, _flow_text])
    | (.[:4][] | ["wave \(.[0].wave)", (map(.node) | listed(6)) + (.[0] | _flow_text)]),
      (.[4:] | select(length > 0) | ["then", "\(map(length) | add) more, up to wave \(.[-1][0].wave)"]) ),
  ( [.[] | select(.wave | not)] | group_by(_held_text)
    | (.[:5][] | ["held", "\(map(.node) | listed(6)): \(.[0] | _held_text)"]),
      (.[5:] | select(length > 0) | ["", "and \(map(length) | add) more"]) ),
  ([.[].jobs[]?] | select(length > 0) | ["waits for", listed(6)]),
  ([.[].evicts[]?] | select(length > 0) | [("evicts" | styled("yellow")), listed(6)]),
  ([.[].evictsLater[]?] | select(length > 0) | ["evicts later", "\(listed(6)), once nothing holds the node back"]),
  ( [.[].mayReturn[]?] | select(length > 0)
    | ["may return", "\(listed(6)): tolerates the cordon; if it comes back, its node fails and keeps its driver"] ),
  ( [.[].suspects[]? | "\(.pod) (\(.sign))"] | select(length > 0)
    | [("beware" | styled("yellow")), "\(listed(6)) may use a GPU without asking for one, and would be left running"] ),
  ( [.[] | {node} + .blocks[]?]
    | (.[:5][] | [("blocked" | styled("red")), "\(.node): pod \(.pod) \(.cause); \(.fix)"]),
      (select(length > 5) | ["", "and \(length - 5) more"]) );

def _restarts_by_resource: .restarts | map(select(.reason != "repair")) | group_by(.rollout);

def driver_lines:
  . as $plan
  | ( _restarts_by_resource
      | at_most(10; "  "; "", ["  ", (.[0].rollout // "no owner" | styled("bold")), ": \(length | counted("node"))"],
                          ([_rollout_rows($plan)] | columns("    "))) ),
    repair_lines;

# In: an item of `operands`, or the sums of all.
def _fates:
  [ (.restart | select(. > 0) | "\(.) to restart"), (.remove | select(. > 0) | "\(.) to remove"),
    (.outdate | select(. > 0) | "\(.) outdated until you delete \(if . == 1 then "it" else "them" end)") ]
  | join(", ");

def operands_title:
  .operands
  | "Pods of other operands: \({restart: map(.restart), remove: map(.remove), outdate: map(.outdate)}
                               | map_values(add) | _fates)";

# In: an item of `operands`. It names nodes if variants are the cause, but the whole DaemonSet may be changing as well.
def _their_nodes:
  if .nodes and (.nodes | length) == .restart + .remove + .outdate then ", on \(.nodes | listed(6))" else "" end;

def operand_lines:
  .operands
  | ([.[:20][] | [(.key | name_of_key), _fates + _their_nodes]] | columns("  ")),
    (.[20:] | at_most(0; "  "; empty));

def edits_title: if .restarts == [] then "Edits" else "Other edits" end;

# Out: the edits that no `because` shows.
def other_edits:
  . as $plan
  | .edits - [_restarts_by_resource[:10][] | _blamed_edits($plan)[:10][]];

def edit_lines($most):
  at_most($most; "  ";
          "  \(_edit_text(null))\((.readers | values | " (used by \(map(name_of_key) | listed(3)))") // "")");

def _diff_lines($most):
  at_most($most; "      ";
          "      \(.path | _short_path): \(change_text)\(if .gated then " (by the upgrade)" else "" end)");

def _mark: {create: ("+" | styled("green")), delete: ("-" | styled("red"))}[.action] // ("~" | styled("yellow"));

def _remarks:
  [ (select(.action == "create") | .image // empty),
    (select(.action == "adopt") | "adopted"),
    (select(.action == "delete" and .pods > 0) | "has \(.pods | counted("pod"))"),
    (select(.restarts and .pods > 0 and .strategy != "OnDelete") | "restarts \(.pods | counted("pod"))"),
    (select(.restarts and .pods > 0 and .strategy == "OnDelete") | "outdates \(.pods | counted("pod"))"),
    (select(.mutated) | "admission changes its pod template"),
    (select(.refusal) | "the API server would refuse this"),
    (.overlays[] | "overlay \(.)") ]
  | if . == [] then "" else " (\(join(", ")))" end;

def _is_routine: .diff == [] and .overlays == [] and (.action == "adopt" or (.action == "create" and .image == null));

def _kinds: map(.key | kind_of_key) | group_by(.) | map("\(length) \(.[0])") | join(", ");

# What all groups of nodes have in common is told once.
def _shared_first:
  (reduce .[1:][].diff as $diff (.[0].diff // []; . - (. - $diff))) as $shared
  | if length < 2 or $shared == [] then .
    else [{names: (map(.names[]) | sort), diff: $shared}] + map(.diff -= $shared | select(.diff != [])) end;

# It shows so many objects, and so many differences of each.
def object_lines($objects; $differences):
  ( [.changes[] | select(_is_routine | not)]
    | at_most($objects; "  "; ["  ", _mark, " \(.key | _short_key)", _remarks], (.diff | _diff_lines($differences))) ),
  ( [.changes[] | select(_is_routine)] | group_by(.action)[]
    | ["  ", (.[0] | _mark), " \(_kinds)", (select(.[0].action == "adopt") | " (adopted as they are)")] ),
  ( .nodes | _shared_first
    | at_most(8; "  "; ["  ", ({action: "update"} | _mark), " Node \(.names | listed(4))"],
                       (.diff | _diff_lines($differences))) );

def objects_title:
  [ (.changes | group_by(.action)[] | "\(length) to \(.[0].action)"),
    ([.nodes[].names[]] | length | select(. > 0) | "\(counted("node")) to label") ]
  | "Objects: \(join(", "))";

# In: faults or warnings. Several parts of a resource may have the same one. A GPU's unasked use is told above.
def notes:
  map(select(.code != "unrequested-gpu") | [(.source | values), (.resource | _short_key), .text] | join(": "))
  | distinct_by(.);

def unknown_notes: [.unknown[].cause] | distinct_by(.);

def _section($title): select(length > 0) | "", [$title], at_most(10; "  "; "  \(.)");

def plan_lines:
  (verdict_sentences | [.]),
  (unknown_notes | _section("Cannot know:" | styled("yellow"))),
  (.faults | notes | _section("Refused (what is deployed keeps running):" | styled("red"))),
  driver_lines,
  (.warnings | notes | _section("Warnings:" | styled("yellow"))),
  (select(.operands != []) | "", [operands_title | styled("bold")], operand_lines),
  (edits_title as $title | other_edits | select(length > 0) | "", ["\($title):" | styled("bold")], edit_lines(12)),
  ( if .changes + .nodes != [] then "", [objects_title | styled("bold")], object_lines(100; 6)
    elif .unknown == [] then "", "No object would change."
    else empty end ),
  (.unchecked | unchecked_lines);
