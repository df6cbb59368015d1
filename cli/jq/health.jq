# Adds to the views of nodes what their signals say, and what a policy does about them or would do.
#
# The input has the `views` and `resources` of cli/jq/survey.jq, `kubectl`, and as `ailing` the groups of
# cli/lib/groups.h that have a row in the table `health`. A signal is as reconciler/health/health.h describes it. A note
# that is `notable` is shown by `fleet` too.
include "common/jq/k8s";
include "cli/jq/words";
include "cli/jq/fixes";

def _faults: [.signals[]? | select(.action != "Note")];

# In: a signal. $view is the node's view in the signal's family.
def _remedy($context; $node; $view):
  [$view.workloads[]? | select(.pod.ready and (.name | test("plugin")))][0] as $plugin
  | if .expected then {}
    elif .kind == "request" then
      {fix: "correct that, or withdraw the request by removing the annotation"}
    elif .monitor then {fix: "see to that monitor; until then it reports no fault of this node"}
    elif .kind == "operand" then
      { fix: "read its log",
        command: (.pod | split("/") | ["logs", "-n", .[0], .[1], "--all-containers", "--previous"]
                  | kubectl($context)) }
    elif .name == "FewerDevicesThanLikeNodes" then
      { fix: "look for the missing GPU in the node's kernel log; or if the node is built so, say that",
        command: (["annotate", "node", $node.name, "rigger/expected-devices=\($node.node.shortfalls[.family].has)"]
                  | kubectl($context)) }
    elif .kind != "condition" and $plugin then
      { fix: "the plugin's log names any GPU that it has marked unhealthy; a restart would clear that mark unchecked",
        command: ($plugin | ["logs", "-n", .namespace, .pod.name, "-c", .spec.containers[0].name] | kubectl($context)) }
    else
      { fix: "see all that the node reports", command: (["describe", "node", $node.name] | kubectl($context)) }
    end;

# Only a condition and a pod have their time in the cluster. That of other signals is when this command first saw them.
def _public:
  {name, family, kind, action, "for": .["for"]}
  + if .kind == "condition" or .kind == "operand" then {since: (.since | todate)} else {} end;

def _signal_finding($context; $node; $view):
  { level: (if .action == "Note" then "note" else "problem" end),
    topic: (if .kind == "allocatable" or .kind == "missing" then "devices" else "signal" end),
    resource: ([($view.workloads[]? | select(.driver | not).resource), $view.resources[]?][0]),
    about: [.name, .action, (select(.kind != "condition" and .kind != "operand") | .cause)],
    cause, signal: _public, notable: (.expected | not) }
  + _remedy($context; $node; $view);

def _deed($context):
  { Restart: "restart its \(if $context.hasDriver then "driver" else "device plugin" end)", Reboot: "reboot it",
    Hold: "hold it for a person" }[. // ""] // "repair it";

def _without_policy($context):
  { apiVersion: "fleet.rigger/v1alpha1", kind: "MaintenancePolicy", metadata: {name: "repair"},
    spec: {repair: {actions: ["Restart", "Reboot"]}} } as $policy
  | (_faults[0] // empty) as $fault
  | { level: "note",
      cause: ("no policy repairs it; one would evict its GPU pods and \($fault.action | _deed($context)),"
              + " once \($fault.name) has lasted \($fault["for"] | duration_text)") }
    + if any($context.resources[]; .key | startswith("MaintenancePolicy/")) then
        {fix: "set spec.repair in the oldest MaintenancePolicy that selects the node, or create one if none does"}
      else
        { fix: "create a MaintenancePolicy with spec.repair; this shows what one would do, and changes nothing",
          command: ((["echo", ($policy | tojson)] | shell) + " | "
                    + (["rigger", "plan", "-f", "-"] + $context.kubectl[1:] | shell)) }
      end;

# In: what a repair waits for. The planner's command lacks the user's --context and --kubeconfig.
def _way_forward($context):
  if .["for"] == "budget" and .about then .about | budget_remedy($context; "repair")
  else {fix, command: ((.command | strings | ($context.kubectl | shell) + ltrimstr("kubectl")) // null)} end;

# In: a repair.
def _under_policy($context):
  "MaintenancePolicy/\(.policy)" as $resource
  | ((.waits.cause | given | ", and waits for \(.)") // "") as $waits
  | { $resource, about: [.state, .action, .waits["for"]],
      level: (if .state == "Held" or (.waits["for"] | IN("breaker", "budget", "policy")) then "problem"
              else "wait" end),
      cause: ( if .state == "Held" then "\($resource) holds it out of service\($waits)"
               elif .state == "Pending" then "\($resource) is to \(.action | _deed($context))\($waits)"
               else "\($resource) is repairing it (\(.state))\($waits)" end ) }
    + (.waits | _way_forward($context));

def _dismissed($context; $name):
  { level: "note", topic: "signal", cause: "someone has uncordoned it with this fault, so no repair starts for it",
    fix: "ask for one, if you want it after all",
    command: (["annotate", "node", $name, "rigger/repair-requested=true"] | kubectl($context)) };

# In: a row of `health`.
def _repair_finding($context; $name):
  {topic: "repair", notable: true}
  + if .repair.policy then .repair | _under_policy($context)
    elif .repair.dismissed then _dismissed($context; $name)
    else _without_policy($context) end;

def _signal_chain:
  _faults[]
  | { title: "signal",
      text: ( "\(.name)\((_public.since | values | ", since \(.)") // ""); "
              + "calls for \(.action) after \(.["for"] | duration_text)" ) };

def _history_chain:
  .repair.history // [] | select(length > 0)
  | {title: "repairs", text: (reverse | map("\(.action) at \(.time | todate) for \(.signal)") | listed(3))};

# In: a view. The finding about a pod's crash says more than the signal does, so the signal joins it.
def _with_crash($signals):
  .family as $family
  | [$signals[] | select(.kind == "operand" and .family == $family and .action != "Note")][0] as $signal
  | [.workloads[] | select("\(.pod.namespace)/\(.pod.name)" == $signal.pod).key][0] as $key
  | .findings |= map(if $key and .topic == "crash" and .workload == $key then .signal = ($signal | _public) else . end);

# In: the views of one group of nodes. Out: the same, and one more with the findings of its health.
def _with_health($context; $node):
  map(_with_crash($node.health.signals // []))
  | . as $views
  | ([$views[].workloads[] | select(.driver)] != []) as $hasDriver
  | [$views[].findings[].signal.name | values] as $told
  | .[],
    ( $node
      | { name, names, node, workloads: [], resources: [], chain: [.health | _signal_chain, _history_chain],
          findings: [ ( .health.signals[]? | select([.name] - $told != []) | .family as $family
                        | _signal_finding($context; $node; [$views[] | select(.family == $family)][0]) ),
                      (.health | _repair_finding($context + {$hasDriver}; $node.name)) ] } );

def views:
  {kubectl, resources} as $context
  | ([.ailing[] | {key: .name, value: .}] | from_entries) as $ailing
  | ([.views[] | select($ailing[.name])] | group_by(.name) | map({key: .[0].name, value: .}) | from_entries) as $theirs
  | [ (.views[] | select($ailing[.name] | not)),
      (.ailing[] | . as $node | $theirs[.name] // [] | _with_health($context; $node)) ];
