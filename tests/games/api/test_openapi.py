"""What the games routes send and accept is what the OpenAPI document says."""

from random import Random

from jsonschema import Draft202012Validator, FormatChecker

from games.engine.bots import random_move
from tests.games.api.calls import GAMES, accepted, url


def as_json_schema(node):
    """Spells out OpenAPI 3.0's `nullable`, and closes objects so that an undocumented field fails."""
    if isinstance(node, list):
        return [as_json_schema(inner) for inner in node]
    if not isinstance(node, dict):
        return node
    schema = {name: as_json_schema(inner) for name, inner in node.items()}
    if "properties" in schema:
        schema["additionalProperties"] = False
    return {"anyOf": [schema, {"type": "null"}]} if schema.pop("nullable", False) else schema


def test_a_games_requests_and_answers_fit_the_document(api, ada, ben, run_tasks):
    document = as_json_schema(api().get("/api/v1/schema/", HTTP_ACCEPT="application/json").json())

    def validate(described, value):
        schema = next(iter(described["content"].values()))["schema"] | {"components": document["components"]}
        Draft202012Validator(schema, format_checker=FormatChecker()).validate(value)

    def call(user, route, body=None):
        operation = document["paths"][route]["post" if body else "get"]
        path = route.format(id=game)
        response = api(user).post(path, body) if body else api(user).get(path)
        if body:
            validate(operation["requestBody"], body)
        status = "4XX" if 400 <= response.status_code < 500 else str(response.status_code)
        validate(operation["responses"][status], response.json())
        return response

    game, chance = None, Random(1)
    rules = {"max_rounds": 1, "jokers": 2, "power_cards": ["WARD"], "turn_seconds": 600}
    view = accepted(call(ada, GAMES, {"players": ["ada", "ben"], "rules": rules}))
    game = view["id"]
    assert call(ada, url("{id}", "record/")).status_code == 409
    while view["status"] != "finished":
        for player in (ada, ben):
            view = call(player, url("{id}")).json()
            if body := random_move(view, chance):
                accepted(call(player, url("{id}", "moves/"), body))
        run_tasks()
    for route in (GAMES, url("{id}"), url("{id}", "events/"), url("{id}", "record/")):
        assert call(ada, route).status_code == 200
    assert call(None, url("{id}")).json()["you"] is None
