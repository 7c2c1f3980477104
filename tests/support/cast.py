"""The same few people play in every test."""

import pytest
from rest_framework.test import APIClient

from tongist.accounts.services import create_account, issue_token


@pytest.fixture
def ada(db):
    return create_account("ada")


@pytest.fixture
def ben(db):
    return create_account("ben")


@pytest.fixture
def cy(db):
    return create_account("cy")


@pytest.fixture
def dee(db):
    return create_account("dee")


@pytest.fixture
def organiser(db):
    return create_account("organiser", organiser=True)


@pytest.fixture
def api(db):
    """`api(ada)` is a client that sends Ada's bearer token and JSON bodies. `api()` is anonymous."""
    tokens = {}

    def client_for(user=None):
        client = APIClient()
        client.default_format = "json"
        if user is not None:
            if user.pk not in tokens:
                _, tokens[user.pk] = issue_token(user)
            client.credentials(HTTP_AUTHORIZATION=f"Bearer {tokens[user.pk]}")
        return client

    return client_for
