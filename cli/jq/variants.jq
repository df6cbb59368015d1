# What `why` and `fleet` say of variants. Workloads and views are as cli/jq/survey.jq describes them.
include "common/jq/k8s";
include "cli/jq/words";
include "cli/jq/fixes";

# In: a pod's spec. The term that keeps a base off its variants' nodes is rigger's own, and `keepsOff` stands for it.
def _without_term($key):
  if .affinity.nodeAffinity == {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
       {matchExpressions: [{$key, operator: "DoesNotExist"}]} ]}}
  then del(.affinity.nodeAffinity) else . end;

# In: a DaemonSet. Out: more fields for its workload. A variant has `variant`, and its base has the key of the label
# whose nodes it `keepsOff`.
def variant_facts:
  .metadata.annotations as $notes
  | $notes["rigger/variant-label"] as $key
  | if $key == null then {}
    elif $notes["rigger/variant-of"] then
      { variant: { id: .metadata.labels["rigger/variant"], of: $notes["rigger/variant-of"], "label": $key,
                   trait: $notes["rigger/variant-for"], system: $notes["rigger/system"],
                   overlays: ($notes["rigger/variant-overlays"] // "" | split(",")) } }
    else {keepsOff: $key, spec: (.spec.template.spec | _without_term($key))} end;

# In: a workload, here and in the next.
def selects_node($labels):
  (.spec.nodeSelector // {}) as $selector | $labels[.keepsOff // ""] == null and ($labels | holds($selector));

def variant_link:
  .name as $name
  | .variant | values
  | [(.trait | values), "overlay \(.overlays[])"] as $causes
  | {title: "variant", text: "\($name), for \($causes | join(" and "))"};

# In: a node's view, here and below.
def _handovers($context):
  .labels as $labels
  | $context.workloads[]
  | select($labels[.keepsOff // ""] // "" | startswith("to."))
  | ($labels[.keepsOff] | ltrimstr("to.")) as $id
  | { level: "wait", topic: "variant", resource,
      cause: ("it is changing to \(if $id == "base" then .name else "the variant \(.name)-\($id)" end), whose pod"
              + " starts once that DaemonSet is in place and the old pod is gone") };

# A node has the label rigger/variant-due.FAMILY for its driver, and that with a DaemonSet's name for another operand.
def _spared($context):
  . as {$labels, $family, $placement}
  | .workloads[]
  | select(.pod.ready and .variant.trait == null and ($placement.moves[.key] | not))
  | select($labels["rigger/variant-due.\($family)\(if .driver then "" else ".\(.variant.of // .name)" end)"])
  | { level: "note", topic: "variant", resource,
      cause: "\(.name) is not made for this node's \(if .driver then "system" else "runtime" end), but its pod works",
      fix: "delete the pod when the node is free, and it gets a variant of its own",
      command: (.pod | restart_command($context)) };

def variant_findings($context): _handovers($context), _spared($context);
