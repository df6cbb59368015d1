# One DaemonSet for each of Intel's resources.
include "common/jq/host";

# A DaemonSet that the resource owns keeps its namespace and its name: before v0.29, upstream's had no suffix.
def _identity($name):
  {namespace: .family.namespace, name: $name} as $usual
  | [.existing // {} | keys[] | split("/") | select(.[0] == "DaemonSet") | {namespace: .[1], name: .[2]}]
  | if length == 0 or any(. == $usual) then $usual else .[0] end;

# A resource that is being deleted is left to the garbage collector.
def plan:
  select(.resource.metadata.deletionTimestamp == null)
  | yaml_file("renderer/templates/intel/devices.yaml") as $table
  | "intel-\(.verdict.device)-plugin" as $app
  | { parts: [
        { name: "plugin",
          templates: ["daemonset"],
          input: ( (.verdict | {image, initImage, nodeSelector})
                   + _identity("\($app)-\(.resource.metadata.name)")
                   + { app: $app,
                       spec: (.resource.spec // {}),
                       pullSecret: .family.env.DEVICEPLUGIN_SECRET,
                       row: ($table[.verdict.device] + if .verdict.ownPlugin then $table.ownPlugin else {} end),
                       fields: $table.fields } ) } ] };

def finish: .object;
