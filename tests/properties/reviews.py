"""Sends random plugins, and pods under random FPGA mappings, to one `rigger admit`."""
import http.client
import json
import ssl
import subprocess
import tempfile
from pathlib import Path

import generate

AMOUNTS = ["0", "1", "2", "1500m", "1Ki", "1e3", "2k", "9Ei"]
MAPPINGS = [(kind, f"m{number}") for number in range(6) for kind in ("AcceleratorFunction", "FpgaRegion")]
RESOURCES = ["cpu", "sgx.intel.com/epc", "sgx.intel.com/enclave", *(f"fpga.intel.com/m{number}" for number in range(7))]


def container(rng):
    limits = {name: rng.choice(AMOUNTS) for name in rng.sample(RESOURCES, rng.randrange(3))}
    variables = rng.sample(["FPGA_AFU_1", "SGX_AESM_ADDR", *generate.HOSTILE], rng.randrange(3))
    return {"name": rng.choice(["aesmd", "app"]),
            "resources": {"limits": limits, "requests": limits if rng.random() < 0.9 else {}},
            "env": [{"name": name, "value": rng.choice(generate.HOSTILE)} for name in variables]}


def requests(rng):
    """The path and the object of each."""
    pod = generate.manifest("v1", "Pod", "app", spec={"containers": [container(rng) for _ in range(rng.randint(1, 3))]})
    pod["metadata"]["annotations"] = {"sgx.intel.com/quote-provider": rng.choice(["aesmd", "app", generate.HOSTILE[0]])}
    kind = rng.choice(generate.PLUGINS)
    plugin = generate.resource(rng, kind, "a")
    return [("/pods", pod), ("/mutate--v1-pod", pod),
            *((f"/{verb}-deviceplugin-intel-com-v1-{kind.lower()}", plugin) for verb in ("mutate", "validate"))]


def ask(connection, path, item):
    request = {"uid": "u", "operation": "CREATE", "namespace": "default", "object": item}
    connection.request("POST", path, json.dumps(
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}))
    return json.load(connection.getresponse())["response"]


def review(rng, rounds):
    """The response to each request."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["bash", "-c", 'source "$0" && certificate .', generate.ROOT / "tests/admission/helpers.bash"],
                       cwd=folder, check=True)
        (folder / "mappings").write_text("\n".join(json.dumps(generate.resource(rng, *each)) for each in MAPPINGS))
        command = ["rigger", "admit", "--webhook-bind-address", "127.0.0.1:0", "--webhook-cert-dir", folder,
                   "--namespace", "default", "-f", folder / "mappings"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                connection = http.client.HTTPSConnection("127.0.0.1", int(server.stderr.readline().split()[-1]),
                                                         context=ssl.create_default_context(cafile=folder / "tls.crt"))
                return [ask(connection, *each) for _ in range(rounds) for each in requests(rng)]
            finally:
                server.terminate()
