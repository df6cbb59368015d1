# The commands that findings print. Each reaches the same cluster as the command that prints it, and keeps any text
# from the cluster in one word. `$context` is as cli/jq/survey.jq makes it.
include "common/jq/k8s";
include "cli/jq/words";

# In: kubectl's arguments.
def kubectl($context): $context.kubectl + . | shell;

def _object_words($key): $key | split("/") | [(.[0] | ascii_downcase), .[-1], (.[1:-1][] | "-n", .)];

# In: a key. Out: the words that name its object to kubectl.
def kubectl_words: split("/") | "\(.[0] | ascii_downcase)/\(.[-1])", (.[1:-1][] | "-n", .);

def patch_command($context; $key; $patch):
  ["patch", _object_words($key)[], "--type=merge", "-p", ($patch | tojson)] | kubectl($context);

# In: a PodDisruptionBudget that holds up the $work, with the `minAvailable` that would let it go on.
def budget_remedy($context; $work):
  { fix: "wait until the budget has room, or lower it until the \($work) is done",
    command: patch_command($context; "PodDisruptionBudget/\(.namespace)/\(.name)";
                           {spec: {minAvailable, maxUnavailable: null}}) };

# In: a pod's row, here and in the next two.
def restart_command($context): ["delete", "pod", "-n", .namespace, .name] | kubectl($context);

def describe_command($context): ["describe", "pod", "-n", .namespace, .name] | kubectl($context);

def logs_command($context; $more):
  ["logs", "-n", .namespace, .name, (.trouble.container | given | "-c", .), $more[]] | kubectl($context);

# In: {kind, name} of a Secret or ConfigMap that does not exist, with the `keys` that it needs if those are known.
def create_command($context; $namespace):
  [ "create", {Secret: ["secret", "generic"], ConfigMap: ["configmap"]}[.kind][], .name, "-n", $namespace,
    ((.keys | given | "--from-file=\(.[])") // "--from-literal=KEY=VALUE") ]
  | kubectl($context);

# In: {name, key} of a ConfigMap that lacks that key. The command leaves its other keys alone.
def add_key_command($context; $namespace):
  [ ["create", "configmap", .name, "--from-file=\(.key)", "--dry-run=client", "-o", "yaml"],
    ["patch", "configmap", .name, "-n", $namespace, "--patch-file=/dev/stdin"]
    | kubectl($context) ]
  | join(" | ");

# In: an object, or its row. Out: the tool that deploys it and would undo or trip over a patch, or nothing. `helm` says
# that a chart renders it, and `release` is there only if Helm's own command upgrades it.
def deployer:
  (.metadata.labels // {}) as $labels
  | (.summary.annotations // .metadata.annotations // {}) as $annotations
  | $annotations["meta.helm.sh/release-name"] as $release
  | ($release != null or $labels["app.kubernetes.io/managed-by"] == "Helm") as $helm
  | if $labels["helm.toolkit.fluxcd.io/name"] then
      {helm: true, name: "Flux's HelmRelease \($labels["helm.toolkit.fluxcd.io/name"])"}
    elif $labels["kustomize.toolkit.fluxcd.io/name"] then
      {$helm, name: "Flux's Kustomization \($labels["kustomize.toolkit.fluxcd.io/name"])"}
    elif $annotations["argocd.argoproj.io/tracking-id"] or $labels["argocd.argoproj.io/instance"] then
      {$helm, name: "Argo CD"}
    elif $release then
      { $helm, name: "the Helm release \($release)", $release,
        namespace: $annotations["meta.helm.sh/release-namespace"],
        version: [$labels["helm.sh/chart"] // "" | capture("-(?<v>v?[0-9]+[.][0-9]+[.].*)").v | gsub("_"; "+")][0] }
    elif $helm then {$helm, name: "Helm"}
    else empty end;

# In: a deployer. Helm does not remember where a release's chart came from, so the user has to say.
def _helm_command($context; $value; $to):
  ([ "helm", ($context.kubectl[1:][] | sub("\\A--context="; "--kube-context=")), "upgrade", .release ] | shell)
  + " \"${CHART:?set it to the chart of the release}\" "
  + ( [ (.version | values | "--version", .), (.namespace | values | "-n", .), "--reuse-values", "--set-json",
        "\($value)=\($to | tojson)" ] | shell );

# In: {object, path, to, value}: the field of an object that is to change, its new value if one is known, and the Helm
# value that sets it if that is known. Out: {place, how, command}. `place` names what to edit, and `how` does so with
# the new value, as in "set \(.how)".
def field_edit($context):
  . as {$object, $path, $to, $value}
  | ($object | key) as $key
  | [$object | deployer][0]
  | if . == null then
      { field: ($path | join(".")), where: " in \($key)",
        command: (($to | values | patch_command($context; $key; {} | setpath($path; $to))) // null) }
    elif .helm and $value then
      { field: "the Helm value \($value)", where: " (\(.name) owns \($key))", owned: true,
        command: ((select(.release and $to != null) | _helm_command($context; $value; $to)) // null) }
    else {field: ($path | join(".")), where: " in the source of \($key) (\(.name) owns it)", owned: true} end
  | { place: (.field + if .owned then .where else "" end), command,
      how: "\(.field)\(($to | values | scalars | " to \(tojson)") // "")\(.where)" };
