"""What the proxy is told to do wrong, and to which requests."""
import re
import threading
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from .audit import Request

ACTIONS = ("reset", "hang", "hold", "hold-reply", "lose-reply", "truncate")
VERBS = {"GET": "get", "POST": "create", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}
API_PATH = re.compile(r"/(?:api/v1|apis/[^/]+/[^/]+)(?:/namespaces/[^/]+)?/([^/]+)(?:/([^/]+)(/[^/]+)?)?")


def describe(method, uri):
    """An HTTP request in the terms of the audit log."""
    url, verb = urlsplit(uri), VERBS.get(method, method)
    if not (match := API_PATH.fullmatch(url.path)):
        return Request(verb, url.path, "", "-", uri)
    plural, name, subresource = match.groups("")
    if verb == "get" and not name:
        verb = "watch" if parse_qs(url.query).get("watch", [""])[0] in ("1", "true") else "list"
    return Request(verb, plural + subresource, name, "-", uri)


@dataclass
class Fault:
    """Strikes the nth matching request and the times - 1 that follow it; with times=0, all that follow."""
    action: str  # one of ACTIONS, or an HTTP status
    verb: str = "any"
    resource: str = ".*"  # this and the name are matched whole; the uri is searched
    name: str = ".*"
    uri: str = ""
    nth: int = 1
    times: int = 1
    matched: int = 0
    struck: list = field(default_factory=list)  # a request is listed once the fault has taken effect
    has_struck: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self):
        self.action, self.nth, self.times = str(self.action), int(self.nth), int(self.times)
        if self.action not in ACTIONS and not self.action.isdigit():
            raise ValueError(f"a fault is an HTTP status or one of {', '.join(ACTIONS)}, not {self.action}")

    def claims(self, request):
        if self.released.is_set() or not (
                request.is_a(self.verb) and re.fullmatch(self.resource, request.resource)
                and re.fullmatch(self.name, request.name) and re.search(self.uri, request.uri)):
            return False
        self.matched += 1
        return self.matched >= self.nth and (self.times == 0 or self.matched < self.nth + self.times)
