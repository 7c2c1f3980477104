"""A copy of today's source, grown in each way that a later version may grow."""

import ast
import shutil

from games.engine.rules import RULES_VERSION
from tests.released.releases import PACKAGES, ROOT

VERSION, OPTION, TIE_BREAK = RULES_VERSION + 1, "later_option", "later_tie_break"
GROWN = ("Rules", "Standing", "Settings", "Outcome", "Scoring", "Penalty", "StageRecord", "Competition")
ADDED_AFTER = {
    "OPTIONS_ADDED": f"OPTIONS_ADDED[{VERSION}] = ({OPTION!r},)",
    "OPTION_TEXTS": f"OPTION_TEXTS[{OPTION!r}] = OptionText('Later', 'It changes nothing.')",
    "TIE_BREAKS": f"TIE_BREAKS[{TIE_BREAK!r}] = TieBreak({TIE_BREAK!r}, 'Later', '', lambda row: row.seed)",
}
FILES = (
    "games/engine/rules.py",
    "games/**/options.py",
    "tournaments/formats/standings.py",
    "tournaments/formats/tie_breaks.py",
    "tournaments/formats/values.py",
)
MIGRATION = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = [("games", "{last}")]
    operations = [migrations.AddField("event", "later", models.IntegerField(db_default=7))]
"""


def make_later_source(folder):
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    grown = [name for pattern in FILES for file in folder.glob(pattern) for name in _grow(file)]
    assert sorted(grown) == sorted([*GROWN, *ADDED_AFTER]), "Something has moved: correct FILES."
    migrations = folder / "games/migrations"
    (migrations / "9999_later.py").write_text(MIGRATION.format(last=max(migrations.glob("0*.py")).stem))


def _grow(file):
    module, grown = ast.parse(file.read_text()), []
    for node in list(module.body):
        match node:
            case ast.ClassDef(name=name) if name in GROWN:
                node.body += ast.parse(f"{OPTION}: bool = False").body
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)) if (
                name in ADDED_AFTER
            ):
                module.body.insert(module.body.index(node) + 1, *ast.parse(ADDED_AFTER[name]).body)
            case _:
                continue
        grown.append(name)
    file.write_text(ast.unparse(module))
    return grown
