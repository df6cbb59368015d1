# Cases for `promtool test rules`. ALERTS lists what fires.
rule_files: [../../deploy/chart/files/alerts.yaml]
tests:
  - name: a cluster with no GPU node, and one in a moving upgrade, are quiet
    interval: 1m
    input_series:
      - {series: rigger_build_info, values: 1+0x300}
      - {series: 'gpu_operator_reconciliation_status{namespace="empty"}', values: 0+0x300}
      - {series: 'gpu_operator_gpu_nodes_total{namespace="empty"}', values: 0+0x300}
      - {series: 'gpu_operator_reconciliation_status{namespace="busy"}', values: 0+0x300}
      - {series: 'gpu_operator_gpu_nodes_total{namespace="busy"}', values: 400+0x300}
      - {series: 'gpu_operator_nodes_upgrades_in_progress{namespace="busy"}', values: 1+0x300}
      - {series: 'gpu_operator_nodes_upgrades_done{namespace="busy"}', values: 0+1x300}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 290m, exp_samples: []}
  - name: a stalled upgrade fires two hours after its last node, not four
    interval: 1m
    input_series:
      - {series: rigger_build_info, values: 1+0x300}
      - {series: gpu_operator_nodes_upgrades_in_progress, values: 1+0x300}
      - {series: gpu_operator_nodes_upgrades_done, values: 0+1x60 60+0x240}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 175m, exp_samples: []}
      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 195m, exp_samples: [{labels: '{}', value: 1}]}
  - name: each trouble fires its alert
    interval: 1m
    input_series:
      - {series: 'rigger_stage_up{stage="render"}', values: 0+0x300}
      - {series: rigger_synced, values: 0+0x300}
      - {series: rigger_status_rule_errors_total, values: 0+1x300}
      - {series: 'gpu_operator_reconciliation_status{namespace="a"}', values: 0+0x300}
      - {series: 'gpu_operator_gpu_nodes_total{namespace="a"}', values: 4+0x300}
      - {series: 'gpu_operator_nodes_upgrades_failed{namespace="b"}', values: 1+0x300}
      - {series: 'gpu_operator_nodes_upgrades_in_progress{namespace="b"}', values: 1+0x300}
      - {series: 'gpu_operator_nodes_upgrades_done{namespace="b"}', values: 3+0x300}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 290m
        exp_samples:
          - {labels: '{alertname="RiggerDown"}', value: 1}
          - {labels: '{alertname="RiggerStageStuck"}', value: 1}
          - {labels: '{alertname="RiggerNotSynced"}', value: 1}
          - {labels: '{alertname="RiggerRuleErrors"}', value: 1}
          - {labels: '{alertname="RiggerPolicyNotReady"}', value: 1}
          - {labels: '{alertname="RiggerUpgradeFailed"}', value: 1}
          - {labels: '{alertname="RiggerUpgradeStalled"}', value: 1}
  - name: a rollout that waits on purpose is quiet, and one that has gone back fires as one alert throughout
    interval: 1m
    input_series:
      - {series: rigger_build_info, values: 1+0x300}
      - {series: 'rigger_policy_valid{policy="a"}', values: 1+0x300}
      - {series: 'rigger_policy_valid{policy="b"}', values: 1+0x200 0+0x100}
      - {series: 'rigger_rollout_phase{policy="a", resource="r", version="2", stage="s", phase="Waiting"}', values: 1+0x200 stale}
      - {series: 'rigger_rollout_phase{policy="a", resource="r", version="2", stage="s", phase="RollingBack"}', values: _x201 1+0x9 stale}
      - {series: 'rigger_rollout_phase{policy="a", resource="r", version="2", phase="RolledBack"}', values: _x211 1+0x89}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 199m, exp_samples: []}
      - expr: count by (alertname, policy, resource, version) (ALERTS{alertstate="firing"})
        eval_time: 211m
        exp_samples: [{labels: '{alertname="RiggerRolloutHalted", policy="a", resource="r", version="2"}', value: 1}]
      - expr: count by (alertname, policy) (ALERTS{alertstate="firing"})
        eval_time: 290m
        exp_samples:
          - {labels: '{alertname="RiggerRolloutHalted", policy="a"}', value: 1}
          - {labels: '{alertname="RiggerMaintenancePolicyInvalid", policy="b"}', value: 1}
  - name: a fault, a held node and a monitor that is down are named, once for both replicas, and a brief fault is not
    interval: 1m
    input_series:
      - {series: rigger_build_info, values: 1+0x60}
      - {series: 'rigger_node_signal{node="a", signal="GpuMemWatch", action="Reboot", pod="1"}', values: 1+0x60}
      - {series: 'rigger_node_signal{node="a", signal="GpuMemWatch", action="Reboot", pod="2"}', values: 1+0x60}
      - {series: 'rigger_node_signal{node="brief", signal="DevicesUnhealthy", action="Restart"}', values: _x47 1 1 1 1}
      - {series: 'rigger_node_repair{node="b", policy="p", state="Held"}', values: 1+0x60}
      - {series: 'rigger_node_repair{node="a", policy="p", state="Pending"}', values: 1+0x60}
      - {series: 'rigger_node_monitor_down{node="c", signal="GpuDcgmConnectivityFailure"}', values: 1+0x60}
      - {series: 'rigger_repair_breaker_open{policy="p"}', values: 1+0x60}
      - {series: 'rigger_repair_breaker_open{policy="q"}', values: 0+0x60}
    promql_expr_test:
      - expr: count by (alertname, node, policy) (ALERTS{alertstate="firing"})
        eval_time: 50m
        exp_samples:
          - {labels: '{alertname="RiggerNodeFault", node="a"}', value: 1}
          - {labels: '{alertname="RiggerNodeHeld", node="b", policy="p"}', value: 1}
          - {labels: '{alertname="RiggerMonitorDown", node="c"}', value: 1}
          - {labels: '{alertname="RiggerRepairBreakerOpen", policy="p"}', value: 1}
