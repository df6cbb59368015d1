# The lines of `rigger plan` on stages, windows and repairs. Dates are shown only for a policy with windows, because
# any other schedule simply starts when the change is applied.
include "cli/jq/words";

def _stage_row($dated):
  [ (if .name then "stage \(.name)" else "the rest" end),
    ( [ ( if .nodes == 0 then "no node to restart" else "\(.nodes | counted("node")) in \(.waves | counted("wave"))" end
          + ([select($dated and .nodes > 0) | .["local"].starts | values | " from \(.)"][0] // "") ),
        (.soak | select(. > 0) | "then a soak of \(duration_text)"),
        (select(.approval) | "then your approval") ]
      | join(", ") ) ];

def _window_row: ["window", "\(.["local"].opens) to \(.["local"].closes)"];

def _end_row:
  select(.ends)
  | [ "ends",
      ( if .windows == [] then "after about \((.seconds // 0) / 60 | ceil * 60 | duration_text)"
        else "about \(.["local"].ends)" end
        + ", if a wave takes \(.waveSeconds | duration_text)"
        + if any(.stages[]; .approval == true) then " and each approval comes at once" else "" end ) ];

# In: the plan. Out: rows of two cells, for the block of one driver resource.
def schedule_rows($resource):
  .schedules[]? | select(.resource == $resource)
  | (.windows != []) as $dated
  | ["policy", .policy],
    (.waitsFor | values | ["now", "waits for \(.)"]),
    (select(any(.stages[]; .name != null)) | .stages[] | select(.name or .nodes > 0) | _stage_row($dated)),
    (.windows[:6][] | _window_row),
    (.windows[6:] | select(length > 0) | ["", "and \(length | counted("more window")), to \(.[-1]["local"].closes)"]),
    _end_row;

def _repair_text:
  [ {Restart: "restart the driver", Reboot: "reboot", Hold: "cordon, and hold for a person"}[.action] // .action,
    (.signal | values | " for \(if type == "object" then .name else . end)"),
    (.held | values | "; held by \(.)"),
    (.evicts | select(length > 0) | "; evicts \(listed(4))") ]
  | add;

# In: the plan.
def repair_lines:
  .repairs // [] | group_by(.policy)[:10][]
  | "", ["  ", ("Repairs under \(.[0].policy // "no policy" | name_of_key)" | styled("bold")),
         ": \(length | counted("node"))"],
    ([.[:10][] | [.node, _repair_text]] | columns("    ")),
    (select(length > 10) | "    and \(length - 10) more, which -o json lists");
