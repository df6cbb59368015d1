# What rigger watches for MaintenancePolicies. The format is in docs/dev/families.md.
servedWith: [upgrade, health]
data: {onDemand: true}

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
