# Finds out whether rigger itself is at work. If it is not, all other findings may only be consequences.
#
# There are three witnesses: its Deployment, its Leases, and work that it should have done by now. A `rigger run` has no
# Deployment and may have no Lease, so their absence alone is no finding.
#
# The input has `families` (for each that has resources: its `name`, `namespace`, `predecessors` and `lease`), `undone`
# ({family, text} for each piece of work), `namespace` (of the Deployment, if known), `live`, `now`, `kubectl` and
# `answers`. For a recording it has the table `leases`, and the rows of the families that are `waiting`.
include "common/jq/k8s";
include "cli/jq/words";
include "cli/jq/fixes";

def _named($group; $namespace; $plural; $name):
  "/apis/\($group)/v1\(($namespace | given | "/namespaces/\(@uri)") // "")/\($plural)?fieldSelector="
  + ("metadata.name=\($name)" | @uri);

def _deployment_ask:
  { path: _named("apps"; .namespace; "deployments"; "rigger"), about: "whether rigger runs",
    permission: "list deployments.apps" };

def _deployment: [.answers[_deployment_ask.path] | objects | .items[]][0];

# In: the Deployment, here and in the next. Out: the value of a flag, or null if it is not given.
def _flag($name):
  [ .spec.template.spec.containers[]?.args // [] | . as $words | range(length) as $at
    | .[$at] | select(. == "--\($name)" or startswith("--\($name)="))
    | if contains("=") then sub("[^=]*="; "") else $words[$at + 1] // "" end ][0];

def _pods_ask:
  select((.status.availableReplicas // 0) == 0 and .spec.replicas != 0)
  | { path: ("/api/v1/namespaces/\(.metadata.namespace | @uri)/pods?labelSelector="
             + ([.spec.selector.matchLabels | to_entries[] | "\(.key)=\(.value)"] | join(",") | @uri)),
      about: "why rigger is not ready", permission: "list pods" };

def _serves($family):
  _flag("families") | . == null or (split(",") | . - ($family.hosts // {} | keys) - [$family.name] != .);

# In: a family.
def _lease_ask($deployment):
  select(.lease and ($deployment == null or ($deployment | _flag("leader-elect") | . != null and . != "false")))
  | { path: _named("coordination.k8s.io"; ($deployment | _flag("leader-elect-namespace")) // .namespace; "leases";
                   .lease),
      about: "whether rigger holds its Lease", permission: "list leases.coordination.k8s.io" };

def _logs($context):
  ["logs", "-n", .metadata.namespace, "deployment/rigger", "--all-containers", "--tail=20"] | kubectl($context);

# In: the Deployment's pods. Out: what the kubelet or the scheduler says of the first that is not ready.
def _pod_trouble:
  [ .[] | .metadata.name as $pod
    | ( (.status.containerStatuses[]? | select(.ready | not)
         | if .state.running then
             "container \(.name) of pod \($pod) fails its probe, so a stage is stuck or cannot list what it watches"
           else "container \(.name) of pod \($pod) is in \((.state.waiting // .state.terminated).reason)" end),
        (.status.conditions[]? | select(.type == "PodScheduled" and .status == "False")
         | "pod \($pod) is not scheduled (\(.message // .reason))") ) ][0];

def _deployment_findings:
  . as $context
  | _deployment | values
  | .metadata.namespace as $namespace
  | if .spec.replicas == 0 then
      { cause: "rigger is down: its Deployment \($namespace)/rigger is scaled to 0", fix: "start it",
        command: (["scale", "deployment", "rigger", "-n", $namespace, "--replicas=1"] | kubectl($context)) }
    elif (.status.availableReplicas // 0) == 0 then
      ( ([$context.answers[_pods_ask.path] | objects | .items[]] | _pod_trouble)
        // [.status.conditions[]? | select(.type == "ReplicaFailure").message | clipped(300)][0] ) as $trouble
      | { cause: "rigger is down or stuck: its Deployment \($namespace)/rigger has no ready pod\(
            ($trouble | values | "; \(.)") // "")",
          fix: "read its log", command: _logs($context) }
    else empty end;

# rigger names itself by its host and 16 hexadecimal digits.
def _is_rigger: test("_[0-9a-f]{16}\\z");

# In: a Lease. A standby would have taken it over a few seconds after it ran out.
def _has_run_out($now):
  (.spec.renewTime // "1970-01-01T00:00:00" | .[:19] + "Z" | fromdate) + (.spec.leaseDurationSeconds // 15) + 5 < $now;

# In: the input. Out: {family, lease} for each family that should have a Lease.
def _leases:
  . as $context
  | _deployment as $deployment
  | .families[]
  | . as $family
  | select($deployment | _serves($family))
  | $context.answers[_lease_ask($deployment).path] | objects
  | {$family, lease: .items[0]};

def _lease_findings:
  . as $context
  | _deployment as $deployment
  | _leases
  | . as {$family, $lease}
  | ($lease.spec.holderIdentity // "") as $holder
  | "\($lease.metadata.namespace)/\($family.lease)" as $name
  | {fix: "read its log", command: (($deployment | values | _logs($context)) // null)}
    + if $lease == null then select($deployment) | {cause: "rigger has not taken its Lease \($family.lease)"}
      elif $holder == "" then {cause: "rigger is down: nobody holds its Lease \($name)"}
      elif $lease | _has_run_out($context.now) then
        {cause: ("rigger is down or stuck: by this machine's clock, its Lease \($name) has run out. \($holder) last"
                 + " renewed it at \($lease.spec.renewTime // "no time" | sub("[.][0-9]+"; ""))")}
      elif $holder | _is_rigger then empty
      elif $deployment == null and any($family.predecessors[]?; . as $name | $holder | startswith($name)) then
        { level: "note", cause: "rigger has not taken over: \($holder) holds the Lease \($name)",
          fix: null, command: null }
      else
        { cause: "rigger is without its Lease and writes nothing: \($holder) holds \($name)",
          fix: "stop the operator that holds it; rigger then takes over by itself", command: null }
      end;

def _unserved:
  _deployment as $deployment
  | select($deployment) | .families[] | . as $family | select($deployment | _serves($family) | not)
  | {level: "note", $family, cause: "rigger is not at work for the family \(.name), which its --families leaves out"};

def _undone_finding($elsewhere):
  . as $context
  | _deployment as $deployment
  | [.undone[] | select([.family] - $elsewhere != []).text] | unique | given
  | { level: "wait",
      cause: ("rigger has not \(.[0])\((length - 1 | and_more | ", \(.)") // ""). Unless that is only a moment old,"
              + " rigger is down or stuck") }
    + if $deployment then {fix: "ask again; if this stays, read its log", command: ($deployment | _logs($context))}
      else {fix: "ask again; if this stays, start rigger, for which the cluster has no Deployment"} end;

def _live_findings:
  [_unserved] as $unserved
  | ( ([_deployment_findings] | given) // ([_lease_findings] | given)
      // [_undone_finding($unserved | map(.family.name))] )
  | .[], ($unserved[] | del(.family));

# A recording has the Lease as the recorded rigger saw it. One that stands by for another rigger is in order.
def _recorded_findings:
  ( .leases[] | select((.held or (.holder // "" | _is_rigger)) | not)
    | { cause: "rigger was without its Lease and wrote nothing: \((.holder | given) // "nobody") held it",
        fix: "stop the operator that holds it" } ),
  ( .waiting[] | {cause: "rigger was not at work for the family \(.name): \(.waiting)", fix: "read its log"} );

# Out: the `findings`, and the `asks` for what has yet to be read.
def liveness:
  _deployment as $deployment
  | { findings: [ (if .live then _live_findings else _recorded_findings end)
                  | {level: "problem", topic: "operator"} + . ],
      asks: [ _deployment_ask,
              ( select(.answers[_deployment_ask.path] != null)
                | ($deployment | values | _pods_ask), (.families[] | _lease_ask($deployment)) ) ] };
