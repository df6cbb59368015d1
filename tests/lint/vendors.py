"""Checks that C files name no vendor and no vendor's product. Usage: vendors.py FILE..."""
import re
import sys
from pathlib import Path

# A word ends at anything but a letter or digit, so nvidia_driver is found, and amd64 and "migrate" are not.
WORDS = re.compile(r"nvidia|karpenter|clusterpolic|gpucluster|gpu-operator"
                   r"|(?<![a-z0-9])(intel|amd|cuda|nvml|dcgm|mig|vgpu|rocm|kmm|sgx|qat)(?![a-z0-9])", re.I)
# The device plugin is one vendor's and has no rules in jq. That vendor's names are kept in this one file.
EXEMPT = {"plugin/vendor.h"}


def mentions(name):
    for number, line in enumerate(Path(name).read_text().splitlines(), 1):
        if found := WORDS.search(line):
            yield f'{name}:{number}: "{found[0]}" is a vendor\'s word; it belongs in a family\'s files'


sys.exit("\n".join(mention for name in sys.argv[1:] if name not in EXEMPT for mention in mentions(name)) or None)
