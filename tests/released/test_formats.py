"""Records and bundles stay as they were released, whatever the rules and the formats gain."""

import json

import pytest
from msgspec import defstruct
from msgspec.structs import asdict, replace

from games.engine import chain
from games.engine.rules import OPTIONS_ADDED, Rules
from tests.games.audit.forging import canonical
from tests.golden.test_golden import ENDINGS, PINNED, PROOFS, PROOFS_PINNED
from tests.golden.test_golden import HERE as GOLDEN
from tests.journeys.players import Players
from tests.released import later
from tests.released.story import ENTRANTS, UNTIMED, Members
from tests.support.installation import Installation
from tournaments.audit.conversion import unknown_to_bundle
from tournaments.formats.values import Competition, Penalty, Scoring, Settings, StageRecord

KNOCKOUT = [{"format": "knockout", "table_size": 4}]
RELEASED_DEFAULTS = (
    '{"decks":1,"jokers":0,"max_rounds":null,"max_timeouts":3,"power_cards":[],"swap_discard":"bottom",'
    '"target_score":200,"teams":false,"tokens":5,"tongist_bonus":25,"turn_seconds":null}'
)


def test_each_option_belongs_to_one_version_of_the_rules():
    assert [name for names in OPTIONS_ADDED.values() for name in names] == list(Rules.__struct_fields__)


@pytest.fixture(scope="module")
def club(later_source, tmp_path_factory):
    """At a later version's server."""
    with Installation(tmp_path_factory.mktemp("club"), PYTHONPATH=later_source) as server:
        club = Members(server, Players(server, ENTRANTS).tokens)
        club.server = server.start()
        yield club


def test_a_later_version_verifies_every_released_file(later_source, tmp_path):
    version = Installation(tmp_path, PYTHONPATH=later_source)
    for name in (*ENDINGS, "bundle-1.json"):
        version.command("verify", GOLDEN / name, *PINNED)
    for name in PROOFS:
        version.command("verify", GOLDEN / name, *PROOFS_PINNED)
    receipt = "--receipt", GOLDEN / "receipt-1-teams.json"
    assert "is in the record" in version.command("verify", GOLDEN / "record-1-teams.json", *receipt)


@pytest.mark.parametrize("chosen", [{}, {later.OPTION: False}])
def test_a_later_option_at_its_default_is_not_written(club, chosen):
    game = club.new_game(["ann", "ben"], chosen)
    club.post("ann", f"games/{game}/moves/", {"type": "resign"})
    shown = club.get("ann", f"games/{game}/events/")["results"][0]["data"]
    for first in (club.record(game)["events"][0]["data"], shown):
        assert (canonical(first["rules"]), first["rules_version"]) == (RELEASED_DEFAULTS, 1)
    assert canonical(club.view(game)["rules"]) == RELEASED_DEFAULTS


def test_a_game_that_uses_it_names_the_later_version(club, verify):
    game = club.new_game(["ann", "ben"], UNTIMED | {later.OPTION: True})
    club.play_out(game)
    record = club.record(game)
    first = record["events"][0]["data"]
    assert (first["rules"][later.OPTION], first["rules_version"]) == (True, later.VERSION)
    (club.server.folder / "record.json").write_text(json.dumps(record))
    club.server.command("verify", "record.json")
    assert "No faults found." in club.server.command("audit")

    status, said = verify(record)
    assert (status, f"It names rules version {later.VERSION}, and the newest" in said) == (1, True)


def test_it_cannot_pass_for_a_game_of_the_first_version(club):
    game = club.new_game(["ann", "ben"], {later.OPTION: True})
    club.post("ann", f"games/{game}/moves/", {"type": "resign"})
    record = club.record(game)
    first = record["events"][0]
    first["data"]["rules_version"] = 1
    del first["hash"]
    first["hash"] = chain.next_hash(bytes.fromhex(record["secret"]), "", canonical(first))
    (club.server.folder / "record.json").write_text(json.dumps(record))
    verdict = club.server.run("verify", "record.json")
    assert verdict.returncode == 1
    assert f"its options are those of version {later.VERSION}" in verdict.stdout


def test_a_tournament_that_leaves_it_at_its_default_has_a_released_bundle(club, verify):
    tournament = club.new_tournament("Plain", KNOCKOUT, rules=UNTIMED | {later.OPTION: False})
    club.play_tournament_out(tournament)
    bundle = club.get("olga", f"tournaments/{tournament}/bundle/")
    assert "later" not in json.dumps(bundle)
    assert verify(bundle)[0] == 0


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"rules": {later.OPTION: True}}, f"the rule option {later.OPTION}"),
        ({"tie_breaks": ["wins", later.TIE_BREAK]}, f"the tie-break {later.TIE_BREAK}"),
    ],
)
def test_a_bundle_that_would_be_false_is_refused(club, settings, cause):
    tournament = club.new_tournament("Novel", KNOCKOUT, **settings)
    problem = club.call("olga", "GET", f"tournaments/{tournament}/bundle/", expect=[409])
    assert problem["code"] == "bundle_unsupported"
    assert f"tongist-bundle/1 cannot describe {cause}." in problem["detail"]
    assert "proof/" in problem["detail"]
    club.play_tournament_out(tournament)
    (club.server.folder / "proof.json").write_text(
        json.dumps(club.get("olga", f"tournaments/{tournament}/proof/"))
    )
    club.server.command("verify", "proof.json")


def grown(value, chosen):
    shape = defstruct("Grown", [("later", bool, False)], bases=(type(value),), frozen=True)
    return shape(**asdict(value), later=chosen)


SWISS = StageRecord(Settings("swiss", 4))
PLAIN = Competition((), (SWISS,))
WAYS_TO_GROW = {
    "competition": lambda chosen: grown(PLAIN, chosen),
    "scoring": lambda chosen: replace(PLAIN, scoring=grown(Scoring(), chosen)),
    "stage": lambda chosen: replace(PLAIN, stages=(SWISS, grown(SWISS, chosen))),
    "settings": lambda chosen: replace(PLAIN, stages=(StageRecord(grown(SWISS.settings, chosen)),) * 2),
    "penalty": lambda chosen: replace(PLAIN, penalties=(grown(Penalty("a", 1, "1"), chosen),)),
}


@pytest.mark.parametrize("way", WAYS_TO_GROW)
def test_a_later_setting_stops_a_bundle_only_once_it_is_used(way):
    assert unknown_to_bundle(WAYS_TO_GROW[way](False), Rules()) == []
    assert list(map(str, unknown_to_bundle(WAYS_TO_GROW[way](True), Rules()))) == ["the setting later"]


def test_so_does_a_later_format():
    ladder = replace(PLAIN, stages=(SWISS, StageRecord(Settings("ladder", 4))))
    assert list(map(str, unknown_to_bundle(ladder, Rules()))) == ["the format ladder"]
