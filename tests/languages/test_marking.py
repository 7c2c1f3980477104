"""Finds text that was missed in branches which no test draws, by reading the source."""

import ast
import re

import pytest
from django.template.base import Lexer, TokenType

from tests.languages.catalogues import PACKAGES, ROOT
from tests.languages.pseudo import Reading, missed_in

SAYING = {"Problem", "Invalid", "TooSoon", "Refusal", "ValidationError", "Notice", "add_error", "Fault"}
MARKERS = re.compile(r"_|n?p?gettext(_lazy|_noop)?|n?phrase")
PROSE = re.compile(r"[A-Z][a-z']* [a-z]+")
# Blocks that go into a tag, and a tag whose name is a value.
NOT_TEXT = re.compile(r"{% block (bodyclass|source) %}.*?{% endblock %}|<{{.*?>$", re.MULTILINE)
SCRIPT_NOISE = re.compile(
    r"""/\*.*?\*/|(?<![:"'])//[^\n]*|\b[np]?gettext\(\s*(?:(?:"(?:\\.|[^"])*"|'(?:\\.|[^'])*')[\s,+]*)+""",
    re.DOTALL,
)
SCRIPT_TEXT = re.compile(r""""(?:\\.|[^"\n])*"|`[^`]*`""")


def files(pattern):
    found = [path for package in PACKAGES for path in (ROOT / package).rglob(pattern)]
    return [path for path in found if not {"migrations", "management", "client"} & set(path.parts)]


def unmarked_in_template(source):
    kept, depth, source = [], 0, NOT_TEXT.sub("", source)
    for token in Lexer(source).tokenize():
        tag = token.contents.split()[0] if token.token_type == TokenType.BLOCK else ""
        depth += (tag in ("blocktranslate", "comment")) - (tag in ("endblocktranslate", "endcomment"))
        kept.append(token.contents if token.token_type == TokenType.TEXT and not depth else " ")
    return missed_in(Reading("".join(kept)).texts)


def name_of(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def bare_text(node):
    if isinstance(node, ast.Constant) and PROSE.match(str(node.value)):
        yield node.value
    elif not (isinstance(node, ast.Call) and MARKERS.fullmatch(name_of(node))):
        for child in ast.iter_child_nodes(node):
            yield from bare_text(child)


def unmarked_in_python(source):
    found = set()
    for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
        if name_of(call) in SAYING or getattr(getattr(call.func, "value", None), "id", "") == "messages":
            found.update(bare_text(call))
        elif MARKERS.fullmatch(name_of(call)) and call.args and isinstance(call.args[0], ast.JoinedStr):
            found.add(ast.unparse(call))  # Its values are filled in before it is looked up.
    return found


def unmarked_in_script(source):
    return {text for text in SCRIPT_TEXT.findall(SCRIPT_NOISE.sub("", source)) if PROSE.match(text, 1)}


CHECKS = {"*.html": unmarked_in_template, "*.py": unmarked_in_python, "*.js": unmarked_in_script}


def test_no_style_sheet_writes_words():
    sheets = "".join(path.read_text() for path in files("*.css"))
    written = re.findall(r'content: "(.*?)"', sheets)
    assert len(written) > 3
    assert [text for text in written if re.search("[A-Za-z]", text)] == []


def test_the_checks_tell_marked_text_from_bare():
    assert unmarked_in_template('<p title="Hint">{% translate "Yes" %}{% if x %}No{% endif %}') == {
        "Hint",
        "No",
    }
    assert unmarked_in_python('Invalid("a", _("Not this") if x else f"Send a {y}")') == {"Send a "}
    assert unmarked_in_script('say(gettext("Not this"), "Your turn"); // "Nor this"') == {'"Your turn"'}


@pytest.mark.parametrize("pattern", ["*.html", "*.js", pytest.param("*.py", marks=pytest.mark.slow)])
def test_no_text_is_left_unmarked(pattern):
    found = {str(path.relative_to(ROOT)): CHECKS[pattern](path.read_text()) for path in files(pattern)}
    assert len(found) > 20
    assert {path: texts for path, texts in found.items() if texts} == {}
