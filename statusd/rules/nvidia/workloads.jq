# Sorts the workloads that are not ready into upstream's states, such as state-driver.
include "common/jq/workloads";

# In: a part's name, which is upstream's state, perhaps with a pool after a slash.
def state_of: if . then split("/")[0] else . end;

# In: states. Out: each once, those that others wait for first.
def in_state_order:
  [ "state-driver", "state-vgpu-manager", "state-container-toolkit", "state-operator-validation", "state-device-plugin",
    "state-mps-control-daemon", "state-dcgm", "state-dcgm-exporter", "gpu-feature-discovery" ] as $first
  | unique | ($first - ($first - .)) + (. - $first);

# In: a workload. Out: whether some node has the labels for its pod.
def _is_expected($verdict):
  if $verdict.pools then .part as $part | any($verdict.pools[]; .expects and "state-driver/\(.name)" == $part)
  else (.object.summary.nodeSelector // {} | keys) | . != [] and . - ($verdict.gates // []) == [] end;

# In: the input of `report`. Out: {state, text, explain} for each workload that is not ready, in the order of states.
def waits:
  . as {$verdict, $events}
  # In a staged rollout, either of a pool's two DaemonSets may rightly have no pod.
  | (.outcome.proven // []) as $proven
  | [ all_workloads
      | (.part | state_of) as $state
      | (.object.summary.candidateOf == null and [.key] - $proven != [] and _is_expected($verdict)) as $expected
      | workload_wait($events; $expected; $verdict.upgrade.enabled and $state == "state-driver") as $text
      | {$state, $text, explain: [unexplained]} ]
  | (map(.state) | in_state_order[]) as $state
  | .[] | select(.state == $state);
