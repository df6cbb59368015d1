"""usage: sources xpumd|sidecar SOCKET FILE

Stand-ins for the plugin's two sources of health. FILE is a JSON object by PCI address, and may be replaced at any time.
For xpumd, a value is a list of severities, and each new content is one message. For the sidecar, it is "hang", or an
object that may set `memory`, `bus` and `soc` to false, and have three `degrees`.
"""
import json
import sys
import threading
import time
from pathlib import Path

import grpc

from .wire import field, fields, say, serve

KIND, SOCKET, FILE = sys.argv[1:]


def watch_health(_request, context):
    sent = None
    while context.is_active():
        if (cards := json.loads(Path(FILE).read_text())) != sent:
            yield b"".join(field(1, describe(*card)) for card in cards.items())
            sent = cards
        time.sleep(0.02)


def describe(address, severities):
    findings = (field(2, field(1, "memory") + field(2, severity) + field(3, "ecc")) for severity in severities)
    return field(1, field(1, "a uuid") + field(3, field(1, address))) + b"".join(findings)


def card_of(request):
    address = fields(request)[1][0].decode()
    card = json.loads(Path(FILE).read_text()).get(address, {})
    if card == "hang":
        say("hanging", address)
        threading.Event().wait()
    return card


def health(request, _context):
    card = card_of(request)
    parts = (field(number, 1) for number, part in enumerate(("memory", "bus", "soc"), 1) if card.get(part, True))
    return b"".join(parts) + field(42, field(1, "no such sensor") + field(2, 3))


def temperatures(request, _context):
    degrees = card_of(request).get("degrees", [40, 40, 40])
    return b"".join(field(number, float(value)) for number, value in enumerate(degrees, 1))


if KIND == "xpumd":
    serve(SOCKET, "deviceinfo.DeviceInfo", WatchDeviceHealth=grpc.unary_stream_rpc_method_handler(watch_health))
else:
    serve(SOCKET, "Levelzero", GetDeviceHealth=grpc.unary_unary_rpc_method_handler(health),
          GetDeviceTemperature=grpc.unary_unary_rpc_method_handler(temperatures))
