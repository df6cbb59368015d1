"""usage: rules.py FOLDER...

Fails if jq code there, in a module or a `!jq` scalar, reads the clock or the environment, or if a line is too long.
"""
import re
import sys
from pathlib import Path

import yaml

IMPURE = {"now", "env", "$ENV", "localtime", "strflocaltime"}
WIDTH = 120
CODE = re.compile(r'#.*|[.$]?[A-Za-z_]\w*|\S')
TEXT = re.compile(r'\\\(|\\.|"', re.S)


def tokens(code):
    """(token, its offset, the bracket around it) for all but comments and the text of strings."""
    brackets, at = [""], 0
    while match := (TEXT if brackets[-1] == '"' else CODE).search(code, at):
        token, at = match.group(), match.end()
        if token == '"' == brackets[-1] or (token in (")", "]", "}") and len(brackets) > 1):
            brackets.pop()
        elif token in ('"', "(", "[", "{", "\\("):
            brackets.append(token)
        if token[0] not in "#\\":
            yield token, match.start(), brackets[-1]


def impure_calls(code):
    found = [("", 0, ""), *tokens(code), ("", 0, "")]
    for (before, _, _), (token, at, bracket), (after, _, _) in zip(found, found[1:], found[2:]):
        is_key = bracket == "{" and before in ("{", ",") and token != "$ENV"
        is_ours = token == "env" and after == "("  # jq's own takes no argument
        if token in IMPURE and not is_key and not is_ours:
            yield code.count("\n", 0, at), token


def programs(file):
    """(first line, code) of each piece of jq in a file."""
    if file.suffix == ".jq":
        return [(1, file.read_text())]
    return [(event.start_mark.line + 1, event.value) for event in yaml.parse(file.read_text(), yaml.CSafeLoader)
            if isinstance(event, yaml.ScalarEvent) and event.tag == "!jq"]


def complaints(file):
    for start, code in programs(file):
        for offset, name in impure_calls(code):
            yield f"{file}:{start + offset}: `{name}` makes a rule impure; pass the value in as data"
    for number, line in enumerate(file.read_text().splitlines(), 1):
        if len(line) > WIDTH:
            yield f"{file}:{number}: longer than {WIDTH} columns"


def main(folders):
    files = [file for folder in folders for file in sorted(Path(folder).rglob("*")) if file.suffix in (".jq", ".yaml")]
    return "\n".join(complaint for file in files for complaint in complaints(file)) or 0


sys.exit(main(sys.argv[1:]))
