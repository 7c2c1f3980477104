"""Stands for a club's own site and chat: it frames an embed, and shows what a webhook posts to it."""

import json
import secrets
import threading
from collections import deque
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from django.utils.html import format_html, format_html_join

HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Demo League</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>body { font: 16px system-ui; margin: 1rem } p { white-space: pre-wrap; overflow-wrap: anywhere }
iframe { width: 100%; height: 420px; border: 1px solid #ccc }</style>"""
PAGE = """<main style="max-width: 50rem; margin: auto"><h1>A club's own site</h1>
<p>This page is not Tongist's. It only holds the snippet behind a tournament's Embed button.</p>
<iframe src="{}" title="Standings"></iframe>
<h2>Its chat</h2><p>What the league's Discord webhook has posted, newest first, before Discord draws it.</p>
<iframe src="/chat" title="Chat"></iframe></main>"""


class ClubSite(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.hook_path = f"/hook/{secrets.token_hex(8)}"
        self.embed = ""
        self.messages: deque[str] = deque(maxlen=50)
        threading.Thread(target=self.serve_forever, name="club site", daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: ClubSite

    def do_GET(self) -> None:
        if self.path == "/chat":
            messages = format_html_join("", "<p>{}</p><hr>", [(text,) for text in list(self.server.messages)])
            self._answer(HTTPStatus.OK, f'{HEAD}<meta http-equiv="refresh" content="5">{messages}')
        else:
            self._answer(HTTPStatus.OK, HEAD + format_html(PAGE, self.server.embed))

    def do_POST(self) -> None:
        if self.path.partition("?")[0] != self.server.hook_path:
            return self._answer(HTTPStatus.NOT_FOUND)
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.messages.appendleft(message["content"])
        return self._answer(HTTPStatus.OK)

    def log_message(self, format: str, *arguments: object) -> None:
        """The demo's links would scroll away."""

    def _answer(self, status: HTTPStatus, page: str = "") -> None:
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(page.encode())
