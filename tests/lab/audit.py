"""What the API server says it was asked, by anyone but the lab and Kubernetes itself."""
import json
import threading
import time
from dataclasses import dataclass, field

WRITES = {"create", "update", "patch", "delete", "deletecollection"}
READS = {"get", "list", "watch"}
POLICY = {
    "apiVersion": "audit.k8s.io/v1", "kind": "Policy",
    "rules": [{"level": "None", "users": ["admin", "system:apiserver"]}, {"level": "Metadata"}],
}


@dataclass(eq=False)
class Request:
    verb: str
    resource: str  # a plural, as "pods" or "pods/eviction"; the path, for discovery
    name: str
    user: str
    uri: str
    code: int = 0  # until it is answered
    logged: float = field(default_factory=time.monotonic)

    @property
    def writes(self):
        return self.verb in WRITES and "dryRun=" not in self.uri

    def is_a(self, verb):
        """Besides the API's verbs there are "write", "read" and "any"."""
        return {"write": self.writes, "read": self.verb in READS, "any": True}.get(verb, verb == self.verb)

    def __str__(self):
        return f"{self.verb} {self.resource} {self.name or '-'} {self.code} {self.user} {self.uri}"


class Audit:
    """A request is recorded before the server acts on it, so no effect is seen before its record."""

    def __init__(self, path):
        self.path, self.offset = path, 0
        self.seen = {}
        self.lock = threading.Lock()

    def mark(self):
        """Forgets the requests so far."""
        with self.lock:
            self._catch_up()
            self.seen = {}

    def requests(self, verb="any", resource=None):
        with self.lock:
            self._catch_up()
            return [each for each in self.seen.values() if each.is_a(verb) and resource in (None, each.resource)]

    def _catch_up(self):
        with open(self.path, "rb") as log:
            log.seek(self.offset)
            whole_lines = log.read().rpartition(b"\n")
        self.offset += len(whole_lines[0]) + len(whole_lines[1])
        for line in whole_lines[0].splitlines():
            self._take(json.loads(line))

    def _take(self, record):
        target = record.get("objectRef", {})
        if record["stage"] == "RequestReceived":
            resource = "/".join(filter(None, (target.get("resource"), target.get("subresource"))))
            self.seen[record["auditID"]] = Request(
                record["verb"], resource or record["requestURI"].partition("?")[0], target.get("name", ""),
                record["user"].get("username", "-"), record["requestURI"])
        elif request := self.seen.get(record["auditID"]):
            request.code = record.get("responseStatus", {}).get("code", 0)
            request.name = target.get("name", "")
