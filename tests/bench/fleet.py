"""The benchmark's cluster: nodes as heavy as real ones, split among drivers."""
import hashlib

from lab import manifests
from lab.client import in_parallel
from lab.manifests import DRIVERS, NFD, OWNER
from lab.process import wait_for

FEATURES = {f"{NFD}kernel-config.OPTION_{number:02}": "true" for number in range(90)}
IMAGES = [{"names": [f"registry.example/jobs/model-{number}@sha256:{hashlib.sha256(b'%d' % number).hexdigest()}"],
           "sizeBytes": number << 24} for number in range(1, 51)]


class Fleet:
    """Each pool has one driver, and nodes of two systems."""

    def __init__(self, api, size, pools=8):
        self.api, self.size, self.pools = api, size, min(pools, size)

    def node(self, number):
        system = manifests.ubuntu(22 if number // self.pools % 2 else 24)
        place = {"pool": f"pool-{number % self.pools}", "topology.kubernetes.io/zone": f"zone-{number % 3}"}
        node = manifests.gpu_node(f"node-{number}", FEATURES | system | place)
        node["status"]["images"] = IMAGES
        return node

    def create(self, operands=manifests.OPERANDS, **driver_spec):
        in_parallel(lambda number: bool(self.api.create(self.node(number))), range(self.size))
        self.api.create(manifests.policy(operands))
        for pool in (f"pool-{number}" for number in range(self.pools)):
            self.api.create(manifests.driver(pool, nodeSelector={"pool": pool}, **driver_spec))
        return self

    def await_deployed(self):
        def is_deployed():
            return (len(self.api.items("daemonsets", DRIVERS)) >= min(2 * self.pools, self.size)
                    and not self.api.items("nodes", f"limit=1&labelSelector=!{OWNER}"))

        wait_for("every node to have a driver", is_deployed, limit=1800, step=0.1 + self.size / 2500)

    def set_version(self, version, pool=0):
        self.api.patch("nvidiadrivers", f"pool-{pool}", {"spec": {"version": version}})

    def report_daemonsets(self, unready=0):
        """Plays the DaemonSet controller, with no pods: all is ready but for that many drivers' one pod."""
        waiting = [each["metadata"]["name"] for each in self.api.items("daemonsets", DRIVERS)[:unready]]
        for meta in (each["metadata"] for each in self.api.items("daemonsets")):
            pods = int(meta["name"] in waiting)
            counts = dict.fromkeys(("desiredNumberScheduled", "currentNumberScheduled", "numberUnavailable"), pods)
            status = {"observedGeneration": meta["generation"], **counts}
            self.api.patch("daemonsets", f"{meta['name']}/status", {"status": status})
