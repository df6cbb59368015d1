# Turns a program's --help into its manual page. Variables: name, version, and summary for the NAME line.
function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    return "\\&" text
}

function section(title) {
    if (current == "EXAMPLES") print ".fi"
    print ".SH " title
    if (title == "EXAMPLES") print ".nf"
    current = title
}

# "  TERM   TEXT", where two spaces or more follow the term.
function entry(line) {
    sub(/^ +/, "", line)
    if (!match(line, /  +/)) match(line, / [a-z]/)
    text = substr(line, RSTART)
    sub(/^ +/, "", text)
    print ".TP\n.B " roff(substr(line, 1, RSTART - 1)) "\n" roff(text)
}

BEGIN {
    printf ".TH %s 1 \"\" \"rigger %s\"\n.SH NAME\n%s \\- %s\n", toupper(name), version, name, summary
}
sub(/^Usage: /, "") { section("SYNOPSIS"); print roff($0); section("DESCRIPTION"); next }
/^Flags:/ { section("OPTIONS"); next }
/^Examples:/ { section("EXAMPLES"); next }
/^$/ { next }
current == "OPTIONS" || (name == "rigger" && current == "DESCRIPTION" && /^  /) { entry($0); next }
{ print roff($0) }
END {
    section("EXIT STATUS")
    print "0 if done, 1 if refused or failed, 2 on wrong usage."
    if (name == "rigger-plan") print "3 if a gate has found nothing, but cannot know."
    section("SEE ALSO")
    print (name == "rigger" ? "\\fBrigger\\-\\fIVERB\\fR(1)," : ".BR rigger (1),")
    print "and the manual, which starts at share/doc/rigger/README.md under the same prefix."
}
