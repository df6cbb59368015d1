# A ClusterPolicy's own driver and vGPU manager: the states state-driver and state-vgpu-manager. This file winds down
# one that is off, and policy.jq deploys one that is on.
include "common/jq/host";
include "renderer/templates/nvidia/driver/pools";

# A role is one of the two. `field` is its section of the spec, and `gate` the last word of the
# nvidia.com/gpu.deploy label that its nodes have.
def _roles:
  {state: "state-driver", field: "driver", manager: "manager", account: "nvidia-driver", gate: "driver",
   variable: "DRIVER_IMAGE"},
  {state: "state-vgpu-manager", field: "vgpuManager", manager: "driverManager", account: "nvidia-vgpu-manager",
   gate: "vgpu-manager", variable: "VGPU_MANAGER_IMAGE", policyVgpuManager: true};

# In: the input of `plan`. Out: the role's deployed DaemonSets, by name.
def _deployed($role):
  "DaemonSet/\(.family.namespace)/" as $prefix
  | .existing | with_entries(.key |= ltrimstr($prefix) | select(.key | startswith("\($role.account)-daemonset")));

# The keys of what the role has besides DaemonSets.
def _supporting_keys($role):
  .family.namespace as $namespace
  | (("ServiceAccount", "Role", "RoleBinding") | "\(.)/\($namespace)/\($role.account)"),
    (("ClusterRole", "ClusterRoleBinding", "SecurityContextConstraints") | "\(.)/\($role.account)"),
    ( select($role.policyVgpuManager | not)
      | "ConfigMap/\($namespace)/" + ("nvidia-driver-startup-probe", "gpu-operator-trusted-ca") );

# In: the input of `plan`. Out: {keep, remove} for the role's DaemonSets that are not among $wanted.
def role_retired($deployed; $wanted):
  . as {$family, $verdict}
  | $deployed | with_entries(select(.key | IN($wanted[]) | not) | .key |= "DaemonSet/\($family.namespace)/\(.)")
  | retired($verdict.occupied);

# A role that is off keeps its ServiceAccount and files while pods of it may run. Once NVIDIADrivers have taken over
# they are kept for good, as orphans of upstream's DaemonSet may still use them.
def _wind_down($role; $deployed):
  role_retired($deployed; []) as $retired
  | ($retired.keep != [] or .resource.spec.driver.useNvidiaDriverCRD) as $needed
  | $retired + {keep: ($retired.keep + [select($needed) | _supporting_keys($role)])};

# Out: {parts, keep, remove, warnings}.
def policy_driver_plan:
  [ _roles as $role
    | _deployed($role) as $deployed
    | if .verdict.roles[$role.field]
      then . + {$role, $deployed} | lazily("renderer/templates/nvidia/driver/policy"; "role_plan")
      else _wind_down($role; $deployed) end ]
  | { parts: ([.[].parts[]?] | map(select(. != guard_part)) + [map(select(. == guard_part))[0] | values]),
      keep: [.[].keep[]?], warnings: [.[].warnings[]?], remove: (map(.remove) | add // {}) };
