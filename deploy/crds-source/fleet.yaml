# MaintenancePolicy. generate.py explains the notation.
#
# `rigger watch -f` cannot run CEL, so watcher/kinds/fleet.jq has each CEL rule once more, with the same message.
# Every list and text has a greatest size, because the API server refuses a CEL rule whose cost it cannot bound.
kinds:
  MaintenancePolicy:
    api: fleet.rigger/v1alpha1
    plural: maintenancepolicies
    columns:
      - [Phase, string, .status.phase]
      - [Stage, string, .status.stage]
      - [Nodes, integer, .status.nodes]
      - [Done, integer, .status.done]
      - [Pending, integer, .status.pending]
      - [In-Progress, integer, .status.inProgress]
      - [Failed, integer, .status.failed]
      - [Waiting-For, string, .status.waitingFor]
      - [Next-Window, string, .status.nextWindow] # The type `date` would show a time to come as <invalid>.
      - [Age, date, .metadata.creationTimestamp]
    schema:
      doc: When and in which order rigger may take nodes out of service, for a new driver or for a repair.
      fields:
        spec: maintenance-spec
        status: maintenance-status

blocks:
  go-duration:
    is: string
    maxLength: 32
    pattern: ^(0|([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+)$
  node-count:
    is: int-or-string
    minimum: 1
    maximum: 1000000
    pattern: ^(100|[1-9][0-9]?)%$
  label-key:
    is: string
    maxLength: 317
    pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?\
      [A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$"
  label-value:
    is: string
    maxLength: 63
    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
  label-requirement:
    validations:
      - rule: "(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)"
        message: In and NotIn need values, and Exists and DoesNotExist take none
    fields:
      key!: label-key -- The label.
      operator!: {is: string, enum: [In, NotIn, Exists, DoesNotExist], maxLength: 12, doc: How the label is tested.}
      values: {is: list label-value, maxItems: 1000, list-type: atomic, doc: The values for In and NotIn.}
  node-label-selector:
    map-type: atomic
    fields:
      matchLabels:
        is: map label-value
        doc: Labels that a node must have, with these values.
        maxProperties: 32
        validations:
          - rule: "self.all(key, size(key) <= 317 && key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?\
              ([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))"
            message: each key must be a label's key, such as example.com/rack
      matchExpressions:
        {is: list label-requirement, maxItems: 32, list-type: atomic, doc: Tests that a node's labels must all pass.}

  maintenance-spec:
    doc: Every field is optional.
    fields:
      nodeSelector: node-label-selector -- The nodes of this policy; absent is all. The oldest policy has a node.
      windows:
        is: list maintenance-window
        doc: When nodes may be cordoned, emptied and restarted for a driver; absent is always. Repairs do not wait.
        maxItems: 50
        list-type: atomic
      groupBy: label-key -- A node label. The nodes with one value are finished before the next value begins.
      rollout: maintenance-rollout
      repair: maintenance-repair

  maintenance-window:
    fields:
      days:
        is: array
        doc: The days on which the window opens; absent is every day.
        items: {type: string, enum: [Mon, Tue, Wed, Thu, Fri, Sat, Sun]}
        minItems: 1
        maxItems: 7
        list-type: atomic
      start:
        is: string
        doc: The local time at which it opens, as HH:MM; absent is 00:00.
        pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
      duration!:
        is: go-duration
        doc: How long it stays open, such as 6h or 1h30m.
        validations:
          - rule: duration(self) >= duration('1s') && duration(self) <= duration('168h')
            message: must be from 1s to 168h
      timeZone:
        is: string
        doc: A name from the IANA time zone database, such as Europe/Berlin; absent is UTC.
        maxLength: 64
        pattern: ^[A-Za-z][-+A-Za-z0-9_]*(/[-+A-Za-z0-9_]+)*$

  maintenance-rollout:
    doc: How a new driver goes through the nodes.
    fields:
      prePull: {is: bool, default: true, doc: Pulls the driver's images on a node before it is cordoned.}
      onFailure:
        is: string
        doc: What follows a failure in a stage. Rollback returns its nodes to the proven driver; Halt leaves them.
        enum: [Rollback, Halt]
        default: Rollback
      stages:
        is: list maintenance-stage
        doc: The nodes that get a new driver first. All others follow once each of these stages has passed.
        maxItems: 20
        list-type: atomic
        validations:
          - rule: self.all(stage, self.exists_one(other, other.name == stage.name))
            message: two stages have the same name

  maintenance-stage:
    validations:
      - rule: has(self.nodes) != has(self.nodeSelector)
        message: give either nodes or nodeSelector
    fields:
      name!:
        is: string
        doc: The stage's name, in lower-case letters, digits and hyphens.
        maxLength: 40
        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
      nodes: node-count -- The size of this stage alone, as a number or as a share such as 25%, which is rounded up.
      nodeSelector: node-label-selector -- The nodes of this stage, in place of `nodes`.
      soak:
        is: go-duration
        doc: How long the stage's nodes must run the new driver before it passes.
        validations: &at-most-a-year
          - rule: duration(self) <= duration('8760h')
            message: must be at most 8760h
      approval: bool -- After its soak, the stage waits for a person. `rigger why` prints the command.

  maintenance-repair:
    doc: What rigger may do about a node whose devices fail. Absent, it only reports them.
    fields:
      actions:
        is: array
        doc: What rigger may try, mildest first; absent is Restart. After the last it holds the node for a person.
        items: {type: string, enum: [Restart, Reboot], maxLength: 7}
        maxItems: 2
        list-type: atomic
        validations:
          - rule: size(self) < 2 || (self[0] == 'Restart' && self[1] == 'Reboot')
            message: "list each action once, mildest first: Restart, Reboot"
      maxUnhealthy:
        is: node-count
        doc: With more unhealthy nodes than this, no repair starts. Absent is 2, or 2% if that is more.
      quietFor:
        is: go-duration
        doc: How long a repaired node must be healthy before it is handed back; absent is 10m.
        validations: *at-most-a-year
      signals:
        is: list maintenance-signal
        doc: Node conditions that mean a fault, beside the family's own and over them.
        maxItems: 50
        list-type: atomic
      test:
        doc: A pod that must succeed on the node's devices before the node is handed back.
        fields:
          image!: {is: string, maxLength: 1024, pattern: "^[!-~]+$", doc: The container's image.}
          command: {is: list string, maxItems: 100, list-type: atomic, doc: The command; absent is the image's own.}
          timeout:
            is: go-duration
            doc: How long the test may take; absent is 30m.
            validations:
              - rule: duration(self) >= duration('1s') && duration(self) <= duration('168h')
                message: must be from 1s to 168h

  maintenance-signal:
    fields:
      condition!: {is: string, maxLength: 316, pattern: "^[!-~]+$", doc: The type of a node condition.}
      status: {is: string, enum: ["True", "False", Unknown], doc: The status that means a fault.}
      reason: {is: string, maxLength: 256, doc: Text that the condition's reason must contain.}
      message: {is: string, maxLength: 256, doc: Text that the condition's message must contain.}
      for:
        is: go-duration
        doc: How long the condition must last before it counts.
        validations: *at-most-a-year
      action: {is: string, enum: [Note, Restart, Reboot, Hold], doc: The mildest action that can help.}

  # The planner reads the status back as its memory, so the API server must prune nothing from it.
  maintenance-counts:
    fields:
      phase: string -- Idle, Progressing, Waiting (on purpose), Halted, RollingBack, RolledBack or Invalid.
      stage: string -- The listed stage that is under way.
      nodes: int -- How many nodes there are.
      done: int -- How many of them have the wanted driver.
      pending: int -- How many wait for their turn.
      inProgress: int -- How many are being worked on.
      failed: int -- How many have failed.
  maintenance-status:
    doc: How far the policy's nodes have got. rigger also reads it back, so do not edit it.
    preserve-unknown-fields: true
    with: [maintenance-counts]
    fields:
      waitingFor: string -- What the rollout waits for.
      nextWindow: string -- When the next window opens.
      windowCloses: string -- When the open window closes.
      wakeAt: string -- When rigger next looks at the policy, if nothing changes before.
      rollouts: list maintenance-progress -- One for each driver resource that has nodes under the policy.
      repair:
        doc: The repairs of the policy's nodes.
        preserve-unknown-fields: true
        fields:
          unhealthy: int -- How many nodes have a fault.
          maxUnhealthy: int -- The limit of `spec.repair.maxUnhealthy`, in nodes.
          repairing: int -- How many are being repaired.
          held: int -- How many are held for a person.
          breakerOpen: bool -- Too many nodes are unhealthy, so no repair starts.
      reportedBy: string -- The family whose rigger writes this status. Any other rigger only adds its own rollouts.
      observedGeneration: int64 -- The metadata.generation that this status speaks of.
      conditions: list condition -- Ready is False while the policy is invalid, or a rollout has halted or gone back.
  maintenance-progress:
    preserve-unknown-fields: true
    with: [maintenance-counts]
    fields:
      resource: string -- The driver resource, as KIND/NAME.
      revision: string -- Names the candidate driver. An approval holds for this revision only.
      templates: list string -- The hashes of the candidate's pod templates.
      provenTemplates: list string -- The hashes of the proven pod templates.
      proven: bool -- The candidate has passed every listed stage.
      version: string -- The candidate's version.
      provenVersion: string -- The version that nodes outside the stages run.
      group: string -- The value of `spec.groupBy` that is being worked on.
      waits:
        doc: What this rollout waits for.
        preserve-unknown-fields: true
        fields:
          for: string -- One word for programs, such as window, soak, approval or halted.
          cause: string -- The same for people.
          fix: string -- What would end the wait.
          until: string -- When the wait ends by itself.
      stages: list maintenance-stage-progress -- The listed stages, in order.
      failure:
        doc: What halted the rollout.
        preserve-unknown-fields: true
        fields:
          node: string -- The node on which it failed.
          stage: string -- That node's stage.
          cause: string -- What failed.
          time: string -- When that was.
          rollback: bool -- The nodes return to the proven driver.
  maintenance-stage-progress:
    preserve-unknown-fields: true
    fields:
      name: string -- The stage's name.
      nodes: int -- How many nodes it has.
      done: int -- How many of them run the candidate.
      state: string -- Pending, Upgrading, Soaking, AwaitingApproval, Passed or Failed.
      soakEnds: string -- When its soak is over.
