# Intel's device plugins: the image and nodes that each resource gets, and which resources meet on a node.
include "common/jq/k8s";
include "common/jq/text";
include "validator/rules/intel/image";
include "validator/rules/intel/plugin";

def _selector:
  {"kubernetes.io/arch": "amd64"} as $default
  | device as $device
  | [.spec | objects | .nodeSelector | objects | given][0]
  | if $device == "iaa" then . + $default else . // $default end;

def claim: .resource | {kind, selector: _selector};

def facts: {};

def place:
  [ .selectedBy
    | to_entries
    | group_by(.value.kind)[]
    | map(.key)
    | select(length > 1)
    | .[] as $key
    | {($key): {rivals: (. - [$key] | sort)}} ]
  | select(length > 0)
  | {for: add, named: true};

# The message has no count of nodes, as each new wording is a new Event.
def _overlaps:
  group_by(.rivals)[]
  | { reason: "NodeOverlap",
      field: "spec.nodeSelector",
      cause: ("\(.[0].rivals | join(", ")) also selects \(view_nodes | node_list(false)), "
              + "where two plugins will fight over the same devices"),
      fix: "narrow a nodeSelector until no node matches both" };

# In: a resource. Out: the same with the images that run.
def _with_images_to_run($device; $env):
  with_defaults($device)
  | if devices[$device].needsInit then .spec.initImage |= (given // stock_image(devices[$device].init[-1])) else . end
  | reduce ("image", "initImage") as $field (
      .; if .spec[$field] > "" then .spec[$field] |= image_to_run($env) else . end);

def _replaced_images($written):
  ("image", "initImage") as $field
  | select($written[$field] > "" and $written[$field] != .[$field])
  | { reason: "ImageReplaced",
      field: "spec.\($field)",
      cause: "\(.[$field]) runs in place of \($written[$field]), which is too old or pinned by a _SHA variable",
      fix: "write that image here" };

# A file is judged as admission would judge it. What is stored has passed admission, or there is none, and it runs.
def judge:
  .resource as $resource
  | ($resource | device) as $device
  | (if $resource.source then $resource | with_defaults($device) | plugin_faults($device) else [] end) as $faults
  | if $faults != [] then {accepted: false, faults: $faults}
    else
      (.family.env // {}) as $env
      | ($resource | _with_images_to_run($device; $env)) as $running
      | { accepted: true,
          faults: [],
          device: $device,
          image: $running.spec.image,
          initImage: $running.spec.initImage,
          nodeSelector: .claim.selector,
          warnings: [ (.views // [] | _overlaps),
                      ($running.spec | _replaced_images($resource.spec)),
                      ($running | plugin_faults($device)[:3][] | .reason = "NotAdmissible") ] }
        + if $running.spec | has_own_plugin($device) then {ownPlugin: true} else {} end
    end;
