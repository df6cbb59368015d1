"""Stands in for Kernel Module Management, and reboots the nodes of a Module when a pod asks for that.

It follows KMM's rules. A node gets the Module's image while its version label has the Module's version. It keeps its
driver while the label has another, and loses it with the label, the Module, its kernel's mapping, or under a taint or a
cordon that the Module does not tolerate. It sleeps until there is a Module, so that other tests do not pay for it.
"""
import contextlib
import queue
import threading

from .client import BROKEN_LINK, ignoring

HOLD = "lab/hold"  # on a node: "load" keeps a new driver from being loaded, and "reboot" the node from rebooting
HURT = "lab/hurt"  # a node annotation that is set here: a GPU pod that ran while its driver went or the node rebooted


def _is_tolerated(taint, module):
    return taint["effect"] == "PreferNoSchedule" or any(
        each.get("key") in (None, taint["key"]) for each in module["spec"].get("tolerations", []))


def _wanted_image(module, node, loaded):
    meta, spec = module["metadata"], module["spec"]
    labels, kernel = node["metadata"].get("labels", {}), node["status"]["nodeInfo"]["kernelVersion"]
    version = labels.get(f"kmm.node.kubernetes.io/version-module.{meta['namespace']}.{meta['name']}")
    container = spec["moduleLoader"]["container"]
    mapping = next((each for each in container["kernelMappings"] if each["literal"] == kernel), None)
    cordon = [{"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}]
    cordon *= node["spec"].get("unschedulable", 0)
    tolerated = all(_is_tolerated(taint, module) for taint in node["spec"].get("taints", []) + cordon)
    if not (version and mapping and tolerated and spec["selector"].items() <= labels.items()):
        return None
    if version != container["version"] or node["metadata"].get("annotations", {}).get(HOLD) == "load":
        return loaded
    image = mapping["containerImage"].replace("${KERNEL_FULL_VERSION}", kernel)
    return image.replace("$MOD_NAMESPACE", meta["namespace"])


class Kmm:
    def __init__(self, api):
        self.api, self.inbox = api, queue.SimpleQueue()
        self.modules, self.nodes, self.reboots = {}, {}, {}

    def start(self):
        for job in (self._decide, self._follow_modules):
            threading.Thread(target=job, daemon=True).start()

    def _follow_modules(self):
        others = {"nodes": self.nodes, "pods": self.reboots}
        for change, module in self.api.follow("modules"):
            self.inbox.put((self.modules, change, module))
            while others:
                threading.Thread(target=self._follow, args=others.popitem(), daemon=True).start()

    def _follow(self, plural, known):
        for change, item in self.api.follow(plural):
            if plural == "nodes" or item["metadata"]["name"].endswith("-reboot-worker"):
                self.inbox.put((known, change, item))

    def _decide(self):
        with contextlib.suppress(*BROKEN_LINK):
            while True:
                known, change, item = self.inbox.get()
                known[item["metadata"]["uid"]] = item
                if change == "DELETED":
                    del known[item["metadata"]["uid"]]
                if known is self.nodes:
                    names = [item["metadata"]["name"]] if self.modules else []
                else:
                    names = [node["metadata"]["name"] for node in self.nodes.values()]
                for name in names:
                    with ignoring(404, 409):
                        self._visit(name)

    def _visit(self, name):
        if not (node := self.api.get("nodes", name)):
            return
        boot = node["status"]["nodeInfo"]["bootID"]
        asked = any(pod["spec"]["nodeName"] == name and f"'{boot}'" in pod["spec"]["containers"][0]["command"][-1]
                    for pod in self.reboots.values())
        if asked and node["metadata"].get("annotations", {}).get(HOLD) != "reboot":
            self._note_harm(name)
            self.api.patch("nodes", f"{name}/status", {"status": {"nodeInfo": {"bootID": f"{boot}x"}}})
        else:
            self._load(node, boot)

    def _load(self, node, boot):
        name, info = node["metadata"]["name"], node["status"]["nodeInfo"]
        report = self.api.get("nodemodulesconfigs", name)
        reported = (report or {}).get("status", {}).get("modules", [])
        before = {(each["namespace"], each["name"]): each for each in reported}
        images = {key: each["config"]["containerImage"] for key, each in before.items()}
        after = {}
        for module in self.api.items("modules"):
            key = module["metadata"]["namespace"], module["metadata"]["name"]
            if image := _wanted_image(module, node, images.get(key)):
                after[key] = {"namespace": key[0], "name": key[1], "bootId": boot,
                              "config": {"containerImage": image, "kernelVersion": info["kernelVersion"]}}
        if after == before:
            return
        if any(key not in after or after[key]["config"] != each["config"] for key, each in before.items()):
            self._note_harm(name)
        status = {"status": {"modules": list(after.values())}}
        if report:
            self.api.patch("nodemodulesconfigs", name, status)
        else:
            self.api.create({"kind": "NodeModulesConfig", "metadata": {"name": name}, **status})
        ready = {"kmm.node.kubernetes.io/{}.{}.ready".format(*key): "" if key in after else None
                 for key in before | after}
        self.api.patch("nodes", name, {"metadata": {"labels": ready}})

    def _note_harm(self, name):
        for pod in self.api.items("pods", f"fieldSelector=spec.nodeName%3D{name},status.phase%3DRunning"):
            if "amd.com/gpu" in pod["spec"]["containers"][0]["resources"].get("limits", {}):
                self.api.patch("nodes", name, {"metadata": {"annotations": {HURT: pod["metadata"]["name"]}}})
