"""usage: kubelet FOLDER [RESOURCE=MISBEHAVIOUR,...]...

A stand-in for the kubelet's registration of device plugins. Like the kubelet, it first empties the folder, calls a
plugin back before it answers Register, and then watches the devices on that connection. It prints what it sees.

A resource's first attempts to register meet its misbehaviours, one each: `refuse`, `hang` before the call back, or
`forget` to watch. On SIGUSR1 it cancels its streams, and leaves their connections open.
"""
import contextlib
import os
import select
import signal
import socket
import sys
import threading
from pathlib import Path

import grpc

from .wire import PLUGIN, dial, fields, say, serve

FOLDER = Path(sys.argv[1])
misbehaviours = {name: kinds.split(",") for name, kinds in (word.split("=") for word in sys.argv[2:])}
channels, streams = [], []


def is_connected_to(path):
    for fd in os.listdir("/proc/self/fd"):
        with contextlib.suppress(OSError), socket.fromfd(int(fd), socket.AF_UNIX, socket.SOCK_STREAM) as copy:
            poll = select.poll()
            poll.register(copy, select.POLLRDHUP)
            if copy.getpeername() == str(path) and not poll.poll(0):
                return True
    return False


def describe(device):
    """As in card0-0 for a healthy device, card0-0:Unhealthy, or card0-0@1 with a NUMA node."""
    found = fields(device)
    nodes = [f"@{sum(fields(node)[1])}" for topology in found[3] for node in fields(topology)[1]]
    return f"{found[1][0].decode()}:{found[2][0].decode()}".removesuffix(":Healthy") + "".join(nodes)


def watch(name, channel):
    stream = channel.unary_stream(PLUGIN + "ListAndWatch")(b"")
    streams.append(stream)
    with contextlib.suppress(grpc.RpcError):
        for message in stream:
            say("list", name, *map(describe, fields(message)[1]))
    say("ended", name)


def register(message, context):
    request = fields(message)
    version, endpoint, resource = (request[number][0].decode() for number in (1, 2, 3))
    name = resource.split("/")[1]
    misbehaviour = (misbehaviours.get(name) or [None]).pop(0)
    if is_connected_to(FOLDER / endpoint):
        say("overlap", name)
    say("register", name, version, resource, endpoint, request[4][0].hex())
    if misbehaviour == "refuse":
        context.abort(grpc.StatusCode.UNKNOWN, "not now, 100% busy\nforged line")
    if misbehaviour == "hang":
        threading.Event().wait()
    channel = dial(FOLDER / endpoint)
    channels.append(channel)
    say("options", name, channel.unary_unary(PLUGIN + "GetDevicePluginOptions")(b"").hex())
    if misbehaviour != "forget":
        threading.Thread(target=watch, args=(name, channel), daemon=True).start()
    return b""


signal.signal(signal.SIGUSR1, lambda *_: [stream.cancel() for stream in list(streams)])
for file in FOLDER.iterdir():
    file.unlink(missing_ok=True)
serve(FOLDER / "kubelet.sock", "v1beta1.Registration", Register=grpc.unary_unary_rpc_method_handler(register))
