"""Records, from watches of its own, everything that could hurt a workload."""
import threading
from collections import Counter

from .snapshot import stable_name


def _is_driver(item):
    return item["metadata"].get("labels", {}).get("app.kubernetes.io/component") == "nvidia-driver"


def _daemonset_harm(before, after):
    name = stable_name(before["metadata"]["name"])
    if not after:
        yield f"DaemonSet {name} was deleted"
    elif _is_driver(before) and before["spec"]["template"] != after["spec"]["template"]:
        yield f"the pod template of {name} changed"


def _pod_harm(before, after):
    is_task = "rigger/task" in before["metadata"].get("labels", {})
    if not after and "nodeName" in before["spec"] and not is_task:
        app = stable_name(before["metadata"].get("labels", {}).get("app", ""))
        yield f"a pod of {app} was taken from {before['spec']['nodeName']}"


def _node_harm(before, after):
    if after and before["spec"].get("unschedulable") != after["spec"].get("unschedulable"):
        yield f"{after['metadata']['name']} was {'cordoned' if after['spec'].get('unschedulable') else 'uncordoned'}"
    if after and len(after["spec"].get("taints", [])) > len(before["spec"].get("taints", [])):
        yield f"{after['metadata']['name']} was tainted"


def _owner(item):
    return next((owner["uid"] for owner in item["metadata"].get("ownerReferences", [])), None)


class Recorder:
    def __init__(self, cluster):
        self.cluster = cluster
        self.seen = []  # each harm, with the UID of the harmed object's owner
        self.owners, self.deleted = {}, set()  # of UIDs
        for plural, judge in (("daemonsets", _daemonset_harm), ("pods", _pod_harm), ("nodes", _node_harm),
                              ("nvidiadrivers", lambda before, after: ())):
            threading.Thread(target=self._follow, args=(plural, judge), daemon=True).start()

    def _follow(self, plural, judge):
        known = {}
        for change, item in self.cluster.api.follow(plural):
            uid = item["metadata"]["uid"]
            before = known.pop(uid, None)
            self.owners[uid] = _owner(item)
            if change == "DELETED":
                self.deleted.add(uid)
            else:
                known[uid] = item
            if before:
                self.seen.extend((harm, _owner(before)) for harm in judge(before, known.get(uid)))

    def mark(self):
        self.seen = []
        self.cluster.audit.mark()

    def _watched_harm(self):
        """Until it is collected, a deleted driver's DaemonSet may make a pod anew. A node loses that driver once."""
        of_garbage = {(harm, owner) for harm, owner in self.seen if self.owners.get(owner) in self.deleted}
        return [harm for harm, _ in [*of_garbage, *(each for each in self.seen if each not in of_garbage)]]

    def harm(self):
        """Since the mark. Pods and DaemonSets are seen to go; other deletes come from the audit log."""
        deletes = [f"{each.resource}/{stable_name(each.name)} was deleted"
                   for each in self.cluster.audit.requests("delete")
                   if 200 <= each.code < 300 and each.resource not in ("pods", "daemonsets")]
        return Counter(self._watched_harm() + deletes)
