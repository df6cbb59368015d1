"""Starts and stops the whole lab: etcd, kube-apiserver, kube-controller-manager, the kubelet stand-in, the proxy."""
import contextlib
import json
import shutil
import tempfile
from pathlib import Path

from . import audit, crds
from .client import BROKEN_LINK, NAMESPACE, Client, Refused
from .credentials import Credentials
from .kmm import Kmm
from .kubelet import Kubelet
from .process import provide, spawn, unused_port, wait_for
from .proxy import Proxy
from .reset import Baseline

CONTROLLERS = "daemonset,deployment,replicaset,job,disruption,garbagecollector,clusterrole-aggregation"


class Cluster(contextlib.ExitStack):
    """A context manager. Enter it from the main thread: its children end with the thread that started them."""

    def __init__(self, folder=None, controllers=True, crd_folders=crds.FOLDERS):
        super().__init__()
        self.folder = Path(folder or tempfile.mkdtemp(prefix="rigger-lab-"))
        self.controllers, self.crd_folders = controllers, crd_folders
        self.children = {}

    def __enter__(self):
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(self.close)
            self._start()
            on_failure.pop_all()
        return self

    def reset(self, plurals=None):
        """Back to an empty cluster, with no fault and no recorded request. Naming all kinds in use saves time."""
        self.proxy.reset()
        if plurals:
            self.baseline.empty(plurals)
        else:
            self.baseline.restore()
        self.kubelet.release()
        self.audit.mark()

    def kubeconfig(self, name):
        return self.folder / f"{name}.kubeconfig"

    def _start(self):
        self.callback(shutil.rmtree, self.folder, ignore_errors=True)
        provide("etcd", "kube-apiserver", "kube-controller-manager", "kubectl")
        self.credentials = Credentials(self.folder)
        self.audit = audit.Audit(self.folder / "audit.log")
        etcd_port, peer_port, self.port = unused_port(), unused_port(), unused_port()
        self.api = Client(self.port, self.credentials.authority, self.credentials.tokens["admin"])
        self._start_etcd(f"http://127.0.0.1:{etcd_port}", f"http://127.0.0.1:{peer_port}")
        self._start_api_server(f"http://127.0.0.1:{etcd_port}")
        self.proxy = Proxy(self.api, self.folder)
        self.callback(self.proxy.shutdown)
        self._write_kubeconfigs()
        definitions = crds.load(self.crd_folders)
        wait_for("the API server", self._is_ready, limit=300, step=0.2)
        self.api.discover()
        self.api.create({"kind": "Namespace", "metadata": {"name": NAMESPACE}})
        crds.install(self.api, definitions)
        self.baseline = Baseline(self.api, definitions, etcd_port)
        self.kubelet = Kubelet(self.api)
        if self.controllers:
            self._start_controllers()
            self.kubelet.start()
            if "modules" in self.api.resources:
                Kmm(self.api).start()

    def _run(self, program, flags):
        arguments = [f"--{flag}={value}" for flag, value in flags.items()]
        child = spawn([program, *arguments], self.folder / f"{program}.log")
        self.children[program] = child
        self.callback(child.wait)
        self.callback(child.kill)

    def _start_etcd(self, client_url, peer_url):
        self._run("etcd", {
            "data-dir": self.folder / "etcd", "unsafe-no-fsync": "true", "quota-backend-bytes": 8 << 30,
            "listen-client-urls": client_url, "advertise-client-urls": client_url, "listen-peer-urls": peer_url,
            "initial-advertise-peer-urls": peer_url, "initial-cluster": f"default={peer_url}",
        })

    def _start_api_server(self, etcd_url):
        folder = self.folder
        (folder / "audit-policy.json").write_text(json.dumps(audit.POLICY))
        (folder / "audit.log").touch()
        self._run("kube-apiserver", {
            "etcd-servers": etcd_url, "bind-address": "127.0.0.1", "secure-port": self.port,
            "advertise-address": "192.0.2.1", "endpoint-reconciler-type": "none",  # the address is never dialled
            "service-cluster-ip-range": "10.96.0.0/16", "allow-privileged": "true",
            "tls-cert-file": folder / "server.crt", "tls-private-key-file": folder / "server.key",
            "client-ca-file": folder / "ca.crt", "token-auth-file": folder / "tokens.csv", "authorization-mode": "RBAC",
            "service-account-issuer": "https://lab.invalid", "service-account-key-file": folder / "server.key",
            "service-account-signing-key-file": folder / "server.key",
            # The first needs a node controller; the others make the DaemonSet controller back off at random.
            "disable-admission-plugins": "TaintNodesByCondition,ServiceAccount,RuntimeClass",
            "audit-policy-file": folder / "audit-policy.json", "audit-log-path": folder / "audit.log",
            "audit-log-maxsize": 100_000,
        })

    def _start_controllers(self):
        self._run("kube-controller-manager", {
            "kubeconfig": self.kubeconfig("admin"), "controllers": CONTROLLERS, "leader-elect": "false",
            "secure-port": 0, "kube-api-qps": 1000, "kube-api-burst": 2000,
        })

    def _write_kubeconfigs(self):
        write = self.credentials.write_kubeconfig
        for user, token in self.credentials.tokens.items():
            write(user, self.port, {"token": token})
        write("certificate", self.port, {"client-certificate": str(self.folder / "client.crt"),
                                         "client-key": str(self.folder / "client.key")})
        write("proxy", self.proxy.server_port, {"token": self.credentials.tokens["rigger"]})

    def _is_ready(self):
        for program, child in self.children.items():
            if child.poll() is not None:
                raise RuntimeError(f"{program} ended:\n" + (self.folder / f"{program}.log").read_text()[-2000:])
        with contextlib.suppress(Refused, *BROKEN_LINK):
            return self.api.request("GET", "/readyz") and self.api.request("GET", "/api/v1/namespaces/default")
