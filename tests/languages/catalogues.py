"""Brings the catalogues up to date with the source, and compiles them. Needs GNU gettext."""

import subprocess
from contextlib import chdir
from pathlib import Path

import polib
from django.conf import settings
from django.core.management import call_command
from django.core.management.commands import makemessages
from django.test import override_settings
from django.utils.translation import to_locale

ROOT = Path(__file__).parents[2]
PACKAGES = ("games", "tongist", "tournaments")
LOCALE = Path("tongist/locale")
DOMAINS = ("django", "djangojs")


class MakeMessages(makemessages.Command):
    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=phrase", "--keyword=nphrase:1,2"]
    # A guess from a similar message would pass for a translation.
    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching"]


def locales():
    return [to_locale(code) for code, _ in settings.LANGUAGES if code != "en"]


def extract(root, locales):
    others = [path.name for path in root.iterdir() if path.is_dir() and path.name not in PACKAGES]
    ignored = [*(f"./{name}/*" for name in others), *others, "migrations", "locale"]
    with chdir(root), override_settings(LOCALE_PATHS=[root / LOCALE]):
        for domain in DOMAINS:
            options = {"add_location": "file", "no_obsolete": True, "no_wrap": True, "verbosity": 0}
            call_command(MakeMessages(), locale=locales, domain=domain, ignore_patterns=ignored, **options)


def sources(root=ROOT):
    return sorted((root / LOCALE).rglob("*.po"))


def compile_all():
    for source in sources():
        # The date alone would make a change of every run.
        lines = source.read_text().splitlines(keepends=True)
        source.write_text("".join(line for line in lines if not line.startswith('"POT-Creation-Date')))
        subprocess.run(["msgfmt", "--check-format", "-o", source.with_suffix(".mo"), source], check=True)
        print(f"{source.relative_to(ROOT)}: {len(polib.pofile(source).untranslated_entries())} to translate")
