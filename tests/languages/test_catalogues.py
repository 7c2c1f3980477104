"""The shipped catalogues are whole, current and compiled."""

import gettext
import re
import shutil
from collections import Counter
from pathlib import Path

import django
import polib
import pytest
import rest_framework

from tests.languages.catalogues import DOMAINS, LOCALE, PACKAGES, ROOT, extract, locales, sources

EACH = pytest.mark.parametrize("source", sources(), ids=lambda path: str(path.relative_to(ROOT / LOCALE)))


def key(entry):
    return entry.msgctxt, entry.msgid, entry.msgid_plural


def forms(entry):
    return [entry.msgstr_plural[at] for at in sorted(entry.msgstr_plural)] or [entry.msgstr]


def slots(text):
    """What a translation must keep: named values, markup, and as many unnamed values."""
    named = set(re.findall(r"\{[a-z_]\w*\}|%\(\w+\)\w", text))
    return named, Counter(re.findall(r"</?[a-z][^<>]*>", text)), len(re.findall(r"\{\d*\}", text))


@EACH
def test_every_message_is_translated_with_its_values_and_compiled(source):
    with source.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)._catalog
    entries, wrong = polib.pofile(source), []
    for entry in entries:
        name = f"{entry.msgctxt}\x04{entry.msgid}" if entry.msgctxt else entry.msgid
        keys = [(name, at) for at in entry.msgstr_plural] or [name]
        allowed = [slots(entry.msgid), slots(entry.msgid_plural or entry.msgid)]
        is_whole = entry.translated() and all(slots(form) in allowed for form in forms(entry))
        if not is_whole or [compiled.get(one) for one in keys] != forms(entry):
            wrong.append(entry.msgid)
    assert entries
    assert wrong == [], "Translate these, and run `make messages`."


@pytest.mark.skipif(not shutil.which("xgettext"), reason="needs GNU gettext")
def test_the_catalogues_have_the_messages_of_todays_source(tmp_path):
    for package in PACKAGES:
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("*.pyc", "*.?o"))
    extract(tmp_path, ["es"])
    for domain in DOMAINS:
        marked = set(map(key, polib.pofile(tmp_path / LOCALE / f"es/LC_MESSAGES/{domain}.po")))
        for locale in locales():
            shipped = set(map(key, polib.pofile(ROOT / LOCALE / f"{locale}/LC_MESSAGES/{domain}.po")))
            assert shipped ^ marked == set(), "Run `make messages`."


def test_the_frameworks_still_use_the_messages_that_are_translated_for_them():
    folders = [Path(package.__file__).parent for package in (django, rest_framework)]
    theirs = [file for folder in folders for file in folder.glob("**/locale/es/LC_MESSAGES/*.mo")]
    known = {entry.msgid for file in theirs for entry in polib.mofile(file)}
    ours = [entry for source in sources() if "frameworks" in source.parts for entry in polib.pofile(source)]
    assert ours
    assert [entry.msgid for entry in ours if entry.msgid not in known] == []
