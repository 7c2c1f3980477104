"""Reads JSON however an editor saved it, and refuses what two readers could take differently."""

import json
from typing import Any, NoReturn, TypeVar

import msgspec

from games.audit.faults import Unreadable
from games.translation import gettext as _

T = TypeVar("T")
Json = dict[str, Any]
LARGEST_INTEGER = 2**53 - 1


class InexactNumber:
    """Stands for a fraction, or an integer that not every JSON reader holds exactly. It fits no field."""


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, told apart as `json.loads` does. Evidence is never read by a guess."""
    try:
        return data.decode(json.detect_encoding(data)).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        raise Unreadable(
            _("It is not text in UTF-8, UTF-16 or UTF-32 (byte {start}).").format(start=error.start)
        ) from None


def parse(text: str) -> Json:
    if not text.lstrip().startswith("{"):
        raise Unreadable(_("It is not a JSON object.") if text.strip() else _("It is empty."))
    document: Json = _loads(text)
    return document


def parse_list(text: str) -> list[Any]:
    return shaped(_loads(text), list[Any])


def _loads(text: str) -> Any:
    try:
        return json.loads(
            text,
            object_pairs_hook=_object,
            parse_int=_integer,
            parse_float=lambda __: InexactNumber(),
            parse_constant=_constant,
        )
    except json.JSONDecodeError as error:
        raise Unreadable(_("Its JSON is damaged or cut short. {error}.").format(error=error)) from None
    except RecursionError:
        raise Unreadable(_("Its JSON is nested too deeply.")) from None


def shaped(document: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(document, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Unreadable(f"{error}.") from None


def canonical(value: object) -> str:
    """RFC 8785, for what `parse` gave. The formats' keys are ASCII, so sorting by code point is the same."""
    try:
        text = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        text.encode()
    except TypeError:
        raise Unreadable(
            _("It holds a float or an enormous number, and only integers are allowed.")
        ) from None
    except RecursionError:
        raise Unreadable(_("It is nested too deeply.")) from None
    except UnicodeEncodeError:
        raise Unreadable(_("It holds text that is not Unicode.")) from None
    return text


def _object(pairs: list[tuple[str, Any]]) -> Json:
    found: Json = {}
    for key, value in pairs:
        if key in found:
            raise Unreadable(
                _("The key {key} appears twice in one object, so it can be read two ways.").format(
                    key=repr(key[:40])
                )
            )
        found[key] = value
    return found


def _integer(digits: str) -> int | InexactNumber:
    return int(digits) if len(digits) < 20 and abs(int(digits)) <= LARGEST_INTEGER else InexactNumber()


def _constant(name: str) -> NoReturn:
    raise Unreadable(_("{name} is not JSON.").format(name=name))
