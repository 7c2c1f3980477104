"""Stands in for the name server by which a container finds the replicas of a service."""

import socket
import socketserver
import struct
import threading
from contextlib import contextmanager

HEADER_BYTES = 12
TYPE_A = 1
NO_ERROR = 0x8580


class Answer(socketserver.BaseRequestHandler):
    def handle(self):
        query, connection = self.request
        name_end = query.index(b"\0", HEADER_BYTES) + 1
        first_label = query[HEADER_BYTES + 1 :][: query[HEADER_BYTES]].decode()
        wants_ipv4 = int.from_bytes(query[name_end : name_end + 2]) == TYPE_A
        addresses = list(self.server.addresses.get(first_label, [])) if wants_ipv4 else []
        # Each record points back at the name in the question.
        record = struct.pack("!HHHIH", 0xC000 + HEADER_BYTES, TYPE_A, 1, 0, 4)
        header = query[:2] + struct.pack("!5H", NO_ERROR, 1, len(addresses), 0, 0)
        records = b"".join(record + socket.inet_aton(address) for address in addresses)
        connection.sendto(header + query[HEADER_BYTES : name_end + 4] + records, self.client_address)


@contextmanager
def serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def name_server(addresses):
    """Yields its own address. `addresses` has a list for each name, and may change meanwhile."""
    with serving(socketserver.UDPServer(("127.0.0.1", 0), Answer)) as server:
        server.addresses = addresses
        yield f"udp/127.0.0.1:{server.server_address[1]}"
