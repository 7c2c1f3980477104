"""How Discord and Slack want a message: their markup, sizes and rates. All words are taken as plain text."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from tournaments.models import Webhook

# Control characters, and those that turn the rest of a line round.
_UNSEEN = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# A colon and a slash make links, invitations and emoji. A list's mark counts only at the start of a line.
_MARKDOWN = re.compile(r"[\\*_~`|<>\[\]@#/]|:(?=[^\s\d])|(?<!\d):(?=\d)|^ *[-+]|^ *\d+\.(?=\s)", re.MULTILINE)


class Message(NamedTuple):
    subject: str  # the name of the tournament or league
    heading: str
    text: str
    link_words: str
    link: str


class Service(ABC):
    pause_seconds: float  # after each message

    @abstractmethod
    def fits(self, message: Message) -> bool: ...

    @abstractmethod
    def _payload(self, message: Message) -> dict[str, Any]: ...

    def body(self, message: Message) -> bytes:
        """Text that does not fit is cut, and the link leads to the rest."""
        text = _cut(message.text, lambda text: self.fits(message._replace(text=text)))
        return msgspec.json.encode(self._payload(message._replace(text=text)))


class Discord(Service):
    pause_seconds = 2.0  # A channel takes 30 messages a minute from webhooks.
    LONGEST = 2000
    NO_PREVIEWS = 1 << 2

    def fits(self, message: Message) -> bool:
        return _length(self._content(message)) <= self.LONGEST

    def _payload(self, message: Message) -> dict[str, Any]:
        return {
            "content": self._content(message),
            "allowed_mentions": {"parse": []},
            "flags": self.NO_PREVIEWS,
        }

    def _content(self, message: Message) -> str:
        title = self._escaped(one_line(f"{message.subject} · {message.heading}"))
        link = f"[{self._escaped(message.link_words)}](<{message.link}>)"
        return "\n".join(filter(None, [f"**{title}**", self._escaped(message.text), link]))

    @staticmethod
    def _escaped(text: str) -> str:
        return _MARKDOWN.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", _UNSEEN.sub(" ", text))


class Slack(Service):
    """Its markup has no escape for `*` or `_`, so words go only where it reads none."""

    pause_seconds = 1.0
    LONGEST_HEADER, LONGEST_SECTION = 150, 3000

    def fits(self, message: Message) -> bool:
        return _length(self._escaped(message.text)) <= self.LONGEST_SECTION

    def _payload(self, message: Message) -> dict[str, Any]:
        heading = _cut(
            one_line(message.heading), lambda text: _length(self._escaped(text)) <= self.LONGEST_HEADER
        )
        subject, text = one_line(message.subject), message.text
        link = {
            "type": "mrkdwn",
            "text": f"<{message.link}|{self._escaped(message.link_words)}>",
            "verbatim": True,
        }
        return {
            # For notifications and screen readers.
            "text": self._escaped("\n".join(filter(None, [f"{subject} · {heading}", text, message.link]))),
            "blocks": [
                {"type": "header", "text": self._plain(heading)},
                *([{"type": "section", "text": self._plain(text)}] if text else []),
                {"type": "context", "elements": [self._plain(subject), link]},
            ],
            "mrkdwn": False,
            "parse": "none",
            "unfurl_links": False,
            "unfurl_media": False,
        }

    def _plain(self, text: str) -> dict[str, Any]:
        return {"type": "plain_text", "text": self._escaped(text), "emoji": False}

    @staticmethod
    def _escaped(text: str) -> str:
        return _UNSEEN.sub(" ", text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


SERVICES: dict[str, Service] = {Webhook.Style.DISCORD: Discord(), Webhook.Style.SLACK: Slack()}


def one_line(text: str) -> str:
    """A line break in a name could pass for the next table."""
    return " ".join(text.split())


def _length(text: str) -> int:
    """In UTF-16 units, which is the stricter way to count."""
    return len(text.encode("utf-16-le")) // 2


def _cut(text: str, fits: Callable[[str], bool]) -> str:
    """Before it is escaped, so that no escape is cut in half."""
    if fits(text):
        return text
    too_many = bisect_left(range(len(text)), True, key=lambda kept: not fits(f"{text[:kept]}…"))
    return f"{text[: max(too_many - 1, 0)]}…"
