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
  def merged_item($item; $key):
    if $item[$key] == null then error("patch: an item of \($name) has no \($key)")
    elif $item["$patch"] == "delete" then map(select(.[$key] != $item[$key]))
    elif any(.[]; .[$key] == $item[$key]) then map(if .[$key] == $item[$key] then _merged($item; "") else . end)
    else . + [null | _merged($item; "")]
    end;
  if ($patch | type) == "object" then
    if $patch["$patch"] == "delete" then null
    else
      reduce ($patch | del(.["$patch"]) | to_entries[]) as {$key, $value} (
        if type == "object" and $patch["$patch"] != "replace" then . else {} end;
        .[$key] = (.[$key] | _merged($value; $key)))
    end
  elif ($patch | type) == "array" and ($patch[0] | type) == "object" and _merge_key($name; $patch[0]) then
    ($patch - [{"$patch": "replace"}]) as $items
    | reduce $items[] as $item (
        if type == "array" and $items == $patch then . else [] end;
        merged_item($item; _merge_key($name; $items[0])))
  elif ($patch | type) == "array" then
    $patch - [{"$patch": "replace"}]
    | if any(.[] | objects; has("$patch")) then error("patch: \($name) is replaced whole; list the items that stay")
      else . end
  else $patch
  end;

# In: {object, patch}. A null is left where a field is removed.
def patched: .patch as $patch | .object | _merged($patch; "");
