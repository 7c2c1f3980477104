import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tongist.accounts.models import User

PASSWORD = "hearts were led"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["adduser", "ben", "ADA"], "No account was created. 'ADA': The name ada is taken."),
        (["adduser", "ben", "Ben"], "'Ben': This name is given twice"),
        (["adduser", "ben", "cy young"], "'cy young': Use letters"),
        (["login_link", "zed"], "No account is named 'zed'"),
    ],
)
def test_a_refused_command_prints_and_creates_nothing(ada, arguments, message):
    output = StringIO()
    with pytest.raises(CommandError, match=message):
        call_command(*arguments, stdout=output)
    assert (output.getvalue(), User.objects.count()) == ("", 1)


def test_a_new_installation_gets_its_accounts_and_its_organiser(embedded_installation):
    installation = embedded_installation
    installation.from_nothing = True
    tokens = dict(
        line.split(" ") for line in installation.command("adduser", "olga", "Zoë", "--organiser").splitlines()
    )
    assert list(tokens) == ["olga", "Zoë"]
    installation.start()
    [link] = installation.command("login_link", "ZOË").splitlines()
    assert link.startswith(installation.url)
    with installation.client(tokens["Zoë"]) as client:
        assert client.get("/api/v1/me/").json()["is_organiser"]
        assert client.get("/api/v1/me/", headers={"Authorization": b"Bearer \xff\xfe"}).status_code == 401
        [csrf] = re.findall(r'csrfmiddlewaretoken" value="(\w+)"', client.get(link).text)
        form = {"csrfmiddlewaretoken": csrf, "new_password1": PASSWORD, "new_password2": PASSWORD}
        landing = client.post(link, data=form, follow_redirects=True)
        assert (landing.status_code, landing.url.path) == (200, "/admin/")
    assert link.partition("key=")[2] not in installation.log
