# Findings for a node whose pods look well, but whose labels or allocatable GPUs say that it cannot run jobs. The
# validator has read those labels into the placement's notes. This adds what the node's pods say, and the way out.
#
# The input of every function is a node's view, unless it says otherwise.
include "common/jq/k8s";
include "cli/jq/words";
include "cli/jq/fixes";
include "cli/jq/variants";

def _label_command($context; $changes):
  ["label", "node", .name, $changes[], (select(any($changes[]; contains("="))) | "--overwrite")] | kubectl($context);

def operand_named($app): [.workloads[] | select(.labels.app == $app)][0];

def _notes($code): .placement.notes[]? | select(.code == $code);

# Out: the names of the DaemonSets that would run on the node but for these labels.
def _kept_off_by($context; $gates):
  (.labels + ([{key: $gates[], value: "true"}] | from_entries)) as $restored
  | [ $context.workloads[] | (.spec.nodeSelector // {}) as $selector
      | select(($selector | keys | . - $gates != .) and selects_node($restored)).name ];

# Whether whoever writes this pause is still at work. rigger pauses GPU clients itself in an upgrade, and the driver
# manager is an init container of several pods.
def _is_pausing($pause):
  if $pause == "paused-for-driver-upgrade" then
    .node.annotations["rigger/upgrade-clients"] != null
    or any(.workloads[]; (.pod.ready | not) and any(.spec.initContainers[]?; .name == "k8s-driver-manager"))
  else [_notes("manager-busy")] != [] end;

# In: a paused label's value. The driver manager adds its pause to any other value than "true", and takes it off again.
def _resumed($pause): rtrimstr($pause) | rtrimstr("_") | if . == "" or startswith("paused-for-") then "true" else . end;

def _pause_findings($context):
  _notes("paused").about as {$pause, $labels}
  | _kept_off_by($context; $labels | keys) as $stopped
  | {topic: "paused", about: $pause}
    + {cause: ("labels with the value \($pause) keep \(($stopped | given | listed(4)) // "GPU clients") off the node")}
    + if _is_pausing($pause) then {level: "wait", fix: "wait; the manager that set them restores them when it is done"}
      else
        { level: "problem", fix: "no manager is at work that would restore them, so do it yourself",
          command: _label_command($context; [$labels | to_entries[] | "\(.key)=\(.value | _resumed($pause))"]) }
      end;

# A manager acts when its label changes and when it starts, so a new pod is a new try.
def _manager_findings($context):
  . as $node
  | _notes("manager-failed", "manager-busy")
  | (.about.app as $app | $node | operand_named($app).pod) as $pod
  | {topic: "manager", about, cause}
    + if $pod == null then
        { level: "problem", cause: "\(.cause), and it has no pod on the node",
          fix: "turn it on again; or if it is meant to be off, remove its stale label",
          command: (.about["label"] as $key | $node | _label_command($context; ["\($key).state-"])) }
      elif .code == "manager-busy" then
        {level: "wait", fix: "wait; its log says what it is doing", command: ($pod | logs_command($context; []))}
      else
        { level: "problem",
          fix: ("its log says why (\($pod | logs_command($context; []))); correct the label \(.about["label"]), or end"
                + " the jobs that hold the GPUs and restart it to try again"),
          command: ($pod | restart_command($context)) }
      end;

def _pre_installed($context):
  .name as $node
  | _notes("pre-installed")
  | { level: "note", topic: "pre-installed", cause,
      fix: "nothing, if that is meant; to have rigger run the driver, uninstall the host's and remove the label",
      command: (["label", "node", $node, "\(.about["label"])-"] | kubectl($context)) };

def _unknown_config($context):
  . as $node
  | $context.resources[].verdict.nodeFaults[]?
  | select(.code == "unknown-config" and $node.labels[.about["label"]] == .about.value)
  | .about as $about
  | { level: "problem", topic: "plugin-config", about, cause,
      fix: ( if $about.entries == [] then "remove the label, or give the device plugin such a configuration"
             else "name one of its entries (\($about.entries | listed(6))), or remove the label to get the default"
             end ),
      command: ($node | _label_command($context; ["\($about["label"])-"])) };

# rigger never changes such a value. Without a device plugin or a toolkit, the node runs no job.
def _opt_outs($context):
  . as $node
  | .labels | to_entries[]
  | select((.key | startswith("nvidia.com/gpu.deploy.")) and .value != null and .value != "true")
  | (.key | ltrimstr("nvidia.com/gpu.deploy.")) as $operand
  | select(.value | contains("paused-for-") or . == "pre-installed" | not)
  | (.key as $key | $node | _kept_off_by($context; [$key])) as $stopped
  | select($stopped != [] or (($operand == "operands" or $operand == "driver") and .value == "false"))
  | { level: (if $operand | test("\\A(operands|driver|container-toolkit|dra-driver|.*device-plugin)\\z") then "wait"
              else "note" end),
      topic: "opt-out", about: .key,
      resource: (if $operand == "driver" or $operand == "operands" then $node.placement.owner else null end),
      cause: "it has opted out with the label \(.key)=\(.value)",
      fix: "remove that label, if it should have \(($stopped | given | listed(1)) // "a driver")",
      command: (.key as $key | $node | _label_command($context; ["\($key)-"])) };

# The kubelet keeps the name of a resource that is no longer offered, so one that is at zero beside others is in order.
# Signals tell this better. But a recording of release 0.1.0 has none, and must not read as an all-clear.
def _device_findings($context):
  select($context.family.data.health == null)
  | (operand_named("nvidia-device-plugin-daemonset").pod | select(.ready)) as $pod
  | [.node.devices // {} | to_entries[] | select(.key | startswith("nvidia.com/"))] | given
  | ( ( map(select(.value.allocatable < .value.capacity)
            | "only \(.value.allocatable) of its \(.value.capacity) \(.key) can be used") | given | join(", ") )
      // (select(all(.[]; .value.allocatable == 0)) | "it offers no GPU")
    ) as $cause
  | { level: "problem", topic: "devices", about: $cause, cause: "\($cause), although its device plugin runs",
      fix: "the plugin's log names any GPU that it has marked unhealthy; a restart would clear that mark unchecked",
      command: (["logs", "-n", $pod.namespace, $pod.name, "-c", "nvidia-device-plugin"] | kubectl($context)) };

# $owner is the key of the ClusterPolicy or GPUCluster.
def operand_findings($context; $owner):
  select(.placement.gauges | length > 0)
  | _opt_outs($context), _manager_findings($context), _pause_findings($context), _unknown_config($context),
    _device_findings($context), _pre_installed($context)
  | .resource //= $owner;
