"""Finds what would break a program that was written against an older OpenAPI document."""

import math

CEILINGS = ("maximum", "maxLength", "maxItems")
FLOORS = {"minimum": -math.inf, "minLength": 0, "minItems": 0}


def breaks(old, new):
    old, new = (_inlined(document["paths"], document["components"]["schemas"]) for document in (old, new))
    found = []
    for path, methods in old.items():
        if path not in new:
            found.append(f"{path}: the route is gone")
            continue
        for method, operation in methods.items():
            where = f"{method.upper()} {path}"
            if method in new[path]:
                found += _operation(where, operation, new[path][method])
            else:
                found.append(f"{where}: the method is gone")
    return found


def _inlined(value, schemas):
    """A component's name is not part of the API, so each reference gives way to what it names."""
    match value:
        case {"$ref": reference}:
            return _inlined(schemas[reference.rpartition("/")[2]], schemas)
        case {"allOf": [only], **rest}:
            return _inlined(only, schemas) | _inlined(rest, schemas)
        case dict():
            return {key: _inlined(one, schemas) for key, one in value.items()}
        case list():
            return [_inlined(one, schemas) for one in value]
    return value


def _operation(where, old, new):
    for way in old.get("security", [{}]):
        if way not in new.get("security", [{}]):
            yield f"{where}: the way in with {', '.join(way) or 'no login'} is gone"
    yield from _schema(f"{where} parameters", _parameters(old), _parameters(new), is_input=True)
    old_body, new_body = old.get("requestBody", {}), new.get("requestBody", {})
    if new_body.get("required") and not old_body.get("required"):
        yield f"{where}: a body has become required"
    yield from _content(f"{where} body", old_body, new_body, is_input=True)
    for status, response in old["responses"].items():
        if status in new["responses"]:
            yield from _content(f"{where} {status}", response, new["responses"][status], is_input=False)
        else:
            yield f"{where}: the response {status} is gone"


def _parameters(operation):
    """As the fields of one object."""
    named = {f"{one['in']}:{one['name']}": one for one in operation.get("parameters", [])}
    return {
        "properties": {name: one["schema"] for name, one in named.items()},
        "required": [name for name, one in named.items() if one.get("required")],
    }


def _content(where, old, new, is_input):
    for media_type, content in old.get("content", {}).items():
        if media_type in new.get("content", {}):
            yield from _schema(where, content["schema"], new["content"][media_type]["schema"], is_input)
        else:
            yield f"{where}: the media type {media_type} is gone"


def _schema(where, old, new, is_input):
    if "oneOf" in old or "oneOf" in new:
        for choice in old.get("oneOf", [old]):
            tries = (list(_schema(where, choice, other, is_input)) for other in new.get("oneOf", [new]))
            yield from min(tries, key=len)
        if old.get("nullable") != new.get("nullable"):
            yield from _null(where, old, new, is_input)
        return
    for key in ("type", "format"):
        if key in old and old[key] != new.get(key):
            yield f"{where}: the {key} was {old[key]}, and is {new.get(key)}"
    yield from _null(where, old, new, is_input)
    if "enum" in new:
        yield from (
            f"{where}: the value {one!r} is gone" for one in old.get("enum", []) if one not in new["enum"]
        )
    if is_input:
        yield from _limits(where, old, new)
    yield from _fields(where, old, new, is_input)
    for key in ("items", "additionalProperties"):
        if isinstance(old.get(key), dict) and isinstance(new.get(key), dict):
            yield from _schema(f"{where}[]", old[key], new[key], is_input)


def _null(where, old, new, is_input):
    if is_input and old.get("nullable") and not new.get("nullable"):
        yield f"{where}: null is no longer taken"
    if not is_input and new.get("nullable") and not old.get("nullable"):
        yield f"{where}: it may now be null"


def _limits(where, old, new):
    tighter = [
        *(key for key in CEILINGS if new.get(key, math.inf) < old.get(key, math.inf)),
        *(key for key, lowest in FLOORS.items() if new.get(key, lowest) > old.get(key, lowest)),
        *(key for key in ("enum", "type", "format") if key in new and key not in old),
        *(["pattern"] if "pattern" in new and new["pattern"] != old.get("pattern") else []),
    ]
    yield from (f"{where}: its {key} takes less than it did" for key in tighter)
    if "default" in old and old["default"] != new.get("default"):
        yield f"{where}: the default has changed"


def _fields(where, old, new, is_input):
    fields = new.get("properties", {})
    for name, field in old.get("properties", {}).items():
        if name in fields:
            yield from _schema(f"{where}.{name}", field, fields[name], is_input)
        else:
            yield f"{where}: {name} is gone"
    before, now = set(old.get("required", [])), set(new.get("required", []))
    if is_input:
        yield from (f"{where}: {name} has become required" for name in sorted(now - before))
    else:
        yield from (f"{where}: {name} may now be left out" for name in sorted(before - now) if name in fields)
