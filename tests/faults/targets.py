"""Names a request so that it can be found in another run: VERB:RESOURCE:NAME:OCCURRENCE, as patch:nodes:gpu-1:2."""
import re
import zlib
from collections import Counter

from lab.faults import Fault

from .snapshot import stable_name

RANDOM_ENDINGS = {"pods": r"(?<=.{10})-[a-z0-9]{5}$", "events": r"\.[0-9a-f]{16}$"}


def _subject(request):
    name = re.sub(RANDOM_ENDINGS.get(request.resource, "$"), "", request.name)
    return ":".join([request.verb, request.resource.strip("/").replace("/", "."), stable_name(name)])


def targets_of(requests):
    seen = Counter()
    for subject in map(_subject, requests):
        seen[subject] += 1
        yield f"{subject}:{seen[subject]}"


def lane_of(target, lanes):
    """From 1. It depends on no other request, and one subject's requests fall into different lanes in turn."""
    subject, _, occurrence = target.rpartition(":")
    return (zlib.crc32(subject.encode()) + int(occurrence)) % lanes + 1


def is_certain(target):
    """Whether every run makes this request. Statuses, Events, second writes and looks depend on timing."""
    return target.endswith(":1") and not re.search(r"^get:|:events:|\.status:", target)


class Aimed(Fault):
    """Strikes each target once. A request that was struck is not counted, so its repetition gets through."""

    def __init__(self, action, targets):
        super().__init__(action)
        self.targets, self.spared, self.passed = set(targets), set(targets), Counter()

    def claims(self, request):
        subject = _subject(request)
        target = f"{subject}:{self.passed[subject] + 1}"
        if target in self.spared and not self.released.is_set():
            self.spared.remove(target)
            return True
        self.passed[subject] += 1
        return False
