"""The network between one browser and the server: it keeps all that it delivers, and can fail."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

# The relay decodes each answer, and ends it by closing the connection.
FRAMING = {"connection", "content-encoding", "content-length", "transfer-encoding"}


class Relay(ThreadingHTTPServer):
    def __init__(self, installation):
        super().__init__(("127.0.0.1", 0), _Forwarder)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.upstream = installation.url
        self.transport = httpx.HTTPTransport(verify=False)
        self.delivered = []  # (path, the answer's bytes)
        self.move_keys = []
        self.down = False
        self.fail_after_next_move = False

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.down = True
        self.shutdown()
        self.server_close()


class _Forwarder(BaseHTTPRequestHandler):
    def forward(self):
        relay = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if relay.down:
            return
        if self.path.endswith("/moves/"):
            relay.move_keys.append(self.headers["Idempotency-Key"])
            relay.down, relay.fail_after_next_move = relay.fail_after_next_move, False
        request = httpx.Request(
            self.command, relay.upstream + self.path, headers=self.headers.items(), content=body
        )
        with suppress(httpx.TransportError, ConnectionError):
            answer = relay.transport.handle_request(request)
            try:
                if not relay.down:
                    self.deliver(answer)
            finally:
                answer.close()

    do_GET = do_POST = forward

    def deliver(self, answer):
        self.send_response_only(answer.status_code)
        for name, value in answer.headers.multi_items():
            if name not in FRAMING:
                self.send_header(name, value)
        self.end_headers()
        kept = bytearray()
        self.server.delivered.append((self.path, kept))
        for chunk in answer.iter_bytes() if "/stream/" in self.path else [answer.read()]:
            if self.server.down:
                return
            kept += chunk
            self.wfile.write(chunk)
