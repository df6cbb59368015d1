"""After each of a series of random changes, validate and render must give what they give when they start afresh.

usage: increments.py [SEED...]
"""
import json
import random
import sys

from lab import manifests
from lab.manifests import NFD, OWNER

import passes

STEPS = 14
NAMES = ["a", "b", "c", "d"]
STAGES = {"validate": ("verdict", "placement"), "render": ("desired", "placement")}


def maybe(chance, share, fields):
    return fields if chance.random() < share else {}


def node(chance, name):
    owner = chance.choice(NAMES)
    assigned = {OWNER: owner, "rigger/driver": chance.choice([owner, "ClusterPolicy"]),
                "rigger/driver-pool": "gpu_ubuntu22.04", "nvidia.com/gpu.present": "true",
                "nvidia.com/gpu.deploy.driver": "true"}
    return manifests.gpu_node(name, {"pool": chance.choice("xxyz"), f"{NFD}kernel-version.full": chance.choice("12"),
                                     **maybe(chance, 0.3, manifests.ubuntu(24)), **maybe(chance, 0.4, assigned),
                                     **maybe(chance, 0.1, {"nvidia.com/mig.config.state": "failed"})})


def driver(chance, name):
    selects = chance.choice([{"default": True}, {}, {"nodeSelector": {"nvidia.com/gpu.present": "true", "pool": "x"}},
                             *({"nodeSelector": {"pool": pool}} for pool in "xyz")])
    made = manifests.driver(name, **selects, **maybe(chance, 0.3, {"usePrecompiled": True}),
                            **maybe(chance, 0.3, {"secretEnv": "token"}), version=chance.choice(["580.1", "590.1"]))
    made["metadata"] |= maybe(chance, 0.1, {"deletionTimestamp": "2026-01-01T00:00:00Z"})
    return made


def policy(chance, own_driver):
    made = manifests.policy(["devicePlugin"], own_driver=own_driver)
    made["spec"]["driver"] |= maybe(chance, 0.3, {"usePrecompiled": True})
    return made


def overlay(chance, name):
    nodes = {"pool": "x"} if name == "first" else chance.choice([None, {"pool": "x"}, {"pool": "y"}])
    select = json.dumps({"kind": "DaemonSet"} | ({"nodes": nodes} if nodes else {}))
    return {"apiVersion": "v1", "kind": "ConfigMap",
            "metadata": {"name": name, "namespace": "gpu-operator", "labels": {"rigger/overlay": "true"}},
            "data": {"select": select, "jq": f'.spec.template.metadata.labels.{name} = "{chance.choice(NAMES)}"'}}


def secret(_chance, name):
    return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name, "namespace": "gpu-operator"}}


def deploy(objects):
    """Does what the applier would: it writes the DaemonSets, and the nodes' labels but for the gated ones."""
    rows = run("render", run("validate", watched(list(objects.values()), 0)))
    objects |= {each["metadata"]["name"]: each for each in passes.objects_made(rows) if each["kind"] == "DaemonSet"}
    placements = tables(rows, ["placement"])
    for row in passes.rows_of("node", rows):
        node = objects[row["key"]]
        placement = placements.get(("placement", f"nvidia/{row['row']['class']}"), {})
        labels = node["metadata"]["labels"] | placement.get("labels", {})
        kept = {key: value for key, value in labels.items() if value is not None}
        objects[row["key"]] = {**node, "metadata": {**node["metadata"], "labels": kept}}


def clusters(seed):
    """Odd seeds have NVIDIADrivers, and even ones the ClusterPolicy's own driver. Many changes only move a node, as
    the stages then have the least reason to run a rule."""
    chance = random.Random(seed)
    makers = {**dict.fromkeys((f"node-{number}" for number in range(6)), node), "token": secret, "first": overlay,
              "second": overlay, **dict.fromkeys(NAMES if seed % 2 else NAMES[:1], driver)}
    objects = {name: make(chance, name) for name, make in makers.items() if chance.random() < 0.6}
    objects |= {"policy": policy(chance, seed % 2 == 0), "anchor": node(chance, "anchor"),
                "first": overlay(chance, "first")}
    for step in range(STEPS):
        yield list(objects.values())
        name, turn = chance.choice(list(makers)), chance.random()
        if step % 4 == 1:
            deploy(objects)
        elif turn < 0.35:
            name = f"node-{chance.randrange(6)}"
            like = chance.choice([each for each in objects.values() if each["kind"] == "Node"])
            objects[name] = {**like, "metadata": {**like["metadata"], "name": name}}
        elif turn < 0.45:
            objects["policy"] = policy(chance, chance.random() < (0.2 if seed % 2 else 0.8))
        elif turn < 0.6:
            objects.pop(name, None)
        else:
            objects[name] = makers[name](chance, name)


def run(verb, rows, *flags):
    made, problems = passes.run(verb, rows, *flags)
    if problems:
        sys.exit("\n".join(problems))
    return made


def watched(cluster, number):
    rows = run("watch", cluster, "-f", "-")
    for row in rows[:-1]:
        row["row"].pop("source", None)  # An object's line moves with every other object.
    return [*rows[:-1], {**rows[-1], "commit": number + 1, "epoch": "1"}]


def commits(rows):
    ends = [at + 1 for at, row in enumerate(rows) if "commit" in row]
    return [rows[start:end] for start, end in zip([0, *ends], ends)]


def tables(rows, names):
    return {(row["table"], row["key"]): row["row"] for row in rows if row.get("table") in names and row["row"]}


def check(seed):
    """Each commit is whole, so a stage prints all its rows after it, and yet works only on those that have changed."""
    given = [watched(cluster, number) for number, cluster in enumerate(clusters(seed))]
    for verb, names in STAGES.items():
        running = commits(run(verb, [row for commit in given for row in commit]))
        assert len(running) == STEPS
        for step, commit in enumerate(given):
            fresh, kept = tables(run(verb, commit), names), tables(running[step], names)
            assert fresh
            for key in sorted({*fresh, *kept}):
                if fresh.get(key) != kept.get(key):
                    sys.exit(f"seed {seed}, step {step}, {verb}, {key}:\nfresh:   {json.dumps(fresh.get(key))}\n"
                             f"running: {json.dumps(kept.get(key))}")
        given = running


for argument in sys.argv[1:] or ["1", "2"]:
    check(int(argument))
