# The first link of a node's chain, which is what Node Feature Discovery says of it, and why it may say nothing.
include "common/jq/k8s";
include "validator/rules/nvidia/discovery";
include "cli/jq/words";
include "cli/jq/fixes";
include "cli/jq/findings";

# In: a node's view, here and below.
def _is_discovered($context): $context.class[.node.class] | is_marked("nfd");

def has_gpu: .labels | has_gpu_label;

def discovery_text($context):
  if _is_discovered($context) | not then "no labels"
  elif has_gpu | not then "no NVIDIA GPU"
  else
    .placement.system
    | ["NVIDIA GPU", ([.id, .version | values] | join(" ") | given), (.kernel | values | "kernel \(.)")] | join(", ")
  end;

# Its chart labels the worker in the first way, its plain manifests and OpenShift in the second.
def _worker_paths:
  "/apis/apps/v1/daemonsets?labelSelector=\("role=worker", "app=nfd-worker" | @uri)";

def discovery_asks($context):
  select(_is_discovered($context) | not)
  | { path: _worker_paths, about: "why Node Feature Discovery has not labelled a node",
      permission: "list daemonsets.apps in all namespaces" };

def _kept_off($node):
  .spec.template.spec as $pod
  | ($node.node.taints // [] | untolerated($pod))
  | select(length > 0)
  | {taints: ., tolerations: ($pod.tolerations + map(toleration))};

# In: the worker's DaemonSet. Its values are under another name where its chart is a part of the operator's.
def _tolerations_value($context):
  [deployer.release] as $release
  | if $release != [] and any([$context.resources[].object][]; [deployer.release] == $release)
    then "node-feature-discovery.worker.tolerations" else "worker.tolerations" end;

def _explained($context; $node):
  [$context.answers[_worker_paths]] as $answers
  | [$answers[] | objects | .items[] | select(.metadata.name | test("node-feature-discovery|nfd"))] as $workers
  | [$workers[] | _kept_off($node)] as $kept
  | $workers[0]
  | if . == null and all($answers[]; type == "object") then
      { cause: ", and Node Feature Discovery is not installed",
        fix: "install it; rigger's chart does with nfd.enabled=true" }
    elif . == null then {fix: "check that the worker of Node Feature Discovery runs on it"}
    elif ($kept | length) == ($workers | length) then
      ( { object: (.kind = "DaemonSet"), path: ["spec", "template", "spec", "tolerations"], to: $kept[0].tolerations,
          value: _tolerations_value($context) } | field_edit($context) ) as $edit
      | { topic: "discovery-taint",
          cause: ": its taint \($kept[0].taints | map(taint_text) | join(", ")) keeps \(.metadata.name) away",
          fix: "let the discovery worker tolerate it in \($edit.place)", command: $edit.command }
    else
      { fix: "see whether \(.metadata.name) runs on it, and what it logs",
        command: (["get", "pods", "-n", .metadata.namespace, "--field-selector=spec.nodeName=\($node.name)"]
                  | kubectl($context)) }
    end;

def discovery_findings($context):
  if _is_discovered($context) | not then
    _explained($context; .)
    | {level: "problem", topic: "discovery"} + .
    | .cause = "it has no discovery labels, so no GPU is seen\(.cause // "")"
  else
    (.placement.system // {}) as $system
    | select(has_gpu and ($system.id == null or $system.version == null))
    | { level: "problem", topic: "system", cause: "its discovery labels do not name its system, so it is in no pool",
        fix: "let Node Feature Discovery publish the labels of its `system` source" }
  end;
