"""A TCP relay on loopback that stands for a load balancer or, with --connect, for an HTTP proxy.

Usage: python -m lab.tunnel PORT TARGET_PORT [--connect]

Whatever a client asks for, the relay only ever connects to TARGET_PORT on loopback. With --connect it prints the
head of each CONNECT request. On SIGUSR1 the connections that are open fall silent: they stay open and their bytes are
acknowledged, but nothing is passed on. It then prints "silenced". New connections work.
"""
import contextlib
import select
import signal
import socket
import sys
import threading


def accept_connect(client):
    head = b""
    while not head.endswith(b"\r\n\r\n") and (byte := client.recv(1)):
        head += byte
    print(head.decode(), flush=True)
    client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")


def relay(client, target_port, silenced):
    with contextlib.suppress(OSError), client, socket.create_connection(("127.0.0.1", target_port)) as server:
        if "--connect" in sys.argv:
            accept_connect(client)
        while True:
            source = select.select([client] if silenced.is_set() else [client, server], [], [])[0][0]
            if not (data := source.recv(1 << 16)):
                return
            if not silenced.is_set():
                (server if source is client else client).sendall(data)


def silence(switches):
    for switch in switches:
        switch.set()
    print("silenced", flush=True)


def main():
    switches = []
    signal.signal(signal.SIGUSR1, lambda *_: silence(switches))
    with socket.create_server(("127.0.0.1", int(sys.argv[1]))) as listener:
        print("listening", flush=True)
        while True:
            client = listener.accept()[0]
            switches.append(threading.Event())
            threading.Thread(target=relay, args=(client, int(sys.argv[2]), switches[-1]), daemon=True).start()


if __name__ == "__main__":
    main()
