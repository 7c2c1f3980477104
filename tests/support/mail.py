"""A real SMTP server on loopback."""

from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

from tests.support.processes import free_port


class MailServer:
    """`refusals` maps an address to the reply that turns it down."""

    def __init__(self):
        self.port = free_port()
        self.messages, self.refusals = [], {}
        self.controller = None

    def start(self):
        self.controller = Controller(self, "127.0.0.1", self.port, server_hostname="localhost")
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
        self.controller = None

    def take(self):
        """What has arrived since the last call."""
        taken, self.messages = self.messages, []
        return taken

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refusals:
            return self.refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def smtp(settings):
    """A running server, which this process's mail is set up for."""
    server = MailServer()
    server.start()
    settings.MAIL_SERVER = {"host": "127.0.0.1", "port": server.port}
    settings.DEFAULT_FROM_EMAIL = "Card club <cards@example.org>"
    settings.PUBLIC_URL = "https://cards.example.org"
    yield server
    server.stop()
