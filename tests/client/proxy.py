"""A loopback proxy in front of a test's own server, which can lose an answer, refuse, or cut a stream."""

import socket
import socketserver
import threading
from contextlib import suppress
from typing import NamedTuple


class Fault(NamedTuple):
    """Befalls the next request that holds `match`: it gets `answer`, or the real one up to `cut_at`."""

    match: bytes
    answer: bytes | None = None
    cut_at: bytes = b"HTTP/1.1"


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), Relay)
        self.target, self.url = ("127.0.0.1", port), f"http://127.0.0.1:{self.server_address[1]}"
        self.faults, self.requests = [], []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class Relay(socketserver.StreamRequestHandler):
    def handle(self):
        head = b"".join(iter(lambda: self.rfile.readline().strip(b"\r\n") + b"\r\n", b"\r\n"))
        request = head.replace(b"keep-alive", b"close") + b"\r\n"
        if b"Content-Length: " in head:
            request += self.rfile.read(int(head.partition(b"Content-Length: ")[2].split()[0]))
        self.server.requests.append(request)
        fault = next((fault for fault in self.server.faults if fault.match in request), None)
        if fault:
            self.server.faults.remove(fault)
        if fault and fault.answer:
            self.wfile.write(fault.answer)
            return
        with suppress(OSError), socket.create_connection(self.server.target) as server:
            server.sendall(request)
            while chunk := server.recv(65536):
                before, cut, _ = chunk.partition(fault.cut_at) if fault else (chunk, b"", b"")
                self.wfile.write(before)
                if cut:
                    return
