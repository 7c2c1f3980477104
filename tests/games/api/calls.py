"""The games routes as a client calls them, and the deal that most of these tests use."""

GAMES = "/api/v1/games/"
# Seat 1 leads.
HANDS = ["9H 3C 4C 5C 6C 2S JOKER", "7H 10H 3D 4D 5D 6D 7D"]


def url(game, route=""):
    return f"{GAMES}{getattr(game, 'id', game)}/{route}"


def post(client, game, key=None, **body):
    headers = {} if key is None else {"Idempotency-Key": key}
    return client.post(url(game, "moves/"), body, headers=headers)


def accepted(response):
    assert response.status_code == 201, response.content
    return response.json()


def refusal(response):
    assert response["Content-Type"] == "application/problem+json", response.content
    return response.status_code, response.json()["code"], response.json()["detail"]
