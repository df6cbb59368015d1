"""How the cost of the stages grows with their input. They run as filters on files, with no control plane."""
import json
import resource
import subprocess

from lab import manifests
from lab.manifests import NFD
from lab.operator import RIGGER, environment

STAGES = (["validate"], ["render"], ["upgrade"], ["apply", "--dry-run"], ["status", "--dry-run"])
JOINS = 2000


def _cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _run(words, given):
    """The stage's output, and the seconds of CPU that it and its children took."""
    before = _cpu()
    done = subprocess.run([RIGGER, *words], input=given, env=environment("/dev/null"), capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"rigger {words[0]} ended with {done.returncode}: {done.stderr[-1000:]}")
    return done.stdout, _cpu() - before


def _watched(objects):
    return _run(["watch", "-f", "-"], json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))[0]


def _through(stream, stages=STAGES):
    seconds = {}
    for words in stages:
        stream, seconds[words[0]] = _run(words, stream)
    return seconds


def drivers(count):
    """Each NVIDIADriver has a node of its own."""
    pools = [{"pool": f"pool-{number}"} for number in range(count)]
    return _watched([manifests.policy(), *(manifests.gpu_node(f"node-{pool['pool']}", pool) for pool in pools),
                     *(manifests.driver(pool["pool"], nodeSelector=pool) for pool in pools)])


def classes(count):
    """Each node has a kernel of its own, under a ClusterPolicy with its own driver."""
    nodes = [manifests.gpu_node(f"node-{number}", {f"{NFD}kernel-version.full": f"5.15.0-{number}"})
             for number in range(count)]
    return _watched([manifests.policy(manifests.OPERANDS, own_driver=True), *nodes])


def joins(stream, count):
    """Commits that follow the stream, in each of which a node like its first one joins."""
    rows = [json.loads(line) for line in stream.splitlines()]
    node = next(row for row in rows if row.get("table") == "node")
    return "".join(f"{json.dumps({**node, 'key': f'joined-{number}'})}\n"
                   f"{json.dumps({**rows[-1], 'commit': number + 2, 'whole': False})}\n" for number in range(count))


def overlays(count):
    """Each `jq` overlay changes every object of a ClusterPolicy with its driver and operands."""
    maps = [{"apiVersion": "v1", "kind": "ConfigMap",
             "metadata": {"name": f"note-{number}", "namespace": "gpu-operator", "labels": {"rigger/overlay": "true"}},
             "data": {"select": "{}", "jq": f'.metadata.annotations["example.com/note-{number}"] = "yes"'}}
            for number in range(count)]
    return _watched([manifests.policy(manifests.OPERANDS, own_driver=True), manifests.gpu_node("node"), *maps])


def costs(_command, _options):
    for count in (200, 2000):
        for stage, seconds in _through(drivers(count)).items():
            yield f"{count:,} NVIDIADrivers: {stage}, CPU", "s", seconds
    for count in (200, 2000):
        stream = classes(count)
        before, after = _through(stream, STAGES[:2]), _through(stream + joins(stream, JOINS), STAGES[:2])
        for stage in before:
            # The difference of two runs can be below their noise.
            yield f"{count:,} classes: a node joins, {stage}", "ms", max(after[stage] - before[stage], 0) * 1000 / JOINS
    for count in (10, 100):
        yield f"{count} jq overlays: render, CPU", "s", _through(overlays(count), STAGES[:2])["render"]
