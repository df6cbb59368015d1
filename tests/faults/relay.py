"""Misbehaves on the bus: sits between two stages and loses messages, or dials one and hangs up."""
import contextlib
import os
import select
import socket
import threading

GREETING, HEADER = 8, 9  # nng's ipc framing: a greeting each way, then a type byte and a 64-bit length a message


def _receive(link, size):
    data = link.recv(size, socket.MSG_WAITALL)
    if len(data) < size:
        raise ConnectionResetError
    return data


def hang_up(path, moment):
    """Dials a publisher, and leaves "greeted" or "ungreeted" with no greeting of its own."""
    with socket.socket(socket.AF_UNIX) as link:
        link.connect(path)
        if moment == "greeted":
            _receive(link, GREETING)


class Relay:
    """Takes the publisher's place at `path`. Only a reader that dials afterwards goes through it."""

    def __init__(self, path):
        self.publisher = f"{path}.real"
        os.rename(path, self.publisher)
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(path)
        self.listener.listen()
        self.dialled, self.lost = threading.Event(), threading.Event()
        self.countdown, self.all_after = None, False
        threading.Thread(target=self._accept, daemon=True).start()

    def lose(self, nth, all_after=False):
        """With all_after, every message from the nth to the last of the burst."""
        self.countdown, self.all_after = nth, all_after

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=(self.listener.accept()[0],), daemon=True).start()

    def _serve(self, reader):
        with contextlib.suppress(OSError), reader, socket.socket(socket.AF_UNIX) as publisher:
            publisher.connect(self.publisher)
            publisher.sendall(_receive(reader, GREETING))
            reader.sendall(_receive(publisher, GREETING))
            self.dialled.set()
            self._pass_messages(publisher, reader)

    def _pass_messages(self, publisher, reader):
        """nng's queues drop their oldest message, so the last is lost only with the connection: so too here."""
        losing = False
        while select.select([publisher, reader], [], [], 0.5 if losing else None)[0] == [publisher]:
            header = _receive(publisher, HEADER)
            message = header + _receive(publisher, int.from_bytes(header[1:], "big"))
            if self.countdown is not None:
                self.countdown -= 1
            losing = self.countdown == 0 or (losing and self.all_after)
            if losing:
                self.lost.set()
            else:
                reader.sendall(message)
