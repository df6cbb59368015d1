# Small functions for Kubernetes' conventions, which the rules of every family may use.

# This differs from `. // $default`, which would replace a user's false.
def or_default($default): if . == null then $default else . end;

# This gives the value, unless it is null, "", [] or {}.
def given: select(. != null and . != "" and . != [] and . != {});

def key: [.kind, (.metadata.namespace | given), .metadata.name] | join("/");

# In: an object's metadata. Out: the keys that its owners may have, as each is cluster-scoped or in its namespace.
def owner_keys:
  .namespace as $namespace | .ownerReferences[]? | "\(.kind)/\(.name)", "\(.kind)/\($namespace)/\(.name)";

def is_paused: .metadata.annotations["rigger/paused"] | . != null and . != "false";

# In: a map of labels. Out: whether it has every pair of $selector.
def holds($selector): . as $labels | all($selector | to_entries[]; $labels[.key] == .value);

def fault_text: [(.field | given | "\(.): "), .cause, (.fix | given | "; \(.)")] | add;

# In: a quantity, such as "1500m", "2Gi" or 3. Out: the same as a number.
def quantity:
  if type == "number" then .
  else
    . as $text
    | (capture("^(?<digits>[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+))(?<unit>[numkMGTPE]|[KMGTPE]i|[eE][+-]?[0-9]+)?\\z")
       // error("\($text | tojson) is not a quantity"))
    | (.digits | ltrimstr("+") | sub("[.]\\z"; "") | sub("\\A(?<sign>-?)[.]"; "\(.sign)0.")) as $digits
    | (.unit // "") as $unit
    | {Ki: 1, Mi: 2, Gi: 3, Ti: 4, Pi: 5, Ei: 6}[$unit] as $binary
    | {n: "e-9", u: "e-6", m: "e-3", k: "e3", M: "e6", G: "e9", T: "e12", P: "e15", E: "e18"}[$unit] as $decimal
    | if $binary then ($digits | tonumber) * pow(1024; $binary) else ($digits + ($decimal // $unit) | tonumber) + 0 end
  end;

# In: the wanted conditions. Out: the same with their times; one whose status is as in $old keeps its time.
def timed_conditions($old; $now):
  map(
    . as $new
    | .lastTransitionTime =
        ([$old[]? | select(.type == $new.type and .status == $new.status) | .lastTransitionTime][0] // $now));

# This gives JSON with sorted keys, which is the same text on every jq.
def sorted_json:
  def sorted: if type == "object" then [{}, (keys[] as $key | {($key): (.[$key] | sorted)})] | add else . end;
  sorted | tojson;
