# These are rigger's Prometheus rules. A cluster with no GPU node, or with no ClusterPolicy, raises none.
# Neither does a rollout that its user holds with skip labels, a pause or autoUpgrade, or that waits for a window, a soak
# or an approval, unless something else is wrong.
groups:
  - name: rigger
    rules:
      - alert: RiggerDown
        expr: absent(rigger_build_info)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Prometheus reaches no rigger.
          description: What is deployed keeps running, but new nodes get no driver. Look at the Deployment rigger.
      - alert: RiggerStageStuck
        expr: max by (namespace, pod, stage) (rigger_stage_up) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The stage {{ $labels.stage }} does not answer.
          description: Read the log of the container {{ $labels.stage }} in the pod {{ $labels.pod }}.
      - alert: RiggerNotSynced
        expr: max by (namespace, pod) (rigger_synced) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: rigger cannot list all that it watches.
          description: The log of the container watch in the pod {{ $labels.pod }} names the kind and the cause.
      - alert: RiggerRuleErrors
        # The counter appears with the first error, which `increase` alone would miss.
        expr: >-
          sum by (namespace) (increase(rigger_status_rule_errors_total[15m]) > 0
            or (rigger_status_rule_errors_total > 0 unless rigger_status_rule_errors_total offset 15m))
        labels: {severity: info}
        annotations:
          summary: A rule failed, so a resource's status may be stale.
          description: The log of the container status names the resource.
      - alert: RiggerPolicyNotReady
        expr: >-
          max by (namespace) (gpu_operator_reconciliation_status) == 0
          and max by (namespace) (gpu_operator_gpu_nodes_total) > 0
          unless max by (namespace) (gpu_operator_nodes_upgrades_in_progress > 0
            unless gpu_operator_nodes_upgrades_in_progress <= rigger_upgrades_held_in_progress)
          unless max by (namespace) (rigger_policy_awaits_upgrades == 1
            and gpu_operator_nodes_upgrades_pending <= rigger_upgrades_held_pending)
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The ClusterPolicy is not ready, and no upgrade explains it.
          description: "`kubectl rigger fleet` lists the nodes that need attention."
      - alert: RiggerUpgradeFailed
        expr: max by (namespace) (gpu_operator_nodes_upgrades_failed) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The driver upgrade failed on {{ $value }} nodes, which stay cordoned.
          description: "`kubectl rigger why node/NAME` gives the cause and the fix."
      - alert: RiggerUpgradeStalled
        expr: >-
          max by (namespace) (gpu_operator_nodes_upgrades_in_progress > 0
            unless gpu_operator_nodes_upgrades_in_progress <= rigger_upgrades_held_in_progress)
          and max by (namespace) (changes(gpu_operator_nodes_upgrades_done[10m])) == 0
        for: 2h
        labels: {severity: info}
        annotations:
          summary: No node has finished its driver upgrade for two hours.
          description: "`kubectl rigger fleet` shows what each node waits for."
      - alert: RiggerRolloutHalted
        # The phase is left out of the labels, so that a rollback which ends is still the same alert.
        expr: max by (namespace, policy, resource, version) (rigger_rollout_phase{phase=~"Halted|RollingBack|RolledBack"})
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: The rollout of {{ $labels.resource }} {{ $labels.version }} has failed, and no other node gets it.
          description: "`kubectl rigger why maintenancepolicy/{{ $labels.policy }}` says what failed where."
      - alert: RiggerMaintenancePolicyInvalid
        expr: min by (namespace, policy) (rigger_policy_valid) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The MaintenancePolicy {{ $labels.policy }} is invalid, so its nodes get no new driver.
          description: "`kubectl rigger why maintenancepolicy/{{ $labels.policy }}` names the field."
  - name: rigger-gpus
    rules:
      - alert: RiggerNodeFault
        # More than 20 nodes at once have a common cause, and get the next alert instead.
        expr: >-
          max by (namespace, node, signal, action) (rigger_node_signal)
          unless on (namespace) count by (namespace) (group by (namespace, node) (rigger_node_signal)) > 20
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The GPU node {{ $labels.node }} has the fault {{ $labels.signal }}.
          description: "`kubectl rigger why node/{{ $labels.node }}` gives the evidence, and what is done about it."
      - alert: RiggerManyNodeFaults
        expr: count by (namespace) (group by (namespace, node) (rigger_node_signal)) > 20
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: At least {{ $value }} GPU nodes have a fault, which suggests a common cause.
          description: "`kubectl rigger fleet` groups them by their signal."
      - alert: RiggerNodeHeld
        expr: max by (namespace, node, policy) (rigger_node_repair{state="Held"})
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: The GPU node {{ $labels.node }} is held out of service, and needs a person.
          description: "`kubectl rigger why node/{{ $labels.node }}` says what was tried, and how to hand it back."
      - alert: RiggerRepairBreakerOpen
        expr: max by (namespace, policy) (rigger_repair_breaker_open) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The MaintenancePolicy {{ $labels.policy }} starts no repair, as too many of its nodes are unhealthy.
          description: "`kubectl rigger fleet` lists them. Repairs go on by themselves once there are few enough."
      - alert: RiggerMonitorDown
        expr: max by (namespace, node, signal) (rigger_node_monitor_down)
        for: 30m
        labels: {severity: info}
        annotations:
          summary: A monitor cannot tell how the GPU node {{ $labels.node }} is ({{ $labels.signal }}).
          description: Until it can, it reports no fault of that node. The node itself may be well.
