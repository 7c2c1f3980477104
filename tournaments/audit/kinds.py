"""The codes in a log, in words. One that is not known here, as a file may have, stands as it is."""

from games.translation import pgettext


def status_in_words(status: str) -> str:
    words = {
        "open": pgettext("a tournament is", "open"),
        "running": pgettext("a tournament is", "running"),
        "paused": pgettext("a tournament is", "paused"),
        "finished": pgettext("a tournament is", "finished"),
        "cancelled": pgettext("a tournament is", "cancelled"),
    }
    return words.get(status, status)


def kind_in_words(kind: str) -> str:
    """Of an override, in a log or in a game."""
    words = {
        "adopted": pgettext("override", "adopted"),
        "seeded_by_hand": pgettext("override", "seeded by hand"),
        "seeded_by_rating": pgettext("override", "seeded by rating"),
        "stages_changed": pgettext("override", "stages changed"),
        "late_entry": pgettext("override", "late entry"),
        "away": pgettext("override", "away"),
        "kept_apart": pgettext("override", "kept apart"),
        "withdrawal": pgettext("override", "withdrawal"),
        "readmission": pgettext("override", "readmission"),
        "disqualification": pgettext("override", "disqualification"),
        "reinstatement": pgettext("override", "reinstatement"),
        "own_case": pgettext("override", "own case"),
        "substitution": pgettext("override", "substitution"),
        "seated_by_hand": pgettext("override", "seated by hand"),
        "seated_early": pgettext("override", "seated early"),
        "round_skipped": pgettext("override", "round skipped"),
        "cut_by_hand": pgettext("override", "cut by hand"),
        "table_kept": pgettext("override", "table kept"),
        "excuse": pgettext("override", "excuse"),
        "typed_result": pgettext("override", "typed result"),
        "reported_result": pgettext("override", "reported result"),
        "unconfirmed_result": pgettext("override", "unconfirmed result"),
        "settlement_overruled": pgettext("override", "settlement overruled"),
        "results_voided": pgettext("override", "results voided"),
        "game_set_aside": pgettext("override", "game set aside"),
        "ruling": pgettext("override", "ruling"),
        "penalty": pgettext("override", "penalty"),
        "penalty_lifted": pgettext("override", "penalty lifted"),
        "closed_early": pgettext("override", "closed early"),
        "cancelled": pgettext("override", "cancelled"),
        "restored": pgettext("override", "restored"),
        "paused": pgettext("override", "paused"),
        "resumed": pgettext("override", "resumed"),
        "time_added": pgettext("override", "time added"),
        "time_given_back": pgettext("override", "time given back"),
        "players_removed": pgettext("override", "players removed"),
        "called_off": pgettext("override", "called off"),
    }
    return words.get(kind, kind)


def ruling_in_words(kind: str) -> str:
    words = {
        "dismiss": pgettext("ruling", "dismiss"),
        "adjust_score": pgettext("ruling", "adjust score"),
        "void_round": pgettext("ruling", "void round"),
        "forfeit": pgettext("ruling", "forfeit"),
        "reinstate": pgettext("ruling", "reinstate"),
        "set_places": pgettext("ruling", "set places"),
        "replay": pgettext("ruling", "replay"),
    }
    return words.get(kind, kind)
