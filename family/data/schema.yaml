# Every key that a kinds file may have, and the type of its value. family/shape.h explains the notation.
namespace: {env: [text], option: text, default: text}
lease: text
servedWith: [text]
env: [text]
predecessors: [text]
stickyLabels: [text]
elsewhere: selector
onlyWithResource: boolean
operator: {predecessor: selector, release: text}

options:
  "*":
    type!: {$oneOf: [text, list, number, boolean, duration, seconds]}
    help!: text
    argument: text
    default: {$either: [text, number, boolean, [text]]}
    choices: [text]

resources!:
  - &kind
    apiVersion!: {$either: [text, [text]]}
    kind!: text
    resource!: text
    namespaced: boolean
    namespace: text
    name: text
    labelSelector: selector
    fieldSelector: text
    metadataOnly: boolean
    context: boolean
    keep: [text]
    lookedUp: {"*": {"*": text}}
    keepIf: {$either: [expression, boolean]}
    onlyIf: {$either: [expression, boolean, {"*": text}]}
    selector: {$either: [expression, {"*": text}]}
    nodeLabels: {$either: [expression, text]}
    nodeConditions: expression
    wakeAt: expression
    needsWorkloads: expression
    summary: {$either: [expression, {"*": anything}]}
    statusSummary: expression
    marks: {$either: [expression, {node!: text, mark!: text}]}
    watches: {$either: [expression, {group: text, kind!: text}]}
owned: [*kind]
observed: [*kind]

nodes:
  labels: [text]
  info: [text]
  anyLabel: {"*": text}
  annotations: [text]
  deadlines: [text]
  own: {labels: [text], annotations: [text], deadlines: [text]}

pods:
  env: [text]
  workloadsOf: {"*": [text]}

uninstall:
  deleteFirst: [{kind!: text, name!: text}]
  keepCrdGroups: [text]
  nodeLabels: [text]
  nodeAnnotations: [text]

data:
  "*": anything # for the family's own rules
  onDemand: boolean
  podNodes: boolean
  adoptByOwner: boolean
  members: {labels: [text], annotations: [text], kind: text}
  variants: {pauses: [text], awaited: [text], discovered: {"*": [text]}}
  deviceUse: {runtimeClasses: [text], variables: [text], offValues: [text], hostPaths: [text], cdiDevices: [text]}
  health:
    nodes: [selector]
    pluginPods: [selector]
    driverPods: [selector]
    otherPods: [selector]
    podsDependOn: [text]
    paused: [selector]
    optedOut: [selector]
    uncounted: [selector]
    oneDevicePerPod: [selector]
    devices: {resources!: [text], counted: [text], model: text, count: text, replicas: text, installed: text,
              like: [text]}
    signals:
      - condition!: &texts {$either: [text, [text]]}
        status: {$oneOf: ["True", "False", Unknown]}
        reason: *texts
        message: *texts
        action!: {$oneOf: [Note, Restart, Reboot, Hold]}
        for: duration
        monitor: boolean
        means: text
  upgrade:
    strategy: {$oneOf: [replace-pod, switch-label]}
    loader: text
    taint: {key!: text, value: text, effect!: text}
    mounts: [text]
    states: {done: text, required: text, cordon: text, jobs: text, eviction: text, drain: text, restart: text,
             validation: text, uncordon: text, failed: text}
    claims: text
    keys!:
      state!: text
      skip: text
      drainSkip: text
      requested: text
      safeLoad: text
      wasCordoned: text
      jobsSince: text
      validationSince: text
      pool: text
      client: text
      operand: text
      retry: text
    clientPause: text
    driverPods: [selector]
    hostDriverPods: [selector]
    validatorPods: [selector]
    resources: [text]
    hostResources: [text]
    digest: text
    event: {reason: text, source: text}
