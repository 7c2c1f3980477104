"""A real SMTP server on loopback."""

from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

from tests.support.processes import free_port


class MailServer:
    """`refusals` maps an address to the reply that turns it down.

    `replies` does the same for MAIL, RCPT or DATA, once a connection has had `cap` messages. None hangs up.
    """

    def __init__(self):
        self.port = free_port()
        self.messages, self.refusals = [], {}
        self.replies, self.cap = {}, 0
        self.controller = None

    def start(self, **options):
        self.controller = Controller(self, "127.0.0.1", self.port, server_hostname="localhost", **options)
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
        self.controller = None

    def variables(self, url):
        """For an installation at `url`."""
        server = f"smtp://127.0.0.1:{self.port}"
        return {"EMAIL_URL": server, "TONGIST_MAIL_FROM": "cards@example.org", "TONGIST_URL": url}

    def take(self):
        """What has arrived since the last call."""
        taken, self.messages = self.messages, []
        return taken

    def _reply_to(self, command, server, session):
        if command not in self.replies or getattr(session, "carried", 0) < self.cap:
            return None
        if self.replies[command] is None:
            server.transport.abort()
        return self.replies[command] or "421 Gone"

    async def handle_MAIL(self, server, session, envelope, address, options):
        if reply := self._reply_to("MAIL", server, session):
            return reply
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if reply := self.refusals.get(address) or self._reply_to("RCPT", server, session):
            return reply
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if reply := self._reply_to("DATA", server, session):
            return reply
        session.carried = getattr(session, "carried", 0) + 1
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def mail_server():
    server = MailServer()
    server.start()
    yield server
    server.stop()


@pytest.fixture
def smtp(settings, mail_server):
    """A running server, which this process's mail is set up for."""
    settings.MAIL_SERVER = {"host": "127.0.0.1", "port": mail_server.port}
    settings.DEFAULT_FROM_EMAIL = "Card club <cards@example.org>"
    settings.PUBLIC_URL = "https://cards.example.org"
    return mail_server
