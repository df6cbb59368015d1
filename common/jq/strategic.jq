# Kubernetes' strategic merge patch, for the kinds that templates make.

# The field by which a list's items are merged. Other lists are replaced whole.
def _merge_key($list; $sample):
  if $list == "ports" then (if $sample | has("containerPort") then "containerPort" else "port" end)
  else
    { containers: "name", initContainers: "name", env: "name", volumes: "name", imagePullSecrets: "name",
      resourceClaims: "name", volumeMounts: "mountPath", volumeDevices: "devicePath", hostAliases: "ip",
      topologySpreadConstraints: "topologyKey" }[$list]
  end;

def _merged($patch; $name):
  def merged_items($items):
    reduce $items[] as $item (.; if $item["$patch"] == "delete" then null else _merged($item; "") end);
  def merged_list($items; $key):
    def id: .[$key] | tojson;
    if any($items[]; .[$key] == null) then error("patch: an item of \($name) has no \($key)") else . end
    | (reduce $items[] as $item ({}; .[$item | id] += [$item])) as $patches
    | (map({(id): true}) | add) as $present
    | [ (.[] | merged_items($patches[id] // [])),
        ($patches[] | select($present[.[0] | id] | not) as $new | null | merged_items($new))
        | values ];
  if ($patch | type) == "object" then
    if $patch["$patch"] == "delete" then null
    else
      (if type == "object" and $patch["$patch"] != "replace" then . else {} end) as $base
      | [ $base,
          ( ($patch | del(.["$patch"]) | to_entries[]) as {$key, $value}
            | {($key): ($base[$key] | _merged($value; $key))} ) ]
      | add
    end
  elif ($patch | type) == "array" and ($patch[0] | type) == "object" and _merge_key($name; $patch[0]) then
    ($patch - [{"$patch": "replace"}]) as $items
    | if type == "array" and $items == $patch then . else [] end
    | if $items == [] then . else merged_list($items; _merge_key($name; $items[0])) end
  elif ($patch | type) == "array" then
    $patch - [{"$patch": "replace"}]
    | if any(.[] | objects; has("$patch")) then error("patch: \($name) is replaced whole; list the items that stay")
      else . end
  else $patch
  end;

# In: {object, patch}. A null is left where a field is removed.
def patched: .patch as $patch | .object | _merged($patch; "");
