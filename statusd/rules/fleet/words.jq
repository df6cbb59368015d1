# Wording that a policy's status, its Events and the commands share. The input is an item of `status.rollouts`.

def driver_text: "\(.resource)\(if .version then " version \(.version)" else "" end)";

def proven_text: "the proven driver\(if .provenVersion then " \(.provenVersion)" else "" end)";

def has_failed: .phase | . == "Halted" or . == "RollingBack" or . == "RolledBack";

# Out: what failed where.
def failure_text:
  "\(driver_text) failed"
  + (.failure | if .node then " on node \(.node)" else "" end + if .stage then " in stage \(.stage)" else "" end)
  + ([.failure.cause, .waits.cause | values | ": \(.)"][0] // "");

# Out: the same, and what has become of the rollout.
def outcome_text:
  failure_text
  + if .phase == "RollingBack" then "; its nodes are returning to \(proven_text)"
    elif .phase == "RolledBack" then "; its nodes are back on \(proven_text)"
    else "; no other node starts" end;
