"""Random resources that their CRDs admit, and small clusters around them. Hostile text is among their strings."""
import re
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
NFD = "feature.node.kubernetes.io/"
MARK = "zq9"  # in each hostile string
PIECES = ('"', "'", "\n", "$(id)", "`id`", "\\(1)", "/../..", " a: b # c", "%s%n", "\u202e\x1b😀", "[", "*", "\\",
          "x" * 300)
HOSTILE = [MARK + piece for piece in PIECES]
PLAIN = ["", "a", "0", "true", "none", "1.2.3", "v2.18", "25%", "/", "/mnt/host", "app=a", "registry.example:5000/x",
         "sha256:" + "0" * 64, "OnDelete", "Always", "kata", "all-disabled", "settings", "file=/a,command"]
VARIABLES = ["NODE_NAME", "CONTAINERD_CONFIG", "CONTAINERD_SOCKET", "RUNTIME_CONFIG_SOURCE", "RUNTIME_DROP_IN_CONFIG",
             "NRI_SOCKET", "DCGM_EXPORTER_CONFIGMAP_DATA", "DRIVER_CONFIG_DIGEST", "A"]
PATTERNED = ["1", "100m", "1Gi", "1e3", ".5", "15s", "1h30m", "0x56a0", "a" * 32, "a" * 9, "a", "", "a.b/c", "af",
             "region"]
SENSIBLE = {"repository": "registry.example", "image": "image", "version": "1.0", "enabled": True, "secretEnv": "a",
            "secretName": "a"}
INIT_IMAGES = {"dsa": "idxd-config", "iaa": "idxd-config"}
SYSTEMS = [("ubuntu", "22.04"), ("rhel", "9.4"), ("sles", "15.6"), ("rhcos", "4.17"), ("A_b.c", "x"), ("", ""),
           ("x" * 63, "1" * 63)]
TIMES = ["2026-01-01T00:00:00Z", "2026-01-02T00:00:00Z"]

# Karpenter ships the CRD of a NodePool. This is the part of it that the rules read.
NODE_POOL = yaml.safe_load("""
spec:
  type: object
  required: [template]
  properties:
    template:
      type: object
      required: [spec]
      properties:
        spec:
          type: object
          required: [nodeClassRef]
          properties:
            nodeClassRef:
              type: object
              required: [group, kind, name]
              properties: {group: &text {type: string}, kind: *text, name: *text}
            startupTaints: {type: array, items: {type: object, properties: {key: *text, effect: *text}}}
status:
  type: object
  properties:
    nodeClassObservedGeneration: {type: integer}
    conditions:
      type: array
      items:
        type: object
        required: [type, status, reason, message, lastTransitionTime]
        properties:
          type: {enum: [Ready, ValidationSucceeded, NodeClassReady, NodeRegistrationHealthy, Other]}
          status: {enum: ["True", "False", Unknown]}
          reason: *text
          message: *text
          observedGeneration: {type: integer, minimum: 0}
          lastTransitionTime: {enum: ["2026-01-01T00:00:00Z", "2026-01-02T00:00:00Z"]}
""")


def load_kinds():
    """Each kind's apiVersion, and the schemas of its spec and status."""
    kinds = {"NodePool": ("karpenter.sh/v1", NODE_POOL)}
    for path in sorted((ROOT / "deploy/crds").glob("*.yaml")):
        spec = yaml.load(path.read_text(), yaml.CSafeLoader)["spec"]
        version = spec["versions"][-1]
        if spec["group"] != "resource.nvidia.com":  # an operand's own, which no rule reads
            kinds[spec["names"]["kind"]] = (f"{spec['group']}/{version['name']}",
                                            version["schema"]["openAPIV3Schema"]["properties"])
    return kinds


KINDS = load_kinds()
PLUGINS = [kind for kind in KINDS if kind.endswith("DevicePlugin")]


def device_of(kind):
    return kind.removesuffix("DevicePlugin").lower()


def sensible_for(kind):
    """Values that get a resource past its first checks, so that the rules behind those are reached."""
    if kind == "NodePool":
        return {"group": "provider.example.com", "kind": "NodeClass", "name": "a"}
    if kind in PLUGINS:
        device = device_of(kind)
        return {"image": f"intel/intel-{device}-plugin:0.36.0",
                "initImage": f"intel/intel-{INIT_IMAGES.get(device, device)}-initcontainer:0.36.0"}
    return SENSIBLE


def fits(schema, text):
    return (re.search(schema.get("pattern", ""), text)
            and schema.get("minLength", 0) <= len(text) <= schema.get("maxLength", len(text)))


class Values:
    """Values for schemas. `fullness` is how likely an optional field is to be set."""

    def __init__(self, rng, fullness, sensible):
        self.rng, self.fullness, self.sensible = rng, fullness, sensible

    def text(self, schema, field):
        rng = self.rng
        choices = VARIABLES if field == "name" and rng.random() < 0.5 else HOSTILE if rng.random() < 0.4 else PLAIN
        return rng.choice([each for each in (PATTERNED if "pattern" in schema else choices) if fits(schema, each)])

    def number(self, schema):
        wanted = self.rng.choice([-1, 0, 1, 7, 2**31 - 1])
        return min(max(wanted, schema.get("minimum", -1)), schema.get("maximum", 2**31))

    def chance_of(self, field):
        return 0.9 if field in self.sensible else self.fullness

    def mapping(self, schema):
        rng, child = self.rng, schema.get("additionalProperties")
        if isinstance(child, dict):
            return {key: self.of(child) for key in rng.sample(["pool", "cpu", "app", *HOSTILE[:6]], rng.randrange(3))}
        return {name: self.of(child, name) for name, child in schema.get("properties", {}).items()
                if name in schema.get("required", []) or rng.random() < self.chance_of(name)}

    def of(self, schema, field=""):
        rng, kind = self.rng, schema.get("type")
        if "enum" in schema:
            return rng.choice(schema["enum"])
        if field in self.sensible and kind in ("string", "boolean") and rng.random() < 0.9:
            return self.sensible[field]
        if kind == "object" and field.endswith("Config") and "name" in schema["properties"] and rng.random() < 0.8:
            return {**self.mapping(schema), "name": "settings"}  # a ConfigMap that exists
        if kind == "object":
            return self.mapping(schema)
        if kind == "array":
            return [self.of(schema["items"]) for _ in range(max(rng.randrange(4), schema.get("minItems", 0)))]
        if kind == "boolean":
            return rng.random() < 0.4
        if kind in ("integer", "number") or (kind is None and rng.random() < 0.3):
            return self.number(schema)
        return self.text(schema, field)


def manifest(api_version, kind, name, **rest):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **rest}


def resource(rng, kind, name):
    api_version, schemas = KINDS[kind]
    values = Values(rng, rng.choice([0.05, 0.15, 0.4, 0.9]), sensible_for(kind))
    made = manifest(api_version, kind, name, spec=values.of(schemas["spec"]))
    if "status" in schemas and rng.random() < 0.5:
        made["status"] = values.of(schemas["status"])
        made["status"].pop("namespace", None)  # another one stops the family
    made["metadata"]["creationTimestamp"] = rng.choice(TIMES)
    if rng.random() < 0.05:
        made["metadata"]["deletionTimestamp"] = TIMES[-1]
    if rng.random() < 0.05:
        made["metadata"]["annotations"] = {"rigger/paused": rng.choice(HOSTILE + PLAIN)}
    return made


def node(name, system, labels, runtime="containerd://1"):
    made = manifest("v1", "Node", name, status={"nodeInfo": {"containerRuntimeVersion": runtime}})
    made["metadata"]["labels"] = {
        NFD + "pci-10de.present": "true", NFD + "system-os_release.ID": system[0], "kubernetes.io/arch": "amd64",
        NFD + "system-os_release.VERSION_ID": system[1], NFD + "system-os_release.VERSION_ID.major": system[1][:1],
        NFD + "kernel-version.full": "5.15.0-1-generic", **labels}
    return made


def random_node(rng, name):
    labels = {"pool": "a", NFD + "kernel-version.full": rng.choice(["5.15.0-1-generic", "5.14.0_x86_64", "A" * 63]),
              NFD + "system-os_release.OSTREE_VERSION": rng.choice(["417.1", "", "x"]),
              "nvidia.com/gpu.workload.config": rng.choice(["container", "vm-vgpu", "vm-passthrough", "other"])}
    made = node(name, rng.choice(SYSTEMS[:2] * 4 + SYSTEMS), labels,
                rng.choice(["containerd://1", "cri-o://1", "docker://1", "", HOSTILE[2]]))
    made["metadata"]["labels"] = {key: text for key, text in made["metadata"]["labels"].items() if rng.random() < 0.97}
    if rng.random() < 0.2:
        made["metadata"]["annotations"] = {rng.choice(["rigger/system", "rigger/grace-ends"]): rng.choice(HOSTILE)}
    return made


def named_objects():
    return [manifest("v1", kind, name, data={"k": ""})
            for kind in ("ConfigMap", "Secret") for name in ("a", "settings")]


def openshift():
    group = "openshift.io/v1"
    stream = manifest(f"image.{group}", "ImageStream", "driver-toolkit",
                      spec={"tags": [{"name": "417.1", "from": {"name": "registry.example/toolkit:1"}}]})
    stream["metadata"]["namespace"] = "openshift"
    return [stream, manifest(f"config.{group}", "Proxy", "cluster", spec={"httpsProxy": HOSTILE[3]}),
            manifest(f"config.{group}", "ClusterVersion", "version",
                     status={"history": [{"state": "Completed", "version": "4.17.3"}]})]


def cluster(rng):
    items = [resource(rng, *rng.choice([("ClusterPolicy", "policy")] * 2 + [("GPUCluster", "gpu-cluster")]))]
    drivers = rng.sample(["a", "b" * 63, "c" * 70, "c.d"], rng.choice([0, 1, 1, 2]))
    if drivers and items[0]["kind"] == "ClusterPolicy" and rng.random() < 0.8:
        items[0]["spec"]["driver"].update(enabled=True, useNvidiaDriverCRD=True)
    items += [resource(rng, "NVIDIADriver", name) for name in drivers]
    if drivers and rng.random() < 0.6:
        items[1]["spec"].update(default=False, nodeSelector={"pool": "a"})
    items += [resource(rng, kind, name) for kind in [*PLUGINS, "NodePool"] for name in "ab" if rng.random() < 0.2]
    items += [random_node(rng, f"n{number}") for number in range(rng.randrange(4))]
    items += [manifest("provider.example.com/v1", "NodeClass", "a")]
    return items + named_objects() + (openshift() if rng.random() < 0.2 else [])
