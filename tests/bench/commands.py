"""The measures of rigger's own commands, which no other operator has."""
import json
import subprocess
import tempfile
from pathlib import Path

from lab import manifests
from lab.cluster import Cluster
from lab.operator import RIGGER, environment
from lab.process import ROOT

from .fleet import Fleet
from .meter import Metered, median_ms, timed


def shell_ms(line, kubeconfig, folder, expected):
    """The median time of a command line in which $0 is rigger. Its output must hold `expected`."""
    def run():
        done = subprocess.run(["bash", "-o", "pipefail", "-c", line, RIGGER], env=environment(kubeconfig), cwd=folder,
                              capture_output=True, text=True)
        if done.returncode or expected not in done.stdout:
            raise RuntimeError(f"{line} did not print {expected}: {done.stderr or done.stdout}")

    return median_ms(lambda _: timed(run), 5)


def explaining(command, options):
    with Cluster(controllers=False) as cluster:
        fleet = Fleet(cluster.api, options.nodes).create()
        edit = manifests.driver("pool-0", nodeSelector={"pool": "pool-0"}, version="590.44.01")
        (cluster.folder / "edit.json").write_text(json.dumps(edit))
        with Metered(cluster, command) as operator:
            fleet.await_deployed()
            fleet.report_daemonsets()
            operator.rest()
            for words, expected in (("plan -f edit.json", "590.44.01"), ("why node/node-0", "pool-0"),
                                    ("fleet", "pool-0")):
                time = shell_ms(f'"$0" {words}', cluster.kubeconfig("rigger"), cluster.folder, expected)
                yield f"rigger {words.split()[0]}", "ms", time


def offline(_command, _options):
    with tempfile.TemporaryDirectory() as folder:
        objects = [manifests.gpu_node("node"), manifests.policy(manifests.OPERANDS, own_driver=True)]
        Path(folder, "cluster.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))
        line = '"$0" watch --once -f cluster.json | "$0" validate | "$0" render'
        yield "offline render of the default policy", "ms", shell_ms(line, "/dev/null", folder, "nvidia-dcgm-exporter")


def admission(_command, _options):
    figures = json.loads(subprocess.check_output([ROOT / "tests/admission/bench"]))
    yield "an admission review, on a kept connection", "ms", figures["median_ms"]
