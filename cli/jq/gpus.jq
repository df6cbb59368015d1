# Words the `gpus` of the answer of `rigger fleet`, which cli/fleet/counts.c has counted.
include "cli/jq/words";

def _nouns: {gpu: "GPU", share: "share", partition: "partition", device: "device"};

# In: the counts. Out: the same, with the sum of what is `inUse` in each unit.
def with_use:
  [.models[].resources[]] as $resources
  | .inUse = if .namespaces == null or any($resources[]; .inUse == null) then null
             else reduce $resources[] as $resource ({gpus: 0, shares: 0, partitions: 0, devices: 0};
                    .["\($resource.unit)s"] += $resource.inUse) end;

# In: an object with a number for each unit. Out: "8 GPUs, 3 shares", or "" if all are 0.
def _amounts:
  [("gpu", "share", "partition", "device") as $unit | .["\($unit)s"] | select(. > 0) | counted(_nouns[$unit])]
  | join(", ");

def gpu_headline:
  select(.models != [])
  | [ "\(if .atLeast then "At least " else "" end)\(.total | counted("GPU")), \(.healthy) healthy"
      + ((.inUse | values | _amounts | if . == "" then ", none in use" else "; in use: \(.)" end) // "")
      | styled("bold") ];

def _resource_cells:
  [ .name + (if .dra then " (DRA)" elif .sharing then " (\(.sharing))" else "" end),
    (.unit as $unit | .offered | counted(_nouns[$unit])), "\(.inUse // "?")", "\(.free // "?")" ];

def _model_lines:
  [ (["MODEL", "NODES", "GPUS", "HEALTHY", "RESOURCE", "OFFERS", "IN USE", "FREE"] | map(styled("faint"))),
    ( .[]
      | (if .atLeast then "+" else "" end) as $more
      | (if .healthy == .gpus then "green" else "red" end) as $style
      | [ .model // "unknown (\(.family))", "\(.nodes)", "\(.gpus)\($more)",
          ("\(.healthy)\(if .healthy > 0 then $more else "" end)" | styled($style)) ] as $cells
      | (.resources | map(_resource_cells)) as $rows
      | $cells + ($rows[0] // ["-", "none", "-", "-"]), ["", "", "", ""] + $rows[1:][] ) ]
  | columns("");

def _namespace_lines:
  8 as $most
  | sort_by([-.gpus, -(.shares + .partitions + .devices), -.waitingPods])
  | ( [ (["NAMESPACE", "USES", "WAITING"] | map(styled("faint"))),
        ( .[:$most][]
          | [ .name, (_amounts | if . == "" then "-" else . end),
              if .waitingPods == 0 then "-"
              else "\(.waitingPods | counted("pod")): rigger why pod/\(.example)" end ] ) ]
      | columns("") ),
    "\(length - $most | and_more), which -o json lists";

# In: the counts. What is `$unchecked` is told at the end of the answer, and not here as well.
def gpu_lines($unchecked):
  select(.models != [] or (.atLeast and .uncountedNodes == []))
  | "", (.models | select(length > 0) | _model_lines),
    (.uncountedNodes | select(length > 0)
     | "Not counted, as they offer no GPU and no label has a number: \(listed(3))"),
    "Not known: \((.unread - $unchecked)[])",
    (.namespaces // [] | select(length > 0) | "", _namespace_lines);
