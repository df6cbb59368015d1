# Checks a MaintenancePolicy from a file, as the CEL rules of deploy/crds-source/fleet.yaml do on the API server. The
# two must refuse the same policies in the same words. The input has passed the schema already.

def _at($path; $cause): {$path, $cause};

# Out: {path, value} for each item of the list at $path.
def _items($path): getpath($path) // [] | to_entries[] | {path: ($path + [.key]), value};

def _seconds:
  [scan("([0-9.]+)(ms|s|m|h)") | (.[0] | tonumber) * {ms: 0.001, s: 1, m: 60, h: 3600}[.[1]]] | add // 0;

def _duration_faults:
  ( (_items(["spec", "windows"]).path + ["duration"], ["spec", "repair", "test", "timeout"]) as $path
    | getpath($path) | strings | _seconds | select(. < 1 or . > 168 * 3600) | _at($path; "must be from 1s to 168h") ),
  ( ( _items(["spec", "rollout", "stages"]).path + ["soak"], _items(["spec", "repair", "signals"]).path + ["for"],
      ["spec", "repair", "quietFor"] ) as $path
    | getpath($path) | strings | _seconds | select(. > 8760 * 3600) | _at($path; "must be at most 8760h") );

def _is_label_key:
  length <= 317
  and test("\\A([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?"
           + "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?\\z");

def _selector_paths: ["spec", "nodeSelector"], _items(["spec", "rollout", "stages"]).path + ["nodeSelector"];

def _selector_faults:
  _selector_paths as $path
  | ( getpath($path).matchLabels // {} | keys[] | select(_is_label_key | not)
      | _at($path + ["matchLabels"]; "each key must be a label's key, such as example.com/rack") + {below: .} ),
    ( _items($path + ["matchExpressions"])
      | select(.value | (.operator == "In" or .operator == "NotIn") != (.values | length > 0))
      | _at(.path; "In and NotIn need values, and Exists and DoesNotExist take none") );

def _stage_faults:
  [_items(["spec", "rollout", "stages"])]
  | ( .[] | select(.value | (.nodes == null) == (.nodeSelector == null))
      | _at(.path; "give either nodes or nodeSelector") ),
    ( group_by(.value.name)[][1] | values
      | _at(.path[:-1]; "two stages have the same name") + {below: .path[-1]} );

def _action_faults:
  .spec.repair.actions | select(length == 2 and . != ["Restart", "Reboot"])
  | _at(["spec", "repair", "actions"]; "list each action once, mildest first: Restart, Reboot");

def _pointer: map("/" + (tostring | gsub("~"; "~0") | gsub("/"; "~1"))) | add;

def _field: map(if type == "number" then "[\(.)]" else ".\(.)" end) | add[1:];

# Out: a {field, pointer, cause} for each fault. The pointer names the place whose line is shown.
def faults:
  _selector_faults, _duration_faults, _stage_faults, _action_faults
  | {field: (.path | _field), pointer: (.path + [.below | values] | _pointer), cause};

# Out: a {field, pointer} for each field in which only the planner can find a fault.
def located:
  _selector_paths, _items(["spec", "windows"]).path + ["timeZone"],
  (_items(["spec", "rollout", "stages"]).path | ., . + ["nodes"])
  | {field: _field, pointer: _pointer};
