def start_against_a_bot(players):
    """Returns the path of a game of one deal, between ada and a house bot."""
    body = {"players": ["ada"], "bots": 1, "rules": {"max_rounds": 1}}
    return f"games/{players.post('ada', 'games/', body)['id']}/"


def play_out(players, game):
    players.play_until(lambda: players.get("ada", game)["status"] == "finished", ["ada"])
