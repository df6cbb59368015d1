def plan:
  .resource as {metadata: {$name}, $spec}
  | if $spec.fail == "plan" then error("asked to fail") else . end
  | ($spec.plan // {})
    + {parts: [($spec.parts // ["pods", "note"])[] | {name: ., templates: [.], input: {$name, $spec}}]};

def finish: .object;
