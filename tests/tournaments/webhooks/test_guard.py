"""Sockets go only to this file's own receivers on loopback. Every other address is judged without one."""

import asyncio
import socket
import ssl
import threading
import time
from ipaddress import ip_address

import httpx
import pytest
from cryptography import x509
from django.core.exceptions import ImproperlyConfigured

from tests.support.tls import write_certificate
from tests.tournaments.webhooks.receiver import KEY, Receiver, hang
from tongist.core import public_addresses
from tongist.core.problems import Invalid
from tournaments.models import Webhook
from tournaments.services.webhooks import guard, posting, signatures

PRIVATE = """
    0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 127.255.0.9 169.254.169.254 168.63.129.16 172.16.0.1 192.0.0.192
    192.168.1.1 198.18.0.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::808:808
    2001::1 2001:db8::1 2002:7f00:1:: fc00::1 fd00:ec2::254 fe80::1 fec0::1 ff0e::1""".split()  # noqa: SIM905
PUBLIC = ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34", "64:ff9b::93.184.216.34"]


def post(url):
    webhook = Webhook(url=url, secret=signatures.new_secret())
    (answer,) = asyncio.run(posting.post_in_order(webhook, [("one", b"{}")], time.monotonic() + 60))
    return answer


def refusal_of(url):
    with pytest.raises(Invalid) as refused:
        guard.checked_url(url)
    assert KEY not in str(refused.value)
    return str(refused.value.reason)


def test_only_public_addresses_are_public():
    assert [one for one in PRIVATE + PUBLIC if public_addresses.is_public(ip_address(one))] == PUBLIC


def test_a_plainly_private_host_is_refused_when_saved(settings):
    settings.WEBHOOK_PRIVATE_HOSTS = []
    names = ["localhost", "LOCALHOST.", "a.localhost", "redis", "db.internal", "printer.local"]
    for host in [*(f"[{one}]" if ":" in one else one for one in PRIVATE), *names]:
        assert "not on the public internet" in refusal_of(f"http://{host}:8080/{KEY}"), host


def test_an_odd_spelling_or_a_broken_address_is_refused():
    hosts = [
        "2130706433",
        "127.1",
        "0x7f.0.0.1",
        "0x7f000001",
        "0177.0.0.1",
        "1.0x",
        "①②⑦.0.0.1",
        "%31%32%37.0.0.1",
    ]
    hosts += [
        "a.example@127.0.0.1",
        "a.example\\@b.example",
        "a..example",
        "[::1",
        "xn--",
        "",
        "[fe80::1%25lo]",
    ]
    hosts += [
        "a.example:0",
        "a.example:65536",
        "a.example:x",
        "a b.example",
        "a.example\n",
        "a.example\0",
        "a\ud800.example",
    ]
    others = [
        f"ftp://a.example/{KEY}",
        "file:///etc/passwd",
        f"a.example/{KEY}",
        "https://a.example/" + "x" * 2000,
    ]
    for url in [*(f"http://{host}/{KEY}" for host in hosts), *others]:
        assert refusal_of(url), url


def test_a_public_name_is_accepted_unresolved_and_a_private_one_if_the_operator_names_it(
    settings, monkeypatch
):
    assert guard.checked_url(" https://bücher.example/a?b=c#d ") == "https://xn--bcher-kva.example/a?b=c"
    monkeypatch.setenv("HOSTS", "Chat.lan., [::1],10.0.0.5")
    settings.WEBHOOK_PRIVATE_HOSTS = public_addresses.hosts_in("HOSTS")
    for url in ("http://chat.lan/", "http://[0:0::1]:8/", "http://10.0.0.5/"):
        assert guard.checked_url(url)
    assert refusal_of("http://10.0.0.6/")
    for bad in ("*", "chat.lan:80", "http://chat.lan"):
        monkeypatch.setenv("HOSTS", bad)
        with pytest.raises(ImproperlyConfigured, match="HOSTS"):
            public_addresses.hosts_in("HOSTS")


def test_a_name_is_refused_if_any_of_its_addresses_is_private(names):
    names |= {
        "good.example": PUBLIC,
        **{f"mixed{at}.example": [*PUBLIC, one] for at, one in enumerate(PRIVATE)},
    }

    async def judge():
        return await asyncio.gather(*map(guard.addresses_of, names), return_exceptions=True)

    good, *mixed = asyncio.run(judge())
    assert good == PUBLIC
    assert {type(one) for one in mixed} == {guard.NotPublic}


def test_each_send_is_checked_again(receiver, names, settings):
    names["turned.example"] = ["127.0.0.1"]
    assert post(receiver.url.replace("127.0.0.1", "turned.example")).error == "not_public"
    assert post(receiver.url.replace("127.0.0.1", "unknown.example")).error == "unresolved"
    settings.WEBHOOK_PRIVATE_HOSTS = []
    assert post(receiver.url).error == "not_public"
    assert receiver.got == []


def test_it_connects_to_the_address_that_it_checked_and_through_no_proxy(receiver, settings, monkeypatch):
    settings.WEBHOOK_PRIVATE_HOSTS, asked = ["named.example"], []
    monkeypatch.setattr(guard, "look_up", lambda host: asked.append(host) or ["127.0.0.1"])
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *rest, **more: pytest.fail(f"Looked up {host}"))
    with Receiver() as proxy:
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert post(receiver.url.replace("127.0.0.1", "named.example")).error is None
    assert (asked, proxy.got) == (["named.example"], [])
    assert receiver.got[0].headers["host"] == f"named.example:{receiver.server_port}"


def test_the_certificate_must_be_trusted_and_the_names(tmp_path, names, settings, monkeypatch):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    write_certificate(certificate, key, x509.DNSName("named.example"))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    names |= {"named.example": ["127.0.0.1"], "other.example": ["127.0.0.1"]}
    settings.WEBHOOK_PRIVATE_HOSTS = list(names)
    with Receiver(tls=tls) as receiver:
        named, other = (f"https://{host}:{receiver.server_port}/" for host in names)
        assert post(named).error == "tls"
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        monkeypatch.setattr(posting, "tls_context", httpx.create_ssl_context)
        assert (post(named).error, post(other).error, len(receiver.got)) == (None, "tls", 1)


def test_a_redirect_is_not_followed(receiver):
    with Receiver() as elsewhere:
        receiver.usual = (307, {"Location": elsewhere.url}, b"")
        assert post(receiver.url)[:2] == ("redirect", 307)
    assert elsewhere.got == []


def pour(start, piece, pause):
    def answer(handler):
        handler.wfile.write(start)
        while not handler.server.closing.wait(pause):
            handler.wfile.write(piece)

    return answer


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (hang, "timeout"),
        (pour(b"HTTP/1.1 200 OK\r\nSlow: ", b"a", 0.01), "timeout"),
        (pour(b"HTTP/1.1 200 OK\r\n\r\n", b"a", 0.01), None),
        (lambda handler: handler.wfile.write(b"Not HTTP\r\n\r\n"), "bad_answer"),
    ],
)
def test_a_slow_answer_is_cut_off(receiver, monkeypatch, answer, error):
    monkeypatch.setattr(posting, "PATIENCE_SECONDS", 0.2 if error == "timeout" else 60)
    monkeypatch.setattr(posting, "BODY_SECONDS", 0.1)
    receiver.usual = answer
    assert post(receiver.url).error == error


@pytest.mark.parametrize(("start", "error"), [(b"\r\n", "refused"), (b"Long: ", "bad_answer")])
def test_an_endless_answer_is_not_read_to_its_end(receiver, monkeypatch, start, error):
    monkeypatch.setattr(posting, "BODY_SECONDS", 60)
    receiver.usual, began = pour(b"HTTP/1.1 500 No\r\n" + start, b"a" * 10_000, 0.001), time.monotonic()
    assert post(receiver.url).error == error
    assert time.monotonic() - began < 30


def test_a_slow_look_up_counts_towards_the_time(monkeypatch):
    over = threading.Event()
    monkeypatch.setattr(guard, "look_up", lambda host: over.wait() and [])
    monkeypatch.setattr(posting, "PATIENCE_SECONDS", 0.05)
    assert post("https://slow.example/").error == "timeout"
    over.set()


def test_a_closed_port_is_unreachable():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        assert post(f"http://127.0.0.1:{held.getsockname()[1]}/").error == "unreachable"
