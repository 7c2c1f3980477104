import shutil
import subprocess
import sys
from pathlib import Path

from games import engine, translation

NEW_LINE = (
    '    "GIFT": PowerCard(30, "the lowest card wins 30 points", lambda c: replace(c, lowest_wins=True)),\n'
)
TRIAL = """
from random import Random
from games.engine.bots import sensible_move
from games.engine.cards import read_card
from table import Table, given

dealt = Table(2, power_cards=["gift"]).start().history[-1][0]
print(sum(dealt.hands, dealt.draw_pile).count("GIFT"), read_card("gift"))
table = given("KH | GIFT | 3H QH", power_cards=["GIFT"], tokens=0)
table.when("0 KH, 1 GIFT")
print(sensible_move(table.view(2), Random(0))["card"])
table.when("2 3H")
won = table.view(None)["last_trick"]
print(won["winner"], won["points"])
"""


def test_one_new_line_adds_a_power_card(tmp_path):
    copy = shutil.copytree(Path(engine.__file__).parent, tmp_path / "games" / "engine")
    (tmp_path / "games" / "__init__.py").touch()
    shutil.copy(translation.__file__, tmp_path / "games")
    shutil.copy(Path(__file__).with_name("table.py"), tmp_path)
    source = copy / "power_cards.py"
    opening = "POWER_CARDS: dict[str, PowerCard] = {\n"
    source.write_text(source.read_text().replace(opening, opening + NEW_LINE))

    trial = subprocess.run([sys.executable, "-c", TRIAL], cwd=tmp_path, capture_output=True, text=True)

    assert trial.stdout.splitlines() == ["1 GIFT", "3H", "2 43"], trial.stderr
