"""A language with no plain letters, so that whatever is still in plain letters was never translated."""

import re
import string
from html.parser import HTMLParser

import polib

from tests.access.hostile import PAYLOAD
from tests.languages.catalogues import DOMAINS, LOCALE, ROOT

CODE = "xx"
WIDE = str.maketrans({letter: ord(letter) + 0xFEE0 for letter in string.ascii_letters})
PSEUDO = re.compile(r"[\uff21-\uff3a\uff41-\uff5a]|\\uff[2-5]")
NOT_WORDS = re.compile(r"(\{[^{}]*\}|%\(\w+\)\w|%[%sd]|</?[a-z][^<>]*>|&\w+;)")
DATE_FORMAT = re.compile(r"[DjMYFlbHi](\W+[DjMYFlbHi])+")
READ_ALOUD = {"title", "aria-label", "alt", "placeholder"}
UNREAD = {"script", "style", "code", "pre", "textarea", "kbd"}
VOID = {"input", "img", "br", "meta", "link", "hr", "col", "wbr"}
# The world's names, addresses, ids, keys, zones, files' types, cards and codes.
DATA = re.compile(
    rf"""=\w+ {re.escape(PAYLOAD)}|=\w+ ["&][^\n]*?…|-o'\w+|\S+@\S+|https?://\S*|\b[0-9a-f-]{{8,}}\b"""
    r"|\b[A-Z]\w+(/[\w -]+)+|Tongist|Discord|Slack|Excel|UTC|CSV|JSON|API|English|Pseudo"
    r"|\b[0-9a-f]{4}( [0-9a-f]{4}){3}|TONGIST"
    r"|JOKER|REVERSE|POISON|WARD|[0-9JQKA]+[SHDC]\b|\w+-bot|\w+\.evil[\w.]*|hooks\.invalid|erased#\w*|\w+(_\w+)+"
)


def disguised(message):
    if DATE_FORMAT.fullmatch(message):
        return message
    pieces = NOT_WORDS.split(message)
    return "".join(piece if at % 2 else piece.translate(WIDE) for at, piece in enumerate(pieces))


def write_catalogues(folder):
    """From Filipino's, which also hold the messages of Django that are shown."""
    for domain in DOMAINS:
        catalogue = polib.POFile()
        catalogue.metadata = {
            "Content-Type": "text/plain; charset=UTF-8",
            "Plural-Forms": "nplurals=2; plural=(n != 1);",
        }
        sources = (ROOT / LOCALE).rglob(f"fil/LC_MESSAGES/{domain}.po")
        for entry in (entry for source in sources for entry in polib.pofile(source)):
            if entry.msgid_plural:
                entry.msgstr_plural = dict(enumerate(map(disguised, [entry.msgid, entry.msgid_plural])))
            else:
                entry.msgstr = disguised(entry.msgid)
            catalogue.append(entry)
        (folder / CODE / "LC_MESSAGES").mkdir(parents=True, exist_ok=True)
        catalogue.save_as_mofile(folder / CODE / "LC_MESSAGES" / f"{domain}.mo")


class Reading(HTMLParser):
    """What a page shows or says, apart from what it marks as code or as not to be translated."""

    def __init__(self, html):
        super().__init__()
        self.texts, self._open = [], []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        is_read = tag not in UNREAD and given.get("translate") != "no" and all(read for _, read in self._open)
        names = READ_ALOUD | ({"value"} if tag == "input" and given.get("type") == "submit" else set())
        if is_read:
            self.texts += [given[name] for name in names if given.get(name)]
        if tag not in VOID:
            self._open.append((tag, is_read))

    def handle_endtag(self, tag):
        if any(tag == name for name, _ in self._open):
            while self._open.pop()[0] != tag:
                pass

    def handle_data(self, data):
        if all(read for _, read in self._open):
            self.texts.append(data)


def missed_in(texts, names=()):
    """The texts that have a plain word which is not one of `names`."""
    bare = (" ".join(DATA.sub("", text).split()) for text in texts)
    return {text for text in bare if set(re.findall(r"[A-Za-z]{2,}", text)) - set(names)}
