"""The measures that any operator for NVIDIADriver can be put through. Each yields (name, unit, value)."""
import time

from lab.cluster import Cluster
from lab.manifests import DRIVERS, OWNER, image_of

from .fleet import Fleet
from .meter import Metered, reaction_ms, timed


def _rows(name, bill, *items):
    return [(f"{name}: {'CPU' if item == 'cpu' else item}", "s" if item == "cpu" else "", bill[item]) for item in items]


def _install(fleet, operator):
    seconds = timed(fleet.await_deployed)
    fleet.report_daemonsets()
    bill = operator.bill()
    _calm(fleet, operator)
    return [("install: time", "s", seconds), *_rows("install", bill, "cpu", "writes")]


def _calm(fleet, operator):
    fleet.report_daemonsets()
    operator.bill()


def _edit_ms(fleet):
    return reaction_ms(fleet.api, "daemonsets", lambda turn: fleet.set_version(f"600.{turn}"),
                       lambda turn, daemonset: f":600.{turn}-" in image_of(daemonset))


def _new_node_ms(fleet):
    def is_labelled(turn, node):
        return node["metadata"]["name"] == f"node-{fleet.size + turn}" and OWNER in node["metadata"]["labels"]

    return reaction_ms(fleet.api, "nodes", lambda turn: fleet.api.create(fleet.node(fleet.size + turn)), is_labelled)


def _floor_ms(fleet):
    """An edit with no operator: the benchmark itself writes the resource and then the DaemonSet."""
    name = fleet.api.items("daemonsets", DRIVERS)[0]["metadata"]["name"]

    def write_both(turn):
        fleet.set_version(f"700.{turn}")
        fleet.api.patch("daemonsets", name, {"spec": {"minReadySeconds": 1 + turn}})

    return reaction_ms(fleet.api, "daemonsets", write_both,
                       lambda turn, daemonset: daemonset["spec"].get("minReadySeconds") == 1 + turn)


def _heartbeat(fleet, turn):
    moment = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(1e9 + turn))
    condition = {"type": "Ready", "status": "True", "lastHeartbeatTime": moment}
    fleet.api.patch("nodes", f"node-{turn % fleet.size}/status", {"status": {"conditions": [condition]}})


def _relabel(fleet, turn):
    fleet.api.patch("nodes", f"node-{turn % fleet.size}", {"metadata": {"labels": {"team": f"team-{turn}"}}})


def _background(fleet, operator, window):
    time.sleep(window)
    yield from _rows(f"idle for {window} s", operator.bill(), "cpu", "requests")
    for turn in range(1000):
        _heartbeat(fleet, turn)
    yield from _rows("1,000 heartbeats", operator.bill(), "cpu")
    for turn in range(100):
        _relabel(fleet, turn)
        time.sleep(0.1)
    yield from _rows("100 unrelated label edits", operator.bill(), "cpu", "requests")
    fleet.report_daemonsets(unready=1)
    operator.bill()
    time.sleep(window)
    yield from _rows(f"one pod unready for {window} s", operator.bill(), "requests")
    _calm(fleet, operator)


def fleet_costs(command, options):
    with Cluster(controllers=False) as cluster:
        fleet = Fleet(cluster.api, options.nodes).create()
        with Metered(cluster, command) as operator:
            yield from _install(fleet, operator)
            yield from _background(fleet, operator, options.window)
            yield "an edit reaches the DaemonSet", "ms", _edit_ms(fleet)
            _calm(fleet, operator)
            yield "a new node is labelled", "ms", _new_node_ms(fleet)
            _calm(fleet, operator)
            yield "memory, steady", "MB", operator.memory()
            yield "memory, peak", "MB", operator.peak
        with Metered(cluster, command) as operator:
            yield from _rows("restart", operator.bill(), "cpu", "writes")
        yield "floor: two bare writes", "ms", _floor_ms(fleet)


def sizes(command, options):
    """What grows with the fleet."""
    memory = {}
    for size in options.sizes:
        with Cluster(controllers=False) as cluster:
            fleet = Fleet(cluster.api, size).create()
            with Metered(cluster, command) as operator:
                _install(fleet, operator)
                yield f"{size:,} nodes: an edit", "ms", _edit_ms(fleet)
                _calm(fleet, operator)
                yield f"{size:,} nodes: a new node", "ms", _new_node_ms(fleet)
                _calm(fleet, operator)
                memory[size] = operator.memory()
                yield f"{size:,} nodes: memory", "MB", memory[size]
    small, large = options.sizes
    yield "memory for each further node", "KB", 1024 * (memory[large] - memory[small]) / (large - small)


def many_drivers(command, options):
    """The same nodes, split among ten times as many drivers."""
    for pools in (options.drivers // 10, options.drivers):
        with Cluster(controllers=False) as cluster:
            fleet = Fleet(cluster.api, 2 * options.drivers, pools).create()
            with Metered(cluster, command) as operator:
                rows = _install(fleet, operator)
                rows += [("an edit", "ms", _edit_ms(fleet)), ("memory", "MB", operator.memory())]
        yield from ((f"{pools} drivers: {name}", unit, value) for name, unit, value in rows)


def _churn_minute(fleet, minute):
    """A busy minute: five nodes are replaced, fifty report, ten are relabelled, and a driver is edited."""
    for turn in range(5 * minute, 5 * minute + 5):
        if minute:
            fleet.api.delete("nodes", f"node-{fleet.size + turn - 5}")
        fleet.api.create(fleet.node(fleet.size + turn))
    for turn in range(50):
        _heartbeat(fleet, 50 * minute + turn)
    for turn in range(10):
        _relabel(fleet, 10 * minute + turn)
    fleet.set_version(f"800.{minute}", minute % fleet.pools)
    fleet.report_daemonsets()


def churn(command, options):
    with Cluster(controllers=False) as cluster:
        fleet = Fleet(cluster.api, options.nodes).create()
        with Metered(cluster, command) as operator:
            _install(fleet, operator)
            for minute in range(options.minutes):
                _churn_minute(fleet, minute)
                if (minute + 1) % max(options.minutes // 4, 1) == 0:
                    operator.rest()
                    yield f"churn: memory after minute {minute + 1}", "MB", operator.memory()
