# The nvidia family's validation: what each node gets, and whether each resource is accepted.
# docs/reference/nvidia.md has the rules in words.
# A claim holds only what bears on nodes or on other resources, so most edits run `judge` alone.
include "common/jq/host";
include "common/jq/k8s";

def _from($file; $entry): lazily("validator/rules/nvidia/\($file)"; $entry);

def _claim_or_judge: _from(if .resource.kind == "NVIDIADriver" then "driver" else "policy" end; "claim_or_judge");

def claim: (.resource | {kind, name: .metadata.name, paused: is_paused}) + _claim_or_judge;

# In: the context's rows. Out: null on other clusters.
def _openshift:
  .["ImageStream/openshift/driver-toolkit"].summary as $stream
  | .["Proxy/cluster"].spec as $proxy
  | .["ClusterVersion/version"]
  | if . == null then null
    else { version: (.summary.version // "" | split(".")[:2] | join(".")), toolkit: $stream.images,
           broken: $stream.broken, proxy: ($proxy | {httpProxy, httpsProxy, noProxy, trustedCA}) } end;

# In: the claims of NVIDIADrivers. Out: what `place` must know of each, by its name.
def _by_name:
  map({(.name): {auto, form, paused, deleted, orphaning, discovered, invalid: (.invalid // .failed)}}) | add // {};

def facts:
  [.claims | to_entries[] | (.key | split("/")) as [$kind, $name] | .value + {key, kind: $kind, name: $name}] as $claims
  | ([$claims[] | select(.kind == "ClusterPolicy")] | min_by([.created, .name]) | del(.needs)) as $policy
  | [$claims[] | select(.kind == "GPUCluster")][0] as $cluster
  | [$claims[] | select(.kind == "NVIDIADriver")] as $drivers
  | ([$drivers[] | select(.default and (.invalid or .deleted | not))] | sort_by(.name)) as $defaults
  | .family as $family
  | { policy: ($policy | del(.namespace)),
      cluster: ($cluster | del(.namespace, .needs)),
      elsewhere: [select($family.offline | not) | ($policy, $cluster).namespace | given
                  | select(. != $family.namespace)][0],
      byName: ($drivers | _by_name), anyDriver: ($drivers != []),
      defaults: ($defaults | map(.name)), firstDefault: ($defaults[:1] | _by_name),
      openshift: (.context | _openshift),
      grace: ($family.options["discovery-grace"] | or_default(300) | tonumber) };

def place: _from("place"; "place_class");

# A Lease guards one namespace, so an operator in another may still be at work.
def _elsewhere:
  .facts.elsewhere as $namespace
  | { accepted: false, silent: true,
      faults: [{
        cause: "the operands are in namespace \($namespace), not \(.family.namespace), so rigger writes nothing",
        fix: ("run rigger in namespace \($namespace); to move them instead, stop the operator there, delete its"
              + " operands and remove status.namespace from \((.facts.policy // .facts.cluster).key)") }] };

def judge: {needs: (.claim.needs // [])} + if .facts.elsewhere then _elsewhere else _claim_or_judge end;
