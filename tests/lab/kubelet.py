"""Stands in for the scheduler and for every node's kubelet. It runs no container.

A pod's state is reported once, when it changes, so a test may also write a pod's status itself.
"""
import collections
import contextlib
import queue
import sys
import threading

from . import podstatus, scheduler
from .client import BROKEN_LINK, Refused

STATE = "lab/state"  # a pod annotation: one of podstatus.STATES
LINGER = "lab/linger"  # a pod annotation: while it is there, the pod's deletion does not finish
ENDS_AFTER = "lab/ends-after"  # a pod annotation: the seconds that its deletion takes
LANES = 4


def _is_dead(node):
    return any(each["type"] == "Ready" and each["status"] != "True" for each in node["status"].get("conditions", []))


class Kubelet:
    """One thread decides, from watched copies; each pod's requests go out in order on one of a few lanes."""

    def __init__(self, api):
        self.api = api
        self.inbox = queue.SimpleQueue()
        self.lanes = [queue.SimpleQueue() for _ in range(LANES)]
        self.nodes, self.pods = {}, {}
        self.residents = collections.defaultdict(set)  # by node name, the UIDs of its pods; None has the unbound
        self.home, self.done = {}, {}  # by UID: its node, and the last thing done to it
        self.held = set()

    def start(self):
        jobs = [(self._decide,), (self._follow, "nodes", self._on_node), (self._follow, "pods", self._on_pod)]
        for function, *arguments in jobs + [(self._send, lane) for lane in self.lanes]:
            threading.Thread(target=function, args=arguments, daemon=True).start()

    def hold(self, *nodes):
        """New pods stay pending: on these nodes, or on all."""
        self.held = self.held | set(nodes or ["*"])

    def release(self, *nodes):
        self.held = self.held - set(nodes) if nodes else set()
        self.inbox.put((lambda: self._visit(self.pods),))

    def _follow(self, plural, handler):
        for change, item in self.api.follow(plural):
            self.inbox.put((handler, change, item))

    def _decide(self):
        while True:
            handler, *arguments = self.inbox.get()
            handler(*arguments)

    def _send(self, lane):
        with contextlib.suppress(*BROKEN_LINK):  # the cluster has stopped
            while True:
                try:
                    self.api.request(*lane.get())
                except Refused as refusal:
                    if refusal.code not in (404, 409):
                        print(f"kubelet: {refusal}", file=sys.stderr)

    def _on_node(self, change, node):
        name = node["metadata"]["name"]
        self.nodes[name] = node
        if change == "DELETED":
            del self.nodes[name]
            for uid in self.residents[name]:
                self._finish(self.pods[uid])
        self._visit(self.residents[name])
        self._schedule_for(name)

    def _on_pod(self, change, pod):
        uid = pod["metadata"]["uid"]
        node = self.home.pop(uid, None)
        self.residents[node].discard(uid)
        if change == "DELETED":
            self.pods.pop(uid, None)
            self.done.pop(uid, None)
            self._schedule_for(node)
        else:
            self.pods[uid] = pod
            self._settle(uid, pod["spec"].get("nodeName", node))
            self._visit([uid])

    def _settle(self, uid, node):
        self.residents[None].discard(uid)
        self.residents[node].add(uid)
        self.home[uid] = node

    def _schedule_for(self, node):
        self._visit(uid for uid in self.residents[None] if scheduler.pinned_node(self.pods[uid]) in (node, None))

    def _visit(self, uids):
        for uid in list(uids):
            pod, node = self.pods[uid], self.home[uid]
            annotations = pod["metadata"].get("annotations", {})
            if node is None:
                self._bind(pod)
            elif "nodeName" not in pod["spec"] or (node in self.nodes and _is_dead(self.nodes[node])):
                continue
            elif "deletionTimestamp" not in pod["metadata"]:
                self._report(pod, annotations.get(STATE, "pending" if self.held & {"*", node} else "ready"))
            elif LINGER not in annotations:
                self._finish_after(pod, float(annotations.get(ENDS_AFTER, 0)))

    def _bind(self, pod):
        meta = pod["metadata"]
        if pod["spec"]["schedulerName"] != "default-scheduler":
            return
        if node := scheduler.choose(pod, self.nodes, lambda name: [self.pods[uid] for uid in self.residents[name]]):
            self._settle(meta["uid"], node)
            binding = {"metadata": {"name": meta["name"], "uid": meta["uid"]}, "target": {"name": node}}
            self._once(pod, "bound", "POST", "/binding", binding)

    def _report(self, pod, state):
        if state != "pending" and state in podstatus.STATES:
            images = [each["image"] for each in pod["spec"]["containers"]]
            body = {"metadata": {"uid": pod["metadata"]["uid"]}, "status": podstatus.report(pod, state)}
            self._once(pod, (state, images), "PATCH", "/status", body, {"Content-Type": "application/merge-patch+json"})

    def _finish(self, pod):
        options = {"gracePeriodSeconds": 0, "preconditions": {"uid": pod["metadata"]["uid"]}}
        self._once(pod, "gone", "DELETE", "", options)

    def _finish_after(self, pod, seconds):
        if not seconds:
            self._finish(pod)
            return
        timer = threading.Timer(seconds, self.inbox.put, [(self._visit_ended, pod["metadata"]["uid"])])
        timer.daemon = True
        timer.start()

    def _visit_ended(self, uid):
        if uid in self.pods:
            self._finish(self.pods[uid])

    def _once(self, pod, deed, method, subresource, *content):
        meta = pod["metadata"]
        if self.done.get(meta["uid"]) not in (deed, "gone"):
            self.done[meta["uid"]] = deed
            path = self.api.path("pods", meta["name"], meta["namespace"]) + subresource
            self.lanes[hash(meta["uid"]) % LANES].put((method, path, *content))
