import re

from tests.tournaments.admin.desk import Desk
from tests.tournaments.events import SWISS
from tests.tournaments.webhooks.receiver import KEY
from tournaments.models import Webhook


def test_an_owner_adds_tests_and_sends_again(organiser, league, receiver, send):
    desk = Desk(organiser).open("league", league.id).click("Webhooks").click("Post to Discord")
    assert "Copy Webhook URL" in desk.text
    assert "not on the public internet" in desk.send(url="http://10.0.0.1/").text
    desk.send(url=receiver.url, name="News", kinds=["results"])
    webhook = Webhook.objects.get()
    assert (webhook.style, webhook.kinds, webhook.language) == ("discord", ["results"], "en")
    assert "Waiting" in desk.send(times=2).text
    receiver.answers.append(401)
    send()
    assert "Failed The receiver answered with error 401." in desk.visit(desk.url).text
    desk.send(delivery=receiver.got[0].id)
    send()
    assert "Delivered 2 attempts" in desk.visit(desk.url).text
    assert ["It works." in one.json["content"] for one in receiver.got] == [True, True]
    assert KEY not in desk.html + desk.click("Settings").html
    desk.send(name="Other")
    assert (Webhook.objects.get().name, Webhook.objects.get().url) == ("Other", receiver.url)
    desk.click("Delete").send()
    assert not Webhook.objects.exists()


def test_the_secret_is_shown_once(organiser, league, receiver):
    desk = (
        Desk(organiser).open("league_webhooks", league.id).click("Send to a program").send(url=receiver.url)
    )
    assert re.findall(r"whsec_[^<]+", desk.html) == [Webhook.objects.get().secret]
    assert "whsec_" not in desk.click("I have copied it").html


def test_an_owner_sees_that_one_was_switched_off_and_switches_it_on(
    organiser, league, hook, event, receiver, send
):
    made, cup = hook(name="Site"), event(SWISS, entries=0)
    receiver.answers.append(410)
    send()
    desk = Desk(organiser).open("league", league.id)
    assert "The webhook Site was switched off. The receiver says" in desk.text
    stale = Desk(organiser).open("webhook_on", league.id, made.id)
    desk.open("webhook", league.id, made.id).click("Switch on").send()
    stale.send(missed="skip")
    send()
    assert receiver.seqs(cup.id) == [1, 1]
    assert "switched off" not in desk.open("league", league.id).text


def test_settings_from_a_stale_page_are_refused(organiser, league, hook):
    made = hook()
    desk = Desk(organiser).open("webhook_settings", league.id, made.id)
    made.change(kinds=["round_seated"])
    assert "Someone has changed this webhook." in desk.send(name="Late", status=409).text


def test_an_address_is_not_added_again_for_the_same_things(organiser, league, receiver):
    def add(**values):
        return Desk(organiser).open("webhook_add", league.id).send(url=receiver.url, **values)

    add(name="News", kinds=["results"])
    assert "has this address already" in add().text
    add(kinds=["seatings"])
    add(language="es")
    assert Webhook.objects.count() == 3
