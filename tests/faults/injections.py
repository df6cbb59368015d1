"""The faults. Each takes the world and a scenario's act, and performs the act with something going wrong.

Each returns a function that tells, once the run is over, whether the fault did happen.
"""
import os
import signal
import time

from .relay import Relay, hang_up
from .targets import Aimed

STAGES = ("watch", "validate", "render", "upgrade", "apply", "status")


def _always():
    return True


def _aim(world, action, targets):
    fault = Aimed(action, targets)
    world.proxy.faults.append(fault)
    return fault


def _await_strike(world, fault):
    """False if the run ends without the request."""
    world.wait("the request to strike", lambda: fault.has_struck.wait(3) or world.is_over(), step=0)
    return bool(fault.struck)


def _kill(world, stage):
    os.kill(world.rigger.stage(stage)[0], signal.SIGKILL)
    if stage == "run":
        world.stop()
        world.start()


def kill(world, act, stage, moment, targets):
    """Kills a stage at a write: before the server has it, or before its reply arrives."""
    fault = _aim(world, {"before": "hang", "after": "hold-reply"}[moment], targets)
    act()
    if _await_strike(world, fault):
        resource = fault.struck[0].resource
        writer = "status" if resource == "events" or resource.endswith("/status") else "apply"
        _kill(world, writer if stage == "writer" else stage)
    fault.released.set()
    return lambda: fault.struck


def delay(world, act, resource):
    world.proxy.shapings[resource].delay = 0.7
    act()
    return lambda: world.proxy.shapings[resource].events


def _unseen(world, act, resource):
    """Does the act, and lets rigger do all it can, while it hears nothing of one kind, not even its own writes."""
    world.proxy.shapings[resource].held = True
    act()
    world.wait(f"a watch of {resource}", lambda: resource in world.proxy.watched())
    world.await_idle()


def withhold(world, act, resource):
    _unseen(world, act, resource)
    withheld = world.proxy.shapings[resource].events
    world.proxy.shapings[resource].held = False
    return lambda: withheld


def miss(world, act, resource, ending):
    """The withheld events never come: the watch is cut, or gets a 410 as an event or as the next watch's status."""
    _unseen(world, act, resource)
    if ending == "gone":
        world.proxy.inject("410", verb="watch", resource=resource)
    world.proxy.end_watches("expire" if ending == "expire" else "cut", resource)
    world.proxy.shapings[resource].held = False
    return _always


def break_list(world, act, resource, action):
    """After missed events, the new list fails on its second page."""
    _unseen(world, act, resource)
    world.proxy.page_size = 1
    fault = world.proxy.inject(action, verb="list", resource=resource, uri="continue=")
    world.proxy.end_watches("expire", resource)
    world.proxy.shapings[resource].held = False
    _await_strike(world, fault)
    return lambda: fault.struck


def _await_address(world, stage):
    path = os.path.join(world.bus(), stage)
    world.wait(f"{stage} to listen", lambda: os.path.exists(path))
    return path


def _kill_reader_of(world, stage):
    _kill(world, STAGES[STAGES.index(stage) + 1])


def break_dial(world, act, stage):
    """A dial is given up while the stage is too slow to greet it. Then the next stage has to dial again."""
    path, pid = _await_address(world, stage), world.rigger.stage(stage)[0]
    os.kill(pid, signal.SIGSTOP)
    act()
    hang_up(path, "ungreeted")
    _kill_reader_of(world, stage)
    os.kill(pid, signal.SIGCONT)
    return _always


def lose_message(world, act, stage, nth, extent):
    """The next stage misses this one's nth message; or that one and the rest, to the last."""
    relay = Relay(_await_address(world, stage))
    _kill_reader_of(world, stage)
    world.wait("the reader to dial again", relay.dialled.is_set)
    world.await_idle()
    relay.lose(nth, all_after=extent == "rest")
    act()
    return lambda: relay.close() or relay.lost.is_set()


def freeze(world, act, stage):
    """A stage is stopped through a burst of more commits than the bus holds."""
    pid = world.rigger.stage(stage)[0]
    os.kill(pid, signal.SIGSTOP)
    act()
    node = next(name for name in ("gpu-3", "mi-2") if world.api.get("nodes", name))  # Each scenario keeps one of them.
    for product in [*(f"model-{number}" for number in range(300)), None]:
        world.api.patch("nodes", node, {"metadata": {"labels": {"nvidia.com/gpu.product": product}}})
        time.sleep(0.025)  # or the watcher would put several into one commit
    if pid in world.rigger.pids():
        os.kill(pid, signal.SIGCONT)
    return _always


def refuse(world, act, action, targets):
    """Each of the requests fails once. One that hangs is left hanging: rigger has to give up on it by itself."""
    fault = _aim(world, action, targets)
    act()
    return lambda: fault.struck


def rotate_token(world, act, targets):
    """The token is replaced while a write that carries the old one is on its way."""
    fault = _aim(world, "hold", targets)
    act()
    _await_strike(world, fault)
    world.rotate_token()
    world.proxy.end_watches("cut")
    fault.released.set()
    return lambda: fault.struck
