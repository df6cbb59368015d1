"""Sends many clusters through one run of each stage, and looks for what must never come out."""
import collections
import json
import re
import subprocess

from generate import MARK

FAMILIES = ["--families", "nvidia,intel,karpenter"]
# What a stage says when a rule is wrong, as opposed to a fault that a rule reports.
RULE_ERROR = re.compile(r"(validator/rules|renderer/templates|statusd/rules|watcher/kinds)/\S+: |crashed")
UNPRINTABLE = re.compile("[\0-\x1f\u202e]")
PREFIX = re.compile(r"round(\d+)-")
SHELLS = {"sh", "bash", "/bin/sh", "/bin/bash"}


def run(verb, rows, *flags):
    """The rows that the stage prints, and what is wrong with its log and status."""
    done = subprocess.run(["rigger", verb, *FAMILIES, *flags], capture_output=True,
                          input="".join(json.dumps(row) + "\n" for row in rows).encode())
    problems = [line for line in done.stderr.decode(errors="replace").split("\n")[:-1] if verb == "watch"
                or RULE_ERROR.search(line) or UNPRINTABLE.search(line) or not line.startswith(f"rigger {verb}: ")]
    if done.returncode not in (0, 1):
        problems.append(f"{verb} ended with {done.returncode}")
    return [json.loads(line) for line in done.stdout.splitlines()], problems


def is_shared(item):
    """The watcher looks for these by name, so they cannot be told apart by it."""
    return item["apiVersion"].endswith(".openshift.io/v1")


def watch(clusters, stored):
    """A whole commit for each cluster. The watcher reads them all as one, told apart by a prefix on each name."""
    items = [item if is_shared(item) else
             {**item, "metadata": {**item["metadata"], "name": f"round{number}-{item['metadata']['name']}"}}
             for number, cluster in enumerate(clusters) for item in cluster]
    rows, problems = run("watch", items, "-f", "-")
    own, common = collections.defaultdict(list), []
    for row in rows[:-1]:
        if stored and row["table"] == "object":
            row["row"].pop("source")  # as if it came from the cluster, where admission may not have seen it
        if found := PREFIX.search(row["key"]):
            own[int(found[1])].append(json.loads(PREFIX.sub("", json.dumps(row))))
        else:
            common.append(row)
    stream = []
    for number, cluster in enumerate(clusters if rows else []):
        wanted = {"class": {row["row"]["class"] for row in own[number] if row["table"] == "node"}}
        kinds = {item["kind"] for item in cluster}
        stream += [row for row in common if row["key"] in wanted.get(row["table"], [row["key"]])
                   and (row["table"] != "object" or row["row"]["kind"] in kinds)]
        stream += [*own[number], {**rows[-1], "commit": number + 1, "whole": True}]
    return stream, problems


def strings(value):
    if isinstance(value, (dict, list)):
        return [text for child in (value.values() if isinstance(value, dict) else value) for text in strings(child)]
    return [value] if isinstance(value, str) else []


def programs(value, arguments):
    """What is run: commands, scripts, and a shell's arguments unless they are all that a user gave as `args`."""
    if isinstance(value, list):
        return [text for child in value for text in programs(child, arguments)]
    if not isinstance(value, dict):
        return []
    found = strings([child for key, child in value.items() if key == "command" or key.endswith(".sh")])
    if SHELLS & set(strings(value.get("command"))) and value.get("args") not in arguments:
        found += strings(value.get("args"))
    return found + programs(list(value.values()), arguments)


def misplaced_text(rows):
    arguments = [section.get("args") for row in rows if row.get("table") == "object"
                 for section in row["row"].get("spec", {}).values() if isinstance(section, dict)]
    made = objects_made(rows)
    in_urls = [[each["apiVersion"], each["kind"], each["metadata"]["name"], each["metadata"].get("namespace")]
               for each in made if each["kind"] != "RuntimeClass"]  # its name is the user's to give
    return ([f"a user's text is run: {text!r}" for text in programs(made, arguments) if MARK in text]
            + [f"a user's text names an object: {text!r}" for text in strings(in_urls) if MARK in text])


def rows_of(table, rows):
    return [row for row in rows if row.get("table") == table and row["row"]]


def objects_made(rows):
    return [each for row in rows_of("desired", rows) for part in row["row"]["parts"]
            for each in part.get("objects", [])]


def through_all(clusters, stored=True):
    """All rows of the last stage, and the problems on the way."""
    rows, problems = watch(clusters, stored)
    for verb, *flags in (["validate"], ["render"], ["upgrade"], ["apply", "--dry-run"], ["status", "--dry-run"]):
        rows, more = run(verb, rows, *flags)
        problems += more
    commits = sum("commit" in row for row in rows)
    if commits != len(clusters):
        problems.append(f"{commits} of {len(clusters)} clusters came through")
    return rows, problems + misplaced_text(rows)
