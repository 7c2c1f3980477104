"""Which hosts and addresses are on the public internet. It opens no socket, and looks no name up."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.core.exceptions import ImproperlyConfigured

from tongist.core import environment

Address = IPv4Address | IPv6Address

_UNICAST, _NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")
# Some versions of Python take these for global. The first is how Azure's machines reach their host.
_SPECIAL = [
    ip_network(network)
    for network in (
        "168.63.129.16/32",
        "192.0.0.0/24",
        "192.88.99.0/24",
        "2001::/23",
        "2002::/16",
        "3fff::/20",
    )
]
_LOCAL_ENDINGS = (".localhost", ".localdomain", ".local", ".internal", ".lan", ".home.arpa")
_NAME = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}")
_NUMBER = re.compile(r"\d+|0x[0-9a-f]*")


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in _UNICAST or address.scope_id:
            return False
    special = address.is_multicast or any(address in network for network in _SPECIAL)
    return address.is_global and not special


def literal(host: str) -> Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def canonical(host: str) -> str:
    """One spelling for each host, so that hosts can be compared."""
    bare = host.lower().removeprefix("[").removesuffix("]").removesuffix(".")
    return str(literal(bare) or bare)


def is_host(host: str) -> bool:
    """Of a canonical host. Not `127.1` or `0x7f000001`, which a resolver would read as addresses."""
    if literal(host):
        return True
    return len(host) <= 253 and bool(_NAME.fullmatch(host)) and not _NUMBER.fullmatch(host.rpartition(".")[2])


def is_plainly_private(host: str) -> bool:
    """Of a canonical host. Any other name may still resolve to a private address."""
    if address := literal(host):
        return not is_public(address)
    return "." not in host or host.endswith(_LOCAL_ENDINGS)


def hosts_in(setting: str) -> list[str]:
    hosts = [canonical(word) for word in environment.words(setting)]
    if not all(map(is_host, hosts)):
        raise ImproperlyConfigured(f"{setting} takes names or addresses, with no scheme, port, path or `*`.")
    return hosts
