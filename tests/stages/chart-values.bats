# The chart refuses values that it would otherwise ignore, and takes all that NVIDIA's charts take.
load ../lab/helpers
load ../packaging/helpers

setup() {
  lab_setup
  use_chart
}

# refusal HELM_FLAG...: leaves in $output what Helm says as it refuses.
refusal() { run -1 helm template gpu-operator "$CHART" "$@"; }
has_line() { grep --fixed-strings --line-regexp --quiet "  $1" <<<"$output"; }

@test "each mistyped or misplaced value is refused with the name that was meant" {
  cat >values.yaml <<'YAML'
driver:
  verison: 580.1
  autoUpgrade: false
  upgradePolicy: {podDeletion: {force: true}, drain: {enabled: true}}
  startupProbe: {failureTreshold: 3}
  resources: {limit: {cpu: 1}}
toolkit: {env: [{name: A, value: a}, {name: B, vaule: b}], enable: false}
dcgm-exporter: {enabled: false}
DevicePlugin: {enabled: false}
gdf: {enabled: false}
mig.strategy: mixed
nvidiaDriverCRD: {enabled: true}
YAML
  refusal --values values.yaml
  has_line 'driver.verison: did you mean driver.version?'
  has_line 'driver.autoUpgrade: did you mean driver.upgradePolicy.autoUpgrade?'
  has_line 'driver.upgradePolicy.podDeletion: the nearest name is driver.upgradePolicy.gpuPodDeletion'
  has_line 'driver.upgradePolicy.drain.enabled: did you mean driver.upgradePolicy.drain.enable?'
  has_line 'driver.startupProbe.failureTreshold: did you mean driver.startupProbe.failureThreshold?'
  has_line 'driver.resources.limit: did you mean driver.resources.limits?'
  has_line 'toolkit.env[1].vaule: did you mean toolkit.env[1].value?'
  has_line 'toolkit.enable: did you mean toolkit.enabled?'
  has_line 'dcgm-exporter: did you mean dcgmExporter?'
  has_line 'DevicePlugin: did you mean devicePlugin?'
  has_line 'nvidiaDriverCRD: did you mean driver.nvidiaDriverCRD?'
  [[ $output == *'  gdf: did you mean '* ]]
  [[ $output == *'  mig.strategy: only --set takes a name with dots'* ]]
  is 13 grep --count '^  ' <<<"$output"
}

@test "the way to drop a wrong value that the refusal names works" {
  echo 'driver: {verison: 580.1}' >values.yaml
  refusal --values values.yaml
  [[ $output == *'--set NAME=null'* ]]
  render --values values.yaml --set driver.verison=null
}

@test "a section that is left empty is either done without or refused by its name" {
  local section refused=0
  as_json <"$CHART/values.yaml" >defaults.json
  jq --raw-output '.[0] | del(.["node-feature-discovery"], .rigger.image, .rigger.families, .rigger.resources)
    | paths(objects | length > 0) | select(length < 3 and all(strings // false)) | join(".")' defaults.json >sections
  for section in $(grep --invert-match --line-regexp rigger sections) rigger.intel.webhook; do
    jq --null-input --arg path "$section" '{rigger: {families: {intel: true, amd: true}}} | setpath($path / "."; null)' >values.json
    run helm template gpu-operator "$CHART" --values values.json
    ((status != 0)) || continue
    has_line "$section"
    refused=$((refused + 1))
  done
  ((refused > 0))
  printf 'driver:\n  # version: 580.1\n' >values.yaml
  refusal --values values.yaml
  [[ $output == *'have nothing below them'* ]]
  has_line driver
}

@test "free-form maps, subcharts, anchors and the values of older charts are taken" {
  cat >values.yaml <<'YAML'
common: &env [{name: A, value: b}]
x-shared: {driver: {version: "1"}}
site: {driver: {note: hello}}
enabled: true
global: {cattle: {clusterId: c-1}, driver: {any: thing}}
node-feature-discovery: {worker: {verison: 1}}
extraObjects: [{apiVersion: v1, kind: Secret, metadata: {name: "{{ .Values.site.driver.note }}"}}]
platform: {openshift: false}
psp: {enabled: false}
cdi: {default: true}
operator:
  defaultRuntime: containerd
  initContainer: {image: cuda, version: "13"}
  annotations: {openshift.io/scc: restricted-readonly}
  env: [{name: A, valueFrom: {secretKeyRef: {name: a, key: b}}}]
daemonsets: {labels: {verison: "1"}, annotations: {example.com/a: b}}
driver:
  env: *env
  useOpenKernelModules: true
  resources: {limits: {example.com/thing: 1}}
  nvidiaDriverCRD: {nodeSelector: {pool: a}}
devicePlugin: {mps: {root: /run/mps}, config: {data: {any-name: "version: v1"}}}
dcgmExporter: {serviceMonitor: {additionalLabels: {release: kps}, relabelings: [{target_label: a}]}}
kataManager: {version: v0.2.3, config: {runtimeClasses: [{name: kata, nodeSelector: {a: b}}]}}
draDriver: {featureGates: {Anything: true}}
YAML
  render --values values.yaml
  is hello rendered Secret .metadata.name
  is '["1","b"]' rendered ClusterPolicy '.spec | [.daemonsets.labels.verison, .driver.env[0].value]'
}

@test "every value that a template reads by name is a known one" {
  # shellcheck disable=SC2016 # Helm's variables
  grep --recursive --no-filename --only-matching -E '(\.Values|\$v)(\.[A-Za-z_]+)+' "$CHART/templates" |
    cut -d. -f2- | sed 's/^Values\.//' | grep -v '^rigger' | sort --unique >paths
  [ "$(wc --lines <paths)" -gt 40 ]
  as_json <"$CHART/files/value-names.yaml" >names.json
  # shellcheck disable=SC2016 # jq's variables
  is '' jq --raw-input --raw-output --slurpfile tree names.json \
    'split(".") as $path | select($tree[0][0].names | getpath($path[:-1]) // {} | has($path[-1]) | not)' paths
}

@test "a wrapper chart's values are used under an alias, and refused where they would be dropped" {
  wrapper 'alias: gpu-operator'
  echo 'gpu-operator: {enabled: true, driver: {version: 570.1.1}}' >wrapper/values.yaml
  helm template gpu-operator wrapper | as_json >rendered.json
  is 570.1.1 rendered ClusterPolicy .spec.driver.version
  run -1 helm template gpu-operator wrapper --set gpu-operator.driver.verison=1
  has_line 'driver.verison: did you mean driver.version?'
  run -1 helm template gpu-operator wrapper --set gpu-operator.rigger.image.repository=
  [[ $output == *'set gpu-operator.rigger.image.repository='* ]]

  refusal --values wrapper/values.yaml
  [[ $output == *"gpu-operator: these look like a wrapper chart's values"* ]]
  refusal --set nvidia.driver.version=570.1.1
  [[ $output == *"nvidia: these look like a wrapper chart's values"* ]]

  wrapper
  run -1 helm template gpu-operator wrapper --set rigger.driver.upgradePolicy.autoUpgrade=false
  [[ $output == *'alias: gpu-operator'* ]]
  helm template gpu-operator wrapper --set rigger.rigger.withoutAlias=true,rigger.driver.version=575.2.2 |
    as_json >rendered.json
  is 575.2.2 rendered ClusterPolicy .spec.driver.version
}

@test "an empty section of rigger's is not taken for --reuse-values" {
  printf 'operator: {logging: {level: debug}}\nrigger:\n  stageResources:\n  takeover:\n  uninstall:\n' >values.yaml
  render --values values.yaml
  is 10Mi rendered Deployment '.spec.template.spec.containers[0].resources.requests.memory'
}
