"""Runs a seeded sample of the fault suite, or all of it, or the named runs. Prints TAP."""
import argparse
import os
import random
import re
import sys
import time
from collections import Counter
from itertools import zip_longest
from pathlib import Path

from lab.idle import HORIZON
from lab.operator import RIGGER

from .cases import KINDS, cases_of, kind_of, name_of, parse, suits_sample
from .pool import Pool
from .runs import run
from .scenarios import LONG, SCENARIOS
from .world import Settings


def parse_options():
    parser = argparse.ArgumentParser(prog="faults", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="a run, as printed: upgrade/refuse/409/7")
    add("--all", action="store_true", help="every run, in a seeded order")
    add("--seed", type=int, default=1)
    add("--each", type=int, default=os.environ.get("FAULTS_EACH", 3),
        help="runs of each kind of fault in the sample (FAULTS_EACH, or 3)")
    add("--scenarios", nargs="+", choices=[*SCENARIOS, "walk"],
        help=f"all by default, but a sample of 3 of each kind or fewer leaves out {', '.join(LONG)}")
    add("--match", default="", metavar="REGEX", help="only runs whose name has this")
    add("--shard", default="1/1", metavar="K/N", help="only the Kth of N parts, as for one of N machines")
    add("--jobs", type=int, default=os.environ.get("JOBS") or 2, help="labs that run at a time (JOBS, or 2)")
    add("--patience", type=int, default=os.environ.get("PATIENCE", 180), help="seconds that rigger has to recover")
    add("--quiet", type=float, default=os.environ.get("QUIET", HORIZON),
        help="a run ends when rigger is idle, with no timer due within so many seconds")
    add("--evidence", type=Path, default=RIGGER.parents[1] / "faults", help="where failed runs leave their logs")
    options = parser.parse_args()
    is_small = options.each <= 3 and not options.all
    options.scenarios = options.scenarios or [each for each in (*SCENARIOS, "walk") if not (is_small and each in LONG)]
    return options


def choose(options, clean):
    def lot(case):
        """Each run draws its own, so the order holds when a clean run makes a request more or less."""
        return random.Random(f"{options.seed} {name_of(case)}").random()

    shard, shards = map(int, options.shard.split("/"))
    cases = [case for scenario in options.scenarios for case in cases_of(scenario, clean.get(scenario))
             if re.search(options.match, name_of(case)) and int(lot(case) * shards) == shard - 1]
    cases.sort(key=lot)
    if options.all:
        return cases
    suited = [case for case in cases if suits_sample(case, clean.get(case[0]))]
    by_kind = [[case for case in suited if kind_of(case) == kind][:options.each] for kind in KINDS]
    return [case for turn in zip_longest(*by_kind) for case in turn if case]


def comment(text):
    print("".join(f"# {line}\n" for line in text.splitlines()), end="", flush=True)


def show(number, result):
    struck = f", struck {result.planned - len(result.spared)} of {result.planned}" if result.planned else ""
    skip = " # SKIP the run had no such request or message" if result.verdict == "struck nothing" else ""
    print(f"{'not ok' if result.verdict == 'failed' else 'ok'} {number} {name_of(result.case)} "
          f"({result.seconds:.0f} s{struck}){skip}")
    comment("".join(f"never made: {target}\n" for target in result.spared) + result.report)


def summary(results):
    verdicts = Counter(result.verdict for result in results)
    planned, spared = sum(result.planned for result in results), sum(len(result.spared) for result in results)
    return (f"{len(results)} runs, {verdicts['passed']} passed, {verdicts['failed']} failed, "
            f"{verdicts['struck nothing']} struck nothing"
            + (f"; {planned - spared} of {planned} requests struck" if planned else ""))


def run_all(pool, cases, clean):
    print(f"1..{len(cases)}", flush=True)
    results, start = [], time.monotonic()
    for result in pool.each(run, [(case, clean.get(case[0])) for case in cases]):
        results.append(result)
        show(len(results), result)
    for kind in KINDS:
        if of_kind := [result for result in results if kind_of(result.case) == kind]:
            comment(f"{kind}: {summary(of_kind)}")
    comment(f"all, in {time.monotonic() - start:.0f} s: {summary(results)}")
    return 1 if any(result.verdict == "failed" for result in results) else 0


def main():
    options = parse_options()
    named = list(map(parse, options.names))
    scenarios = {case[0] for case in named} or set(options.scenarios)
    settings = Settings(options.patience, options.quiet, options.evidence)
    with Pool(min(options.jobs, len(named) or options.jobs), settings) as pool:
        clean = {}
        for result in pool.each(run, [((scenario, "clean"),) for scenario in SCENARIOS if scenario in scenarios]):
            if result.verdict == "failed":
                print("1..1")
                show(1, result)
                return 1
            clean[result.case[0]] = result.outcome
        return run_all(pool, named or choose(options, clean), clean)


sys.exit(main())
