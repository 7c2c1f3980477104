"""A release's Python names, commands, flags, tasks and settings."""

import sys

import pytest

from tests.released.recording import names_under


def losses(old, new):
    for name, before in old.items():
        if name not in new:
            yield f"{name} is gone"
        elif not takes_the_same_calls(before, new[name]):
            yield f"{name} took {before}, and takes {new[name]}"


def takes_the_same_calls(old, new):
    def in_place(parameters):
        return [one.rstrip("=") for one in parameters if not one.startswith("*")]

    def required(parameters):
        return {one.lstrip("*") for one in parameters if not one.endswith("=")}

    return (
        in_place(new)[: len(in_place(old))] == in_place(old)
        and {one.strip("*=") for one in old} <= {one.strip("*=") for one in new}
        and required(new) <= required(old)
    )


def test_none_is_gone_or_is_called_in_another_way(release, tmp_path):
    assert list(losses(release.read("names"), names_under(sys.executable, tmp_path, "--imported-too"))) == []


@pytest.mark.parametrize(
    ("new", "is_lost"),
    [
        ({"f": ["a=", "b=", "c=", "*d="]}, False),
        ({"g": ["a", "b=", "*c="]}, True),
        ({"f": ["a", "b="]}, True),
        ({"f": ["a", "b", "*c="]}, True),
        ({"f": ["a", "z=", "b=", "*c="]}, True),
        ({"f": ["a", "*b=", "*c="]}, True),
        ({"f": ["a", "b=", "*c=", "*d"]}, True),
    ],
)
def test_a_loss_is_found(new, is_lost):
    assert bool(list(losses({"f": ["a", "b=", "*c="]}, new))) == is_lost
