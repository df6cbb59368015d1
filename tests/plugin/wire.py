"""Just enough protobuf, by field number, and gRPC on a Unix socket with messages as bytes."""
import struct
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import grpc

PLUGIN = "/v1beta1.DevicePlugin/"


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def field(number, value):
    if isinstance(value, float):
        return _varint(number << 3 | 1) + struct.pack("<d", value)
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    value = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(value)) + value


def fields(message):
    """A list of values for each field's number. A value is an int or bytes."""
    found, at = defaultdict(list), 0

    def varint():
        nonlocal at
        at += 1
        return message[at - 1] if message[at - 1] < 128 else message[at - 1] & 127 | varint() << 7

    while at < len(message):
        tag, value = varint(), varint()
        if tag & 7 == 2:
            value, at = message[at:at + value], at + value
        found[tag >> 3].append(value)
    return found


def dial(path):
    """Each channel has a connection of its own."""
    options = {"grpc.use_local_subchannel_pool": 1, "grpc.default_authority": "localhost", "grpc.enable_http_proxy": 0}
    return grpc.insecure_channel(f"unix:{path}", list(options.items()))


def serve(path, service, **methods):
    server = grpc.server(ThreadPoolExecutor(32), [grpc.method_handlers_generic_handler(service, methods)])
    server.add_insecure_port(f"unix:{path}")
    server.start()
    say("listening")
    server.wait_for_termination()


def say(*words):
    """One write for each line, as several threads speak."""
    print(" ".join(map(str, words)) + "\n", end="", flush=True)
