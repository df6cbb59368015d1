# In: Nodes, and as $lines what `render` gave for them. Out: YAML documents of those nodes with rigger's labels, and of
# the driver's DaemonSet with a ready pod on each. `edit_node` and `edit_pod` change those of gpu-2.
def rows($table): $lines[] | select(.table == $table).row;

first(rows("desired").parts[].objects[] | select(.metadata.name | startswith("nvidia-gpu-driver-ubuntu"))) as $set
| first(rows("placement")) as $placement
| [$set | {apiVersion, kind, name: .metadata.name, uid: "set", controller: true}] as $owners
| {namespace: "gpu-operator", ownerReferences: $owners} as $owned
| {"controller-revision-hash": "now"} as $revision
| ($set | .metadata.uid = "set" | .status.observedGeneration = 1),
  {apiVersion: "apps/v1", kind: "ControllerRevision", revision: 1, metadata: ($owned + {name: "r", labels: $revision})},
  ( .[]
    | .metadata.name as $name
    | ( .metadata.labels += $placement.labels | .metadata.annotations += $placement.annotations
        | if $name == "gpu-2" then edit_node else . end ),
      ( $set.spec.template
        | { apiVersion: "v1", kind: "Pod", spec: (.spec + {nodeName: $name}),
            metadata: ($owned + {name: "driver-\($name)", labels: (.metadata.labels + $revision)}),
            status: {phase: "Running", containerStatuses: [{ready: true}]} }
        | if $name == "gpu-2" then edit_pod else . end ) )
| "---", tojson
