# The MaintenancePolicies that the chart writes from its values.
load ../lab/helpers
load ../packaging/helpers

setup() {
  lab_setup
  use_chart
}

@test "each policy is written as it is given, and the driver resources name it with a mark that follows its spec" {
  cat >values.yaml <<'END'
driver: {nvidiaDriverCRD: {enabled: true}}
rigger:
  maintenancePolicies:
    all: {}
    gone: null
    h100: {windows: [{start: "22:00", duration: 6h}], rollout: {stages: [{name: a, nodes: 2}, {name: b, nodes: 25%}]}}
END
  render --values values.yaml
  is $'["all",{}]\n["h100",{"rollout":{"stages":[{"name":"a","nodes":2},{"name":"b","nodes":"25%"}]},"windows":[{"duration":"6h","start":"22:00"}]}]' \
    rendered MaintenancePolicy '[.metadata.name, .spec]'
  marks=$(rendered MaintenancePolicy '"MaintenancePolicy/\(.metadata.name)=\(.metadata.annotations["rigger/mark"])"' | paste -sd,)
  is "$marks" rendered ClusterPolicy '.metadata.annotations["rigger/after"]'
  is "$marks" rendered NVIDIADriver '.metadata.annotations["rigger/after"]'
  render --values values.yaml --set rigger.maintenancePolicies.h100.groupBy=rack
  [ "$(rendered ClusterPolicy '.metadata.annotations["rigger/after"]')" != "$marks" ]
  render
  is null rendered ClusterPolicy .metadata.annotations
}

@test "a mistyped field of a policy is refused, at any depth" {
  run -1 helm template a "$CHART" --set-json 'rigger.maintenancePolicies={"a": {"windws": [], "rollout": {"stages": [{"saok": "1h"}]},
    "nodeSelector": {"matchLabels": {"any": "key"}}}}'
  [[ $output == *'rigger.maintenancePolicies.a.windws: did you mean rigger.maintenancePolicies.a.windows?'* ]]
  [[ $output == *'stages[0].saok: did you mean rigger.maintenancePolicies.a.rollout.stages[0].soak?'* ]]
  [[ $output != *matchLabels* ]]
}
