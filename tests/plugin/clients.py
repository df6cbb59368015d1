"""usage: clients bad|slow|stalled|greedy SOCKET

Clients that grpcurl cannot be. Each function below says what it does.
"""
import contextlib
import socket
import struct
import sys
import threading

import grpc

from .wire import PLUGIN, dial, field, say

PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
DATA, HEADERS, SETTINGS = 0, 1, 4
END_STREAM, END_HEADERS = 1, 4


def frame(kind, flags, stream, payload=b""):
    return struct.pack(">I", len(payload))[1:] + struct.pack(">BBI", kind, flags, stream) + payload


def call(stream, method, body, flags=END_STREAM):
    headers = {":method": "POST", ":scheme": "http", ":authority": "localhost", ":path": PLUGIN + method,
               "content-type": "application/grpc"}
    block = b"".join(bytes([0, len(name)]) + name.encode() + bytes([len(value)]) + value.encode()
                     for name, value in headers.items())
    return frame(HEADERS, END_HEADERS, stream, block) + frame(DATA, flags, stream, body)


def connect(path, first_bytes):
    link = socket.socket(socket.AF_UNIX)
    link.connect(path)
    with contextlib.suppress(ConnectionError):  # The server may have made room for a later client already.
        link.sendall(first_bytes)
    return link


def outcome(name, attempt, *arguments, **options):
    try:
        attempt(*arguments, **options)
        say(name, "OK")
    except grpc.RpcError as error:
        say(name, error.code().name, error.details())


def bad(path):
    """Makes one wrong call after another on one connection, and at last a right one."""
    channel = dial(path)
    allocate, prefer = (channel.unary_unary(PLUGIN + name) for name in ("Allocate", "GetPreferredAllocation"))
    claim = field(1, field(1, "card0-0"))
    outcome("garbage", allocate, b"\x0a\x7fshort")
    outcome("oversized", allocate, field(1, field(1, "x" * (3 << 20))))
    outcome("swelling", prefer, field(1, b"") * 900_000)
    outcome("repetitive", allocate, field(1, field(1, "card0-0") * 100_000))
    outcome("long-answer", allocate, field(1, field(1, "card0-0") * 29_000))
    outcome("compressed", allocate, claim * 100, compression=grpc.Compression.Gzip)
    outcome("two", channel.stream_unary(PLUGIN + "Allocate"), iter([claim, claim]))
    outcome("none", channel.stream_unary(PLUGIN + "Allocate"), iter([]))
    outcome("odd-id", allocate, field(1, field(1, b"100%\n\xc3\xa9 ")))
    with contextlib.suppress(ConnectionError), connect(path, b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n") as link:
        link.makefile("rb").read()
    outcome("right", allocate, claim)


def slow(path):
    """Keeps more connections open than the server does: silent ones, half-sent calls, and watches that never read."""
    start = PREFACE + frame(SETTINGS, 0, 0)
    openings = (b"", PREFACE[:9], start + call(1, "Allocate", b"\0\0\0\1\0half", flags=0),
                start + call(1, "ListAndWatch", bytes(5)))
    links = [connect(path, opening) for opening in openings * 20]
    say("holding", len(links))
    threading.Event().wait()


def stalled(path):
    """Begins a call and never sends its message."""
    never = threading.Event()
    outcome("stalled", dial(path).stream_unary(PLUGIN + "Allocate"), iter(never.wait, True))
    never.set()


def greedy(path):
    """Opens 20 watches on one connection, lets none of their data come, and counts those that are refused."""
    watches = b"".join(call(stream, "ListAndWatch", bytes(5)) for stream in range(1, 41, 2))
    answers, refusals = connect(path, PREFACE + frame(SETTINGS, 0, 0) + watches).makefile("rb"), []
    while len(refusals) < 20:
        head = answers.read(9)
        answers.read(int.from_bytes(head[:3], "big"))
        if head[3] == HEADERS:
            refusals.append(head[4] & END_STREAM)
    say("refused", sum(refusals))


{"bad": bad, "slow": slow, "stalled": stalled, "greedy": greedy}[sys.argv[1]](sys.argv[2])
