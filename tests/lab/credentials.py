"""The lab's certificate authority, users and kubeconfig files."""
import json
import secrets
import subprocess

from .client import NAMESPACE

# The tests act as "admin", who is not audited. "nobody" has no rights until a test binds a role to it.
GROUPS = {"admin": "system:masters", "rigger": "system:masters", "nobody": "nobodies"}


class Credentials:
    def __init__(self, folder):
        self.folder = folder
        self.authority = folder / "ca.crt"
        self._certify("ca", "/CN=lab", "-addext", "keyUsage=keyCertSign")  # Python 3.13 trusts none without it
        signed = ["-CA", "ca.crt", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
        self._certify("server", "/CN=localhost", *signed, "-addext", "subjectAltName=IP:127.0.0.1,IP:::1,DNS:localhost")
        self._certify("client", "/CN=rigger/O=system:masters", *signed, "-addext", "extendedKeyUsage=clientAuth")
        self.tokens = {user: secrets.token_hex(16) for user in GROUPS}
        for user, token in self.tokens.items():
            (folder / f"{user}.token").write_text(token)
        rows = [f"{token},{user},{user},{GROUPS[user]}\n" for user, token in self.tokens.items()]
        (folder / "tokens.csv").write_text("".join(rows))

    def _certify(self, name, subject, *options):
        key = f"{name}.key"
        for step in (["ecparam", "-name", "prime256v1", "-genkey", "-noout", "-out", key],
                     ["req", "-x509", "-days", "30", "-subj", subject, "-key", key, "-out", f"{name}.crt", *options]):
            subprocess.run(["openssl", *step], cwd=self.folder, check=True, capture_output=True)

    def write_kubeconfig(self, name, port, user):
        """`user` is a kubeconfig's user entry, such as {"token": ...}."""
        cluster = {"server": f"https://127.0.0.1:{port}", "certificate-authority": str(self.authority)}
        path = self.folder / f"{name}.kubeconfig"
        path.write_text(json.dumps({
            "apiVersion": "v1", "kind": "Config", "current-context": "lab",
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": name, "namespace": NAMESPACE}}],
            "clusters": [{"name": "lab", "cluster": cluster}],
            "users": [{"name": name, "user": user}],
        }, indent=2))
        return path
