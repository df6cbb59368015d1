# Lets several riggers, each with its own families, keep one policy's status.
#
# Each writes the items of `rollouts` whose kinds it serves, and keeps the others. Only one, which `reportedBy` names,
# writes the rest. Another takes that over only if it has a rollout under the policy and no other rigger has one, so two
# never take turns.

def _is_ours($family): [.resource | split("/")[0]] - [$family.hosts[][]] == [];

def _urgency: {Invalid: 6, Halted: 5, RollingBack: 4, RolledBack: 3, Progressing: 2, Waiting: 1}[.phase // ""] // 0;

# In: a status. Out: the same, with the counts of $others added, and with their phase if that says more.
def _summed_with($others):
  reduce $others[] as $rollout (.;
    reduce ("nodes", "done", "pending", "inProgress", "failed") as $count (.; .[$count] += ($rollout[$count] // 0))
    | if ($rollout | _urgency) > _urgency then . + ($rollout | {phase, stage, waitingFor: .waits.cause}) else . end);

# In: the input of `report`. Out: `leads`, and the `status` that the policy should have.
def shared_status:
  .family as $family
  | (.resource.status // {}) as $old
  | (.maintenance.status // {}) as $ours
  | [$old.rollouts[]? | select(_is_ours($family) | not)] as $others
  | (($ours.rollouts // []) + $others | sort_by(.resource)) as $all
  | ($old.reportedBy == null or $family.hosts[$old.reportedBy] != null or ($others == [] and $all != [])) as $leads
  | { $leads,
      status:
        ( if $leads | not then $old | .rollouts = (if $all == [] then .rollouts | select(. == []) // null else $all end)
          elif $others == [] then $ours
          else $ours | _summed_with($others) | .rollouts = $all end
          | if $leads then .reportedBy = $family.leaseOf else . end ) };
