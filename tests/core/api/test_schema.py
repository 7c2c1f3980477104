from io import StringIO

import pytest
from django.core.management import call_command

from tongist.core.keys.signing import public_key


@pytest.fixture
def schema(client):
    response = client.get("/api/v1/schema/")
    assert response["Content-Type"] == "application/json"
    return response.json()


def test_the_whole_schema_is_valid_and_made_without_warnings():
    output = StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=output)
    assert "/api/v1/signup/" in output.getvalue()


def test_every_operation_documents_its_problems(schema):
    expected = {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
    operations = [operation for route in schema["paths"].values() for operation in route.values()]
    assert operations
    for operation in operations:
        assert (
            operation["responses"]["4XX"]["content"] == operation["responses"]["5XX"]["content"] == expected
        )
    assert {"code", "detail"} <= set(schema["components"]["schemas"]["Problem"]["required"])


def test_the_schema_shows_strict_bodies_pages_and_the_token(schema):
    components = schema["components"]
    assert components["schemas"]["SignUpRequest"]["additionalProperties"] is False
    assert components["schemas"]["SignUpRequest"]["required"] == ["password", "username"]
    assert components["schemas"]["PaginatedKeyList"]["required"] == ["results", "next"]
    assert components["securitySchemes"]["bearer"] == {"type": "http", "scheme": "bearer"}
    assert schema["paths"]["/api/v1/me/"]["get"]["security"] == [{"bearer": []}, {"cookieAuth": []}]


def test_anyone_can_list_the_keys(client, settings):
    settings.RETIRED_PUBLIC_KEYS = ["ab" * 32]
    assert client.get("/api/v1/keys/").json() == {
        "results": [
            {"public_key": public_key(), "current": True},
            {"public_key": "ab" * 32, "current": False},
        ],
        "next": None,
    }


def test_the_docs_page_calls_the_api_and_no_other_host(live_server, page):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{live_server.url}/api/v1/docs/")
    page.get_by_text("List the keys that sign").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    page.get_by_text(public_key()).wait_for()
    assert [url for url in requested if not url.startswith((live_server.url, "data:"))] == []
