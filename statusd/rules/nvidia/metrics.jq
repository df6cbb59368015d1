# These are the family's gauges: upstream's, and those that tell a rollout which is held on purpose from one that is
# stuck. nvidia-metrics.yaml describes them and derives the counters.

def _bit: if . then 1 else 0 end;

# In: the sums over all upgrade policies.
def _upgrades:
  { driver_auto_upgrade_enabled: (.enabled | _bit), nodes_upgrades_in_progress: .inProgress, nodes_upgrades_done: .done,
    nodes_upgrades_failed: .failed, nodes_upgrades_pending: .pending, nodes_upgrades_available: .available };

def _toolkit:
  select(.wanted)
  | { enabled: (if .possible then 1 else -1 end), nfd_too_old: (.labelMissing | _bit),
      imagestream_missing: (.streamMissing | _bit), imagestream_broken: (.streamBroken | _bit),
      rhcos_tags_missing: (.possible and .tagMissing | _bit) }
  | with_entries(.key |= "openshift_driver_toolkit_\(.)");

# In: the input of `report`.
def _upstream($state):
  [ (.rollout.all | values | _upgrades),
    ( select(.resource.kind == "ClusterPolicy" and $state != "ignored") | .verdict
      | { reconciliation_status: (if .accepted then $state == "ready" | _bit else -1 end),
          reconciliation_has_nfd_labels: (.cluster.nfd | _bit) },
        (.toolkit | _toolkit) ) ]
  | add // {}
  | with_entries({key: "gpu_operator_\(.key)", value: (.value // 0)});

# In: a rollout. Out: how many of its nodes a skip label, a pause or a MaintenancePolicy's window, soak or approval
# keeps where they are. A failed node never counts.
# `waiting` has only the first few nodes, but it lists those that are held back last. So if it shows every node in
# progress, and no node with another reason to wait, then there is none.
def _held:
  ((.inProgress // 0) - (.failed // 0)) as $working
  | (.waiting // []) as $waiting
  | ( if .paused then $working
      else [$waiting[] | select(.for == "pause" and (.state | IN("upgrade-required", "upgrade-failed") | not))] | length
      end ) as $stopped
  | ( $waiting != [] and $stopped >= $working
      and all($waiting[]; (.for | IN("skip", "pause")) or (.for == "slot" and $stopped > 0)) ) as $all
  | { rigger_upgrades_held_in_progress: ([$stopped, $working] | min),
      rigger_upgrades_held_pending: ((if .paused or .onPurpose or $all then .pending else .skipped end) // 0) };

# In: the input of `report`. Out: the same as it would be if no driver waited for its upgrade. With upgrades on, an
# outdated pod stays so unless the rollout counts a node for it.
def _after_upgrades:
  (.rollout | if .enabled then (.pending // 0) + (.inProgress // 0) else infinite end) as $counted
  | .workloads = [ .workloads[]?
                   | if .object.status and ((.part // "") | split("/")[0]) == "state-driver" then
                       .object.status |= ( .updatedNumberScheduled =
                                           ([.desiredNumberScheduled // 0, (.updatedNumberScheduled // 0) + $counted]
                                            | min) )
                     else . end ]
  | .afterUpgrades = true
  | .rollout.all += {pending: 0, skipped: 0, inProgress: 0};

# In: the input of `report`. `state_of_input` works out the state, which is `$state`, from such an input.
def gauges($state; state_of_input):
  _upstream($state)
  + (.rollout | if .enabled then _held else {} end)
  + if .resource.kind == "ClusterPolicy" and $state == "notReady" then
      {rigger_policy_awaits_upgrades: ((_after_upgrades | state_of_input) == "ready" | _bit)}
    else {} end;
