"""Prints the names that programs use, each with its parameters. It runs as a script, under any commit's code.

A parameter is written as `name`, with `*` before it if it cannot be given by position, and `=` after it
if it can be left out.
"""

import ast
import enum
import importlib
import inspect
import json
import os
import re
import sys
from pathlib import Path

import msgspec

ENGINE = ("bots", "commands", "decide", "evolve", "move_reader", "rules", "state", "views")
MODULES = ("tongist.client", "tongist.cli", "games.engine", *(f"games.engine.{name}" for name in ENGINE))
PACKAGES = ("tongist", "games", "tournaments")


def is_ours(thing):
    return str(getattr(thing, "__module__", "")).startswith(PACKAGES)


def parameters(function):
    spelt = []
    for one in inspect.signature(function).parameters.values():
        by_name = one.kind in (one.KEYWORD_ONLY, one.VAR_KEYWORD)
        optional = one.default is not one.empty or one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD)
        spelt.append(f"{'*' * by_name}{one.name}{'=' * optional}")
    return spelt


def python_names():
    for module in map(importlib.import_module, MODULES):
        yield module.__name__, []
        for name in getattr(module, "__all__", None) or defined_in(module):
            yield from described(f"{module.__name__}.{name}", getattr(module, name))


def defined_in(module):
    # A released name may move, as long as its module still imports it.
    if "--imported-too" in sys.argv:
        return [name for name in vars(module) if not name.startswith("_")]
    names = []
    for node in ast.parse(inspect.getsource(module)).body:
        match node:
            case (
                ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
                | ast.Assign(targets=[ast.Name(id=name)])
                | ast.AnnAssign(target=ast.Name(id=name))
            ):
                names.append(name)
    return [name for name in names if not name.startswith("_")]


def described(name, thing):
    if not (inspect.isclass(thing) and is_ours(thing)):
        yield name, parameters(thing) if inspect.isfunction(thing) and is_ours(thing) else []
        return
    is_made_from_fields = issubclass(thing, msgspec.Struct | tuple)
    yield name, parameters(thing) if is_made_from_fields or is_ours(thing.__init__) else []
    members = set(thing.__members__) if issubclass(thing, enum.Enum) else set()
    for base in filter(is_ours, thing.__mro__):
        members |= {*vars(base), *inspect.get_annotations(base)}
    for member in sorted(member for member in members if not member.startswith("_")):
        value = getattr(thing, member, None)
        yield f"{name}.{member}", parameters(value) if inspect.isfunction(value) else []


def commands():
    from django.core.management import get_commands, load_command_class

    for name, app in get_commands().items():
        if app.startswith(PACKAGES):
            actions = load_command_class(app, name).create_parser("tongist", name)._actions
            # Only a positional argument's place matters, and not its name.
            required = [one.required and one.nargs != "*" for one in actions if not one.option_strings]
            spelt = [f"argument {place}{'' if must else '='}" for place, must in enumerate(required, start=1)]
            spelt += [
                f"*{flag}{'' if one.required else '='}" for one in actions for flag in one.option_strings
            ]
            yield f"command {name}", spelt


def tasks():
    from tongist.celery import app

    app.loader.import_default_modules()
    return [(f"task {name}", parameters(task.run)) for name, task in app.tasks.items() if is_ours(task)]


def settings():
    import tongist

    source = "".join(file.read_text() for file in Path(tongist.__file__).parent.rglob("*.py"))
    return [(f"setting {name}", []) for name in re.findall(r'"(TONGIST_[A-Z_]+|[A-Z]+_URL)"', source)]


if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "tongist.settings"
    django.setup()
    print(json.dumps(dict(sorted([*python_names(), *commands(), *tasks(), *settings()]))))
