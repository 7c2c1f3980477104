import pytest

from tests.support.mail import MailServer


@pytest.fixture
def mail_server():
    server = MailServer()
    yield server
    server.stop()


def test_a_seated_player_is_mailed_by_the_real_workers(installation, mail_server):
    mail_server.start()
    installation.environment |= {
        "EMAIL_URL": f"smtp://127.0.0.1:{mail_server.port}",
        "TONGIST_MAIL_FROM": "cards@example.org",
        "TONGIST_URL": installation.url,
    }
    installation.start()
    token = installation.command("adduser", "olga", "--organiser").split()[1]
    with installation.client(token) as client:
        cup = {"name": "Cup", "stages": [{"format": "knockout", "table_size": 2}]}
        path = f"/api/v1/tournaments/{client.post('/api/v1/tournaments/', json=cup).json()['id']}/"
        for name in ("ada", "ben"):
            account = {"username": name, "password": "hearts were led", "email": f"{name}@example.org"}
            client.post("/api/v1/signup/", json=account).raise_for_status()
            client.post(f"{path}entries/", json={"player": name}).raise_for_status()
        client.post(f"{path}start/").raise_for_status()
    installation.processes["web"].wait_until(lambda: len(mail_server.messages) >= 2, "the mail")
    assert sorted(message["To"] for message in mail_server.messages) == ["ada@example.org", "ben@example.org"]
    assert installation.url in mail_server.messages[0]["List-Unsubscribe"]
