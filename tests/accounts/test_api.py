import pytest
from django.test import Client

from tests.core.api.helpers import problem
from tongist.accounts.models import Token, User
from tongist.accounts.services import issue_token

ZOE = {"username": "Zoë", "password": " hearts were led "}


def me(api, token):
    return api().get("/api/v1/me/", HTTP_AUTHORIZATION=f"Bearer {token}")


def test_sign_up_then_log_in(api):
    signed_up = api().post("/api/v1/signup/", ZOE | {"display_name": "Zoë Q", "email": "z@example.org"})
    assert (signed_up.status_code, signed_up["Cache-Control"]) == (201, "no-store")
    logged_in = api().post("/api/v1/login/", ZOE | {"username": " ZOË"}, HTTP_AUTHORIZATION="Bearer stale")
    assert logged_in.status_code == 201
    for issued in (signed_up.json(), logged_in.json()):
        assert me(api, issued["token"]).json() == issued["account"]
    assert issued["account"] == {
        "mail_tables": True,
        "mail_reminders": True,
        "mail_turns": True,
        "mail_announcements": True,
        "mail_attention": True,
        "id": str(User.objects.get().pk),
        "username": "Zoë",
        "display_name": "Zoë Q",
        "email": "z@example.org",
        "confirmed_email": "",
        "is_organiser": False,
        "is_bot": False,
        "time_zone": "",
        "language": "",
    }


@pytest.mark.parametrize(
    "fault",
    [
        {"password": "short"},
        {"password": "password123"},
        {"username": "ADA"},
        {"username": "two words"},
        {"email": "nowhere"},
        {"is_organiser": True},
    ],
)
def test_a_refused_sign_up_names_the_field_and_creates_nothing(api, ada, fault):
    assert problem(api().post("/api/v1/signup/", ZOE | fault), 400, "invalid")["field"] in fault
    assert User.objects.count() == 1


def test_sign_up_can_be_turned_off(api, settings):
    settings.SIGNUP_OPEN = False
    problem(api().post("/api/v1/signup/", ZOE), 403, "signup_closed")
    assert not User.objects.exists()


@pytest.mark.parametrize(
    "fault", [{"password": "hearts were led"}, {"username": "nobody"}, {"username": "ada"}]
)
def test_a_failed_log_in_does_not_say_which_half_was_wrong(api, ada, fault):
    api().post("/api/v1/signup/", ZOE)
    document = problem(api().post("/api/v1/login/", ZOE | fault), 401, "bad_credentials")
    assert document["detail"] == "The username or the password is wrong."


def test_an_inactive_account_is_shut_out(api):
    token = api().post("/api/v1/signup/", ZOE).json()["token"]
    User.objects.update(is_active=False)
    problem(me(api, token), 401, "authentication_failed")
    problem(api().post("/api/v1/login/", ZOE), 401, "bad_credentials")


def test_tokens_are_created_listed_and_revoked(api, ada, ben):
    issued = api(ada).post("/api/v1/tokens/", {"name": "my bot"}).json()
    route = f"/api/v1/tokens/{issued['id']}/"
    problem(api(ben).delete(route), 404, "not_found")
    listed = api(ada).get("/api/v1/tokens/")
    assert [(row["name"], row["current"]) for row in listed.json()["results"]] == [
        ("my bot", False),
        ("", True),
    ]
    assert issued["token"] not in listed.text + str(list(Token.objects.values()))
    assert me(api, issued["token"]).status_code == 200
    assert api(ada).delete(route).status_code == 204
    problem(me(api, issued["token"]), 401, "authentication_failed")


def test_a_stored_digest_is_no_token(api, ada):
    row, _ = issue_token(ada)
    problem(me(api, row.digest), 401, "authentication_failed")


def test_authentication_is_one_query(api, ada, django_assert_num_queries):
    _, text = issue_token(ada)
    with django_assert_num_queries(1):
        assert api().get("/api/v1/me/", HTTP_AUTHORIZATION=f"bearer  {text} ").status_code == 200


@pytest.mark.parametrize("header", ["Bearer", "Bearer a b", "Token abc", "Bearer \xff\xfe", "Bearer \x00"])
def test_a_bad_header_gets_a_401(api, header):
    response = api().get("/api/v1/me/", HTTP_AUTHORIZATION=header)
    problem(response, 401, "authentication_failed")
    assert response["WWW-Authenticate"] == "Bearer"


def test_a_session_reads_freely_and_changes_only_with_its_csrf_token(ada):
    client, me = Client(enforce_csrf_checks=True), "/api/v1/me/"
    assert "Authorization: Bearer" in problem(client.get(me), 401, "not_authenticated")["detail"]
    client.force_login(ada)
    client.get("/")
    assert client.get(me).json()["username"] == "ada"
    change = {"data": {"display_name": "Ada L"}, "content_type": "application/json"}
    assert "CSRF" in problem(client.patch(me, **change), 403, "forbidden")["detail"]
    signed = {"X-CSRFToken": client.cookies["csrftoken"].value}
    assert client.patch(me, **change, headers=signed).json()["display_name"] == "Ada L"


def test_a_token_outranks_a_session_and_never_reads_it(api, ada, ben, django_assert_num_queries):
    client = api(ada)
    client.force_login(ben)
    with django_assert_num_queries(1):
        assert client.get("/api/v1/me/").json()["username"] == "ada"


def test_a_player_changes_their_details_but_not_their_role(api, ada):
    api(ada).patch("/api/v1/me/", {"display_name": "Ada L", "email": "ada@example.org"})
    problem(api(ada).patch("/api/v1/me/", {"is_organiser": True}), 400, "invalid")
    assert api(ada).patch("/api/v1/me/", {}).status_code == 200
    account = api(ada).patch("/api/v1/me/", {"email": ""}).json()
    assert (account["display_name"], account["email"], account["is_organiser"]) == ("Ada L", "", False)
