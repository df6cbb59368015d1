# The few sentences with which a plan begins, in every format. They hold only counts, and none of a user's text.
include "cli/jq/words";

def _their: if . == 1 then "its" else "their" end;

# In: rows of `restarts`.
def _sentence($style; sentence): length | select(. > 0) | sentence | styled($style);

def _driver_sentences:
  .restarts
  | map(select(.reason != "repair"))
  | map(select(.wave)) as $moving
  | map(select(.wave | not)) as $held
  | ($moving | map(select(.reason != "removed"))) as $restarting
  | ( $moving | map(select(.reason == "removed"))
      | _sentence("red"; "\(counted("node")) would lose \(_their) driver for good.") ),
    ( $restarting
      | _sentence("red"; "\(counted("node")) would restart \(_their) driver, in \(
          [$restarting[].wave] | max | counted("wave")).") ),
    ( $moving | map(select(.blocks | length > 0))
      | _sentence("red"; "\(.) of those would fail instead, on a pod that may not be evicted.") ),
    ( $held | map(select(.reason == "removed"))
      | _sentence("yellow"; "\(counted("node")) would lose \(_their) driver for good once no longer held back.") ),
    ( $held | map(select(.reason != "removed"))
      | _sentence("yellow"; "\(counted("node")) would need a driver restart that does not start by itself.") );

def _doubt:
  select(.unknown != [])
  | if .restarts != [] then "This plan is incomplete, so more may happen."
    elif all(.unknown[]; .about == "repair") then "This plan cannot tell whether a node would be repaired."
    elif all(.unknown[]; .about == "eviction") then "This plan cannot tell whether a pod would be evicted."
    else "This plan cannot tell whether a driver would restart." end
  | styled("yellow");

# Out: styled sentences, the gravest first. There is no all-clear while anything is unknown.
def verdict_sentences:
  _driver_sentences,
  (.repairs | _sentence("red"; "\(counted("node")) would be taken out of service for a repair.")),
  (.pods.evict | _sentence("red"; "\(counted("pod")) would be evicted.")),
  (select(.refused) | "rigger would refuse what the files say." | styled("red")),
  _doubt,
  (select(.restarts == [] and .unknown == []) | "No driver would restart." | styled("green"));
