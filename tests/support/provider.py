"""A real OpenID Connect provider on loopback, which a test can make fail."""

import threading
from contextlib import contextmanager
from operator import attrgetter

import flask
import httpx
import oidc_provider_mock
import pytest
from authlib.integrations.flask_oauth2.requests import FlaskOAuth2Request
from werkzeug.serving import make_server


class Provider:
    """`faults` maps a path to a function that is given the answer, and returns the one to send."""

    def __init__(self):
        self.faults, self.forms = {}, []
        app = oidc_provider_mock.app(require_client_registration=True, require_nonce=True)
        app.after_request(self._answer)
        self.server = make_server("127.0.0.1", 0, app, threaded=True)
        # By name, so that a browser takes it for another site than Tongist's 127.0.0.1.
        self.url = f"http://localhost:{self.server.server_port}"
        self.http = httpx.Client(base_url=self.url, trust_env=False, verify=False)

    def _answer(self, response):
        if flask.request.path == "/oauth2/token":
            self.forms.append(flask.request.form.to_dict())
        return self.faults.get(flask.request.path, lambda same: same)(response)

    def variables(self, site, method="client_secret_basic"):
        """Registers the Tongist at `site`."""
        wanted = {"redirect_uris": [f"{site}/sso/callback/"], "token_endpoint_auth_method": method}
        client = self.http.post("/oauth2/clients", json=wanted).json()
        return {
            "TONGIST_OIDC_ISSUER": self.url,
            "TONGIST_OIDC_CLIENT_ID": client["client_id"],
            "TONGIST_OIDC_CLIENT_SECRET": client["client_secret"],
            "TONGIST_OIDC_NAME": "Club ID",
        }

    def knows(self, subject, **claims):
        self.http.put(f"/users/{subject}", json=claims).raise_for_status()

    def answer(self, address, **form):
        """Sends its log-in form, and returns where it then sends the browser."""
        answer = self.http.post(address, data=form)
        assert answer.is_redirect, answer.text
        return answer.headers["Location"]


@contextmanager
def running_provider():
    with pytest.MonkeyPatch.context() as patch:
        _fit_to_authlib(patch)
        yield from _served(Provider())


def _fit_to_authlib(patch):
    """The provider uses names that Authlib 1.10 has moved. All are in the half that Tongist does not use."""
    for name in ("redirect_uri", "data"):
        patch.setattr(FlaskOAuth2Request, name, property(attrgetter(f"payload.{name}")), raising=False)
    signer = oidc_provider_mock._app.OpenIDCode
    if "get_client_claims" not in vars(signer):  # Its last release for Python 3.11.
        patch.setattr(signer, "get_client_claims", lambda self, _: {"iss": self.get_jwt_config(None)["iss"]})
        patch.setattr(signer, "resolve_client_private_key", lambda self, _: self.get_jwt_config(None)["key"])


def _served(provider):
    thread = threading.Thread(target=provider.server.serve_forever, args=[0.05])
    thread.start()
    try:
        yield provider
    finally:
        provider.http.close()
        provider.server.shutdown()
        thread.join()
        provider.server.server_close()
