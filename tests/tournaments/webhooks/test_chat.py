"""The `discord` and `slack` styles."""

import json
import re
from datetime import timedelta

import pytest

from tests.tournaments.events import KNOCKOUT, SWISS, account, ok
from tests.tournaments.webhooks.hooks import send_once
from tongist.accounts.services import erasure
from tournaments.models import Entry
from tournaments.services.webhooks import chat_topics
from tournaments.services.webhooks.chat_services import SERVICES, Message

TWO_ROUNDS = SWISS | {"rounds": 2}
HOSTILE = (
    "@everyone <!channel> <@1> *b* _i_ ~s~ `c` ||x|| [a](https://evil.example) discord.gg/x :smile: & \\"
)


def said(receiver):
    """Of Discord's messages, without their links."""
    return [one.json["content"].rpartition("\n")[0].replace("**", "").split("\n") for one in receiver.take()]


def headings(receiver):
    return [lines[0].removeprefix("Cup · ") for lines in said(receiver)]


def body(style, text="", name="Cup", heading="News"):
    return json.loads(SERVICES[style].body(Message(name, heading, text, "More", "https://cards.example/t/")))


def win(cup, round_):
    for table in cup.rows(f"tables/?stage=1&round={round_}"):
        if len(table["players"]) > 1:
            ok(cup.type_result(*zip(sorted(table["players"]), (1, 2), strict=True)))


def test_a_tournament_reads_as_a_story_even_from_a_backlog(hook, event, receiver, send, settings):
    hook(style="discord")
    cup = event(TWO_ROUNDS, entries=3, over_the_board=True).start()
    cup.do("announcements/", subject="Tea", text="At four.\r\nIn the hall.")
    win(cup, 1)
    win(cup, 2)
    send()
    link = f"(<{settings.PUBLIC_URL}/tournaments/{cup.id}/seatings/?round=1.1>)"
    assert receiver.got[0].json["content"].endswith(link)
    first, *story, last = said(receiver)
    assert [first[0], sorted(first[1][9:].split(", ")), first[2]] == [
        "Cup · Seatings: round 1",
        ["p01", "p02"],
        "Bye: p03",
    ]
    assert story[:3] == [
        ["Cup · Tea", "At four.", "In the hall."],
        ["Cup · Results", "Table 1 of round 1 was played over the board: p01 1st, p02 2nd."],
        ["Cup · Standings: round 1", "1st: p01, 3 points", "2nd: p03, 3 points", "3rd: p02, 0 points"],
    ]
    assert [lines[0] for lines in story[3:]] == ["Cup · Seatings: round 2", "Cup · Results"]
    assert last[:3] == ["Cup · Final standings", "p01 wins!", "1st: p01, 6 points"]


def test_standings_mark_who_had_left_by_then(hook, event, receiver, send):
    hook(style="discord", kinds=["standings"])
    cup = event(TWO_ROUNDS, entries=3, over_the_board=True).start()
    win(cup, 1)
    cup.do(f"entries/{cup.entry_id('p03')}/withdraw/")
    win(cup, 2)
    send()
    before, after = (str(lines) for lines in said(receiver))
    assert "Withdrawn" not in before
    assert "p03 (Withdrawn), " in after


def test_the_last_standings_come_once_though_the_end_is_written_later(hook, event, receiver, send):
    hook(style="discord", kinds=["standings"])
    cup = event(SWISS | {"rounds": 1}, entries=2, over_the_board=True).start()
    cup.do("pause/")
    win(cup, 1)
    send()
    cup.do("resume/")
    send()
    assert headings(receiver) == ["Final standings"]


def test_a_team_wins_in_the_plural(hook, event, receiver, send):
    hook(style="discord", kinds=["standings"])
    cup = event(KNOCKOUT | {"table_size": 4}, entries=0, over_the_board=True, rules={"teams": True})
    pairs = ("ab", "cd")
    made = [
        cup.do("entries/", player=account(one).username, partner=account(other).username)
        for one, other in pairs
    ]
    results = [{"entry": entry["id"], "place": place} for place, entry in enumerate(made, start=1)]
    cup.start().do(f"tables/{cup.rows('tables/')[0]['id']}/result/", source="over_the_board", results=results)
    send()
    assert said(receiver)[0][1] == "a & b win!"


def test_each_result_is_posted_as_it_comes_at_the_services_rate(hook, event, receiver, time, send):
    made, cup = hook(style="discord"), event(TWO_ROUNDS, over_the_board=True).start()
    ok(cup.type_result(*zip(cup.table_of("p01")["players"], (1, 2), strict=True)))
    assert (send_once(), send_once(), round(made.seconds_to_wait())) == (True, False, 2)
    send()
    assert headings(receiver) == ["Seatings: round 1", "Results"]


@pytest.mark.slow
@pytest.mark.parametrize("stage", [TWO_ROUNDS, KNOCKOUT])
def test_a_big_round_is_two_messages_and_its_corrections(hook, event, receiver, send, monkeypatch, stage):
    monkeypatch.setattr(chat_topics, "MOST_TABLES", 1)
    hook(style="discord", kinds=["seatings", "results"])
    cup = event(stage, entries=8, over_the_board=True).start()
    first, *others = [table["players"] for table in cup.rows("tables/")]
    for places in ((1, 2), (2, 1)):
        ok(cup.type_result(*zip(first, places, strict=True), reason="Misread"))
    for players in others:
        send()
        ok(cup.type_result(*zip(players, (1, 2), strict=True)))
    send()
    seated, corrected, over, next_ = said(receiver)
    assert seated == ["Cup · Seatings: round 1", "4 tables are seated."]
    assert "was changed to" in corrected[1]
    assert over == ["Cup · Results: round 1", "All 4 tables have finished."]
    assert next_[0] == "Cup · Seatings: round 2"


def test_a_ruling_after_the_end_brings_new_standings(hook, event, api, organiser, receiver, send):
    cup = event(KNOCKOUT, entries=2).start()
    cup.play_to_the_end()
    hook(style="discord")
    game = cup.game_of("p01")
    places = [1 if seat.player.username == "p02" else 2 for seat in game.seats.all()]
    ruling = {"kind": "set_places", "places": places, "reason": "A secret reason"}
    ok(api(organiser).post(f"/api/v1/games/{game.id}/rulings/", ruling))
    send()
    *results, standings = said(receiver)
    assert "was changed to: p02 1st" in str(results)
    assert "secret" not in str(results)
    assert standings[1] == "p02 wins!"


def test_messages_are_in_the_webhooks_language_which_is_at_first_its_makers(
    hook, event, organiser, receiver, send
):
    organiser.language = "es"
    organiser.save()
    assert hook(style="discord").made["language"] == "es"
    event(SWISS).start()
    send()
    assert said(receiver)[0][1].startswith("Mesa 1: ")


def test_a_draft_is_not_posted_until_it_is_published(hook, event, receiver, send):
    hook(style="discord")
    cup = event(SWISS, draft_rounds=True).start()
    send()
    assert receiver.got == []
    cup.do(cup.round() + "publish/")
    send()
    assert headings(receiver) == ["Seatings: round 1"]


def test_a_team_is_named_and_a_list_that_does_not_fit_gives_way_to_its_link(hook, event, receiver, send):
    made = hook(style="discord")
    event(SWISS | {"table_size": 4}, entries=8, rules={"teams": True}).start()
    send()
    (first,) = receiver.got
    assert re.search(r"Table 1: p0(\d) & q0\1, p0(\d) & q0\2\n", first.json["content"])
    Entry.objects.update(name="*" * 150)
    made.ask(f"deliveries/{first.id}/resend/")
    send()
    assert said(receiver)[1][1:] == ["4 tables are seated."]


def test_results_that_do_not_fit_go_in_the_next_message(hook, event, receiver, send):
    hook(style="discord", kinds=["results"])
    cup = event(TWO_ROUNDS, entries=8, over_the_board=True).start()
    win(cup, 1)
    Entry.objects.update(name="*" * 150)
    send()
    assert [[line[:7] for line in lines[1:]] for lines in said(receiver)] == [
        ["Table 1", "Table 2"],
        ["Table 3", "Table 4"],
    ]


def test_announcements_have_a_cursor_of_their_own(hook, event, receiver, time, send):
    cup = event(SWISS, entries=0)
    cup.do("announcements/", subject="Before", text="Old.")
    hook(style="discord"), hook(style="discord", kinds=["results"]), hook()
    for subject in ("First", "Second"):
        time.shift(-timedelta(seconds=60))
        cup.do("announcements/", subject=subject, text="New.")
        send()
    assert headings(receiver) == ["First", "Second"]


def test_an_erased_player_is_not_named_when_a_message_is_sent_again(hook, event, receiver, send):
    made, cup = hook(style="slack"), event(KNOCKOUT, entries=2).start()
    cup.play_to_the_end()
    send()
    assert ["p02" in one.json["text"] for one in receiver.take()] == [True] * 3
    erasure.erase(account("p02"), account("p02"))
    for delivery in made.deliveries():
        made.ask(f"deliveries/{delivery['id']}/resend/")
    send()
    assert [("p01" in one.json["text"], b"p02" in one.body) for one in receiver.got] == [(True, False)] * 3


def test_a_name_stays_text_in_discord():
    sent = body("discord", f"# {HOSTILE}\n- a\n1. b\n> c\u202e", name=f"{HOSTILE}\nx")
    assert (sent["allowed_mentions"], sent["flags"]) == ({"parse": []}, 4)
    title, *text, link = sent["content"].split("\n")
    for line in (title[2:-2], *text):
        assert not re.search(r"[\\*_~`|<>\[\]@#/\u202e]|:\w|^-|^1\.", re.sub(r"\\\W|\\_", "", line)), line
    assert re.sub(r"\\(.)", r"\1", text[0]) == f"# {HOSTILE}"
    assert link == "[More](<https://cards.example/t/>)"


def test_a_name_stays_text_in_slack():
    sent = body("slack", HOSTILE, name=HOSTILE, heading=HOSTILE)
    header, section, context = sent["blocks"]
    name, link = context["elements"]
    escaped = HOSTILE.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert (
        header["text"] == section["text"] == name == {"type": "plain_text", "text": escaped, "emoji": False}
    )
    assert link["text"] == "<https://cards.example/t/|More>"
    assert "<" not in sent["text"]
    assert [sent[key] for key in ("mrkdwn", "parse", "unfurl_links")] == [False, "none", False]


@pytest.mark.parametrize("character", ["a", "&", "*", "\N{GRINNING FACE}"])
def test_the_longest_words_keep_within_each_services_limits(character):
    def units(text):
        return len(text.encode("utf-16-le")) // 2

    longest = {"text": character * 10_000, "name": character * 120, "heading": character * 150}
    content = body("discord", **longest)["content"]
    assert 1990 < units(content) <= 2000
    assert content.endswith("…\n[More](<https://cards.example/t/>)")
    slack = body("slack", **longest)
    header, section = (units(block["text"]["text"]) for block in slack["blocks"][:2])
    assert (header <= 150, 2990 < section <= 3000, units(slack["text"]) <= 4000) == (True, True, True)
