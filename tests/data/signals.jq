# Builds what kubelets and monitors report of a node's health. In: a Node, unless a function makes an object.

def _long_ago: "2025-01-01T00:00:00Z";

def condition($type; $status; $reason; $message):
  .status.conditions |= map(select(.type != $type))
                        + [{$type, $status, $reason, $message, lastTransitionTime: _long_ago}];
def condition($type; $status): condition($type; $status; ""; "");

def offers($resource; $capacity; $allocatable):
  .status.capacity[$resource] = "\($capacity)" | .status.allocatable[$resource] = "\($allocatable)";
def gpus($capacity; $allocatable): offers("nvidia.com/gpu"; $capacity; $allocatable);

# Out: the status of a pod whose container has that name. $state is ready, starting or crashing.
def pod_status($container; $state):
  { phase: "Running",
    conditions: [{type: "Ready", status: (if $state == "ready" then "True" else "False" end),
                  lastTransitionTime: _long_ago}],
    containerStatuses: [
      {name: $container, image: "plugin", imageID: "", ready: ($state == "ready"), restartCount: 0}
      + if $state == "crashing" then
          { restartCount: 5, state: {waiting: {reason: "CrashLoopBackOff"}}, lastState: {terminated: {exitCode: 1}} }
        else {state: {running: {}}} end ] };

# Out: the device plugin's pod on that node.
def plugin($node; $state):
  { apiVersion: "v1", kind: "Pod",
    metadata: { name: "plugin-\($node)", namespace: "gpu-operator",
                labels: {app: "nvidia-device-plugin-daemonset", "controller-revision-hash": "1"},
                ownerReferences: [{apiVersion: "apps/v1", kind: "DaemonSet", name: "plugin", uid: "1",
                                   controller: true}] },
    spec: {nodeName: $node, containers: [{name: "main", image: "plugin"}]},
    status: pod_status("main"; $state) };

# Out: its DaemonSet, with so many ready pods.
def plugins($ready):
  { apiVersion: "apps/v1", kind: "DaemonSet", metadata: {name: "plugin", namespace: "gpu-operator", uid: "1"},
    status: {numberReady: $ready} };
