# What the upgrade planner needs of every family that has `data.upgrade`. It is added to that family's kinds file.
# A word that starts with $ is a path into `data.upgrade`, and is left out if the family has nothing there.
data:
  upgrade:
    strategy: replace-pod
    claims: gpu
    states:
      done: upgrade-done
      required: upgrade-required
      cordon: cordon-required
      jobs: wait-for-jobs-required
      eviction: pod-deletion-required
      drain: drain-required
      restart: pod-restart-required
      validation: validation-required
      uncordon: uncordon-required
      failed: upgrade-failed

options:
  gpu-ready-taint:
    type: text
    argument: KEY
    help: lift this taint once a node's driver and validator are ready
  upgrade-driver-timeout:
    type: seconds
    default: 1800 # well above the 21 minutes that a driver's default startup probe allows
    help: how long a new driver may take to be ready; 0 is no limit
  upgrade-validation-timeout:
    type: seconds
    default: 600
    help: how long a new driver's validation may take; 0 is no limit

nodes:
  own:
    labels: [$keys.state, $keys.skip, rigger/awaits-jobs]
    annotations:
      - $keys.requested
      - $keys.safeLoad
      - $keys.wasCordoned
      - $keys.jobsSince
      - $keys.validationSince
      - rigger/upgrade-*
      - rigger/stage*
      - rigger/wake
      - rigger/paused
    deadlines: [rigger/wake]

pods:
  env: [$digest]
  workloadsOf:
    $keys.state: [$states.jobs, $states.eviction, $states.drain, $states.restart, $states.failed]
    rigger/awaits-jobs: ["true"]
