import json
from random import Random

import pytest

from games.audit import Unreadable, reader
from tests.golden.test_golden import golden
from tournaments.audit.checking import check_bundle
from tournaments.audit.tables import BundleFault

ODD_VALUES = [None, True, False, 0, -1, 1, 2, 7, 2**40, 0.5, "", "x", "\ud800", [], [[]], ["x"], {}]
OTHER_WORDS = ["void", "playing", "finished", "bye", "swiss", "knockout", "round_robin", "double_elimination"]


def places_in(holder):
    """Every value but those inside records, which have tests of their own."""
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list) and key != "record":
            yield from places_in(holder[key])


def test_any_change_is_refused_in_words():
    bundle, rng = json.loads(golden("bundle-1.json")), Random(1)
    honest = json.dumps(bundle)
    reason = bundle["tables"][0]["games"][0]["reasons"][0]
    changes = [(*place, rng.choice(ODD_VALUES + OTHER_WORDS)) for place in places_in(bundle)]
    for holder, key, value in [(reason, "text", "\ud800"), *rng.sample(changes, 200)]:
        was, holder[key] = holder[key], value
        if (text := json.dumps(bundle)) != honest:
            with pytest.raises((BundleFault, Unreadable)):
                check_bundle(reader.parse(text))
        holder[key] = was
