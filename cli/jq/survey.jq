# Makes the views from which `why` and `fleet` answer. A family amends them in cli/jq/families/FAMILY.jq.
#
# Every view has `family`, `chain` (each {title, text}), `findings` (see words.jq), `undone` (phrases for work that
# rigger should have done by now, as in "labelled node a") and `workloads`. A workload is a DaemonSet. It has `key`,
# `name`, `namespace`, `resource`, `part`, `overlays`, `strategy`, `driver`, and its pod's `labels`, `spec` and `image`.
# If it exists it also has `uid`, `lacking` (how many pods Kubernetes misses) and `census` (see cli/lib/groups.h).
#
# A resource's view adds `key`, `object`, `verdict` and `rollout`, and maybe `unready`, the message of a status that is
# not ready. Its workloads add `pool`, `system` and `version`.
#
# A node's view adds `name`, `names` (of the nodes that are like it), `node`, `labels`, `placement`, `step`, `resources`
# (keys), `strays` (pods that nothing owns) and `asks` (see cli/lib/ask.h). Its workloads add `pod` and `current`. Once
# the asks are answered, the view is made again with those `answers` in the context.
include "common/jq/k8s";
include "common/jq/pods";
include "cli/jq/words";
include "cli/jq/fixes";
include "cli/jq/compare";
include "cli/jq/findings";
include "cli/jq/variants";

def _workload:
  { key: key, name: .metadata.name, namespace: .metadata.namespace, strategy: .spec.updateStrategy.type,
    labels: .spec.template.metadata.labels, spec: .spec.template.spec,
    image: .spec.template.spec.containers[0].image }
  + variant_facts;

def _wanted_workloads:
  .desired
  | to_entries[]
  | .key as $resource
  | .value.parts[]?
  | {$resource, part: .name, overlays} + (.objects[]? | select(.kind == "DaemonSet") | _workload);

def _live_workloads:
  . as $tables
  | .live[]
  | .metadata.uid as $uid
  | (first(.metadata | owner_keys | select($tables.verdict[.])) as $resource
     | {$resource, $uid, revisions: $tables.revision[$uid], census: $tables.census[$uid]})
    + {lacking: ($tables.daemonSets[key].status | (.desiredNumberScheduled // 0) - (.currentNumberScheduled // 0))}
    + _workload;

# In: workloads. Out: their positions, by their UID and by the rarest "KEY=VALUE" of their selector ("" with none), so
# that a node looks at only a few of them.
def _index:
  map([.spec.nodeSelector // {} | to_entries[] | "\(.key)=\(.value)"]) as $pairs
  | (reduce $pairs[][] as $pair ({}; .[$pair] += 1)) as $uses
  | [to_entries[] | {at: .key} + {key: (($pairs[.key] | min_by($uses[.])) // "", (.value.uid | values))}]
  | group_by(.key) | map({key: .[0].key, value: map(.at)}) | from_entries;

# In: the family's rows of each table.
def context:
  . as $tables
  | { family, kubectl, class, placement, answers: {},
      rendered: ([.desired[].parts[]?.objects[]? | select(.kind == "ConfigMap") | {key: key, value: true}]
                 | from_entries),
      resources: (.verdict | with_entries(
        .key as $key
        | .value |= { verdict: ., object: $tables.object[$key], rollout: $tables.rollout[$key],
                      outcome: $tables.outcome[$key], desired: ($tables.desired[$key] | del(.parts[]?.objects)) })),
      workloads: ([_wanted_workloads, _live_workloads] | group_by(.key)
                  | map(add | .driver = (.labels | is_driver_pod($tables.family)))) }
  | .index = (.workloads | _index);

def _from_fault($level; $topic):
  {$level, $topic, cause: ([(.field | given | "\(.): "), .cause] | add)} + (if .fix then {fix} else {} end);

# In: a fault. One about a missing Secret, ConfigMap or key keeps a pod from starting, so it is always a problem.
def _remedy($context):
  $context.family.namespace as $namespace
  | if .code == "missing" then {command: (.about | create_command($context; $namespace))}
    elif .code == "missing-key" then {command: (.about | .key //= "KEY" | add_key_command($context; $namespace))}
    else null end
  | if . then . + {level: "problem", topic: "missing"} else {} end;

def _finding($context; $level; $topic): _from_fault($level; $topic) + {about, field} + _remedy($context);

# In: a resource's rows. A deletion that waits for jobs has two ways out, and each gets its command.
def _deletion_findings($context; $key):
  .verdict.waiting | select(.count > 0)
  | ($key | ascii_downcase | split("/")) as $words
  | { level: "wait", topic: "deletion",
      cause: ("\($key) is being deleted, and keeps its driver on \(.count | counted("node")) until no GPU pod runs"
              + " there: \(.count as $count | .names | first_of($count))"),
      fix: "wait; or force it, which takes the driver from under those pods now",
      command: patch_command($context; $key; {metadata: {finalizers: null}}) },
    { level: "note", topic: "deletion", cause: "a deletion cannot be taken back, but it can be abandoned",
      fix: "let \($key) go and keep its driver pods; one of the same name that you create takes them over",
      command: (["delete", $words[], "--cascade=orphan"] | kubectl($context)) };

def _resource_findings($context; $key):
  ( (.verdict.faults[]? | _finding($context; "problem"; "refused")),
    ( .desired.parts[]? | .name as $part | .fault // empty
      | _finding($context; "problem"; "part") | .cause |= "\($part): \(.)" ),
    _deletion_findings($context; $key),
    (.rollout.faults[]? | _finding($context; "problem"; "policy")),
    (.outcome.errors[]? | {level: "problem", topic: "write", cause: "\(.object) cannot be written: \(.message)"}),
    (.outcome.foreign[]? | {level: "problem", topic: "foreign", cause: "\(.) belongs to something else"}),
    ( select(.verdict.paused)
      | { level: "wait", topic: "pause", cause: "\($key) is paused, so rigger writes nothing for it",
          fix: "resume it",
          command: (["annotate", ($key | kubectl_words), "rigger/paused-"] | kubectl($context)) } ),
    (.verdict.warnings[]?, .desired.warnings[]? | _finding($context; "note"; "warning")) )
  | .resource = $key;

def _condition_text: "\(.type)=\(.status)\((.reason | given | " (\(.))") // "")\((.message | given | ": \(.)") // "")";

def _resource_chain:
  (.object.status.state // empty | {title: "state", text: tostring}),
  (.object.status.conditions[]? | select((.message | given) or .status == "Unknown")
   | {title: "status", text: _condition_text}),
  (.rollout.message // empty | {title: "upgrade", text: .}),
  ([.desired.parts[]? | {part: .name, overlay: .overlays[]?}] | group_by(.overlay)[]
   | {title: "overlay", text: "\(.[0].overlay), on \(map(.part) | listed(3))"});

# In: `context`, and a resource's key as `view`.
def resource:
  .context as $context
  | .view as $key
  | $context.resources[$key]
  | { family: $context.family.name, $key, object, verdict, rollout,
      chain: [_resource_chain],
      findings: ([_resource_findings($context; $key)] | distinct_by(.cause)),
      workloads: [$context.workloads[] | select(.resource == $key)
                  | . + {pool: true, version: (.image // "" | image_tag)}] }
  | .chain += [.workloads[] | variant_link]
  | .undone = [ select(.verdict.paused or any(.findings[]; .level == "problem") | not)
                | .workloads[] | select(.uid == null) | "created DaemonSet \(.name)" ];

def _workloads_on($context; $labels):
  .pods as $pods
  | [$context.index["", ($labels | to_entries[] | "\(.key)=\(.value)"), ($pods[].owner.uid | values)][]?]
  | $context.workloads[unique[]]
  | .uid as $uid
  | .pod = ([$pods[] | select($uid and .owner.uid == $uid)] | min_by(.deleting))
  | select(.pod or selects_node($labels))
  | .revisions as $revisions
  | .current = (.pod != null and ($revisions == null or (.pod | is_current($revisions))));

# In: a finding about one of the node's workloads. Unless the family knows better, its peers are that DaemonSet's pods.
def _with_comparison($context; $node):
  .workload as $key
  | if .topic == "crash" or .topic == "image" or .topic == "start" then
      .comparison = ($node.workloads | map(select(.key == $key)) | compared($context; $node; {}))
    else . end;

# In: a finding about a pod. A missing object that its resource names already is told there, with a better fix.
def _is_told($context):
  (.about | objects | {kind, name}) as $object
  | .topic == "missing"
    and any($context.resources[.resource].findings[]?; .topic == "missing" and (.about | {kind, name}) == $object);

# In: what a step waits for.
def _way_forward($context):
  if .["for"] == "budget" and .about then .about | budget_remedy($context; "upgrade")
  elif .taint then {topic: "taint", taints: [.taint]}
  elif .nodes[0] then {fix: "\(.fix); `rigger why node/\(.nodes[0])` says what that node waits for"}
  else empty end;

# The steps of the family `fleet` are repairs, of which cli/jq/health.jq tells.
def _upgrade_finding($context):
  .step
  | select(.waits and .family != "fleet")
  | .rollout as $resource
  | .waits
  | if .["for"] == "slot" then
      . + ($context.resources[$resource].rollout.blocked | .limit = .["for"] | del(.["for"]))
    else . end
  | { level: (if .["for"] | IN("failure", "budget", "policy", "unknown-state", "fit", "admission") then "problem"
              else "wait" end),
      topic: .["for"], $resource, cause: "the upgrade waits for \(.cause)", fix, limit }
    + (_way_forward($context) // {});

# In: `context`, and a group of cli/lib/groups.h as `view`.
def node:
  .context as $context
  | .view
  | $context.placement["\($context.family.name)/\(.node.class)"] as $placement
  | (($context.class[.node.class].labels // {}) + .node.labels + $placement.labels) as $labels
  | { family: $context.family.name, name, names, node, $labels, $placement,
      step: [.step | ., .others[]? | select(.family == $context.family.name)][0],
      strays: [.pods[] | select(.owner == null)],
      workloads: [_workloads_on($context; $labels)] }
  | .resources = ([.workloads[].resource, .step.rollout // empty] | unique)
  | . as $node
  | .asks = [.workloads[] | workload_asks($context; $node)]
  | .undone = [ select(($placement.labels // {}) + .step.patch.labels != {} and ({metadata: .node} | is_paused | not))
                | "labelled node \(.name)" ]
  | .chain = [ .workloads[]
               | {title: "owner", text: .resource}, variant_link, {title: "image", text: .image},
                 {title: "pod", text: pod_text}, (.overlays[]? | {title: "overlay", text: .}) ]
  | .findings = [
      (select(.node.notReady and .workloads != [])
       | { level: "problem", topic: "node", cause: "the node is not ready, so no pod starts on it",
           fix: "see why", command: (["describe", "node", .name] | kubectl($context)) }),
      ($placement.notes[]? | _from_fault("note"; "placement") + {code, about}),
      ( .workloads[] | workload_findings($context; $node) | select([_is_told($context)] != [true])
        | _with_comparison($context; $node) ),
      variant_findings($context), _upgrade_finding($context) ];
