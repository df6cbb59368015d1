# Generated from deploy/crds-source by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: maintenancepolicies.fleet.rigger
spec:
  group: fleet.rigger
  names:
    kind: MaintenancePolicy
    listKind: MaintenancePolicyList
    plural: maintenancepolicies
    singular: maintenancepolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.stage
      name: Stage
      type: string
    - jsonPath: .status.nodes
      name: Nodes
      type: integer
    - jsonPath: .status.done
      name: Done
      type: integer
    - jsonPath: .status.pending
      name: Pending
      type: integer
    - jsonPath: .status.inProgress
      name: In-Progress
      type: integer
    - jsonPath: .status.failed
      name: Failed
      type: integer
    - jsonPath: .status.waitingFor
      name: Waiting-For
      type: string
    - jsonPath: .status.nextWindow
      name: Next-Window
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: When and in which order rigger may take nodes out of service, for a new driver or
          for a repair.
        properties:
          apiVersion:
            description: The API group and version of this resource.
            type: string
          kind:
            description: The kind of this resource.
            type: string
          metadata:
            type: object
          spec:
            description: Every field is optional.
            properties:
              groupBy:
                description: A node label. The nodes with one value are finished before the next value
                  begins.
                maxLength: 317
                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                type: string
              nodeSelector:
                description: The nodes of this policy; absent is all. The oldest policy has a node.
                properties:
                  matchExpressions:
                    description: Tests that a node's labels must all pass.
                    items:
                      properties:
                        key:
                          description: The label.
                          maxLength: 317
                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        operator:
                          description: How the label is tested.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          maxLength: 12
                          type: string
                        values:
                          description: The values for In and NotIn.
                          items:
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          maxItems: 1000
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - message: In and NotIn need values, and Exists and DoesNotExist take none
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values)
                          > 0)
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: Labels that a node must have, with these values.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: each key must be a label's key, such as example.com/rack
                      rule: self.all(key, size(key) <= 317 && key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
                x-kubernetes-map-type: atomic
              repair:
                description: What rigger may do about a node whose devices fail. Absent, it only reports
                  them.
                properties:
                  actions:
                    description: What rigger may try, mildest first; absent is Restart. After the last
                      it holds the node for a person.
                    items:
                      enum:
                      - Restart
                      - Reboot
                      maxLength: 7
                      type: string
                    maxItems: 2
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: 'list each action once, mildest first: Restart, Reboot'
                      rule: size(self) < 2 || (self[0] == 'Restart' && self[1] == 'Reboot')
                  maxUnhealthy:
                    anyOf:
                    - type: integer
                    - type: string
                    description: With more unhealthy nodes than this, no repair starts. Absent is 2, or
                      2% if that is more.
                    maximum: 1000000
                    minimum: 1
                    pattern: ^(100|[1-9][0-9]?)%$
                    x-kubernetes-int-or-string: true
                  quietFor:
                    description: How long a repaired node must be healthy before it is handed back; absent
                      is 10m.
                    maxLength: 32
                    pattern: ^(0|([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+)$
                    type: string
                    x-kubernetes-validations:
                    - message: must be at most 8760h
                      rule: duration(self) <= duration('8760h')
                  signals:
                    description: Node conditions that mean a fault, beside the family's own and over them.
                    items:
                      properties:
                        action:
                          description: The mildest action that can help.
                          enum:
                          - Note
                          - Restart
                          - Reboot
                          - Hold
                          type: string
                        condition:
                          description: The type of a node condition.
                          maxLength: 316
                          pattern: ^[!-~]+$
                          type: string
                        for:
                          description: How long the condition must last before it counts.
                          maxLength: 32
                          pattern: ^(0|([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+)$
                          type: string
                          x-kubernetes-validations:
                          - message: must be at most 8760h
                            rule: duration(self) <= duration('8760h')
                        message:
                          description: Text that the condition's message must contain.
                          maxLength: 256
                          type: string
                        reason:
                          description: Text that the condition's reason must contain.
                          maxLength: 256
                          type: string
                        status:
                          description: The status that means a fault.
                          enum:
                          - 'True'
                          - 'False'
                          - Unknown
                          type: string
                      required:
                      - condition
                      type: object
                    maxItems: 50
                    type: array
                    x-kubernetes-list-type: atomic
                  test:
                    description: A pod that must succeed on the node's devices before the node is handed
                      back.
                    properties:
                      command:
                        description: The command; absent is the image's own.
                        items:
                          type: string
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: atomic
                      image:
                        description: The container's image.
                        maxLength: 1024
                        pattern: ^[!-~]+$
                        type: string
                      timeout:
                        description: How long the test may take; absent is 30m.
                        maxLength: 32
                        pattern: ^(0|([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+)$
                        type: string
                        x-kubernetes-validations:
                        - message: must be from 1s to 168h
                          rule: duration(self) >= duration('1s') && duration(self) <= duration('168h')
                    required:
                    - image
                    type: object
                type: object
              rollout:
                description: How a new driver goes through the nodes.
                properties:
                  onFailure:
                    default: Rollback
                    description: What follows a failure in a stage. Rollback returns its nodes to the
                      proven driver; Halt leaves them.
                    enum:
                    - Rollback
                    - Halt
                    type: string
                  prePull:
                    default: true
                    description: Pulls the driver's images on a node before it is cordoned.
                    type: boolean
                  stages:
                    description: The nodes that get a new driver first. All others follow once each of
                      these stages has passed.
                    items:
                      properties:
                        approval:
                          description: After its soak, the stage waits for a person. `rigger why` prints
                            the command.
                          type: boolean
                        name:
                          description: The stage's name, in lower-case letters, digits and hyphens.
                          maxLength: 40
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                        nodeSelector:
                          description: The nodes of this stage, in place of `nodes`.
                          properties:
                            matchExpressions:
                              description: Tests that a node's labels must all pass.
                              items:
                                properties:
                                  key:
                                    description: The label.
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    type: string
                                  operator:
                                    description: How the label is tested.
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    maxLength: 12
                                    type: string
                                  values:
                                    description: The values for In and NotIn.
                                    items:
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                      type: string
                                    maxItems: 1000
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                                x-kubernetes-validations:
                                - message: In and NotIn need values, and Exists and DoesNotExist take
                                    none
                                  rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values)
                                    > 0)
                              maxItems: 32
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                                type: string
                              description: Labels that a node must have, with these values.
                              maxProperties: 32
                              type: object
                              x-kubernetes-validations:
                              - message: each key must be a label's key, such as example.com/rack
                                rule: self.all(key, size(key) <= 317 && key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          type: object
                          x-kubernetes-map-type: atomic
                        nodes:
                          anyOf:
                          - type: integer
                          - type: string
                          description: The size of this stage alone, as a number or as a share such as
                            25%, which is rounded up.
                          maximum: 1000000
                          minimum: 1
                          pattern: ^(100|[1-9][0-9]?)%$
                          x-kubernetes-int-or-string: true
                        soak:
                          description: How long the stage's nodes must run the new driver before it passes.
                          maxLength: 32
                          pattern: ^(0|([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+)$
                          type: string
                          x-kubernetes-validations:
                          - message: must be at most 8760h
                            rule: duration(self) <= duration('8760h')
                      required:
                      - name
                      type: object
                      x-kubernetes-validations:
                      - message: give either nodes or nodeSelector
                        rule: has(self.nodes) != has(self.nodeSelector)
                    maxItems: 20
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: two stages have the same name
                      rule: self.all(stage, self.exists_one(other, other.name == stage.name))
                type: object
              windows:
                description: When nodes may be cordoned, emptied and restarted for a driver; absent is
                  always. Repairs do not wait.
                items:
                  properties:
                    days:
                      description: The days on which the window opens; absent is every day.
                      items:
                        enum:
                        - Mon
                        - Tue
                        - Wed
                        - Thu
                        - Fri
                        - Sat
                        - Sun
                        type: string
                      maxItems: 7
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                    duration:
                      description: How long it stays open, such as 6h or 1h30m.
                      maxLength: 32
                      pattern: ^(0|([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+)$
                      type: string
                      x-kubernetes-validations:
                      - message: must be from 1s to 168h
                        rule: duration(self) >= duration('1s') && duration(self) <= duration('168h')
                    start:
                      description: The local time at which it opens, as HH:MM; absent is 00:00.
                      pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                      type: string
                    timeZone:
                      description: A name from the IANA time zone database, such as Europe/Berlin; absent
                        is UTC.
                      maxLength: 64
                      pattern: ^[A-Za-z][-+A-Za-z0-9_]*(/[-+A-Za-z0-9_]+)*$
                      type: string
                  required:
                  - duration
                  type: object
                maxItems: 50
                type: array
                x-kubernetes-list-type: atomic
            type: object
          status:
            description: How far the policy's nodes have got. rigger also reads it back, so do not edit
              it.
            properties:
              conditions:
                description: Ready is False while the policy is invalid, or a rollout has halted or gone
                  back.
                items:
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: What happened, where, and what would fix it.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: The metadata.generation that this condition speaks of.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: The cause as one word, for programs.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: Whether the condition holds.
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      type: string
                    type:
                      description: The condition's name, such as Ready or Error.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              done:
                description: How many of them have the wanted driver.
                type: integer
              failed:
                description: How many have failed.
                type: integer
              inProgress:
                description: How many are being worked on.
                type: integer
              nextWindow:
                description: When the next window opens.
                type: string
              nodes:
                description: How many nodes there are.
                type: integer
              observedGeneration:
                description: The metadata.generation that this status speaks of.
                format: int64
                type: integer
              pending:
                description: How many wait for their turn.
                type: integer
              phase:
                description: Idle, Progressing, Waiting (on purpose), Halted, RollingBack, RolledBack
                  or Invalid.
                type: string
              repair:
                description: The repairs of the policy's nodes.
                properties:
                  breakerOpen:
                    description: Too many nodes are unhealthy, so no repair starts.
                    type: boolean
                  held:
                    description: How many are held for a person.
                    type: integer
                  maxUnhealthy:
                    description: The limit of `spec.repair.maxUnhealthy`, in nodes.
                    type: integer
                  repairing:
                    description: How many are being repaired.
                    type: integer
                  unhealthy:
                    description: How many nodes have a fault.
                    type: integer
                type: object
                x-kubernetes-preserve-unknown-fields: true
              reportedBy:
                description: The family whose rigger writes this status. Any other rigger only adds its
                  own rollouts.
                type: string
              rollouts:
                description: One for each driver resource that has nodes under the policy.
                items:
                  properties:
                    done:
                      description: How many of them have the wanted driver.
                      type: integer
                    failed:
                      description: How many have failed.
                      type: integer
                    failure:
                      description: What halted the rollout.
                      properties:
                        cause:
                          description: What failed.
                          type: string
                        node:
                          description: The node on which it failed.
                          type: string
                        rollback:
                          description: The nodes return to the proven driver.
                          type: boolean
                        stage:
                          description: That node's stage.
                          type: string
                        time:
                          description: When that was.
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    group:
                      description: The value of `spec.groupBy` that is being worked on.
                      type: string
                    inProgress:
                      description: How many are being worked on.
                      type: integer
                    nodes:
                      description: How many nodes there are.
                      type: integer
                    pending:
                      description: How many wait for their turn.
                      type: integer
                    phase:
                      description: Idle, Progressing, Waiting (on purpose), Halted, RollingBack, RolledBack
                        or Invalid.
                      type: string
                    proven:
                      description: The candidate has passed every listed stage.
                      type: boolean
                    provenTemplates:
                      description: The hashes of the proven pod templates.
                      items:
                        type: string
                      type: array
                    provenVersion:
                      description: The version that nodes outside the stages run.
                      type: string
                    resource:
                      description: The driver resource, as KIND/NAME.
                      type: string
                    revision:
                      description: Names the candidate driver. An approval holds for this revision only.
                      type: string
                    stage:
                      description: The listed stage that is under way.
                      type: string
                    stages:
                      description: The listed stages, in order.
                      items:
                        properties:
                          done:
                            description: How many of them run the candidate.
                            type: integer
                          name:
                            description: The stage's name.
                            type: string
                          nodes:
                            description: How many nodes it has.
                            type: integer
                          soakEnds:
                            description: When its soak is over.
                            type: string
                          state:
                            description: Pending, Upgrading, Soaking, AwaitingApproval, Passed or Failed.
                            type: string
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type: array
                    templates:
                      description: The hashes of the candidate's pod templates.
                      items:
                        type: string
                      type: array
                    version:
                      description: The candidate's version.
                      type: string
                    waits:
                      description: What this rollout waits for.
                      properties:
                        cause:
                          description: The same for people.
                          type: string
                        fix:
                          description: What would end the wait.
                          type: string
                        for:
                          description: One word for programs, such as window, soak, approval or halted.
                          type: string
                        until:
                          description: When the wait ends by itself.
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              stage:
                description: The listed stage that is under way.
                type: string
              waitingFor:
                description: What the rollout waits for.
                type: string
              wakeAt:
                description: When rigger next looks at the policy, if nothing changes before.
                type: string
              windowCloses:
                description: When the open window closes.
                type: string
            type: object
            x-kubernetes-preserve-unknown-fields: true
        type: object
    served: true
    storage: true
    subresources:
      status: {}
