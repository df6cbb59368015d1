"""The GPU device plugin on a fake node of 8 cards with 100 shares each, registered with the stand-in kubelet."""
import contextlib
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lab.operator import RIGGER
from lab.process import ROOT, wait_for
from plugin.wire import PLUGIN, dial, field, fields

from .meter import median_ms, timed

CARDS, SHARES, CALLS = 8, 100, 500


@contextlib.contextmanager
def _running(command, folder, log):
    with open(folder / log, "w") as output, subprocess.Popen(command, cwd=folder, stdout=output) as process:
        try:
            yield process
        finally:
            process.terminate()


def _megabytes(pid, file, name):
    return int(re.search(rf"^{name}:\s*(\d+) kB", Path(f"/proc/{pid}/{file}").read_text(), re.M)[1]) * 1024 / 1e6


def _cpu_ms(pid):
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e6


def _allocation(channel):
    """The two calls with which the kubelet admits a container, with all IDs free and in no order."""
    prefer, allocate = (channel.unary_unary(PLUGIN + name) for name in ("GetPreferredAllocation", "Allocate"))
    ids = [field(1, f"card{card}-{share}") for card in range(CARDS) for share in range(SHARES)]
    requests = [field(1, b"".join(random.Random(turn).sample(ids, len(ids))) + field(3, 1)) for turn in range(CALLS)]

    def both(turn):
        # The answer has the form of an Allocate request.
        if not fields(fields(allocate(prefer(requests[turn])))[1][0])[5]:
            raise RuntimeError("the allocation has no CDI name")

    return median_ms(lambda turn: timed(both, turn), CALLS)


def costs(_command, options):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sockets").mkdir()
        for card in range(CARDS):
            subprocess.run([ROOT / "tests/plugin/add-card", folder / "node", str(card), "numa_node=0"], check=True)
        kubelet = [sys.executable, "-m", "plugin.kubelet", "sockets"]
        command = [RIGGER, "gpu-plugin", "-prefix", "node", "-kubelet-dir", "sockets", "-cdi-dir", "cdi",
                   "-shared-dev-num", str(SHARES), "-allocation-policy", "balanced"]
        with _running(kubelet, folder, "kubelet.log"), _running(command, folder, "plugin.log") as plugin:
            wait_for("the list of devices", lambda: "card7-99" in (folder / "kubelet.log").read_text())
            start = _cpu_ms(plugin.pid)
            time.sleep(options.window)
            rested = _cpu_ms(plugin.pid)
            yield f"GPU plugin: CPU, idle for {options.window} s", "ms", rested - start
            with dial(folder / "sockets/gpu.intel.com-i915.sock") as channel:
                yield "GPU plugin: an allocation, at the client", "ms", _allocation(channel)
            yield "GPU plugin: an allocation, its own CPU", "ms", (_cpu_ms(plugin.pid) - rested) / CALLS
            yield "GPU plugin: resident memory, peak", "MB", _megabytes(plugin.pid, "status", "VmHWM")
            yield "GPU plugin: memory (PSS)", "MB", _megabytes(plugin.pid, "smaps_rollup", "Pss")
