"""A Redis that speaks only TLS, with a certificate for 127.0.0.1 that it has signed itself."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.support.servers import Redis

LOOPBACK = x509.IPAddress(ip_address("127.0.0.1"))


class TLSRedis(Redis):
    def __init__(self, folder):
        super().__init__(folder)
        self.certificate, key = folder / "certificate.pem", folder / "key.pem"
        write_certificate(self.certificate, key)
        self.bare_url = f"rediss://127.0.0.1:{self.port}/0"
        self.url = f"{self.bare_url}?ssl_ca_certs={self.certificate}"
        self.listening = ["--port", 0, "--tls-port", self.port, "--tls-auth-clients", "no"]
        self.listening += ["--tls-cert-file", self.certificate, "--tls-key-file", key]


def write_certificate(file, key_file, holder=LOOPBACK):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=Tongist tests")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([holder]), critical=False)
        .sign(key, hashes.SHA256())
    )
    file.write_bytes(certificate.public_bytes(Encoding.PEM))
    key_file.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
