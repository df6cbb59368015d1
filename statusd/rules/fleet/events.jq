# The Events of a MaintenancePolicy. Each says something that the new status has and the stored one lacks, so a restart
# of rigger repeats none.
include "common/jq/text";
include "statusd/rules/fleet/words";

def _stage_news:
  . as $rollout
  | .stages[]?
  | if .state == "Passed" then
      {reason: "StagePassed", message: "Stage \(.name) has passed for \($rollout | driver_text)"}
    elif .state == "AwaitingApproval" then
      { reason: "AwaitingApproval", about: [$rollout.resource, .name],
        message: ("Stage \(.name) of \($rollout | driver_text) awaits approval"
                  + ([$rollout.waits | select(.["for"] == "approval").fix | values | ": \(.)"][0] // "")) }
    else empty end
  | .type = "Normal";

def _failure_news:
  ( select(.failure or .phase == "Halted")
    | { reason: "RolloutFailed", about: [.resource, .failure.node],
        message: "\(failure_text); \(if .failure.rollback then "its nodes return to \(proven_text)"
                                     else "no other node starts" end)" } ),
  ( select(.phase == "RolledBack")
    | {reason: "RolledBack", message: "All nodes of \(.resource) are back on \(proven_text)"} )
  | .type = "Warning";

def _breaker_news:
  .repair | select(.breakerOpen)
  | { type: "Warning", reason: "RepairsStopped",
      message: "More than \(.maxUnhealthy | counted("node")) are unhealthy at once, so no repair starts" };

def _condition_news:
  .conditions[]? | select(.reason == "Invalid" or .reason == "Overlapping") | {type: "Warning", reason, message};

# The revision tells apart two candidates of one version. News that says what it is `about` may be worded anew.
def _news:
  [(.rollouts[]? | .revision as $revision | _stage_news, _failure_news | .revision = $revision),
   _breaker_news, _condition_news];

# In: the new status.
def policy_events($old):
  def identity: [.reason, .revision, .about // .message];
  ($old | _news | map(identity)) as $told
  | _news | map(select([identity] - $told != []) | {type, reason, message, id: identity});
