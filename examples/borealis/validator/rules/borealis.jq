# Two plugins on one node would both register its GPUs, so resources that share a node are refused.
def claim: {selector: .resource.spec.nodeSelector};

def facts: {};

def place:
  (.selectedBy | keys) as $keys
  | select($keys | length > 1)
  | {named: true, for: ($keys | map({(.): {rivals: ($keys - [.])}}) | add)};

def judge:
  [ .views[]
    | { field: "spec.nodeSelector",
        cause: "\(.rivals | join(", ")) also selects \(.nodes.names[0])",
        fix: "narrow one of the selectors" } ]
  | {accepted: (length == 0), faults: .};
