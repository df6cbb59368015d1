# Makes the answer of `rigger plan` from the stages' tables, as cli/plan/answer.c gathers them. The answer is what
# `-o json` prints, and docs/reference/plan.md describes its fields. The other formats are made from it alone.
include "common/jq/k8s";
include "cli/jq/words";
include "cli/jq/diff";
include "cli/jq/plan-edits";
include "cli/jq/plan-policies";
include "cli/jq/plan-warnings";

def _faults:
  ( (.edits[]? | select(.immutable) | {resource, field, cause: "the API server would refuse this: \(.immutable)"}),
    ( .changes[]? | select(.refusal)
      | {resource: .owner, part, cause: "the API server would refuse to write its \(.after.kind): \(.refusal)"} ),
    (.verdict | to_entries[] | {resource: .key} + .value.faults[]?),
    (.rollout | to_entries[] | {resource: .key} + .value.faults[]?),
    policy_faults,
    (.desired | to_entries[] | {resource: .key} + (.value.parts[]? | select(.fault) | {part: .name} + .fault)) )
  | {resource, part, overlay, text: fault_text} + ({source} | with_entries(select(.value)));

def _change($input):
  .key as $key
  | .value
  | .part as $part
  | { $key, action, owner, part, restarts: (.restarts == true),
      diff: (if .action | IN("update", "adopt") then [del(.before.metadata.uidMadeUp) | differences] else [] end),
      overlays: [$input.desired[.owner // ""].parts[]? | select(.name == $part) | .overlays[]?] }
    + ({refusal, mutated} | with_entries(select(.value)))
    + if $key | kind_of_key == "DaemonSet" then
        { pods: (if .action == "create" then 0 else $input.podCounts[$key | name_of_key] // 0 end),
          strategy: (.after // .before).spec.updateStrategy.type, image: .after.spec.template.spec.containers[0].image }
      else {} end;

# In a cluster that was made up, the objects are rigger's already.
def _as_own: if .action == "adopt" then select(.diff != []) | .action = "update" else . end;

def _node_change:
  .labels as $labels
  | { names,
      diff: [ (.change // empty | differences),
              (.gated // {} | to_entries[]
               | {path: "metadata.labels[\(.key)]", before: $labels[.key], after: .value, gated: true}) ] };

# In: a `forecast` row. A node that does not start evicts nothing until it does.
def _restart:
  del(.podsKnown, .users, .selectsJobs, .obstacleAnnotation)
  | if .wave or .evicts == null then . else .evictsLater = .evicts | .evicts = [] end;

# A ConfigMap counts only if a workload uses it. No edit is a cause if admission has turned out to undo the restarts.
def _shown_edits:
  . as {$uses, $restarts}
  | .edits[]
  | .restarts = (.restarts and $restarts != {})
  | if .overlay or (.resource | startswith("ConfigMap/") | not) then .
    else .resource as $key | .readers = ([$uses[] | select(.configMap == $key).workload] | unique)
         | select(.readers != [] or .restarts) end;

def _unchecked:
  [.unknown[].cause] as $told
  | .unchecked[],
    ( .leftOut[] | . as $key | select($told | any(contains("\($key) ")) | not)
      | "deleting \($key), which the folder of -f lacks: this plan keeps it" );

def answer:
  .uses = [config_uses]
  | .changes = changes_that_go_ahead
  | .edits = [_shown_edits]
  | . as $input
  | { edits, pods,
      restarts: ([.restarts[] | _restart] | sort_by([.wave // infinite, .node])),
      operands: [.operands | to_entries | sort_by(.key)[] | {key, restart: 0, remove: 0, outdate: 0} + .value
                 | if .nodes then .nodes |= sort else . end],
      changes: [.changes | to_entries | sort_by(.key)[] | _change($input) | if $input.settled then _as_own else . end],
      nodes: ([.nodes[] | _node_change] | group_by(.diff) | map({names: (map(.names[]) | sort), diff: .[0].diff})),
      faults: [_faults], warnings: ([warnings, policy_warnings] | unique), unchecked: [_unchecked], unknown,
      schedules: schedules }
  | .repairs = (.restarts | map(select(.reason == "repair")))
  | .restarts |= map(select(.reason != "repair" or .action != "Hold"))
  | .removals = (.restarts | map(select(.reason == "removed")))
  | .waves = ([.restarts[].wave] | max // 0)
  | .evictions = ([.restarts + .repairs | unique[] | .evicts[]?, .evictsLater[]?, .blocks[]?] | length)
  | .changed = (.edits + .changes + .nodes + .restarts + .repairs + .operands != [])
  | .refused = ([.edits[] | .overlay // .resource] as $edited
                | any(.faults[], (.warnings[] | select(.code != "no-nodes"))
                      | select(has("part")).resource, .overlay; IN($edited[])));

# Operands start pods of their own from images that they are given in variables.
def _images_in:
  .. | objects | (.initContainers, .containers) | arrays | .[]
  | .image, (.env[]? | select(.name | test("(\\A|_)IMAGE(_NAME)?\\z")) | .value | strings | select(contains("/")))
  | given;

# In: the tables `desired` and `verdict`.
def images:
  ([.desired[].parts[]?.objects[]? | _images_in] | unique) as $images
  | { $images,
      incomplete: [ (.rollout = {} | _faults | "\(.resource): \(.text)"),
                    (select($images == []) | "no node is selected; give a Node of each system and kernel with -f") ] };
