#!/usr/bin/env python3
"""Writes docs/images/fleet-map.svg: what `rigger fleet --group-by rack` prints for a made-up fleet of 1,440 nodes.

Run it after `make`. It needs no cluster. The picture has the count of GPUs, the map and its legend.
"""
import contextlib
import html
import json
import os
import pty
import random
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Iterator

HERE = Path(__file__).resolve().parent
RIGGER = HERE.parents[1] / "build/bin/rigger"
GPU = "nvidia.com/gpu"
DISCOVERED = {"pci-10de.present": "true", "kernel-version.full": "6.8.0", "system-os_release.ID": "ubuntu",
              "system-os_release.VERSION_ID": "24.04"}
RACKS, RACK_NODES, COLUMNS = 36, 40, 110
CELL_WIDTH, LINE_HEIGHT, MARGIN = 8.4, 18, 14
COLOURS = {"": "#d8dee9", "1": "#ffffff", "2": "#8892a0", "31": "#ff6b6b", "32": "#69c380", "33": "#f2c94c"}
Manifest = dict[str, Any]


def node(name: str, rack: int, state: str) -> Manifest:
    labels = {"rack": f"rack-{rack}", f"{GPU}.product": "NVIDIA-H100-80GB-HBM3", f"{GPU}.count": "8"}
    labels |= {f"feature.node.kubernetes.io/{key}": value for key, value in DISCOVERED.items()}
    cordoner = {"upgrade": "rigger", "cordoned": "kubectl"}.get(state)
    managed = [{"manager": cordoner, "fieldsV1": {"f:spec": {"f:unschedulable": {}}}}] if cordoner else []
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels, "managedFields": managed},
            "spec": {"unschedulable": bool(cordoner)},
            "status": {"capacity": {GPU: "8"}, "allocatable": {GPU: "7" if state == "fault" else "8"},
                       "conditions": [{"type": "Ready", "status": "Unknown" if state == "down" else "True"}]}}


def policy() -> Manifest:
    operands = ("driver", "toolkit", "devicePlugin", "dcgm", "dcgmExporter", "gfd", "migManager", "nodeStatusExporter")
    spec = {"operator": {}, "daemonsets": {}, "validator": {"repository": "example.com", "image": "a", "version": "1"}}
    return {"apiVersion": "nvidia.com/v1", "kind": "ClusterPolicy", "metadata": {"name": "cluster-policy"},
            "spec": spec | dict.fromkeys(operands, {"enabled": False})}


def job(name: str, gpus: int) -> Manifest:
    container = {"name": "train", "image": "train", "resources": {"limits": {GPU: str(gpus)}}}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "namespace": "research"},
            "spec": {"nodeName": name, "containers": [container]}}


def fleet() -> Iterator[Manifest]:
    """Most racks train and some serve. One is being upgraded, and half of another has lost its power."""
    yield policy()
    chance = random.Random(16)
    for rack in range(1, RACKS + 1):
        for place in range(RACK_NODES):
            state = chance.choices(["well", "fault", "cordoned"], [400, 2, 1])[0]
            gpus = chance.choice([0, 2, 4, 8]) if rack > 26 else chance.choices([8, 0], [30, 1])[0]
            if rack == 12 and place < 24:
                state, gpus = "upgrade" if place >= 16 else "well", 0
            elif rack == 23 and place >= 20:
                state, gpus = "down", 0
            yield node(f"gpu-{rack}-{place}", rack, state)
            if gpus:
                yield job(f"gpu-{rack}-{place}", min(gpus, 7) if state == "fault" else gpus)


def on_terminal(words: list[str]) -> str:
    """What the command prints where it may use colour."""
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "", "COLUMNS": str(COLUMNS)}
    printed = b""
    with subprocess.Popen(words, stdout=theirs, env=environment) as process:
        os.close(theirs)
        with contextlib.suppress(OSError):  # A terminal reports its end as an error.
            while chunk := os.read(ours, 65536):
                printed += chunk
    if process.returncode:
        raise SystemExit(f"{words[0]} failed")
    return printed.decode().replace("\r", "")


def svg_line(line: str, number: int) -> Iterator[str]:
    """Each word is stretched to its columns, so that the cells line up in any font."""
    column = 0
    plain_runs = re.sub(r"(\x1b\[\d+m)([^\x1b]*)\x1b\[0m(?:\1[^\x1b]*\x1b\[0m)*",
                        lambda run: run[1] + re.sub(r"\x1b\[\d+m", "", run[0]) + "\x1b[0m", line)
    for code, text in re.findall(r"(?:\x1b\[(\d+)m)?([^\x1b]+)(?:\x1b\[0m)?", plain_runs):
        for word in re.finditer(r"\S+", text):
            left, base = MARGIN + (column + word.start()) * CELL_WIDTH, (number + 1.5) * LINE_HEIGHT
            yield (f'<text x="{left:.1f}" y="{base:g}" textLength="{len(word[0]) * CELL_WIDTH:.1f}"'
                   f' fill="{COLOURS[code]}">{html.escape(word[0])}</text>')
        column += len(text)


def main() -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump({"apiVersion": "v1", "kind": "List", "items": list(fleet())}, file)
        file.flush()
        printed = on_terminal([str(RIGGER), "fleet", "--group-by", "rack", "--from", file.name])
    lines = "\n\n".join(printed.split("\n\n")[:3]).splitlines()[1:]
    width, height = round(COLUMNS * CELL_WIDTH + 2 * MARGIN), (len(lines) + 2) * LINE_HEIGHT
    words = "\n".join("".join(svg_line(line, number)) for number, line in enumerate(lines))
    (HERE / "fleet-map.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-size="14"'
        ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" style="font-variant-ligatures: none">\n'
        f'<rect width="100%" height="100%" rx="6" fill="#1b1f27"/>\n{words}\n</svg>\n')


main()
