"""What an operator costs on a fleet whose pods exist: the real DaemonSet controller makes them."""
import time

from lab.cluster import Cluster
from lab.process import wait_for

from .fleet import Fleet
from .meter import Metered

PODS_A_NODE = 6  # a driver and the five operands of a default ClusterPolicy


def costs(command, options):
    title = f"with {PODS_A_NODE * options.nodes:,} pods"
    with Cluster() as cluster:
        api = cluster.api
        Fleet(api, options.nodes).create()

        def is_ready():
            pods = sum(each["status"]["numberReady"] for each in api.items("daemonsets"))
            return pods >= PODS_A_NODE * options.nodes and all(
                each.get("status", {}).get("state") == "ready"
                for plural in ("clusterpolicies", "nvidiadrivers") for each in api.items(plural))

        with Metered(cluster, command) as operator:
            wait_for("all pods and resources to be ready", is_ready, limit=3600, step=3)
            bill = operator.bill()
            yield f"{title}: install: CPU", "s", bill["cpu"]
            yield f"{title}: install: writes", "", bill["writes"]
            yield f"{title}: memory, steady", "MB", operator.memory()
            peak = operator.peak
        with Metered(cluster, command) as operator:
            time.sleep(options.window)  # An operator that waits for a long list seems to rest.
            bill = operator.bill()
            yield f"{title}: memory, peak with a restart", "MB", max(peak, operator.peak)
            yield f"{title}: restart: CPU", "s", bill["cpu"]
            yield f"{title}: restart: writes", "", bill["writes"]
