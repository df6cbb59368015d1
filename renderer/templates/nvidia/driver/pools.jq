# Functions for the drivers of both an NVIDIADriver and a ClusterPolicy. A pool is the nodes that one DaemonSet serves,
# as the verdict lists them, and a "system" is an operating system with its version. In this folder, `$live` is always
# the deployed DaemonSet's `summary`, which the kinds file defines, or null if there is none.
include "common/jq/k8s";
include "common/jq/render/names";

def _discovery: "feature.node.kubernetes.io/";

# A kernel's version without its architecture.
def clean_kernel:
  reduce ("x86_64_64k", "aarch64_64k", "x86_64", "aarch64") as $word (.; split($word) | join(""))
  | split("_") | join(".") | ascii_downcase | until(test("[-.]\\z") | not; .[:-1]);

def with_system($tag): if contains("sha256:") then . else "\(.)-\($tag)" end;

def as_env: [to_entries[] | {name: .key, value}];

def rdma_env: select(.enabled) | {GPU_DIRECT_RDMA_ENABLED: "true"} + (if .useHostMofed then {USE_HOST_MOFED: "true"}
                                                                       else {} end);

# In: the spec of OpenShift's Proxy.
def proxy_env:
  {HTTP_PROXY: .httpProxy, HTTPS_PROXY: .httpsProxy, NO_PROXY: .noProxy}
  | [to_entries[] | select(.value | given) | {name: (.key, (.key | ascii_downcase)), value}];

# In: a spec. Out: OpenShift's driver toolkit for the pool, or null.
def toolkit_for($pool; $openshift):
  if $pool.ostree | not then null
  else {version: $pool.ostree, image: $openshift.toolkit[$pool.ostree], gds: .gds.enabled, gdrcopy: .gdrcopy.enabled}
  end;

# In: a pool's {name, input, variants} or {name, fault}.
def pool_part:
  if .fault then {name, fault}
  else {name, templates: ["driver-pod"], input} + ((.variants | given | {trait: "system", variants: .}) // {}) end;

# In: {version, image} of OpenShift's driver toolkit, or null.
def toolkit_labels:
  if . == null then {}
  elif .image then {"openshift.driver-toolkit": "true"}
  else {"openshift.driver-toolkit": "true", "openshift.driver-toolkit.rhcos-image-missing": "true"} end;

def toolkit_env: if . == null or .image then {} else {RHCOS_IMAGE_MISSING: "true", RHCOS_VERSION: .version} end;

def secret_env: [given | {secretRef: {name: .}}];

# In: the user's probe.
def startup_probe($delay):
  {initialDelaySeconds: $delay, timeoutSeconds: 60, periodSeconds: 10, successThreshold: 1, failureThreshold: 120}
  + (. // {} | with_entries(select(.value != 0)));

# A DaemonSet that upstream made keeps upstream's flaws until its image changes, as a fix would restart its pods.
def is_inherited($live; $image): $live != null and ($live.system == null or $live.inherited) and $live.image == $image;

def inherited_warning($field; $flaw):
  { field: $field, cause: "the driver's DaemonSet was taken over as it was, and \($flaw)",
    fix: "this ends with the next change of the driver's image" };

# In: a pool or a system. Out: whether the driver mounts the RHEL entitlements of the host. A deployed DaemonSet keeps
# its choice while any node that it serves needs that, so a node that joins restarts no other node's driver.
def is_entitled($live):
  .entitlements
  | if $live and ($live.entitled or .needed == [] or any(.needed[]; not)) then $live.entitled else .first end;

def entitlement_warning($live):
  select($live and ($live.entitled | not) and .entitlements.needed == [false, true])
  | { cause: ("the driver of \(.tag) is made for CRI-O, and cannot reach the entitlements of the nodes that have "
              + "another container runtime"),
      fix: "give those nodes an NVIDIADriver of their own" };

def _gate($name): {"nvidia.com/gpu.deploy.\($name)": "true"};

# In: a pool. $owner names the resource, and $more is what else upstream selects on. Out: where the DaemonSet's pods
# go, by rigger's labels and by upstream's.
def selectors($gate; $owner; $more):
  { nodeSelector: (_gate($gate) + {"rigger/driver": $owner, "rigger/driver-pool": .value}),
    upstreamSelector: (_gate($gate) + $more + (.selector | with_entries(.key |= _discovery + .)) | sorted_json) };

# In: the summary of a DaemonSet, as for the next two functions. Out: its pool, or null if it still has upstream's node
# selector.
def pool_of: .nodeSelector["rigger/driver-pool"];

def is_driver_daemonset: .nodeSelector | .["nvidia.com/gpu.deploy.driver"] // .["nvidia.com/gpu.deploy.vgpu-manager"];

# Out: the value of a discovery label that it was made for, if it selects as upstream or as rigger 0.1 did.
def selected_value($name): .nodeSelector | .[_discovery + $name] // .["rigger/\($name)"];

# In: the summaries, by key, of the driver DaemonSets that are no longer rendered. Out: {keep, remove}. A DaemonSet is
# kept while any node is in its pool. One that still has upstream's selector cannot give up its nodes one by one. It is
# deleted with Orphan instead, and the planner removes its pods when their nodes are empty.
def retired($occupied):
  [to_entries[] | select(.value.unowned | not) | .value |= (pool_of as $pool | {idle, $pool})]
  | { keep: [.[] | select(.value.pool | IN($occupied[])) | .key],
      remove: ( map(select(.value.pool | IN($occupied[]) | not)
                    | .value |= if .pool or .idle then "Background" else "Orphan" end)
                | from_entries ) };

def guard_part: {name: "state-driver/guard", templates: ["driver-guard"], input: {}};
