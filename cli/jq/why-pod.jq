# Says what a user's pod waits for, or what has become of it.
#
# The input has the pod's `key`, its row of the table `request` as `pod`, `kubectl`, and whether its node exists as
# `hasNode`. A pod that has no node adds `fit`, which cli/why/fit.h describes, and `knowsUse`, which is false if
# the other pods could not be listed.
include "cli/jq/words";

def _kubectl($in; $words): $in.kubectl + $words | shell;
def _on_pod($in; $verb; $more): ($in.key | split("/")) as $key | _kubectl($in; $verb + ["-n", $key[]] + $more);
def _describe($in): _on_pod($in; ["describe", "pod"]; []);
def _in_namespace($in; $words): _kubectl($in; $words + ["-n", ($in.key | split("/")[0])]);
def _why_node($in): ["rigger", "why", "node/\(.)"] + $in.kubectl[1:] | shell;

def _explained: [.reason, .message | values] | join(": ");
def _nodes: {count: length, names: .[:3]} | node_list;
def _device_name: if .dra then "of the DeviceClass \(.name)" else .name end;
def _demand_text: "\(if .all then "all" else .count end) \(_device_name)";

# In: numbers by name. Out: "a (8), b (2) and 3 more", the largest first.
def _largest: to_entries | sort_by([-.value, .key]) | map("\(.key) (\(.value))") | listed(3);

def _claim_fault($in):
  if .code == "unmade" then
    { cause: "no ResourceClaim has been made for it from the ResourceClaimTemplate \(.name)",
      fix: "create that template in the pod's namespace; if it exists, the pod's Events say what fails",
      command: _in_namespace($in; ["get", "resourceclaimtemplate", .name]) }
  elif .code == "no-claim" then
    { cause: "its ResourceClaim \(.name) does not exist", fix: "create it in the pod's namespace",
      command: _in_namespace($in; ["get", "resourceclaims"]) }
  else
    { cause: "it claims devices of the DeviceClass \(.name), which does not exist",
      fix: ((.nearest | values | "claim \(.) instead") // "install the DRA driver that has that class"),
      command: _kubectl($in; ["get", "deviceclasses"]) }
  end
  | . + {level: "problem", topic: "claim"};

# In: a demand that no node has any of.
def _unoffered($in):
  (.name | split("/")[0]) as $domain
  | [.offered[]? | select(startswith("\($domain)/"))] as $related
  | { level: "problem", topic: "no-resource",
      cause: ( if .dra then
                 "no ResourceSlice has a device \(_device_name)"
                 + ((.selectors | values | " for which \(join(" and ") | clipped(200))") // "")
               else "no node offers \(.name)" end ) }
    + if .dra then
        { fix: "check the claim's selectors, and that the DRA driver runs",
          command: _kubectl($in; ["get", "resourceslices"]) }
      elif (.idle | length) > 0 and $related == [] then
        { fix: "get the device plugin to run on \(.idle | _nodes), where the GPUs are", nodes: .idle,
          command: (.idle[0] | _why_node($in)) }
      elif .nearest then
        (.nearest as $nearest | $related - [$nearest]) as $others
        | {fix: ("ask for \(.nearest) instead" + if $others == [] then "" else ", or for \($others | listed(4))" end)}
      elif .offered == [] then {fix: "install the device plugin for it; no node offers any extended resource"}
      else
        {fix: "ask for one that nodes do offer: \(if $related == [] then .offered else $related end | listed(5))"}
      end;

def _too_large:
  { level: "problem", topic: "too-large", cause: "it asks for \(_demand_text), and no node has more than \(.most)",
    fix: "ask for \(.most) at most, and split the job over several pods; a pod cannot span nodes" };

def _busy($demand; $nodes):
  (if $demand.dra then "claims" else "pods" end) as $holder
  | if $demand.all != true and .free >= $demand.count then
      { topic: "scattered",
        cause: ( "\(.free) \($demand | _device_name) are free, but it needs \($demand.count) on one node, and the most"
                 + " is \(.best.count), on \(.best.name)" ),
        fix: ( "free \($demand.count - .best.count) more there, where these \($holder) hold them:"
               + " \(.best.holders | _largest); or ask for \(.best.count) at most" ) }
    else
      { topic: "none-free",
        cause: ( "it asks for \($demand | _demand_text), and \(if .free == 0 then "none is" else "only \(.free)"
                 + (if .free == 1 then " is" else " are" end) end) free on \($nodes)"
                 + ((.holders | select(length > 0) | "; namespaces that hold them: \(_largest)") // "") ),
        fix: "wait for one of those \($holder) to end, add nodes, or give the pod a higher PriorityClass" }
    end
  | .level = "wait";

def _cordoned($in; $where):
  .example as $node
  | { level: "wait", topic: "cordoned" }
    + if .about.maintainer == "upgrade" then
        { cause: ( "a driver upgrade has cordoned \($where)"
                   + (($node.waits | values | "; on \($node.name) it waits for \(.)") // "") ),
          fix: "wait: rigger lifts the cordon when the driver is ready", command: ($node.name | _why_node($in)) }
      elif .about.maintainer == "repair" then
        { cause: "a repair has cordoned \($where)\(($node.fault | values | "; on \($node.name), \(.)") // "")",
          fix: "see whether the repair goes on or needs you", command: ($node.name | _why_node($in)) }
      else
        {level: "problem", cause: "\(.about.cordonedBy // "something other than rigger") has cordoned \($where)"}
        + if $node.fault then
            { fix: "leave the cordon while \($node.name) has a fault: \($node.fault)",
              command: ($node.name | _why_node($in)) }
          else
            { fix: "find out why, and lift the cordon if its reason is gone",
              command: _kubectl($in; ["uncordon", $node.name]) }
          end
      end;

def _tainted($in; $where):
  .about.taint as $taint
  | "\($taint.key)\(if $taint.value == "" then "" else "=\($taint.value)" end):\($taint.effect)" as $text
  | {topic: "tainted", cause: "it does not tolerate the taint \($text) of \($where)"}
    + if .about.passing then
        { level: "wait", command: (.example.name | _why_node($in)),
          fix: "do not tolerate it: the node is unfit for now\((.example.fault | values | ", as \(.)") // "")" }
      else
        ($taint + {operator: "Equal"}) as $toleration
        | ( if $in.pod.tolerations then {op: "add", path: "/spec/tolerations/-", value: $toleration}
            else {op: "add", path: "/spec/tolerations", value: [$toleration]} end ) as $patch
        | { fix: "if the pod is meant for such nodes, add the toleration to its template, and for now to the pod",
            command: _on_pod($in; ["patch", "pod"]; ["--type=json", "-p", ([$patch] | tojson)]) }
      end;

def _unselected($where):
  { topic: "unselected" }
  + if .about.key then
      { cause: ( "its nodeSelector \(.about.key)=\(.about.value) rules out \($where); \(.example.name) has "
                 + ((.example.label | values | "the value \(.)") // "no such label") ),
        fix: "change the nodeSelector and create the pod again, or label the nodes that it is meant for" }
    elif .about.claim then
      { cause: "its ResourceClaim \(.about.claim) is allocated already, which rules out \($where)",
        fix: "give the pod a claim of its own" }
    else
      { cause: "its node affinity rules out \($where)",
        fix: "change the affinity and create the pod again, or label the nodes that it is meant for" }
    end;

def _quantity($resource):
  if $resource == "cpu" or $resource == "pods" then "\(. * 1000 | round / 1000)"
  else "\(. / 1048576 | round)Mi" end;

# In: a group of nodes. Out: its finding.
def _obstacle($in):
  $in.fit.demands[.about.demand // 0] as $demand
  | (if .roomy == [] then .nodes else .roomy end) as $nodes
  | ( ($nodes | _nodes)
      + if $in.knowsUse and .roomy != [] and $demand then ", where its devices are free" else "" end ) as $where
  | {level: "problem", $nodes}
    + if .obstacle == "busy" then
        _busy($demand; if any($in.fit.groups[]; .obstacle == "lacking") then .nodes | _nodes
                       else "the \(.nodes | length | counted("node")) that it can use" end)
      elif .obstacle == "cordoned" then _cordoned($in; $where)
      elif .obstacle == "tainted" then _tainted($in; $where)
      elif .obstacle == "unselected" then _unselected($where)
      elif .obstacle == "not-ready" then
        { topic: "broken", cause: "the kubelet is not ready on \($where)", fix: "see why",
          command: _kubectl($in; ["describe", "node", .example.name]) }
      elif .obstacle == "broken" then
        { topic: "broken", fix: "have them repaired", command: (.example.name | _why_node($in)),
          cause: ( "devices that it needs are out of order on \($where); on \(.example.name), "
                   + ( .example
                       | .fault // "\(.allocatable) of \(.capacity) \($demand | _device_name) are allocatable" ) ) }
      elif .obstacle == "small" then
        { topic: "too-large", fix: "ask for no more than that, or let the pod use larger nodes",
          cause: "it asks for \($demand | _demand_text), and there are \(.best.count) at most on \($where)" }
      elif .obstacle == "outgrown" then
        .about.resource as $resource
        | { topic: "other", fix: "ask for less \($resource)",
            cause: ( "it asks for more \($resource) than there is on \($where):"
                     + " \($in.pod.requests[$resource] // 1 | _quantity($resource)), and \(.example.name) has"
                     + " \(.example.all | _quantity($resource))" ) }
      else
        .about.resource as $resource
        | { level: "wait", topic: "other", fix: "ask for less, or wait for pods there to end",
            cause: ( "it waits for \($resource), not for GPUs: too little is left on \($where). It asks for"
                     + " \($in.pod.requests[$resource] // 1 | _quantity($resource)), and \(.example.name) has"
                     + " \([.example.left, 0] | max | _quantity($resource))" ) }
      end;

def _scheduler_says($in):
  ($in.pod.scheduler.message | values | "the scheduler says: \(.)")
  // "the scheduler\(($in.pod.schedulerName | values | select(. != "default-scheduler") | " \(.)") // "") has not"
     + " said why yet";

def _other($in; $lead):
  { level: "wait", topic: "other", cause: "\($lead); \(_scheduler_says($in))",
    fix: ( if $in.pod.scheduler.message then "see the pod's Events"
           else "if this lasts, check that the scheduler runs, and see the pod's Events" end ),
    command: _describe($in) };

# In: the group of the nodes that fit.
def _fitting($in):
  if $in.knowsUse | not then _other($in; "\(.nodes | _nodes) could take it, if its devices are free there")
  elif $in.fit.doubts != [] then _other($in; "\(.nodes | _nodes) may have the devices that it asks for")
  else _other($in; "it does not wait for GPUs, as they are free on \(.nodes | _nodes)") end
  + {nodes};

# Whether the scheduler gives a reason that has nothing to do with devices or the nodes that have them.
def _is_held_otherwise:
  .pod.scheduler.message // ""
  | . != ""
    and (test("insufficient|too many pods|taint|unschedulable|pod's node affinity|resourceclaim|all claims|device"; "i")
         | not);

# Where the pod has nodes that only need to empty, those that it was never meant for are no more than a note.
def _obstacles($in):
  .groups
  | any(.[]; .obstacle | IN("unselected", "small", "outgrown", "tainted") | not) as $has_nodes
  | any(.[]; .obstacle != "unselected") as $selects
  | any(.[]; .obstacle == "lacking") as $lacks
  | {lacking: 0, busy: 1, broken: 2, "not-ready": 3, cordoned: 4, tainted: 5, small: 6, outgrown: 7, unselected: 8}
    as $rank
  | sort_by([$rank[.obstacle], -(.roomy | length), -(.nodes | length)])
  | [ .[]
      | ( .obstacle == "unselected" and $selects
          or ($has_nodes and (.obstacle | IN("small", "outgrown", "tainted")) and (.about.passing | not))
          or ($lacks and .obstacle != "lacking") ) as $aside
      | select(($aside | not) or .obstacle == "busy" or (.roomy != [] and (.about.claim | not)))
      | _obstacle($in) + if $aside then {level: "note"} else {} end ]
  | .[:8][];

def _unscheduled:
  . as $in
  | .fit
  | [.faults[] | _claim_fault($in)] as $faults
  | [.demands[] | if .most == 0 then _unoffered($in) elif .most < .count then _too_large else empty end] as $never
  | [.groups[] | select(.obstacle == "none")] as $fitting
  | ( $in.pod.gates | values
      | { level: "wait", topic: "gated",
          cause: "no scheduler looks at it, as it has the gate \(map(.name) | listed(3))",
          fix: "wait for the controller that set the gate, such as a job queue, to lift it" } ),
    ( $in.pod.nominated | values
      | {level: "wait", topic: "preempting", cause: "the scheduler is making room for it on node \(.)"} ),
    if $faults + $never != [] then $faults[], $never[]
    elif $in.pod.gates or $in.pod.nominated then empty
    elif .groups == [] then
      _other($in; if .doubts == [] and $in.pod.claims == null then "it asks for no GPU" else "it has no node yet" end)
    elif $fitting != [] then $fitting[0] | _fitting($in)
    elif $in | _is_held_otherwise then
      _other($in; "something other than GPUs holds it up"), (_obstacles($in) | .level = "note")
    else _obstacles($in) end;

def _placed:
  . as $in
  | .pod
  | if .phase == "Succeeded" then
      {level: "note", topic: "finished", cause: "it has succeeded, and holds no GPU any more"}
    elif .phase == "Failed" then
      { level: "problem", topic: "finished",
        cause: "it has failed, and holds no GPU any more\((.failure | values | "; \(_explained)") // "")" }
      + if .failure.reason == "UnexpectedAdmissionError" then
          {fix: "the kubelet could not give it its devices; check the node", command: (.node | _why_node($in))}
        else {fix: "see how it ended", command: _describe($in)} end
    elif .deleting then
      {level: "wait", topic: "ending", cause: "it is being deleted, and keeps its requests until it is gone"}
    elif $in.hasNode | not then
      { level: "problem", topic: "node", cause: "its node \(.node) does not exist",
        fix: "delete the pod", command: _on_pod($in; ["delete", "pod"]; []) }
    elif .ready then empty
    else
      { level: (if .waiting.reason // "" | test("Err|BackOff|Invalid") then "problem" else "wait" end), topic: "other",
        cause: ( "it has a node, so it does not wait for free GPUs; "
                 + ( (.waiting | values | "the container \(.container) waits: \(_explained)")
                     // if .phase == "Running" then "it runs, and is not ready" else "it has not started" end ) ),
        fix: "see the pod's Events", command: _describe($in) }
    end;

def _chain:
  .pod as $pod
  | [ ($pod.requests | to_entries[] | select(.key | contains("/")) | "\(.value) \(.key)"),
      ( $pod.claims[]?
        | if .claim then "the ResourceClaim \(.claim)" else "a claim from the template \(.template)" end ) ] as $devices
  | { title: "workload",
      text: "\($pod.phase // "Pending"), \(($pod.node | values | "on node \(.)") // "with no node")" },
    {title: "requests", text: (if $devices == [] then "no device" else $devices | join(", ") end)},
    ($pod.scheduler.message | values | {title: "scheduler", text: .});

def pod_view:
  { subject: "pod/\(.key)", chain: [_chain],
    findings: [if .fit and (.pod.deleting | not) then _unscheduled else _placed end],
    unchecked: (.fit.doubts // [] | unique) };
