"""Real Caddy on the real Caddyfile, kept to loopback, with a certificate from its own scratch authority."""

import json
import signal
import ssl
from contextlib import ExitStack, contextmanager

import httpx

from tests.deploy.files import URL
from tests.deploy.names import name_server
from tests.support.processes import PATIENCE_SECONDS, Process, free_port

HOST = httpx.URL(URL).host
VISITOR = "127.0.1.1"


class Transport(httpx.HTTPTransport):
    """Takes a request for the public name to the proxy, without looking the name up."""

    def __init__(self, ports, **options):
        super().__init__(**options)
        self.ports = ports

    def handle_request(self, request):
        url = request.url.copy_with(host="127.0.0.1", port=self.ports[request.url.scheme])
        extensions = request.extensions | {"sni_hostname": HOST}
        return super().handle_request(
            httpx.Request(
                request.method, url, headers=request.headers, stream=request.stream, extensions=extensions
            )
        )


class Proxy:
    def __init__(self, stack, files, one_host=False):
        self.stack, self.files = stack, files
        self.settings = {"TONGIST_URL": URL} if one_host else stack.environment("caddy")
        self.ports = {name: free_port() for name in ("http", "https", "health")}
        self.replicas = [stack.replica]
        self.log_file = files.folder / "log"
        self.storage = files.folder / "storage"
        self.clients = ExitStack()

    @contextmanager
    def running(self, caddy):
        with name_server({"web": self.replicas}) as resolver:
            config = self.files.folder / "caddy.json"
            config.write_text(json.dumps(self._config(caddy, resolver)))
            process = Process(
                [caddy, "run", "--config", config], self.log_file, env=self.files.bare_environment
            )
            try:
                process.wait_until(self._has_certificate, "Caddy's certificate")
                with self.clients:
                    yield self
            finally:
                process.stop(signal.SIGKILL)
                print(self.log_file.read_text(), self.stack.log_file.read_text()[-4000:])

    def client(self, token=None, address=VISITOR):
        trust = ssl.create_default_context(cafile=self.storage / "pki/authorities/local/root.crt")
        client = httpx.Client(
            base_url=URL,
            headers={"Authorization": f"Bearer {token}"} if token else {},
            transport=Transport(self.ports, verify=trust, local_address=address),
            timeout=PATIENCE_SECONDS,
            trust_env=False,
        )
        return self.clients.enter_context(client)

    def healthy(self):
        _, *words = self.stack.services["caddy"]["healthcheck"]["test"]
        words = [word.replace(":2020", f":{self.ports['health']}") for word in words]
        return self.files.run(*words).returncode == 0

    def _has_certificate(self):
        try:
            return self.client().get("/metrics")  # Caddy answers this itself, and looks no replica up.
        except (FileNotFoundError, ssl.SSLError, httpx.TransportError):
            return False

    def _config(self, caddy, resolver):
        ports = self.ports
        local = f"""admin off
            default_bind 127.0.0.1
            http_port {ports["http"]}
            https_port {ports["https"]}
            local_certs
            skip_install_trust
            storage file_system "{self.storage}"
        """
        self.files.edit("Caddyfile", "admin off", local)
        self.files.edit("Caddyfile", "port 8000", f"port {self.stack.web_port}\nresolvers {resolver}")
        self.files.edit("Caddyfile", ":2020", f":{ports['health']}")
        config = json.loads(self.files.output(caddy, "adapt", **self.settings))
        # Before anything runs: no outside authority is asked, and the system's trust is left alone.
        apps = config["apps"]
        policies = apps["tls"]["automation"]["policies"]
        assert {issuer["module"] for policy in policies for issuer in policy["issuers"]} == {"internal"}
        assert apps["pki"]["certificate_authorities"]["local"]["install_trust"] is False
        servers = apps["http"]["servers"].values()
        assert all(address.startswith("127.0.0.1:") for server in servers for address in server["listen"])
        return config
