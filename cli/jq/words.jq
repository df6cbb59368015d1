# Wording that the commands share. Its lines are those that cli/lib/screen.h prints.
include "common/jq/text";

def styled($style): {$style, text: .};
def spaces($count): if $count > 0 then " " * $count else "" end;
def padded($width): . + spaces($width - length);
def name_of_key: split("/") | last;
def kind_of_key: split("/") | first;

# In: an image. Out: its tag, or the start of its digest.
def image_tag:
  (split("/") | last // "")
  | (split("@") | last // "" | select(startswith("sha256:")) | .[:19]) // (split(":")[1] // "latest");

# In: seconds. Out: a duration as a policy writes it, such as 1h30m.
def duration_text:
  floor
  | [[(. / 3600 | floor), "h"], [(. % 3600 / 60 | floor), "m"], [. % 60, "s"] | select(.[0] > 0) | "\(.[0])\(.[1])"]
  | add // "0s";

# This is like `unique_by`, but keeps the order in which the items first came.
def distinct_by(f): [to_entries | group_by(.value | f)[][0]] | sort_by(.key) | map(.value);

# In: words. Out: a command that a shell reads back as the same words.
def shell: map(if test("\\A[A-Za-z0-9_./:=,@%+-]+\\z") then . else @sh end) | join(" ");

# In: rows of cells, each a string or styled. Out: a line for each, in columns.
def columns($indent):
  def text: if type == "object" then .text else . end;
  [transpose[] | map(text | length) | max] as $widths
  | .[]
  | . as $row
  | [ $indent,
      (range(length) as $at
       | $row[$at], (select($at < length - 1) | spaces($widths[$at] + 2 - ($row[$at] | text | length)))) ];

# A finding is `level` (problem, wait or note), `topic` and `cause`, and maybe `resource`, `fix` and `command`.
def level_rank: {problem: 0, wait: 1, note: 2}[.level];

# If rigger itself is not at work, that comes before all else.
def by_level: [to_entries | sort_by([(.value | .topic != "operator", level_rank), .key])[].value];

def level_word:
  {problem: ("Problem" | styled("red")), wait: ("Waiting" | styled("yellow")), note: ("Note" | styled("bold"))}[.level];

def remedy_lines($indent):
  (.fix // empty | [$indent, ("Fix: " | styled("green")), .]),
  (.command // empty | [$indent, "  ", styled("bold")]);

def finding_lines($prefix): [level_word, ": ", $prefix, .cause], remedy_lines("  ");

def _wrapped($width):
  reduce split(" ")[] as $word ([];
    if length > 0 and (last | length) + ($word | length) < $width then .[length - 1] += " \($word)"
    else . + [$word] end)
  | .[];

# The kinds that could not be listed are many, and share a sentence.
def unchecked_lines:
  " objects: no permission to list " as $unlisted
  | select(length > 0)
  | "", ["Not checked:" | styled("yellow")],
    (.[] | select(contains($unlisted) | not) | "  \(.)"),
    ( map(split($unlisted)[1] // empty) | select(length > 0)
      | "objects that there is no permission to list: \(join(", "))" | _wrapped(110) | "  \(.)" );
