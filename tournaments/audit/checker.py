"""Gives one verdict, as a process of its own: a question on standard input, and the answer on the output."""

import gettext
import json
import os
import sys
from contextlib import nullcontext

import msgspec

from games import translation
from tournaments.audit.verdict import MEGABYTE, verdict_on

MOST_MEMORY = 1024 * MEGABYTE


class Language(msgspec.Struct):
    """The reader's. There is no Django here to ask."""

    locale: str
    directories: list[str]  # of catalogues
    separators: str  # of thousands and of decimals


class Question(msgspec.Struct):
    file: bytes
    receipts: list[bytes]
    keys: list[str]
    language: Language | None = None


def _speak(language: Language) -> None:
    words, separators = gettext.NullTranslations(), str.maketrans(",.", language.separators)
    for directory in language.directories:
        words.add_fallback(gettext.translation("django", directory, [language.locale], fallback=True))

    def number(value: float, places: int) -> str:
        return f"{value:,.{places}f}".translate(separators)

    # Nothing here is stored or signed, so nothing needs English.
    translation.install(
        translation.Translator(words.gettext, words.ngettext, words.pgettext, number, nullcontext)
    )


def main() -> None:
    if sys.platform != "win32":
        os.nice(10)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    question = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Question)
    if question.language:
        _speak(question.language)
    verdict = verdict_on(question.file, question.receipts, question.keys)
    lines = ["".join(one if one.isprintable() else "?" for one in line) for line in verdict.lines]
    json.dump([verdict.status, lines], sys.stdout)


if __name__ == "__main__":
    main()
