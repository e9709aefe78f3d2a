"""A relay on loopback between a browser and the server, which can go silent as a tunnel does."""

import socket
import threading
from collections import Counter
from contextlib import suppress


class Link:
    def __init__(self, port):
        self.target = ("127.0.0.1", port)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.up = True
        self.ends, self.dead = [], set()
        self.received = Counter()  # Bytes, by the end that they came from.
        self.server_ends = []
        threading.Thread(target=self.accept, daemon=True).start()

    @property
    def downloaded(self):
        return sum(self.received[end] for end in self.server_ends)

    def cut(self):
        """Connections stay open, but nothing passes on them any more."""
        self.up = False
        self.dead.update(self.ends)

    def mend(self):
        """New connections work. The old ones are reset."""
        self.up = True
        self.reset(self.dead)

    def close(self):
        self.reset([self.listener, *self.ends])

    def reset(self, ends):
        for end in list(ends):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def accept(self):
        with suppress(OSError):
            while True:
                near = self.listener.accept()[0]
                self.ends.append(near)
                if not self.up:
                    self.dead.add(near)
                    continue
                try:
                    far = socket.create_connection(self.target)
                except ConnectionRefusedError:
                    self.reset([near])
                    continue
                self.ends.append(far)
                self.server_ends.append(far)
                for pair in ((near, far), (far, near)):
                    threading.Thread(target=self.carry, args=pair, daemon=True).start()

    def carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                self.received[source] += len(data)
                if source not in self.dead:
                    sink.sendall(data)
        if source not in self.dead:
            self.reset([sink])
