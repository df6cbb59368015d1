# What rigger watches for MaintenancePolicies. The format is in docs/dev/families.md.
servedWith: [upgrade, health]
options:
  reboot-image: {type: text, argument: IMAGE, default: "busybox:1.37", help: "reboots a node; needs sh and nsenter"}
  reboot-timeout: {type: seconds, default: 1800, help: how long a repair's reboot may take; 0 is no limit}
  task-pull-secret: {type: list, argument: NAME, help: a Secret to pull the images of a reboot and a test with}

data:
  onDemand: true
  # No repair starts or goes on while a node has one of these. `nodes.own` must list each label and annotation.
  standAside:
    - {label: dgxc.nvidia.com/nvsentinel-state, for: NVSentinel}
    - {taint: amd-gpu-unhealthy, for: AMD's remediation}
    - {taint: medik8s.io/remediation, for: Self Node Remediation}
    - {taint: node.kubernetes.io/out-of-service, for: whoever has fenced the node}
    - {annotation: weave.works/kured-reboot-in-progress, for: kured}
    - {annotation: machineconfiguration.openshift.io/state, value: Working, for: the Machine Config Operator}
    - {taint: karpenter.sh/disrupted, for: Karpenter}
    - {taint: ToBeDeletedByClusterAutoscaler, for: the cluster autoscaler}

nodes:
  own:
    labels: [rigger/repair, dgxc.nvidia.com/nvsentinel-state]
    annotations:
      - rigger/repair-*
      - rigger/upgrade-*
      - rigger/wake
      - rigger/paused
      - weave.works/kured-reboot-in-progress
      - machineconfiguration.openshift.io/state
    deadlines: [rigger/wake]

pods:
  workloadsOf:
    rigger/repair: [waiting-for-jobs, evicting, draining, repairing, held]

resources:
  - apiVersion: fleet.rigger/v1alpha1
    kind: MaintenancePolicy
    resource: maintenancepolicies
    nodeLabels: !jq >-
      .spec
      | (.nodeSelector, .rollout.stages[]?.nodeSelector | (.matchLabels // {} | keys[]), .matchExpressions[]?.key),
        .groupBy
      | strings
    nodeConditions: !jq .spec.repair.signals[]?
    # If another rigger reports on the policy, only the times and counts in `rollouts` are this one's.
    wakeAt: !jq >-
      .status | .wakeAt, (.rollouts[]? | .waits.until, .stages[]?.soakEnds) | strings
    # The order of nodes depends on how busy they are.
    needsWorkloads: !jq >-
      [.status | .pending, .rollouts[]?.pending | numbers] | any(. > 0)
