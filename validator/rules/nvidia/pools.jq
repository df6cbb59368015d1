# The two labels by which rigger assigns a node to one driver DaemonSet. Only rigger writes them, so only rigger
# decides when a driver leaves a node.
include "common/jq/host";
include "validator/rules/nvidia/discovery";

# Its value is the name of an NVIDIADriver, or `policy_name`.
def driver_label: "rigger/driver";

# No resource can have this name, because of its capitals.
def policy_name: "ClusterPolicy";

# Its value is the form of the driver, and after a "_" the operating system that it is made for.
def pool_label: "rigger/driver-pool";

# The planner gives this value to a node that it has emptied because the DaemonSet no longer tolerates or selects it.
def excluded_pool: "excluded";

# The planner gives this value to a node while it runs the candidate of a staged rollout, which `candidate_label` names.
def candidate_pool: "candidate";
def candidate_label: "rigger/driver-candidate";

# Meanwhile this annotation keeps the pool that the node has come from, so that a change of pool is still noticed.
def candidate_memory: "rigger/candidate-pool";

# In: a system. Out: the suffix of its driver's image.
def system_tag: .id + (if .id | IN("ol", "rocky", "rhel") then .version | split(".")[0] else .version end);

def _pool_value: join("_") | if length > 63 then "\(.[:52])-\(fnv)" else . end;

def driver_form($type; $precompiled): "\($type)\(if $precompiled then "-precompiled" else "" end)";

# In: a pool's value.
def form_of: . // "" | split("_")[0] // "";

def is_vgpu_form: startswith("vgpu-host-manager") or startswith("vgpu-manager");

# In: a form. Out: the label with which a node opts out of a driver of that form.
def gate_of: "nvidia.com/gpu.deploy.\(if is_vgpu_form then "vgpu-manager" else "driver" end)";

# In: a system. Out: the fields of it that decide the pool of an NVIDIADriver.
def pool_fields($form; $openshift):
  [ "id",
    (if .id and .version and (.version as $version | system_tag | endswith($version) | not) then "major"
     else "version" end),
    (if $form | endswith("-precompiled") then "kernel" elif $openshift then "ostree" else empty end) ];

# In: a system. Out: its pool of an NVIDIADriver, or null while a label that decides it is missing.
def driver_pool($form; $openshift):
  pool_fields($form; $openshift) as $fields
  | if any(.[$fields[]]; . == null) then null else [$form, system_tag, .[$fields[2:][]]] | _pool_value end;

# In: a system. Out: the same for the ClusterPolicy's own driver, which has one pool unless it is precompiled or is
# built by OpenShift's driver toolkit.
def policy_pool($form; $toolkit):
  if $form | endswith("-precompiled") then if .kernel then [$form, .kernel] | _pool_value else null end
  else [$form, (select($toolkit) | .ostree | values)] | _pool_value end;
