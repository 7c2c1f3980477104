import pytest

from tongist.accounts.models import User
from tongist.accounts.services import create_account, find_accounts
from tongist.accounts.services.accounts import save_account
from tongist.core.problems import Invalid

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Ada", " aDA\u00a0"),
        ("ada", "\uff41\uff44\uff41"),
        ("Zoë", "ZOE\u0308"),
        ("Straße", "STRASSE"),
        ("Дмитрий", "дмитрий"),
        ("李雷", "\u3000李雷"),
        ("प्रिया", "\ufeffप्रिया"),
        ("نیک\u200cبخت", "نیکبخت"),
        ("ben", "ben\u3164\ufe0f"),
        ("O'Neil", "o\u2019neil"),
    ],
)
def test_a_name_is_one_account_however_it_is_typed(name, typed):
    user = create_account(name)
    assert user.username == name
    assert find_accounts([typed], "players") == [user]
    with pytest.raises(Invalid, match="is taken"):
        create_account(typed)


@pytest.mark.parametrize(
    "name",
    [
        "",
        "  ",
        "ada lovelace",
        "a\nb",
        "<b>",
        "a,b",
        "..",
        "a\x00",
        "a\udcff",
        "a\u202eb",
        "\u3164",
        "a" * 151,
    ],
)
def test_a_bad_name_is_refused(name):
    with pytest.raises(Invalid) as refusal:
        create_account(name)
    assert refusal.value.field == "username"
    assert not User.objects.exists()


def test_the_loser_of_a_race_for_a_name_is_told_that_it_is_taken(ada):
    with pytest.raises(Invalid, match="is taken"):
        save_account(User(username="ADA"))


def test_only_the_first_organiser_is_a_superuser(ada):
    first, second = create_account("olga", organiser=True), create_account("omar", organiser=True)
    roles = [(user.is_staff, user.is_superuser) for user in (ada, first, second)]
    assert roles == [(False, False), (True, True), (True, False)]


def test_accounts_are_found_in_order_with_one_query(ada, ben, cy, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert find_accounts(["cy", "ada", "BEN", "ada"], "players") == [cy, ada, ben, ada]


def test_unknown_and_inactive_accounts_are_named(ada, ben):
    User.objects.filter(pk=ben.pk).update(is_active=False)
    with pytest.raises(Invalid) as refusal:
        find_accounts(["ada", "ben", "zed", "a\x00"], "players")
    assert refusal.value.detail == r"players: No account is named 'ben', 'zed', 'a\x00'."
