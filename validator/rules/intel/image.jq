# The images of Intel's plugins: which are admitted, and which run in place of an old one.
include "validator/rules/intel/quote";

def least_version: "0.36.0";
def stock_image($name): "intel/\($name):\(least_version)";

# In: an image. Out: {folder, name, tag}, cut at the first colon of the last path segment; nothing if it has none.
def _cut:
  split("/")
  | .[:([to_entries[] | select(.value != "") | .key][-1] // 0) + 1]
  | (.[-1] // "" | split(":")) as $last
  | select($last | length > 1)
  | {folder: (.[:-1] | map(. + "/") | join("")), name: $last[0], tag: ($last[1:] | join(":"))};

# In: an image. Out: whether it is rigger's own GPU plugin, from any registry. Intel's versions say nothing about it.
def is_own_plugin: split("/")[-1] // "" | test("\\Arigger-gpu-plugin(?:[:@]|\\z)");

# In: an image of rigger's own plugin. Out: why admission refuses it, as {cause, fix}, if it does.
def own_plugin_fault:
  "(?::[A-Za-z0-9_][A-Za-z0-9_.-]{0,127})" as $tag
  | select(split("/")[-1] | test("\\Arigger-gpu-plugin(?:\($tag)|\($tag)?@sha256:[0-9a-f]{64})\\z") | not)
  | { cause: "the image \(quoted) has no valid tag or digest",
      fix: "write it as REGISTRY/rigger-gpu-plugin:VERSION" };

def _is_padded: startswith("0") and . != "0";
def _fits_64_bits: capture("\\A0*(?<digits>[0-9]+)\\z").digits | [length, .] <= [20, "18446744073709551615"];

# In: a tag. Out: {text, numbers, early}, or {error} in the words of Kubernetes' version parser.
def _version:
  quoted as $tag
  | "[0-9A-Za-z-]+(?:[.][0-9A-Za-z-]+)*" as $ids
  | "[ \\t\\n\\f\\r]*" as $space
  | def padded: {error: "illegal zero-prefixed version component \(quoted) in \($tag)"};
    def too_large:
      "strconv.ParseUint: parsing \(quoted): value out of range" as $cause
      | {error: "illegal non-numeric version component \(quoted) in \($tag): \($cause)"};
    def with_rest($head):
      ($head.rest | capture("\\A(?<early>(?:-\($ids))?)(?<build>(?:[+]\($ids))?)\($space)\\z") // null) as $rest
      | ($rest.early // "") as $early
      | if $rest == null then {error: "could not parse pre-release/metadata (\($head.rest)) in version \($tag)"}
        else
          [$early[1:] | split(".")[] | select(_is_padded and _fits_64_bits) | padded][0]
          // {text: "\($head.numbers)\($early)\($rest.build // "")", numbers: map(tonumber), early: ($early != "")}
        end;
    (capture("\\A\($space)v?(?<numbers>[0-9]+(?:[.][0-9]+)*)(?<rest>[^\\n]*)\\z")
     | .rest //= ""
     | . as $head
     | .numbers
     | split(".")
     | if length != 3 then {error: "illegal version string \($tag)"}
       else [.[] | if _is_padded then padded elif _fits_64_bits then empty else too_large end][0] // with_rest($head)
       end)
    // {error: "could not parse \($tag) as version"};

def _is_old:
  (least_version | split(".") | map(tonumber)) as $least
  | .error == null and (.numbers < $least or (.numbers == $least and .early));

def _has_digest_of($names):
  (.[-72:] | test("\\A@sha256:[0-9a-f]{64}\\z"))
  and (.[:-72] | any($names[] as $name | endswith($name), (_cut | .name == $name); .));

# In: an image. Out: why admission refuses it, as {cause, fix}, if it does. Messages show the first of $names.
def image_fault($names):
  select(_has_digest_of($names) | not)
  | ([_cut][0]) as $parts
  | {fix: "write an image such as \(stock_image($names[-1]))"}
    + if $parts == null then {cause: "incorrect image field \(quoted)"}
      elif all($names[]; . != ($parts.name | rtrimstr("@sha256"))) then
        {cause: "incorrect image name \($parts.name | quoted). Make sure you use '<vendor>/\($names[0])'"}
      else
        $parts.tag
        | _version
        | if .error then {cause: "\(.error): Make sure it's either valid SHA digest or semver tag"}
          elif _is_old then {cause: "version \(.text | quoted) is too low. Should be at least \"\(least_version)\""}
          else empty
          end
      end;

# In: an image. Out: the image that runs: the one that $env pins for its name, or an old one at the least version.
def image_to_run($env):
  . as $image
  | [ _cut
      | (.name | rtrimstr("@sha256")) as $name
      | select($name != "")
      | ($env[($name | ascii_upcase | split("-") | join("_")) + "_SHA"] // "") as $pinned
      | if $pinned != "" and $pinned != $image then $pinned
        elif $image | is_own_plugin then empty
        else select(.tag | _version | _is_old) | "\(.folder)\($name):\(least_version)"
        end
    ][0] // $image;
