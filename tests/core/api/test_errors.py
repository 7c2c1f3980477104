import pytest

from tests.core.api.helpers import problem


def test_a_problem_keeps_its_status_code_and_detail(caller):
    document = problem(caller.get("/api/v1/fail/problem/"), 422, "must_follow_suit")
    assert document["detail"] == "Hearts were led and you hold 9H"


def test_invalid_names_its_field(caller):
    document = problem(caller.get("/api/v1/fail/invalid/"), 400, "invalid")
    assert (document["field"], document["detail"]) == ("rules.tokens", "rules.tokens: Too many.")


@pytest.mark.parametrize("route", ["fail", "fail-outside-drf"])
def test_a_bug_is_logged_and_tells_the_caller_nothing(caller, route, caplog):
    response = caller.get(f"/api/v1/{route}/bug/")
    problem(response, 500, "server_error")
    assert "hidden card" not in response.text
    assert "KeyError" in caplog.text


@pytest.mark.parametrize("route", ["fail", "fail-outside-drf"])
def test_a_database_outage_says_when_to_retry(caller, route, caplog):
    response = caller.get(f"/api/v1/{route}/outage/")
    problem(response, 503, "unavailable")
    assert int(response["Retry-After"]) > 0
    assert "db.internal" not in response.text
    assert "db.internal" in caplog.text


@pytest.mark.parametrize(
    "path", ["/api/", "/api/v2/me/", "/api/v1/nothing/", "/api/v1/tokens/7/", "/api/v1/%ff/"]
)
def test_unknown_routes(caller, path):
    problem(caller.get(path), 404, "not_found")


@pytest.mark.parametrize("method", ["get", "post"])
def test_a_missing_slash_is_explained_and_not_redirected(caller, method):
    caller.handler.enforce_csrf_checks = True
    document = problem(getattr(caller, method)("/api/v1/tokens"), 404, "not_found")
    assert "/api/v1/tokens/" in document["detail"]


@pytest.mark.parametrize("path", ["/api/v1/me/", "/api/v1/schema/", "/api/v1/docs/"])
def test_a_wrong_method_lists_the_right_ones(caller, path):
    caller.handler.enforce_csrf_checks = True
    response = caller.delete(path)
    assert "GET" in problem(response, 405, "method_not_allowed")["detail"]
    assert "GET" in response["Allow"]


@pytest.mark.parametrize("path", ["/api/v1/me/", "/api/v1/schema/"])
def test_an_accept_header_that_rules_out_json(caller, path):
    assert "Accept" in problem(caller.get(path, HTTP_ACCEPT="text/xml"), 406, "not_acceptable")["detail"]


def test_an_unknown_host(caller):
    problem(caller.get("/api/v1/me/", HTTP_HOST="elsewhere.example"), 400, "unknown_host")


def test_too_many_query_parameters(caller):
    problem(caller.get("/api/v1/tokens/?" + "a=1&" * 2000), 400, "bad_request")


@pytest.mark.parametrize(
    ("path", "status"), [("/nothing/", 404), ("/fail/bug/", 500), ("/fail/outage/", 503)]
)
def test_outside_the_api_errors_are_pages_that_need_no_database(
    caller, django_assert_num_queries, path, status
):
    with django_assert_num_queries(0):
        response = caller.get(path)
    assert (response.status_code, response["Content-Type"]) == (status, "text/html; charset=utf-8")
    assert f"Error {status}" in response.text
