"""What the games routes send and accept is what the OpenAPI document says."""

from random import Random

from jsonschema import Draft202012Validator, FormatChecker

from games.engine import views
from games.engine.bots import random_move
from games.engine.events import EVENT_TYPES
from tests.games.api.calls import GAMES, accepted, url
from tests.games.engine.random_games import SAMPLE_OPTIONS, SEEDS_FOR_EVERY_EVENT, play_at_random


def as_json_schema(node):
    """Spells out OpenAPI 3.0's `nullable`, and closes objects so that an undocumented field fails."""
    if isinstance(node, list):
        return [as_json_schema(inner) for inner in node]
    if not isinstance(node, dict):
        return node
    schema = {name: as_json_schema(inner) for name, inner in node.items()}
    if "properties" in schema and schema.get("type") == "object":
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
    for route in (
        GAMES,
        url("{id}"),
        url("{id}", "events/"),
        url("{id}", "record/"),
        url("{id}", "scene/"),
        url("{id}", "replay/"),
    ):
        assert call(ada, route).status_code == 200
    assert call(None, url("{id}")).json()["you"] is None


def test_the_data_of_every_type_of_event_fits_the_document(client):
    components = as_json_schema(client.get("/api/v1/schema/").json()["components"])

    def fits(component, event_type, data):
        variants = components["schemas"][component]["anyOf"]
        validator = Draft202012Validator({"anyOf": variants, "components": components})
        return validator.is_valid({"type": event_type, "data": data})

    samples = {}
    for seed in range(SEEDS_FOR_EVERY_EVENT):
        for event, _ in play_at_random(2 + seed % 5, SAMPLE_OPTIONS, seed).history:
            whole = views.whole_event_data(event)
            for component, data in (
                ("ChainedEvent", whole),
                *(("Event", views.event_data(event, seat)) for seat in (0, None)),
            ):
                nulls = tuple(name for name, value in data.items() if value is None)
                samples[component, event.type, nulls, data.get("reason"), data.get("by")] = data
        if {event_type for _, event_type, *_ in samples} == set(EVENT_TYPES):
            break
    assert {event_type for _, event_type, *_ in samples} == set(EVENT_TYPES)
    for (component, event_type, *_), data in samples.items():
        assert fits(component, event_type, data), (component, event_type, data)
        assert fits("Frame", event_type, data)
        assert not fits(component, event_type, data | {"more": 1})
        assert not fits(component, event_type, dict(list(data.items())[1:]))
