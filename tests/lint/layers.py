"""Checks that C files include only what their place in the tree allows. Usage: layers.py FILE..."""
import re
import sys
from pathlib import Path

# Each library may use itself and those before it. A program may use all of them.
LIBRARIES = ("common/base", "common/format", "common/program", "common/rules", "common/stage", "common/api",
             "common/http", "family")
# What else the files under a folder may include.
SHARED = {"cli": {"cli/lib"}, "cli/hook": {"cli/release"}, "cli/plan": {"reconciler/apply"},
          "plugin": {"plugin/grpc"},
          "renderer": {"renderer", "renderer/variants"},
          "watcher": {"watcher", "watcher/files"},
          "reconciler": {"reconciler/nodes"}, "reconciler/nodes": {"reconciler/health", "reconciler/policy"},
          "reconciler/repair": {"reconciler/health", "reconciler/policy"},
          "reconciler/upgrade": {"reconciler/repair", "reconciler/switch", "reconciler/policy"}}


def allowed(folder):
    if folder in LIBRARIES:
        return set(LIBRARIES[:LIBRARIES.index(folder) + 1])
    return {folder, *LIBRARIES}.union(*(more for top, more in SHARED.items() if Path(folder).is_relative_to(top)))


def breaches(file):
    folder = str(file.parent)
    if file.is_relative_to("common") and folder not in LIBRARIES:
        yield f"{file}: it is in none of the layers of common/"
    for number, line in enumerate(file.read_text().splitlines(), 1):
        if (found := re.match(r'#include "(.*)"', line)) and str(Path(found[1]).parent) not in allowed(folder):
            yield f"{file}:{number}: {folder}/ may not include {found[1]}"


def main():
    found = [breach for name in sys.argv[1:] for breach in breaches(Path(name))]
    sys.exit("\n".join(found) or None)


main()
