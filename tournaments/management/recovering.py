"""The options and the report that `restore` and `finish_restore` share."""

from argparse import ArgumentParser
from typing import Any

from tournaments.services.lifecycle import recovery


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--pause", action="store_true", help="pause the tournaments, to gather the players")
    parser.add_argument("--revoke-tokens", action="store_true", help="revoke every API token")


def recover(options: dict[str, Any]) -> list[str]:
    pause, revoke_tokens = options["pause"], options["revoke_tokens"]
    done = recovery.recover(pause=pause, revoke_tokens=revoke_tokens)
    return [
        "Unfinished games were set aside, to be replayed with new cards. "
        f"In tournaments: {done.tournament_games}. Friendly: {done.friendly_games}.",
        "Tournaments are paused until an organiser resumes them."
        if pause
        else "The time to sit down again runs from when the server starts, so tell the players.",
        f"Everyone is logged out, and login links are void. Waiting mail dropped: {done.dropped_mail}.",
        "Every API token is revoked."
        if revoke_tokens
        else "API tokens are as in the backup: revoke again any that were revoked since.",
        "So are passwords, roles and accounts: change, remove or erase again any that need it.",
        "Now run `tongist audit`, and start the server.",
    ]
