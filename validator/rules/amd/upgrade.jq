# A DeviceConfig's upgrade policy, in the terms of the planner's strategy `switch-label`. See docs/dev/planner.md.
include "common/jq/host";
include "common/jq/k8s";
include "validator/rules/amd/spec";

# In: an upgradePolicy. With neither section, upstream evicts every GPU pod and waits for as long as that takes.
def _removal:
  if .nodeDrainPolicy then .nodeDrainPolicy + {name: "nodeDrainPolicy"}
  elif .podDeletionPolicy then .podDeletionPolicy + {name: "podDeletionPolicy", deletes: true}
  else {name: "nodeDrainPolicy", force: true, timeoutSeconds: 0} end;

# In: a spec.
def _reboot($openshift):
  .commonConfig as $common
  | $common.utilsContainer
  | { name: "amd-gpu-operator-@NODE@-reboot-worker",
      spec: {
        serviceAccountName: "amd-gpu-operator-utils-container", hostPID: true, hostNetwork: true,
        imagePullSecrets: pull_secrets($common),
        tolerations: [{key: upgrade_taint, operator: "Equal", value: "true", effect: "NoSchedule"}],
        containers: [
          { name: "reboot-container", stdin: true, tty: true, securityContext: {privileged: true}, imagePullPolicy,
            image: ( (.image | given)
                     // "docker.io/rocm/gpu-operator-utils:\(if $openshift then "rhubi-" else "" end)latest" ),
            command: [ "/nsenter", "--all", "--target=1", "--", "sh", "-c",
                       script("renderer/templates/amd/scripts/reboot.sh") ] } ] } };

# In: the input of `judge`. $verdict is the rest of its result.
def upgrade_policy($verdict):
  (.resource.spec // {}) as $spec
  | $spec.driver.upgradePolicy as $policy
  | ($policy | _removal) as $removal
  | (.claim.kmm and .claim.upgrades and (.claim.deleting | not)) as $enabled
  | { enabled: $enabled, field: "spec.driver.upgradePolicy", countsOnlyUpgrades: true,
      names: {maxUnavailable: "maxUnavailableNodes", podDeletion: $removal.name},
      maxParallelUpgrades: $policy.maxParallelUpgrades, maxUnavailable: $policy.maxUnavailableNodes,
      podDeletion: ($removal | del(.name) + {deleteEmptyDir: true}),
      driver: {
        object: "Module/\(.family.namespace)/\(.resource.metadata.name)",
        version: ($verdict.driver.version // .claim.version),
        held: any($verdict.held[]?.holds[]; . == "driver"),
        reloads: ($verdict.driver.reloads == true), leavesCordoned: ($verdict.driver.leavesCordoned == true),
        # KMM adds the three that stand for a node under pressure.
        tolerations: ( ($spec | module_tolerations) + $verdict.driver.keptTolerations
                       + [{key: "node.kubernetes.io/\("disk", "memory", "pid")-pressure", operator: "Exists"}] ),
        reboot: ([select($enabled and $policy.rebootRequired != false) | $spec | _reboot($verdict.openshift)][0]) } };
