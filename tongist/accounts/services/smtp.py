"""Talking to the mail server, and reading whose fault a refusal is."""

import re
import smtplib
from base64 import b64encode
from ssl import SSLCertVerificationError
from typing import Any

from django.core.mail.backends.smtp import EmailBackend

CLOSING = 421
# Servers refuse the sender, a relay or a spent quota with the same 550, 553 and 554, and often only once they
# have been told the recipient. So a mailbox is gone only if the status of RFC 3463, or the words, say that.
STATUS = re.compile(r"\b5\.\d{1,3}\.\d{1,3}\b")
NO_MAILBOX_STATUSES = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"}
NO_MAILBOX_WORDS = re.compile(r"(no such|unknown) (user|mailbox|recipient)|user unknown|unrouteable address")


class _Utf8Login(smtplib.SMTP):
    def login(self, user: str, password: str, **options: Any) -> tuple[int, bytes]:
        """smtplib encodes both as ASCII, where RFC 4616 asks for UTF-8."""
        if (user + password).isascii():
            return super().login(user, password, **options)
        self.ehlo_or_helo_if_needed()
        if "PLAIN" in self.esmtp_features.get("auth", "").upper().split():
            mechanism, answers = "PLAIN", [f"\0{user}\0{password}"]
        else:
            mechanism, answers = "LOGIN", [user, password]
        code, reply = self.docmd("AUTH", mechanism)
        while code == 334 and answers:
            code, reply = self.docmd(b64encode(answers.pop(0).encode(errors="surrogateescape")).decode())
        if code != 235:
            raise smtplib.SMTPAuthenticationError(code, reply)
        return code, reply


class _Utf8LoginOverTls(_Utf8Login, smtplib.SMTP_SSL):
    pass


class Server(EmailBackend):
    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _Utf8LoginOverTls if self.use_ssl else _Utf8Login


def reply_in(error: Exception) -> tuple[int, str]:
    """The server's code and words. The code is 0 if it gave none."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        ((code, words),) = error.recipients.values()
    elif isinstance(error, smtplib.SMTPResponseException) and isinstance(error.smtp_error, bytes):
        code, words = error.smtp_code, error.smtp_error
    else:
        return 0, ""
    return code, words.decode(errors="replace")


def is_about_one_mail(error: Exception) -> bool:
    """Whether the connection is still good for the next."""
    is_late = isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError)
    return is_late and reply_in(error)[0] != CLOSING


def has_no_mailbox(error: Exception) -> bool:
    code, words = reply_in(error)
    words = re.sub(r"\S+@\S+", "", words.lower())
    if code < 500 or not is_about_one_mail(error) or "sender" in words:
        return False
    status = STATUS.search(words)
    return status[0] in NO_MAILBOX_STATUSES if status else bool(NO_MAILBOX_WORDS.search(words))


def is_for_the_operator(error: Exception) -> bool:
    """A refusal that lasts until a quota is renewed, or until the settings are mended."""
    misconfigured = smtplib.SMTPNotSupportedError | SSLCertVerificationError | ValueError
    return reply_in(error)[0] >= 500 or isinstance(error, misconfigured)
