"""What a staged rollout costs rigger, with Kubernetes' own controllers and pods that are ready at once."""
import time

from lab import manifests
from lab.cluster import Cluster
from lab.manifests import DRIVERS, UPGRADE_STATE, image_of
from lab.process import wait_for

from .fleet import Fleet
from .meter import Metered, timed

VERSION = "590.44.01"
STAGES = [{"name": "canary", "nodes": 2, "soak": "5s"}, {"name": "quarter", "nodes": "25%", "approval": True}]


def rollout(command, options):
    size, title = options.staged_nodes, f"staged rollout of {options.staged_nodes:,} nodes"
    with Cluster() as cluster:
        api = cluster.api
        budget = {"autoUpgrade": True, "maxParallelUpgrades": 0, "maxUnavailable": "10%"}
        fleet = Fleet(api, size, pools=1).create(operands=(), upgradePolicy=budget)
        api.create(manifests.maintenance("all", rollout={"stages": STAGES}))

        def status():
            return api.get("maintenancepolicies", "all").get("status", {})

        def is_idle():
            return ((status().get("phase"), status().get("done")) == ("Idle", size)
                    and not api.items("nodes", f"limit=1&labelSelector={UPGRADE_STATE}!%3Dupgrade-done"))

        def awaited_revision():
            return next((each["revision"] for each in status()["rollouts"]
                         if each.get("waits", {}).get("for") == "approval"), None)

        with Metered(cluster, command) as operator:
            wait_for("the first install", is_idle, limit=1800, step=1)
            wait_for("the operands", lambda: not api.items("pods", "limit=1&fieldSelector=status.phase%3DPending"), 600)
            operator.bill()
            operator.peak = operator.memory()
            yield f"{title}: memory before", "MB", operator.peak
            fleet.set_version(VERSION)
            seconds = timed(wait_for, "the stages", awaited_revision, limit=3600, step=1)
            stages = operator.bill()
            time.sleep(options.window)
            yield f"{title}: requests in {options.window} s of waiting for approval", "", operator.bill()["requests"]
            approval = {"metadata": {"annotations": {"rigger/approve-quarter": awaited_revision()}}}
            api.patch("maintenancepolicies", "all", approval)
            seconds += timed(wait_for, "the other nodes", is_idle, limit=3600, step=1)
            rest = operator.bill()
            if (upgraded := sum(VERSION in image_of(pod) for pod in api.items("pods", DRIVERS))) != size:
                raise AssertionError(f"only {upgraded} nodes run the new driver")
            yield f"{title}: time", "s", seconds
            yield f"{title}: CPU", "s", stages["cpu"] + rest["cpu"]
            yield f"{title}: memory, peak", "MB", operator.peak
            yield f"{title}: writes", "", stages["writes"] + rest["writes"]
