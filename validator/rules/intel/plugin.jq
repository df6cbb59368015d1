# What admission does to a device plugin resource. The webhook and `rigger validate` both ask here.
include "common/jq/k8s";
include "validator/rules/intel/image";

# For each device, its checks in the order in which upstream reports them, and the names of its init image.
def devices:
  { dlb: {checks: ["init", "image"], init: ["intel-dlb-initimage", "intel-dlb-initcontainer"]},
    dsa: {checks: ["image", "config", "init"], init: ["intel-idxd-config-initcontainer"]},
    fpga: {checks: ["image", "init"], init: ["intel-fpga-initimage", "intel-fpga-initcontainer"], needsInit: true},
    gpu: {checks: ["sharing", "ids", "image"]},
    iaa: {checks: ["image", "config", "init"], init: ["intel-idxd-config-initcontainer"]},
    npu: {checks: ["image"]},
    qat: {checks: ["init", "config", "generation", "image"], init: ["intel-qat-initcontainer"]},
    sgx: {checks: ["image", "init"], init: ["intel-sgx-initcontainer"]} };

def device: .kind | rtrimstr("DevicePlugin") | ascii_downcase;

def with_defaults($device):
  if .spec | . == null or (type == "object" and (.image == null or .image == "")) then
    .spec.image = stock_image("intel-\($device)-plugin")
  else .
  end;

def _longest_text: 4096;

# What the other checks could not read. A webhook may see a resource before its schema is checked.
def _misshapen:
  { image: "string", initImage: "string", provisioningConfig: "string", allowIDs: "string", denyIDs: "string",
    sharedDevNum: "number", kernelVfDrivers: "array" } as $types
  | if type != "object" then {field: "spec", cause: "spec must be an object"}
    else
      ($types | keys[]) as $name
      | .[$name]
      | values
      | {field: "spec.\($name)"}
        + if type != $types[$name] then {cause: "\($name) must be of type \($types[$name]), not \(type)"}
          elif type == "string" and length > _longest_text then
            {cause: "\($name) is longer than \(_longest_text) characters"}
          else empty
          end
    end;

def _config:
  select((.provisioningConfig | length) > 0 and (.initImage | length) == 0)
  | { field: "spec.provisioningConfig",
      cause: "ProvisioningConfig is set with no InitImage",
      fix: "set initImage, as the init container is what reads it" };

def _generation:
  select((.provisioningConfig | length) > 0 and all(.kernelVfDrivers[]?; . != "4xxxvf" and . != "420xxvf"))
  | { field: "spec.provisioningConfig",
      cause: "ProvisioningConfig is available only for 4xxx and 420xx devices",
      fix: "add 4xxxvf or 420xxvf to kernelVfDrivers" };

def _sharing:
  select((.sharedDevNum // 0) <= 1)
  | .preferredAllocationPolicy
  | select(. == "packed" or . == "balanced")
  | { field: "spec.preferredAllocationPolicy",
      cause: "'\(.)' PreferredAllocationPolicy is valid only when setting sharedDevNum > 1",
      fix: "raise sharedDevNum or use the policy none" };

def _ids:
  ( ({field: "allowIDs", shown: "AllowIDs"}, {field: "denyIDs", shown: "DenyIDs"}) as $list
    | .[$list.field]
    | given
    | split(",")[]
    | select(test("\\A0x[0-9a-f]{4}\\z") | not)
    | { field: "spec.\($list.field)",
        cause: (if . == "" then "Empty PCI Device ID in \($list.shown)" else "Invalid PCI Device ID: \(.)" end),
        fix: "write IDs such as 0x56a0, in lower case, with only a comma between them" } ),
  ( select((.allowIDs | length) > 0 and (.denyIDs | length) > 0)
    | {field: "spec.denyIDs", cause: "AllowIDs and DenyIDs cannot be used together", fix: "remove one of them"} );

def _image($field; $names): .[$field] // "" | image_fault($names) | .field = "spec.\($field)";

# In: a spec. Out: whether it asks for rigger's own plugin in place of Intel's.
def has_own_plugin($device): $device == "gpu" and (.image | type == "string" and is_own_plugin);

# The plugin would refuse to start with more shares. The limit is MAX_IDS of plugin/settings.h.
def _own_plugin:
  (.image | own_plugin_fault | .field = "spec.image"),
  ( select(.sharedDevNum > 65536)
    | { field: "spec.sharedDevNum",
        cause: "rigger's GPU plugin serves up to 65536 shares on a node",
        fix: "lower sharedDevNum" } );

# In: a resource. Out: a list of its faults. Admission refuses with the first.
def plugin_faults($device):
  devices[$device] as $row
  | (.spec | or_default({}))
  | [_misshapen] as $misshapen
  | if $misshapen != [] then $misshapen
    else
      [ $row.checks[] as $check
        | if $check == "image" and has_own_plugin($device) then _own_plugin
          elif $check == "image" then _image("image"; ["intel-\($device)-plugin"])
          elif $check == "init" then select($row.needsInit or .initImage > "") | _image("initImage"; $row.init)
          elif $check == "config" then _config
          elif $check == "generation" then _generation
          elif $check == "sharing" then _sharing
          else _ids
          end ]
    end;
