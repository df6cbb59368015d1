# For status rules: whether a resource's DaemonSets and Deployments are ready, and if not, which pod is the cause.
#
# A workload is an item of `workloads` in the input of `report`, and $events is that input's `events`. No text here
# holds anything that changes while a pod waits, so waiting costs no write.
include "common/jq/pods";
include "common/jq/text";

def _pod: "pod \(.name) on node \(.node)";

# In: a pod's row. Out: how it is broken, or nothing if it may yet start by itself.
def _breakage:
  pod_state as $state
  | if $state == "image" then
      "cannot pull an image (ImagePullBackOff; it runs \(.image)); check the repository, version and imagePullSecrets"
    elif $state == "crash" then
      "keeps failing (CrashLoopBackOff); see kubectl logs -n \(.namespace) \(.name) --all-containers --previous"
    elif $state == "config" then "cannot start (\(.trouble.reason): \(.trouble.message // "no message"))"
    else empty end;

# In: the Events of an object, as {items} or {error}. Out: what they add to the fact that it waits, or nothing.
def _explanation($lead):
  values
  | if .error then "waits, and its Events cannot be read (\(.error | clipped(200)))"
    else .items | explaining_event | "\($lead) (\(.reason): \(.message | clipped(400)))" end;

def _delay($events):
  pod_state as $state
  | (select(needs_events) | $events[.uid // ""] | _explanation("cannot start"))
    // if $state == "deleting" then "is being deleted"
       elif $state == "unscheduled" then "is not scheduled\(.trouble.message | if . then " (\(.))" else "" end)"
       elif $state == "reboot" then "is starting again, as after a reboot"
       else "is starting" end;

# In: a workload, here and below. Out: a sentence for each of its first pods that is broken.
def broken_pods: .pods.troubled[]? | "\(_pod) \(_breakage)";

def _lacks_pods: .object.status | (.currentNumberScheduled // 0) < (.desiredNumberScheduled // 0);

# Of the pods that are not ready, one that may be stuck says more than one that is starting.
def _most_telling_pod: [(.pods.troubled[]? | select(needs_events)), .pods.troubled[]?][0] | values;

# Out: {namespace, uid} of the objects whose Events `workload_wait` would show, for `explain` in a report.
def unexplained:
  select(.object.kind == "DaemonSet")
  | (select(_lacks_pods) | .object.metadata), (select([broken_pods] == []) | _most_telling_pod | select(needs_events))
  | {namespace, uid};

def _outdated($upgrades):
  (.object.summary.strategy == "OnDelete") as $manual
  | .pods.outdated[0]
  | (if . then _pod else "a pod" end) + " is outdated"
    + if $manual | not then " and will be replaced"
      elif $upgrades then " and waits for its upgrade"
      else " and waits for a restart; delete it when the node is free" end;

def _daemonset_wait($events; $expected; $upgrades):
  .object.status as $status
  | ($status.desiredNumberScheduled // 0) as $desired
  | ($status.numberAvailable // 0) as $available
  | if $desired == 0 then
      if ($status.currentNumberScheduled // 0) + ($status.numberMisscheduled // 0) > 0 then "its last pods are leaving"
      elif $expected then "it has no pod yet"
      else empty end
    elif $available < $desired then
      [ "\($available) of \($desired) pods are ready",
        (select(_lacks_pods) | $events[.object.metadata.uid // ""] | "it \(_explanation("cannot make a pod"))"),
        ([broken_pods, (_most_telling_pod | "\(_pod) \(_delay($events))")][0] | values) ]
      | join(", ")
    elif ($status.updatedNumberScheduled // 0) < $desired then _outdated($upgrades)
    else empty end;

def _deployment_wait:
  .object
  | (.spec.replicas // 1) as $replicas
  | select([.status | .updatedReplicas, .availableReplicas | . // 0] != [$replicas, $replicas])
  | "\(.status.availableReplicas // 0) of \($replicas) pods are ready";

# In: the input of `report`. Out: its workloads. A base or a variant has `sharing`, the renderer's word on whether a pod
# of it is `expected`, and whether nodes are `awaited`. Its node selector alone does not say so.
def all_workloads: .outcome.variants as $variants | .workloads[]? | .sharing = $variants[.key];

# Out: why it is not ready, or nothing. $expected says that some node has the labels for its pod, which Kubernetes
# takes a moment to count. $upgrades says that rigger replaces its outdated pods.
def workload_wait($events; $expected; $upgrades):
  (.key | split("/")) as [$kind, $_, $name]
  | ( if .object == null and (.exists | not) then "it does not exist yet"
      elif .object == null or (.object.status.observedGeneration // 0) < .object.metadata.generation then
        "Kubernetes has not acted on it yet"
      elif $kind == "Deployment" then _deployment_wait
      elif .sharing.awaited then "some nodes get its pod once their old one is gone"
      else _daemonset_wait($events; if .sharing then .sharing.expected else $expected end; $upgrades) end )
  | "\($kind) \($name): \(.)";
