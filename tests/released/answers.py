"""A server's answers to every route that reads, and how today's differ from a release's."""

import csv
import io
import json
from itertools import product

# The organiser, a player and a visitor.
VIEWERS = ("olga", "ann", "")
# `serve` makes a login link at each start, for as long as the organiser has no password.
MADE_NOW = {
    "bundle/": ("exported_at", "signature"),
    "me/export/": ("exported_at", "login_links"),
    "scene/": ("now",),
}


def questions(club, story, openapi):
    """Each is a viewer and a route. A new kind of id in a route stops this, until it is given one here."""
    tournaments = [story["finished"], story["running"]]
    tables = {tournament: club.tables_of(tournament) for tournament in tournaments}
    games = [game for some in tables.values() for table in some for game in table["games"]]
    ids = {
        "disputes": [one["id"] for one in club.get("olga", "disputes/queue/")["results"]],
        "divisions": [story["division"]],
        "games": list(dict.fromkeys([*games, story["friendly"], *story["in_play"]])),
        "leagues": [story["league"]],
        "seasons": [story["season"]],
        "tournaments": tournaments,
    }
    if "/api/v1/result-disputes/queue/" in openapi["paths"]:
        ids["result-disputes"] = [one["id"] for one in club.get("olga", "result-disputes/queue/")["results"]]
    routes = []
    for path, methods in openapi["paths"].items():
        route = path.removeprefix("/api/v1/")
        # Whether a review is ready depends on when it is asked for.
        if "get" not in methods or route.endswith(("stream/", "review/")):
            continue
        if "{webhook}" in route:  # The story has none: a stored one would post wherever it is restored.
            continue
        for id_ in ids[route.partition("/")[0]] if "{id}" in route else [None]:
            parts = {"id": id_, "kind": "csv"}
            if id_ in tables:
                entries = club.get("olga", f"tournaments/{id_}/entries/")["results"]
                parts |= {"table": tables[id_][0]["id"], "entry": entries[0]["id"]}
            routes += [route.format(**parts, what=what) for what in ("results", "seatings", "standings")]
    return [f"{viewer}@{route}" for route, viewer in product(dict.fromkeys(routes), VIEWERS)]


def answer(club, question):
    viewer, _, route = question.partition("@")
    headers = {"Authorization": f"Bearer {club.tokens[viewer]}"} if viewer else {}
    response = club.http.get(f"/api/v1/{route}", headers=headers)
    if response.headers["Content-Type"].startswith("text/csv"):
        body = list(csv.DictReader(io.StringIO(response.text)))
    elif response.headers["Content-Type"] == "application/x-ndjson":
        body = [json.loads(line) for line in response.text.splitlines()]
    else:
        body = response.json()
        if response.is_error:  # Programs go by the code. The words may improve.
            body = {"code": body["code"]}
        if isinstance(body.get("next"), str):
            body["next"] = body["next"].partition("/api/v1/")[2]
    return {"status": response.status_code, "body": body}


def changes(club, answers):
    """Where the server no longer gives these answers. Fields may be added, except to what is signed."""
    found = []
    for question, released in answers.items():
        old, new = (_timeless(question, one) for one in (released, answer(club, question)))
        found += differences(question, old, new, may_add=not question.endswith(("record/", "bundle/")))
    return "\n".join(found)


def _timeless(question, given):
    for end, keys in MADE_NOW.items():
        if question.endswith(end):
            return given | {"body": {key: value for key, value in given["body"].items() if key not in keys}}
    return given


def differences(where, old, new, may_add=True):
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            if key in new:
                yield from differences(f"{where}.{key}", old[key], new[key], may_add)
            else:
                yield f"{where}.{key} is gone"
        yield from (f"{where}.{key} is new" for key in new if key not in old and not may_add)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(f"{where}[{index}]", *pair, may_add)
    elif old != new or type(old) is not type(new):
        yield f"{where} was {old!r:.200}, and is {new!r:.200}"
