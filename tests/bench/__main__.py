"""Measures rigger, and another operator if one is given, each on a control plane of its own."""
import argparse
import shlex
import sys
import traceback
from pathlib import Path

from lab.operator import RIGGER_RUN

from . import commands, costs, device_plugin, gpus, growth, live, report, staged, upgrade

SECTIONS = {"live": live.costs, "fleet": costs.fleet_costs, "sizes": costs.sizes, "drivers": costs.many_drivers,
            "churn": costs.churn, "upgrade": upgrade.rollout, "staged": staged.rollout,
            "explain": commands.explaining, "offline": commands.offline, "admission": commands.admission,
            "gpus": gpus.counting, "growth": growth.costs, "plugin": device_plugin.costs}
COMPARABLE = ("live", "fleet", "sizes", "drivers", "churn", "upgrade")


def parse_options():
    parser = argparse.ArgumentParser(prog="bench", description=__doc__,
                                     formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS), help="the sections to run")
    parser.add_argument("--other", metavar="COMMAND", type=shlex.split, help="a second operator's command line")
    parser.add_argument("--compare", nargs="+", choices=COMPARABLE, default=["live", "fleet"],
                        help="the sections it runs")
    parser.add_argument("--nodes", type=int, default=1000, help="the fleet's size")
    parser.add_argument("--sizes", type=int, nargs=2, default=[100, 5000], help="the two fleets that `sizes` compares")
    parser.add_argument("--window", type=int, default=20, help="seconds of each idle stretch")
    parser.add_argument("--drivers", type=int, default=200, help="compared with a tenth as many")
    parser.add_argument("--minutes", type=int, default=60, help="of churn, replayed without the pauses")
    parser.add_argument("--upgrade-nodes", type=int, default=100, help="the size of the fleet that is upgraded")
    parser.add_argument("--staged-nodes", type=int, default=1000, help="the size of the fleet with a staged rollout")
    parser.add_argument("--output", type=Path, default="build/bench", help="writes OUTPUT.md and OUTPUT.svg")
    return parser.parse_args()


def main():
    options = parse_options()
    operators = {"rigger": RIGGER_RUN} | ({"other": options.other} if options.other else {})
    runs = [(section, operator) for section in options.only for operator in operators
            if operator == "rigger" or section in options.compare]
    figures, failed = {}, []
    for section, operator in runs:
        try:
            for name, unit, value in SECTIONS[section](operators[operator], options):
                print(f"{operator}: {name}: {value:.4g} {unit}", file=sys.stderr)
                figures.setdefault((name, unit), {})[operator] = value
        except Exception:  # the other sections' figures took long to get, and are still good
            traceback.print_exc()
            failed.append(f"{section} of {operator}")
    table = f"At {options.nodes:,} nodes; times in ms are medians.\n\n{report.table(figures, list(operators))}\n"
    options.output.with_suffix(".md").write_text(table)
    options.output.with_suffix(".svg").write_text(report.plot(figures, list(operators)))
    print(f"\n{table}\nThe plot is {options.output.with_suffix('.svg')}")
    return f"bench: not finished: {', '.join(failed)}" if failed else 0


sys.exit(main())
