# `rigger plan -o markdown`: a comment for a pull request, with the verdict first and the differences folded.
#
# Two things must hold. Whatever came from a user or a cluster stands inside a code span or a code block, where it
# can be no link, mention, tag or command. And each section has a limit in bytes, so that the whole stays well under
# the 65,536 characters that GitHub allows a comment.
include "cli/jq/words";
include "cli/jq/plan-verdict";
include "cli/jq/plan-text";

# In: a line as cli/lib/screen.h takes it. Out: its text, without styles.
def _plain: [if type == "array" then .[] else . end | if type == "object" then .text else . end] | join("");

# In: a line. Out: no fewer than the bytes that it takes, even if its characters are printed as escapes.
def _size: 1 + ([0, (explode[] | if . >= 32 and . < 127 then 1 else 6 end)] | add);

# In: lines. Out: as many of the first as fit in $bytes, and then $rest if some are left out.
def _within($bytes; $rest):
  . as $lines
  | ({count: 0, used: 0}
     | until(.count == ($lines | length) or .used > $bytes; .used += ($lines[.count] | _size) | .count += 1)) as $fit
  | if $fit.used > $bytes then .[:$fit.count - 1] + [$rest] else . end;

# In: a text. Out: a run of backticks that is longer than any in it, and no shorter than $least.
def _backticks($least):
  reduce explode[] as $code ({run: 0, most: ($least - 1)};
    .run = (if $code == 96 then .run + 1 else 0 end) | .most = ([.most, .run] | max))
  | "`" * (.most + 1);

def _code_span: clipped(600) | _backticks(1) as $ticks | "\($ticks) \(.) \($ticks)";

def _code_block($language; $bytes):
  map(_plain | ltrimstr("  ") | clipped(400))
  | _within($bytes; "... the rest is left out here, and -o json lists it")
  | (map(select(contains("``"))) | join(" ") | _backticks(3)) as $fence
  | "", $fence + $language, .[], $fence;

# In: sentences.
def _list($title):
  select(length > 0)
  | "", "**\($title)**", "",
    ([at_most(20; "- "; "- \(_code_span)")] | _within(4000; "- and more, which -o json lists")[]);

def _folded($summary; lines): "", "<details><summary>\($summary)</summary>", lines, "", "</details>";

# A diff's colours go by the first character of a line, which for an update is "!".
def _as_diff: _plain | if startswith("  ~") then "  !" + .[3:] else . end;

def plan_markdown:
  ([verdict_sentences.text] | "### \(.[0])", (.[1:][] | "", "**\(.)**")),
  (unknown_notes | _list("Cannot know")),
  (.faults | notes | _list("Refused (what is deployed keeps running)")),
  (select(.restarts + .repairs != []) | [driver_lines][1:] | _code_block("text"; 12000)),
  (select(.operands != []) | "", "**\(operands_title)**", ([operand_lines] | _code_block("text"; 3000))),
  (.warnings | notes | _list("Warnings")),
  ( edits_title as $title | other_edits | select(length > 0)
    | _folded("\($title): \(length)"; [edit_lines(60)] | _code_block("text"; 6000)) ),
  ( if .changes + .nodes != [] then
      _folded(objects_title; [object_lines(60; 20) | _as_diff] | _code_block("diff"; 20000))
    elif .unknown == [] then "", "No object would change."
    else empty end ),
  (.unchecked | _list("Not checked"));

def images_markdown: .images | _code_block("text"; 60000);
