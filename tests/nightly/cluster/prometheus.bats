#!/usr/bin/env bats
# Runs each query of the dashboard and of the alerts in a real Prometheus that scrapes rigger in the lab. A query that
# names a metric or a label wrongly gives nothing and no error, so the test brings about what each one is meant to show.
# shellcheck disable=SC2016 # jq's variables
load ../../lab/helpers
load ../../packaging/helpers
load ../../cluster/commands
load ../../cluster/signals

FILES=$ROOT/deploy/chart/files

# query PROMQL JQ: the filter on the series that it gives.
query() {
  curl --silent --fail-with-body "http://127.0.0.1:$WEB/api/v1/query" --data-urlencode "query=$1" |
    jq -rc ".data.result | $2"
}

# Prints those of the queries in the file, one on each line, that have given nothing since the test began.
empty_queries() {
  local expression count
  while read -r expression; do
    count=$(query "last_over_time(($expression)[30m:1s])" length) || return
    ((count > 0)) || echo "$expression"
  done <"$1"
}

firing() { query 'count_over_time(ALERTS{alertstate="firing"}[30m])' 'map(.metric.alertname) | unique | .[]'; }
summaries() { curl --silent --fail "http://127.0.0.1:$WEB/api/v1/alerts" | jq -r '.data.alerts[].annotations[]'; }

# The alerts are the chart's, but do not wait.
start_prometheus() {
  WEB=$(free_port)
  as_json <"$FILES/alerts.yaml" | jq '.[0] | del(.groups[].rules[].for)' >rules.json
  jq -n --arg target "127.0.0.1:$METRICS" '
    { global: {scrape_interval: "2s", evaluation_interval: "2s"}, rule_files: ["rules.json"],
      scrape_configs: [{job_name: "rigger", static_configs: [{targets: [$target], labels: {namespace: "gpu-operator"}}]}] }
    ' >prometheus.json
  start prometheus prometheus --config.file prometheus.json --storage.tsdb.path tsdb --web.listen-address "127.0.0.1:$WEB"
}

@test "every query of the dashboard gives series, and every alert on GPUs and rollouts fires and names its subject" {
  need prometheus
  {
    for name in canary faulty held monitor; do gpu_node $name nvidia.com/gpu.product=H100 | reporting 'gpus(8; 8)'; done
    policy
    driver gold '.spec.upgradePolicy = {autoUpgrade: true, maxUnavailable: "100%", maxParallelUpgrades: 4}'
  } | apply
  METRICS=$(free_port)
  start_prometheus
  eventually says RiggerDown firing
  start rigger rigger run --families nvidia --metrics-bind-address "127.0.0.1:$METRICS" --health-probe-bind-address 0
  comes_to_rest
  eventually is 32 query 'sum(rigger_gpus{health="healthy", model="H100"})' '.[0].value[1]'

  maintenance all '{ rollout: {stages: [{name: "first", nodeSelector: {matchLabels: {"kubernetes.io/hostname": "canary"}}}],
                               onFailure: "Halt", prePull: false},
                     repair: {maxUnhealthy: 1, signals: [{condition: "SiteFault", for: "1s", action: "Hold"}]} }' | apply
  maintenance later '{windows: [{start: (now + 7200 | strftime("%H:%M")), duration: "1m"}]}' | apply
  maintenance mistyped '{windows: [{duration: "1h", timeZone: "Nowhere/Else"}]}' | apply
  reports held 'condition("SiteFault"; "True")'
  reports monitor 'condition("GpuDcgmConnectivityFailure"; "True")'
  eventually says 'The GPU node held is held out of service' summaries
  says 'The GPU node held has the fault SiteFault.' summaries
  eventually says 'A monitor cannot tell how the GPU node monitor is (GpuDcgmConnectivityFailure).' summaries

  kubectl patch nvidiadriver gold --type merge --patch '{"spec": {"version": "crashing"}}'
  eventually says RiggerRolloutHalted firing
  reports faulty 'gpus(8; 7)'
  reports monitor 'gpus(8; 7)'
  eventually says 'The MaintenancePolicy all starts no repair' summaries
  for name in flood-{1..21}; do gpu_node "$name" | reporting 'gpus(8; 7)'; done | apply
  eventually says RiggerManyNodeFaults firing
  eventually is 0 query 'ALERTS{alertname="RiggerNodeFault"}' length

  jq -r '.panels[].targets[]?.expr' "$FILES/dashboard.json" >panels
  eventually is '' empty_queries panels

  # The other alerts need rigger itself to fail, or hours. All of them must run, and tests/packaging has their cases.
  says RiggerMaintenancePolicyInvalid firing
  curl --silent --fail "http://127.0.0.1:$WEB/api/v1/rules" >rules
  is '["ok"]' jq -c '[.data.groups[].rules[].health] | unique' rules
  grep --only-matching -E '(rigger|gpu_operator)_[a-z_]+' "$FILES/alerts.yaml" | sort -u >metrics
  is rigger_status_rule_errors_total empty_queries metrics # It appears with the first error.
}
