"""One lab with rigger behind the proxy, and the oracle that judges a run on it."""
import contextlib
import json
import re
import secrets
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from lab import idle, kmm
from lab.client import Refused
from lab.manifests import DRIVERS, OWNER, UPGRADE_STATE, image_of
from lab.operator import RIGGER, Operator
from lab.process import SLOWNESS, wait_for

from . import snapshot
from .harm import Recorder
from .targets import targets_of

LAST_WORD = 3.0  # a status whose message alone has changed is held back for up to 2 s
IN_USE = (*snapshot.PLURALS, "controllerrevisions", "events")
MEMORY_REPORT = re.compile(r"Sanitizer:|: runtime error: |^==\d+== ", re.M)  # the last is valgrind's
CRASH = re.compile(r"^rigger run: \w+ ended with (?!signal 9;).*", re.M)


class Failure(Exception):
    pass


FAILURES = (Failure, TimeoutError, Refused)


@dataclass
class Settings:
    patience: int  # seconds that rigger has to recover from the latest fault
    quiet: float  # rigger is idle only if it has no timer that is due within so many seconds
    evidence: Path


@dataclass
class Outcome:
    state: dict
    harm: dict
    requests: list  # as targets
    writes: list
    changed: set  # the kinds of which rigger was sent events
    watched: set  # the kinds that it watches in the end


class World:
    def __init__(self, cluster, settings):
        self.cluster, self.api, self.proxy, self.settings = cluster, cluster.api, cluster.proxy, settings
        self.recorder = Recorder(cluster)
        self.log, self.token = cluster.folder / "rigger.log", cluster.folder / "rotating.token"
        self.kubeconfig = cluster.credentials.write_kubeconfig(
            "rotating", self.proxy.server_port, {"tokenFile": str(self.token)})
        self.rigger, self.evidence = None, settings.evidence

    @contextlib.contextmanager
    def fresh(self):
        self.cluster.reset(IN_USE)
        self.log.write_text("")
        self.rotate_token()
        try:
            yield
        except FAILURES:
            self._keep_evidence()
            raise
        finally:
            self.stop()
        log = self.log.read_text(errors="replace")
        if sign := MEMORY_REPORT.search(log) or CRASH.search(log):
            self._keep_evidence()
            raise Failure("\n".join(log[sign.start():].splitlines()[:12]))

    def _keep_evidence(self):
        self.evidence.mkdir(parents=True, exist_ok=True)
        struck = [request for fault in self.proxy.faults for request in fault.struck]
        requests = [f"{each.logged:.3f} {each}{' STRUCK' * (each in struck)}\n" for each in self.proxy.log]
        (self.evidence / "requests.log").write_text("".join(requests))
        (self.evidence / "rigger.log").write_bytes(self.log.read_bytes())
        (self.evidence / "cluster.json").write_text(json.dumps({each: self.api.items(each) for each in IN_USE}))
        if self.rigger and self.rigger.pids():
            with open(self.evidence / "bus.jsonl", "w") as tables, contextlib.suppress(subprocess.TimeoutExpired):
                subprocess.run([RIGGER, "tap", "--once", "--bus", self.bus()], stdout=tables, stderr=tables, timeout=30)

    def explain(self, error):
        struck = [f"struck: {each}" for fault in self.proxy.faults for each in fault.struck]
        last_words = self.log.read_text(errors="replace").splitlines()[-8:]
        return "\n".join([str(error), *struck, *last_words, f"more in {self.evidence}"])

    def rotate_token(self):
        token, draft = secrets.token_hex(8), self.token.with_suffix(".new")
        draft.write_text(token)
        draft.replace(self.token)
        self.proxy.only_token = (token, self.cluster.credentials.tokens["rigger"])

    def start(self):
        self.rigger = Operator(self.kubeconfig, self.log, TMPDIR=str(self.cluster.folder))

    def bus(self):
        arguments = self.rigger.stage("watch")[1]
        return arguments[arguments.index("--bus") + 1]

    def stop(self):
        if self.rigger:
            self.rigger.stop()
        self.rigger = None

    def create(self, *manifests):
        for manifest in manifests:
            self.api.create(manifest)

    def wait(self, what, condition, step=0.1):
        """Each request that is struck meanwhile renews the patience."""
        def strikes():
            return sum(len(fault.struck) for fault in self.proxy.faults)

        while True:
            before = strikes()
            try:
                return wait_for(what, condition, self.settings.patience, step)
            except TimeoutError:
                if strikes() == before:
                    raise

    def await_idle(self, horizon=None):
        def is_idle():
            idle.wait(self.cluster, [self.rigger.process.pid], self.settings.patience, horizon or self.settings.quiet)
            return True

        self.wait("rigger to be idle", is_idle)

    def unfinished(self):
        """What an administrator would still be waiting for."""
        drivers = {each["metadata"]["name"]: each for each in self.api.items("nvidiadrivers")}
        versions = {name: driver["spec"]["version"] for name, driver in drivers.items()}
        gone_back = set()
        for status in (each.get("status", {}) for each in self.api.items("maintenancepolicies")):
            if status.get("phase") not in ("Idle", "RolledBack"):
                yield f"a policy is not at rest: {status}"
            for rollout in (each for each in status.get("rollouts", []) if each["phase"] == "RolledBack"):
                name = rollout["resource"].partition("/")[2]
                versions[name] = rollout["provenVersion"].partition("-ubuntu")[0]
                gone_back.add(name)
        for resource in [*drivers.values(), *self.api.items("clusterpolicies")]:
            wanted = "notReady" if resource["metadata"]["name"] in gone_back else "ready"
            if resource.get("status", {}).get("state") != wanted:
                yield f"{resource['metadata']['name']} is not {wanted}: {resource.get('status')}"
        yield from self.unfinished_daemonsets()
        yield from self.unfinished_device_configs()
        images = {pod["spec"].get("nodeName"): image_of(pod) for pod in self.api.items("pods", DRIVERS)}
        for meta in (node["metadata"] for node in self.api.items("nodes", "labelSelector=pool")):
            version = versions.get(meta["labels"].get(OWNER))
            if not version or f":{version}-" not in images.get(meta["name"], ""):
                yield f"{meta['name']} does not run its owner's driver"
            if meta["labels"].get(UPGRADE_STATE) != "upgrade-done":
                yield f"{meta['name']} is in the state {meta['labels'].get(UPGRADE_STATE)}"

    def unfinished_device_configs(self):
        for resource in self.api.items("deviceconfigs"):
            nodes = resource.get("status", {}).get("nodeModuleStatus", {"its nodes": {}})
            for name, node in nodes.items():
                has_version = node.get("containerImage", "").endswith(resource["spec"]["driver"]["version"])
                if not has_version or not node["status"].endswith("-Complete"):
                    yield f"{name} of {resource['metadata']['name']}: {node}"
                elif hurt := self.api.get("nodes", name)["metadata"].get("annotations", {}).get(kmm.HURT):
                    raise Failure(f"pod {hurt} lost its driver on {name}")

    def unfinished_daemonsets(self):
        for daemonset in self.api.items("daemonsets"):
            meta, status = daemonset["metadata"], daemonset["status"]
            counts = {status.get(count, 0) for count in
                      ("desiredNumberScheduled", "updatedNumberScheduled", "numberAvailable")}
            if status.get("observedGeneration") != meta["generation"] or len(counts) > 1:
                yield f"{meta['name']} has not rolled out: {status}"

    def is_over(self):
        """rigger has asked for nothing of late, and has nothing left to do."""
        log = self.proxy.log
        return log and time.monotonic() - log[-1].logged > LAST_WORD * SLOWNESS and not any(self.unfinished())

    def _await_lull(self):
        """Looking at the cluster is dear, and of no use while rigger is at work or waits out a timeout."""
        start = time.monotonic()
        while (now := time.monotonic()) < start + 3:
            if self.proxy.log and start < self.proxy.log[-1].logged < now - 0.4:
                return
            time.sleep(0.1)

    def await_none(self, complaints, quiet=None):
        """Waits until complaints() has none, both before and after rigger has become idle."""
        def is_settled():
            if any(complaints()):
                self._await_lull()
                return False
            self.await_idle(quiet)
            return not any(complaints())

        try:
            self.wait("the cluster to settle", is_settled, step=0)
        except TimeoutError as error:
            last_writes = [f"wrote: {each}" for each in self.proxy.log if each.writes][-5:]
            raise Failure("\n".join([str(error), *list(complaints())[:12], *last_writes])) from None

    def settle(self):
        self.await_none(self.unfinished, quiet=self.settings.quiet / 3)

    def mark(self):
        self.recorder.mark()
        self.proxy.log = [each for each in self.proxy.log if not each.code]  # a first request may be held already
        self.proxy.shapings.clear()

    def outcome(self):
        self.await_none(self.unfinished, quiet=max(LAST_WORD, self.settings.quiet))
        requests = list(self.proxy.log)
        writes = [each for each in requests if each.writes]
        if unseen := {each.resource.partition("/")[0] for each in writes} - set(IN_USE):
            raise Failure(f"rigger writes {', '.join(unseen)}, which the oracle does not look at")
        changed = {resource for resource, shaping in self.proxy.shapings.copy().items() if shaping.events}
        return Outcome(snapshot.take(self.api), self.recorder.harm(), list(targets_of(requests)),
                       list(targets_of(writes)), changed, self.proxy.watched())

    def judge(self, state, harm=None, watched=frozenset()):
        """The oracle: the clean run's end state and watches, then no more writes, and no more harm on the way."""
        def complaints():
            yield from (f"rigger still waits for {each}" for each in self.proxy.hanging.copy())
            yield from (f"rigger does not watch {each}" for each in watched - self.proxy.watched())
            yield from snapshot.differences(state, snapshot.take(self.api))

        self.await_none(complaints)
        if harm is not None and (extra := self.recorder.harm() - harm):
            raise Failure("\n".join(f"{count} more than in a clean run: {what}" for what, count in extra.items()))
