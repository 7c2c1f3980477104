from games.engine import scoring


def test_the_figures_are_the_engines(client, monkeypatch):
    monkeypatch.setattr(scoring, "PERFECT_BONUS", 77)
    page = client.get("/rules/").text
    for figure in ("+77", "Tongist: 25", "Ace: 15", "reaches 200", "<span>3 tokens", "&minus;4"):
        assert figure in page
