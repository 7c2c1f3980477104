"""gettext for code that may not import Django. The app hands in Django's; without it all is English."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from gettext import NullTranslations
from typing import Any, NamedTuple, Self


class Translator(NamedTuple):
    gettext: Callable[[str], str]
    ngettext: Callable[[str, str, int], str]
    pgettext: Callable[[str, str], str]
    number: Callable[[float, int], str]
    english: Callable[[], AbstractContextManager[object]]


_none = NullTranslations()
_translator = Translator(
    _none.gettext, _none.ngettext, _none.pgettext, lambda value, places: f"{value:,.{places}f}", nullcontext
)


def install(translator: Translator) -> None:
    global _translator
    _translator = translator


def gettext(message: str) -> str:
    return _translator.gettext(message)


def gettext_noop(message: str) -> str:
    """Marks a message that is translated where it is used."""
    return message


def ngettext(singular: str, plural: str, count: int) -> str:
    return _translator.ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    return _translator.pgettext(context, message)


def english() -> AbstractContextManager[object]:
    """For words that are stored or signed."""
    return _translator.english()


def number(value: float, places: int = 0) -> str:
    return _translator.number(value, places)


def ordinal(place: int) -> str:
    last = 0 if place % 100 in (11, 12, 13) else place % 10
    if last == 1:
        return pgettext("ordinal", "{place}st").format(place=place)
    if last == 2:
        return pgettext("ordinal", "{place}nd").format(place=place)
    if last == 3:
        return pgettext("ordinal", "{place}rd").format(place=place)
    return pgettext("ordinal", "{place}th").format(place=place)


def listed(items: Iterable[object]) -> str:
    """As in "a, b and c"."""
    return _series(items, gettext("{others} and {last}"))


def either(items: Iterable[object]) -> str:
    """As in "a, b or c"."""
    return _series(items, gettext("{others} or {last}"))


def _series(items: Iterable[object], ending: str) -> str:
    words = [str(item) for item in items]
    return ending.format(others=", ".join(words[:-1]), last=words[-1]) if words[1:] else "".join(words)


@dataclass(frozen=True)
class Phrase:
    """Words that are translated each time that they are read, and so can be kept or stored."""

    message: str
    values: tuple[tuple[str, object], ...] = ()
    plural: str = ""  # chosen by the value `count`
    parts: tuple[object, ...] | None = None  # with these, `message` is only what stands between them

    def __str__(self) -> str:
        if self.parts is not None:
            return self.message.join(map(str, self.parts))
        values: dict[str, Any] = dict(self.values)
        words = ngettext(self.message, self.plural, values["count"]) if self.plural else gettext(self.message)
        return words.format_map(values)

    @property
    def english(self) -> str:
        with english():
            return str(self)

    def stored(self) -> dict[str, Any]:
        """As JSON. Any value but a whole number or a phrase becomes text."""
        if self.parts is not None:
            return {"message": self.message, "parts": [_stored(part) for part in self.parts]}
        values = {name: _stored(value) for name, value in self.values}
        return {"message": self.message, "values": values} | ({"plural": self.plural} if self.plural else {})

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        if "parts" in stored:
            return cls(stored["message"], parts=tuple(map(_read, stored["parts"])))
        values = tuple((name, _read(value)) for name, value in stored["values"].items())
        return cls(stored["message"], values, stored.get("plural", ""))


def phrase(message: str, /, **values: object) -> Phrase:
    return Phrase(message, tuple(values.items()))


def nphrase(singular: str, plural: str, count: int, /, **values: object) -> Phrase:
    return Phrase(singular, (("count", count), *values.items()), plural)


def joined(parts: Iterable[object], between: str = ", ") -> Phrase:
    return Phrase(between, parts=tuple(parts))


def _stored(value: object) -> object:
    return value.stored() if isinstance(value, Phrase) else value if isinstance(value, int) else str(value)


def _read(value: object) -> object:
    return Phrase.from_stored(value) if isinstance(value, dict) else value
