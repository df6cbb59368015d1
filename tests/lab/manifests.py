"""The builders of builders.bash, for Python."""
import json

from .process import ROOT

NFD = "feature.node.kubernetes.io/"
OWNER = "nvidia.com/gpu-operator.driver.owner"
UPGRADE_STATE = "nvidia.com/gpu-driver-upgrade-state"
DRIVERS = "labelSelector=app.kubernetes.io/component%3Dnvidia-driver"
OPERANDS = ("toolkit", "devicePlugin", "dcgmExporter", "gfd", "migManager")


def _fixture(file, name):
    manifest = json.loads((ROOT / f"tests/data/{file}.json").read_text())
    manifest["metadata"]["name"] = name
    return manifest


def cpu_node(name, labels=None):
    node = _fixture("node", name)
    node["metadata"]["labels"] |= {"kubernetes.io/hostname": name, **(labels or {})}
    return node


def gpu_node(name, labels=None):
    return cpu_node(name, {f"{NFD}pci-10de.present": "true", **(labels or {})})


def ubuntu(major):
    return {f"{NFD}system-os_release.VERSION_ID": f"{major}.04", f"{NFD}system-os_release.VERSION_ID.major": str(major)}


def driver(name, **spec):
    manifest = _fixture("driver", name)
    manifest["spec"] |= spec
    return manifest


def policy(operands=(), own_driver=False):
    manifest = _fixture("policy", "cluster-policy")
    manifest["spec"]["driver"]["useNvidiaDriverCRD"] = not own_driver
    for operand in OPERANDS:
        manifest["spec"][operand]["enabled"] = operand in operands
    return manifest


def maintenance(name, **spec):
    return {"apiVersion": "fleet.rigger/v1alpha1", "kind": "MaintenancePolicy", "metadata": {"name": name},
            "spec": spec}


def amd_node(name):
    return _fixture("amd-node", name)


def device_config(name):
    return _fixture("device-config", name)


def job(name, node):
    manifest = _fixture("job", name)
    manifest["spec"]["nodeName"] = node
    return manifest


def image_of(workload):
    """Of a pod's or a DaemonSet's first container."""
    return workload["spec"].get("template", workload)["spec"]["containers"][0]["image"]
