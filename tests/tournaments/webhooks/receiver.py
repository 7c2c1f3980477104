"""A webhook's receiver, on loopback."""

import json
import socket
import threading
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "the-key-in-the-address"


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def id(self):
        return self.headers["webhook-id"]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        receiver = self.server
        headers = {name.lower(): value for name, value in self.headers.items()}
        receiver.got.append(Received(self.path, headers, self.rfile.read(int(headers["content-length"]))))
        answer = receiver.answers.popleft() if receiver.answers else receiver.usual
        if callable(answer):
            self.close_connection = True
            with suppress(OSError):
                answer(self)
            return
        status, headers, body = (answer, {}, b"") if isinstance(answer, int) else answer
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Receiver(ThreadingHTTPServer):
    """An answer is a status, a status with headers and a body, or a function of the handler."""

    request_queue_size = 64

    def __init__(self, usual=200, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.got, self.answers, self.usual, self.closing = [], deque(), usual, threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/{KEY}"

    def server_bind(self):
        """Without the look-up of its own name."""
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def take(self):
        got, self.got = self.got, []
        return got

    def seqs(self, tournament):
        return [data["seq"] for one in self.got if (data := one.json["data"]).get("tournament") == tournament]


def hang(handler):
    handler.server.closing.wait()
