"""One run on one lab, from an empty cluster to the oracle's verdict."""
import time
from dataclasses import dataclass, field

from . import injections, walks
from .cases import name_of, targets_in
from .scenarios import SCENARIOS
from .targets import Aimed
from .world import FAILURES, Outcome


@dataclass
class Result:
    case: tuple
    verdict: str = "passed"  # or "failed", or "struck nothing"
    seconds: float = 0
    planned: int = 0  # requests
    spared: list = field(default_factory=list)  # those of them that the run did not make
    report: str = ""
    outcome: Outcome = None  # of a clean run


def _prepare(world, scenario):
    act = SCENARIOS[scenario](world)
    world.mark()
    return act


def _clean(world, scenario):
    with world.fresh():
        _prepare(world, scenario)()
        world.wait("rigger to act", lambda: any(each.writes for each in world.proxy.log))
        return world.outcome()


def _faulty(world, case, clean):
    """False if the fault had nothing to strike."""
    scenario, fault, *arguments = case
    if targets := targets_in(case, clean):
        arguments[-1] = targets
    with world.fresh():
        happened = getattr(injections, fault)(world, _prepare(world, scenario), *arguments)
        world.judge(clean.state, clean.harm, clean.watched)
        return bool(happened())


def run(world, case, clean=None):
    """The case (SCENARIO, "clean") gives the outcome that the scenario's other runs take as `clean`."""
    scenario, fault, *arguments = case
    result, start = Result(case), time.monotonic()
    world.evidence = world.settings.evidence / name_of(case).replace("/", "-")
    try:
        if fault == "clean":
            result.outcome = _clean(world, scenario)
        elif scenario == "walk":
            getattr(walks, fault)(world, *arguments)
        elif not _faulty(world, case, clean):
            result.verdict = "struck nothing"
    except FAILURES as error:
        result.verdict, result.report = "failed", world.explain(error)
    for aimed in (each for each in world.proxy.faults if isinstance(each, Aimed)):
        result.planned, result.spared = len(aimed.targets), sorted(aimed.spared)
    result.seconds = time.monotonic() - start
    return result
