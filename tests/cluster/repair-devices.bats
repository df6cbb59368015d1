# Repairs that begin with a signal which rigger knows by itself, and what must not count as the end of one.
load ../lab/helpers
load upgrade
load rollout
load repair

allocatable() { set_status "$1" "{allocatable: {\"nvidia.com/gpu\": \"$2\"}}"; }

@test "a node that loses a GPU comes back only when it is whole, and a monitor that is down clears no fault" {
  running 'done done' < <(
    gpu_node a nvidia.com/gpu.sharing-strategy=mps; nodes b; policy '.spec.devicePlugin.enabled = true'
    driver gold "$EVICTS | .spec.upgradePolicy.maxUnavailable = 2"; job train a
    repairing '.test = {image: "burn-in"} | .signals += [{condition: "DevicesUnhealthy", "for": "1s"}]'
  )
  gpus a b
  local plugin
  plugin=$(pod_on a app=nvidia-device-plugin-daemonset)
  allocatable a 7
  eventually absent "pod/$plugin"
  is '' running_jobs

  # The restart has not helped. The next rung comes after the signal's duration, and not the validator's ten minutes.
  eventually is reboot:a tasks
  allocatable a 8
  boot a second
  eventually is test:a tasks
  is '{"nvidia.com/gpu":"1"}' field pods '.items[].spec.containers[0].resources.limits' --selector rigger/task=test
  end_task test succeeded
  eventually is 'none none' repairs
  is 'Restart Reboot' rungs a

  # The plugin stays unready until the monitor has gone down, so that no other rung falls due meanwhile.
  plugin=$(pod_on b app=nvidia-device-plugin-daemonset)
  lab pods pending b
  condition b True
  eventually absent "pod/$plugin"
  condition b Unknown
  lab pods ready
  eventually says 'its monitor to say that SiteGpuFault has cleared' explained b
  is 'none proving!' repairs

  # Whoever takes a node back with its fault is not told that it lacks a policy.
  lab pods pending b
  kubectl delete pod "$(pod_on b app=nvidia-device-plugin-daemonset)" >/dev/null
  set_status b '{conditions: [{type: "SiteGpuFault", status: "True", lastTransitionTime: "2025-01-01T00:00:00Z"}]}'
  kubectl uncordon b >/dev/null
  eventually is 'none none' repairs
  eventually says 'someone has uncordoned it with this fault' explained b
}
