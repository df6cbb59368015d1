# Finds out how the operator was started, so that a command can run the stages as it does.
#
# Each rule gets the families' kinds files as `files`, by family. The settings that they give have `env`, `families` and
# `options`, which has an array of texts for each name. They hold only the environment variables that a family reads,
# and no other flags: a Deployment or a recording must not choose which files or servers a command uses.
#
# Those of a Deployment also have the Helm `release` that it came from, and `unreadable`, a sentence for each setting
# that the Deployment does not spell out.

def _predecessors: [.files[].operator.predecessor | values] | unique[];

# The queries for the operator's Deployment, in the order of preference. A predecessor is there before a takeover.
def queries: "fieldSelector=\("metadata.name=rigger" | @uri)", "labelSelector=\(_predecessors | @uri)";

def _as_regex: "\\A" + (gsub("\\?"; ".") | gsub("\\*"; ".*")) + "\\z";

def _read_by($files):
  [$files[] | .env[]?, .namespace.env[]? | _as_regex] as $patterns
  | with_entries(select(.key as $name | .value and any($patterns[]; . as $pattern | $name | test($pattern))));

# In: a container's arguments. Out: a {name, value} for each flag. The value of a switch means nothing.
def _flags:
  . as $words
  | range(length) as $at
  | $words[$at]
  | capture("\\A--?(?<name>[^=]+)(=(?<value>.*))?\\z")
  | .value //= ($words[$at + 1] // "");

def _options($files):
  reduce (
    _flags
    | if .name == "set" then .value | capture("\\A(?<name>[^=]+)=(?<value>.*)\\z")
      else select(.name as $name | [$files[].options[$name]] | any) end
  ) as $option ({}; .[$option.name] += [$option.value]);

def _words: [.command[]?, .args[]? | tostring];

def _is_operator: any(.env[]?; .name == "OPERATOR_NAMESPACE") or any(_words[:2][]; . == "watch" or . == "run");

# In: a Deployment. `helm` says that Helm itself deployed it, and `rendered` that it came from a chart in some way.
def _release:
  .metadata as {$labels, $annotations}
  | $annotations["meta.helm.sh/release-name"] as $name
  | { name: ($name // .spec.template.metadata.labels["app.kubernetes.io/instance"]
             // $labels["app.kubernetes.io/instance"]),
      helm: ($name != null and $annotations["argocd.argoproj.io/tracking-id"] == null),
      rendered: ($labels["helm.sh/chart"] != null) };

# In: a container.
def _unreadable($files):
  ( [.env[]? | select(.valueFrom and (.valueFrom.fieldRef | not)) | {key: .name, value: true}]
    | from_entries | _read_by($files) | keys[]
    | "the operator takes \(.) from a ConfigMap or a Secret" ),
  (select(.envFrom | length > 0) | "the operator takes environment variables from envFrom");

# In: `deployments`, a list from the API server. Out: the settings of each container that is an operator.
def settings:
  .files as $files
  | .deployments.items[]
  | .metadata.namespace as $namespace
  | _release as $release
  | .spec.template.spec.containers[]?
  | select(_is_operator)
  | { env: ( ({OPERATOR_NAMESPACE: ($namespace | values)} // {})
             + (.env // [] | map({key: .name, value}) | from_entries | _read_by($files))
             + ([_words | _flags | select(.name == "namespace" or .name == "n") | {OPERATOR_NAMESPACE: .value}][-1]) ),
      families: [_words | _flags | select(.name == "families").value | split(",")[]],
      options: (_words | _options($files)),
      ownFamilies: ([_words | _flags | .name == "family-dir"] | any),
      unreadable: [_unreadable($files)],
      $release };

# In: a Deployment. A predecessor's selector is a list of KEY=VALUE.
def _matches($selector):
  .metadata.labels as $labels | all($selector | split(",")[] | split("="); $labels[.[0]] == .[1]);

# In: the Deployments of some files, as `items`. Out: as `settings`, with rigger's first. Of several documents for one
# Deployment, the last counts.
def in_files:
  [_predecessors] as $selectors
  | (.items | reverse) as $items
  | [ ($items[] | select(.metadata.name == "rigger" or .spec.template.metadata.labels["rigger/role"] == "operator")),
      ($items[] | select([_matches($selectors[])] | any)) ] as $operators
  | .deployments.items = $operators
  | settings;

# In: an option's value in a family's row. Out: what a user would write for it. A row holds a duration in seconds.
def _texts($declaration):
  [arrays[], scalars | tostring]
  | if $declaration.type == "duration" then map(sub("(?<digit>[0-9])\\z"; "\(.digit)s")) else . end;

# In: a family's `name` and `row`. Out: an entry for each option. One that is at its default is left out, because
# another family may declare the same name with another default.
def _recorded_options($files):
  $files[.name].options as $declared
  | (.row.options // {} | to_entries[])
  | .key as $name
  | select(.value != $declared[$name].default)
  | .value |= _texts($declared[$name] // [$files[].options[$name] | values][0] // {});

# In: `rows`, the `family` table of a recording.
def recorded:
  .files as $files
  | [.rows | to_entries[] | {name: .key, row: .value}]
  | { env: ( map(.row.env + ([{key: ($files[.name].namespace.env[0] | values), value: .row.namespace}] | from_entries))
             | add // {} | _read_by($files) ),
      families: map(select(.row.hosts == null).name),
      options: (map(_recorded_options($files)) | from_entries) };
