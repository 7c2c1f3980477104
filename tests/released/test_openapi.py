import pytest

from tests.released.openapi import breaks
from tests.released.releases import FIRST

GAMES = "/api/v1/games/"


def test_nothing_of_a_released_api_is_gone(release, client):
    assert breaks(release.read("openapi"), client.get("/api/v1/schema/").json()) == []


def operation(document, method="get", path=GAMES):
    return document["paths"][path][method]


def parameter(document, name):
    return next(one for one in operation(document)["parameters"] if one["name"] == name)


def shape(document, name):
    return document["components"]["schemas"][name]


def field(document, name, key):
    return shape(document, name)["properties"][key]


BREAKS = {
    "/api/v1/games/: the route is gone": lambda d: d["paths"].pop(GAMES),
    "POST /api/v1/games/: the method is gone": lambda d: d["paths"][GAMES].pop("post"),
    "the response 200 is gone": lambda d: operation(d)["responses"].pop("200"),
    "the media type application/json is gone": lambda d: operation(d)["responses"]["200"]["content"].clear(),
    "the way in with bearer is gone": lambda d: operation(d)["security"].pop(0),
    "the way in with no login is gone": lambda d: operation(d, path="/api/v1/leagues/")["security"].remove(
        {}
    ),
    "query:status is gone": lambda d: operation(d)["parameters"].remove(parameter(d, "status")),
    "query:limit has become required": lambda d: parameter(d, "limit").update(required=True),
    "header:Key has become required": lambda d: operation(d)["parameters"].append(
        {"in": "header", "name": "Key", "required": True, "schema": {}}
    ),
    "query:limit: the type was integer": lambda d: parameter(d, "limit")["schema"].update(type="string"),
    "200.seats[]: score is gone": lambda d: shape(d, "SeatView")["properties"].pop("score"),
    "200.you: hand is gone": lambda d: shape(d, "You")["properties"].pop("hand"),
    "body: bots is gone": lambda d: shape(d, "NewGameRequest")["properties"].pop("bots"),
    "score: the type was integer, and is number": lambda d: field(d, "SeatView", "score").update(
        type="number"
    ),
    "id: the format was uuid": lambda d: field(d, "League", "id").pop("format"),
    "score: it may now be null": lambda d: field(d, "SeatView", "score").update(nullable=True),
    "score may now be left out": lambda d: shape(d, "SeatView")["required"].remove("score"),
    "status: the value 'paused' is gone": lambda d: field(d, "Game", "status")["enum"].remove("paused"),
    "format: the value 'swiss' is gone": lambda d: field(d, "StageRequest", "format")["enum"].remove("swiss"),
    "body.type: the value 'resign' is gone": lambda d: shape(d, "MoveRequest")["oneOf"].pop(),
    "body: claim is gone": lambda d: shape(d, "PlayMoveRequest")["properties"].pop("claim"),
    "body: bots has become required": lambda d: shape(d, "NewGameRequest")["required"].append("bots"),
    "a body has become required": lambda d: operation(d).update(requestBody={"required": True}),
    "max_rounds: null is no longer taken": lambda d: field(d, "RulesRequest", "max_rounds").pop("nullable"),
    "tokens: its maximum takes less": lambda d: field(d, "RulesRequest", "tokens").update(maximum=9),
    "tokens: its minimum takes less": lambda d: field(d, "RulesRequest", "tokens").update(minimum=1),
    "tokens: its enum takes less": lambda d: field(d, "RulesRequest", "tokens").update(enum=[5]),
    "username: its pattern takes less": lambda d: field(d, "SignUpRequest", "username").update(pattern="^a"),
}


@pytest.mark.parametrize("complaint", BREAKS)
def test_each_kind_of_break_is_found(complaint):
    changed = FIRST.read("openapi")
    BREAKS[complaint](changed)
    assert complaint in "\n".join(breaks(FIRST.read("openapi"), changed))


def test_additions_and_a_renamed_component_break_nothing():
    changed = FIRST.read("openapi")
    changed["paths"]["/api/v1/more/"] = changed["paths"][GAMES]
    operation(changed)["parameters"].append({"in": "query", "name": "more", "schema": {"type": "string"}})
    for name in ("SeatView", "NewGameRequest"):
        shape(changed, name)["properties"]["more"] = {"type": "string"}
    shape(changed, "SeatView")["required"].append("more")
    shape(changed, "NewGameRequest")["required"].clear()
    field(changed, "StageRequest", "format")["enum"].append("ladder")
    field(changed, "RulesRequest", "tokens").update(maximum=20, nullable=True)
    changed["components"]["schemas"]["Chair"] = changed["components"]["schemas"].pop("SeatView")
    for component in changed["components"]["schemas"].values():
        if (
            component.get("properties", {})
            .get("seats", {})
            .get("items", {})
            .get("$ref", "")
            .endswith("/SeatView")
        ):
            component["properties"]["seats"]["items"] = {"$ref": "#/components/schemas/Chair"}
    assert breaks(FIRST.read("openapi"), changed) == []
