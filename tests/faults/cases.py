"""Every run of the suite. A case is a tuple of words and numbers; joined by slashes it is the run's name."""
from itertools import product

from .injections import STAGES
from .scenarios import LONG
from .targets import is_certain, lane_of

KINDS = {"kill": ("kill",), "stale": ("delay", "withhold"),
         "missed": ("miss", "break_list", "lose_message", "break_dial", "freeze"),
         "errors": ("refuse", "rotate_token"), "walks": ("wander", "undo")}
WATCHED = ("nodes", "pods", "daemonsets", "controllerrevisions", "nvidiadrivers", "clusterpolicies", "serviceaccounts",
           "maintenancepolicies")
WATCHED_FOR_AMD = ("nodes", "pods", "daemonsets", "deviceconfigs", "modules", "nodemodulesconfigs")
ERRORS = ("409", "429", "500", "403", "reset", "hang")
VICTIMS = (*STAGES, "run")
WALKS = 24
# Over how many runs one error is dealt out to a scenario's requests.
LANES = {"install": 16, "edit": 6, "delete": 4, "takeover": 16, "upgrade": 12, "staged": 16, "rollback": 12,
         "amd": 12}


def _faults(scenario, clean):
    watched = WATCHED_FOR_AMD if scenario == "amd" else WATCHED
    yield from product(["delay", "withhold"], [resource for resource in watched if resource in clean.changed])
    if scenario == "recreate":
        return
    yield from product(["kill"], ["writer"], ["before", "after"], clean.writes)
    yield from (("kill", VICTIMS[lane_of(write, len(VICTIMS)) - 1], "after", write) for write in clean.writes)
    yield from product(["miss"], [each for each in watched if each != "maintenancepolicies" or scenario in LONG],
                       ["cut", "expire", "gone"])
    resource = "deviceconfigs" if scenario == "amd" else "nvidiadrivers"
    yield from product(["break_list"], ["nodes", resource, "daemonsets", "pods"], ["410", "reset", "truncate"])
    yield from product(["lose_message"], STAGES[:-1], [1, 3], ["one", "rest"])
    yield from product(["break_dial"], STAGES[:-1])
    yield from product(["freeze"], STAGES)
    yield from product(["refuse"], ERRORS, {lane_of(request, LANES[scenario]) for request in clean.requests})
    yield from product(["rotate_token"], [write for write in clean.writes if lane_of(write, 8) == 1])


def cases_of(scenario, clean):
    """`clean` is the scenario's outcome with no fault; the walks have none."""
    if scenario == "walk":
        return list(product([scenario], KINDS["walks"], range(WALKS)))
    return [(scenario, *fault) for fault in _faults(scenario, clean)]


def targets_in(case, clean):
    """The requests that a run is to strike, if it is aimed at any."""
    scenario, fault, *arguments = case
    if fault == "refuse":
        return [request for request in clean.requests if lane_of(request, LANES[scenario]) == arguments[-1]]
    return arguments[-1:] if fault in ("kill", "rotate_token") else []


def suits_sample(case, clean):
    """It is sure to strike, and does not wait for one of rigger's timeouts."""
    if case[1] == "lose_message":
        return case[3] == 1
    targets = targets_in(case, clean)
    return "hang" not in case and (not targets or any(map(is_certain, targets)))


def name_of(case):
    return "/".join(map(str, case))


def parse(name):
    return tuple(int(word) if word.isdigit() else word for word in name.split("/"))


def kind_of(case):
    return next(kind for kind, faults in KINDS.items() if case[1] in faults)
