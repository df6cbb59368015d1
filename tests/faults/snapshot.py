"""A cluster's state, without what differs between two equal runs: UIDs, times, and the hashes made from them."""
import json
import re

from lab.client import NAMESPACE, in_parallel
from lab.manifests import image_of

RESOURCES = ("nvidiadrivers", "clusterpolicies", "maintenancepolicies", "deviceconfigs", "nodemodulesconfigs")
MADE = ("daemonsets", "configmaps", "services", "serviceaccounts", "roles", "rolebindings", "clusterroles",
        "clusterrolebindings", "runtimeclasses", "servicemonitors", "validatingadmissionpolicies",
        "validatingadmissionpolicybindings", "modules")
PLURALS = ("nodes", "pods", *MADE, *RESOURCES)  # causes before effects, as only the first differences are shown
VOLATILE = {"uid", "resourceVersion", "generation", "observedGeneration", "creationTimestamp", "managedFields",
            "lastTransitionTime", "upgradeStartTime", "bootId",
            "clusterIP", "clusterIPs", "deprecated.daemonset.template.generation"}
NOT_BUILT_IN = "labelSelector=!kubernetes.io/bootstrapping"
UID_HASH = re.compile(r"(nvidia-gpu-driver-[a-z]+[\d.]+)-[4-9b-f]{1,10}\b")
# A staged rollout names its candidate, revision and tasks by hashes of a template that holds a UID's hash.
ROLLOUT_HASH = re.compile(r"(?<=[\d.]{5})-[0-9a-f]{12}\b|(?<=^rigger-pull)-[0-9a-f]+|(?<=rigger/retry)=\S+")
ROLLOUT_VOLATILE = {"revision", "templates", "provenTemplates", "time"}


def stable_name(name):
    return ROLLOUT_HASH.sub("", UID_HASH.sub(r"\1", name))


def _stable(value):
    if isinstance(value, dict):
        kept = {key: "" if key == "rigger/driver-candidate" else _stable(item)
                for key, item in value.items() if key not in VOLATILE | ROLLOUT_VOLATILE}
        return {key: item for key, item in kept.items() if item != {}}
    if isinstance(value, list):
        return [_stable(item) for item in value]
    return stable_name(value) if isinstance(value, str) else value


def _made(item):
    """rigger's annotations on what it makes hold hashes of the owner's UID."""
    meta = item["metadata"]
    annotations = {key: "" if key.startswith("rigger/") else text for key, text in meta.get("annotations", {}).items()}
    owners = sorted(meta.get("ownerReferences", []), key=lambda owner: owner["name"])
    return {**item, "metadata": {**meta, "annotations": annotations, "ownerReferences": owners}}


def _key(plural, item):
    """Two drivers' DaemonSets for one system differ only in the hash, so the owner is part of the key."""
    owners = [owner["name"] for owner in item["metadata"].get("ownerReferences", []) if plural == "daemonsets"]
    return "/".join([plural, *owners, stable_name(item["metadata"]["name"])])


def _pod(pod):
    app = stable_name(pod["metadata"]["labels"].get("app", "a task"))
    return f"{pod['spec'].get('nodeName')} {app} {image_of(pod)} {pod['status']['phase']}"


def _without_causes(lists):
    """A failure's cause names a pod, and its wording depends on how far the node had got. Statuses quote it."""
    text = json.dumps(lists)
    for policy in lists["maintenancepolicies"]:
        for rollout in policy.get("status", {}).get("rollouts", []):
            if cause := rollout.get("failure", {}).get("cause"):
                text = text.replace(json.dumps(cause)[1:-1], "a cause")
    return json.loads(text)


def take(api):
    lists = _without_causes(dict(zip(PLURALS, in_parallel(lambda each: api.items(each, NOT_BUILT_IN), PLURALS))))
    state = {"pods": sorted(map(_pod, lists.pop("pods")))}
    for plural, items in lists.items():
        for item in (item for item in items if item["metadata"].get("namespace", NAMESPACE) == NAMESPACE):
            key = _key(plural, item)
            state[f"{key} again" if key in state else key] = _stable(_made(item) if plural in MADE else item)
    return state


def differences(expected, actual, path=""):
    """One line for each place where two snapshots differ."""
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        expected, actual = dict(enumerate(expected)), dict(enumerate(actual))
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in {**expected, **actual}:
            yield from differences(expected.get(key), actual.get(key), f"{path} {key}")
    elif expected != actual:
        yield f"{path.strip()}: expected {json.dumps(expected)[:400]}, found {json.dumps(actual)[:400]}"
