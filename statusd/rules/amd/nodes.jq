# `status.nodeModuleStatus`: what KMM has loaded on each node, and how far its upgrade is, in upstream's words.
#
# The progress itself is on the node. Only the times and the boot ID are carried over from the last status.
include "validator/rules/amd/spec";

def _state: .labels["rigger/amd-upgrade-state"];
def _is_under_way: _state | . != null and . != "upgrade-done" and . != "upgrade-required";
def _rebooted_from: .annotations["rigger/upgrade-boot"];

def _failure:
  (.annotations["rigger/upgrade-cause"] // "") as $cause
  | if .labelled != .version then "Drain-Failed"
    elif $cause | startswith("time ran out") then "Upgrade-Timed-Out"
    else "Upgrade-Failed" end;

# In: a member. $image is that of the driver that is loaded.
def _word($image):
  .version as $version
  | if _state == "upgrade-failed" then _failure
    elif _is_under_way then
      if .labelled != .version then "Upgrade-Started"
      elif _rebooted_from and .notReady then "Reboot-In-Progress"
      elif .annotations["rigger/upgrade-reboot"] and (_rebooted_from // .bootID) == .bootID then "Upgrade-Started"
      else "Upgrade-In-Progress" end
    elif .labelled != null and .labelled != .version then "Upgrade-Not-Started"
    elif $image // "" | is_of_version($version) then
      if .installed == .version then "Install-Complete" else "Upgrade-Complete" end
    elif $image == null then "Install-In-Progress"
    else "Upgrade-In-Progress" end;

# In: a member. Out: its `bootId`, which is that of the boot that the upgrade ended. If the node was never seen down, it
# is that of the boot that followed.
def _boot($old; $word):
  if $old.status == "Upgrade-Started" and $word != "Upgrade-Started" and (.notReady | not)
     and (_rebooted_from // $old.bootId) != null then .bootID
  elif _rebooted_from == .bootID or $old.bootId == null then _rebooted_from // $old.bootId
  else $old.bootId end;

def _upstream_time: sub("T"; " ") | rtrimstr("Z");

# In: the input of `report`. Out: the merge patch of the whole map.
def node_statuses:
  . as $in
  | (.resource.status.nodeModuleStatus // {}) as $before
  | ($before | map_values(null))
    + ( .members // {} | with_entries(
          $before[.key] as $old
          | .value |= (
              [ select($in.verdict.watchesKmm) | .object.summary.modules[]?
                | select(.name == $in.resource.metadata.name and .namespace == $in.family.namespace) ][0] as $loaded
              | ( if $in.verdict.upgrade.enabled and .version then
                    _word($loaded.config.containerImage)
                  else null end ) as $word
              | ($old.status | IN("Upgrade-Started", "Reboot-In-Progress", "Upgrade-In-Progress")) as $had_started
              | { containerImage: $loaded.config.containerImage, kernelVersion: $loaded.config.kernelVersion,
                  lastTransitionTime: ($loaded.lastTransitionTime | if . then "\(_upstream_time) +0000 UTC" else . end),
                  status: $word, bootId: _boot($old; $word),
                  upgradeStartTime: ( if _is_under_way and _state != "upgrade-failed" and ($had_started | not)
                                      then "\($in.now | _upstream_time) UTC" else $old.upgradeStartTime end ) } ) ) );
