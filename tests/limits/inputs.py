"""Prints an input that is large in one way: inputs.py SHAPE SIZE. SIZE is a count or bytes, and may end in K or M."""
import json
import sys


def manifest(api_version, kind, name, **rest):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": "gpu-operator"}, **rest}


def config_map(name, data):
    return manifest("v1", "ConfigMap", name, data=data)


def a_list(items):
    return {"apiVersion": "v1", "kind": "List", "items": items}


def documents(values):
    return "".join(f"---\n{json.dumps(value)}\n" for value in values)


def nest(depth):
    return json.loads("[" * depth + "]" * depth)


def pairs(count):
    return {f"k{number}": "v" for number in range(count)}


def overlay(field, text):
    made = config_map("large", {"select": "kind: DaemonSet", field: text})
    made["metadata"]["labels"] = {"rigger/overlay": "true"}
    return documents([made])


def wide_driver(count):
    """Each of its lists and maps has so many entries."""
    names = list(pairs(count))
    return documents([manifest("nvidia.com/v1alpha1", "NVIDIADriver", "wide", spec={
        "driverType": "gpu", "image": "registry.example/driver:1", "labels": pairs(count), "annotations": pairs(count),
        "env": [{"name": name, "value": "v"} for name in names], "args": names, "imagePullSecrets": names,
        "tolerations": [{"key": name} for name in names]})])


def review(pod_spec):
    request = {"uid": "u", "operation": "CREATE", "object": manifest("v1", "Pod", "app", spec=pod_spec)}
    return json.dumps({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})


def enclaves(count):
    asked = {"sgx.intel.com/epc": "1Mi"}
    return review({"containers": [{"name": name, "resources": {"limits": asked, "requests": asked}}
                                  for name in pairs(count)]})


def stream(rows):
    lines = [{"table": "note", "key": str(number), "row": row} for number, row in enumerate(rows)]
    return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in [*lines, {"commit": 1}])


def padded(size, make):
    """What `make` gives for the text that brings it to that size."""
    return make("x" * (size - len(make(""))))


def kubeconfig(count):
    """The last context is the current one, and its cluster has no server."""
    entries = {f"{what}s": [{"name": name, what: {"cluster": name}} for name in pairs(count)]
               for what in ("context", "cluster")}
    return json.dumps({**entries, "current-context": f"k{count - 1}"})


SHAPES = {
    "documents": lambda count: documents(config_map(name, {}) for name in pairs(count)),
    "lists": lambda count: documents(a_list([config_map(name, {})]) for name in pairs(count)),
    "keys": lambda count: documents([config_map("keys", pairs(count))]),
    "long-key": lambda size: f"apiVersion: v1\nkind: List\nitems: [7]\n? {'k' * size}\n: [{'1,' * size}]\n",
    "object": lambda size: documents([config_map("large", {"text": "x" * size})]),
    "deep-object": lambda depth: documents([manifest("example.com/v1", "Widget", "deep", spec={"x": nest(depth - 1)})]),
    "aliases": lambda size: f"apiVersion: v1\nkind: Other\na: &a {'x' * (size // 16 - 16)}\nb: [{'*a,' * 16}]\n",
    "wide-driver": wide_driver,
    "overlay": lambda size: overlay("patch", padded(size, "metadata: {{annotations: {{note: '{}'}}}}".format)),
    "overlay-result": lambda size: overlay("jq", f'.metadata.annotations.note = "x" * {size}'),
    "line": lambda size: stream([{"text": "x" * size}]),
    "deep-row": lambda depth: stream([{"x": nest(depth - 1)}]),
    "rows": lambda count: stream([{}] * count),
    "review": lambda size: padded(size, lambda text: review({"note": text})),
    "deep-review": lambda depth: review({"x": nest(depth - 4)}),
    "enclaves": enclaves,
    "credential": lambda size: padded(size, lambda text: json.dumps({"status": {"token": "t"}, "note": text})),
    "kubeconfig": kubeconfig,
}

shape, amount = sys.argv[1:]
sys.stdout.write(SHAPES[shape](int(amount.rstrip("KM")) << {"K": 10, "M": 20}.get(amount[-1], 0)))
