"""Feeds the rules random resources that their CRDs admit, hostile text among them.

No rule may fail, no stage may crash, and no user's text may be run, name an object or break a line of a log.
A batch is known by its seed: repeat a failed one with --seed and the same --rounds.
"""
import argparse
import collections
import itertools
import json
import random
import sys
import time

import generate
import passes
import reviews


def run_batch(seed, rounds, tally):
    """The problems. `tally` counts how far things got."""
    rng = random.Random(seed)
    rows, problems = passes.through_all([generate.cluster(rng) for _ in range(rounds)], stored=seed % 4 != 0)
    for row in passes.rows_of("verdict", rows):
        tally[row["key"].split("/")[0], "accepted" if row["row"]["accepted"] else "refused"] += 1
    for row in passes.rows_of("report", rows):
        tally[row["key"].split("/")[0], "reported"] += 1
    for each in passes.objects_made(rows):
        tally["objects", "with hostile text" if generate.MARK in json.dumps(each) else "plain"] += 1
    for response in reviews.review(rng, rounds):
        tally["reviews", "patched" if "patch" in response else "allowed" if response["allowed"] else "refused"] += 1
        if not response["allowed"] and response["status"]["code"] != 403:
            problems.append(response["status"]["message"])
    return problems


def never_reached(tally):
    resources = ["ClusterPolicy", "GPUCluster", "NVIDIADriver", "NodePool", *generate.PLUGINS]
    goals = [*itertools.product(resources, ["accepted", "reported"]), ("objects", "with hostile text"),
             ("reviews", "patched"), ("reviews", "refused")]
    return [f"no case reached: {' '.join(goal)}" for goal in goals if not tally[goal]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the first batch")
    parser.add_argument("--rounds", type=int, default=40, help="clusters in a batch")
    parser.add_argument("--seconds", type=float, default=0, help="start further batches for so long")
    options = parser.parse_args()
    tally, failed, end = collections.Counter(), False, time.monotonic() + options.seconds
    for seed in itertools.count(options.seed):
        for problem in sorted(set(run_batch(seed, options.rounds, tally))):
            print(f"seed {seed}: {problem}", flush=True)
            failed = True
        tally["clusters", "made"] += options.rounds
        if time.monotonic() >= end:
            break
    print(*(f"{count} {' '.join(what)}" for what, count in sorted(tally.items())), *never_reached(tally), sep="\n")
    return 1 if failed or never_reached(tally) else 0


sys.exit(main())
