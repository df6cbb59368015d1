"""The time of `fleet` and `why pod` on a full cluster, whose pods the operator must not hold."""
import json
import subprocess

from lab import manifests, podstatus
from lab.client import in_parallel
from lab.cluster import Cluster
from lab.operator import RIGGER

from .commands import shell_ms
from .fleet import Fleet
from .meter import Metered

GPU = "nvidia.com/gpu"
PODS_ON_A_NODE, BUSY_GPUS, TEAMS = 10, 7, 20


class GpuFleet(Fleet):
    """Each node has eight GPUs, of which one is free, and pods as heavy as real ones."""

    def node(self, number):
        node = super().node(number)
        node["metadata"]["labels"] |= {f"{GPU}.product": "NVIDIA-H100-80GB-HBM3", f"{GPU}.count": "8",
                                       f"{GPU}.replicas": "1", "rack": f"rack-{number // 20}"}
        node["status"]["capacity"] = node["status"]["allocatable"] = {GPU: "8", "cpu": "128", "memory": "1Ti"}
        return node

    def pod(self, name, team, node, gpus):
        pod = manifests.job(name, node)
        pod["metadata"]["namespace"] = f"team-{team % TEAMS}"
        pod["spec"]["volumes"] = [{"name": "scratch", "emptyDir": {}}]
        pod["spec"]["containers"][0] |= {
            "resources": {"limits": {"cpu": "4", "memory": "32Gi"} | ({GPU: str(gpus)} if gpus else {})},
            "env": [{"name": f"SETTING_{each}", "value": f"value-{each}"} for each in range(8)],
            "volumeMounts": [{"name": "scratch", "mountPath": "/scratch"}]}
        return pod

    def fill(self):
        def start(number):
            node, place = divmod(number, PODS_ON_A_NODE)
            pod = self.pod(f"job-{number}", node, f"node-{node}", int(place < BUSY_GPUS))
            self.api.create(pod)
            status = {"status": podstatus.report(pod, "ready")}
            return bool(self.api.patch("pods", f"job-{number}/status", status, pod["metadata"]["namespace"]))

        for team in range(TEAMS):
            self.api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": f"team-{team}"}})
        in_parallel(start, range(self.size * PODS_ON_A_NODE))
        self.api.create(self.pod("waiting", 0, "", 2))


def _rows_of_users_pods(operator):
    words = operator.stage("status")[1]
    bus = next(word.partition("=")[2] or words[at + 1] for at, word in enumerate(words) if word.startswith("--bus"))
    lines = subprocess.check_output([RIGGER, "tap", "--once", "--bus", bus], text=True).splitlines()
    keys = [json.loads(line).get("key", "") for line in lines]
    if "node-0" not in keys:
        raise RuntimeError("the operator's rows could not be read")
    return sum(key.startswith("team-") for key in keys)


def counting(command, options):
    with Cluster(controllers=False) as cluster:
        fleet = GpuFleet(cluster.api, options.nodes).create()
        fleet.fill()
        with Metered(cluster, command) as operator:
            fleet.await_deployed()
            fleet.report_daemonsets()
            operator.rest()
            pods = f"{options.nodes * PODS_ON_A_NODE:,} pods"
            for words, expected in (("fleet", f"in use: {options.nodes * BUSY_GPUS} GPUs"),
                                    ("fleet --group-by rack", "rack-0"),
                                    ("why pod/team-0/waiting", "needs 2 on one node")):
                time = shell_ms(f'"$0" {words}', cluster.kubeconfig("rigger"), cluster.folder, expected)
                yield f"rigger {words.split('/')[0]}, with {pods}", "ms", time
            rows = _rows_of_users_pods(operator)
            yield "the operator's rows for those pods", "rows", rows
            if rows:
                raise RuntimeError(f"the operator holds {rows} rows of users' pods while nothing is under way")
