import hmac

from hypothesis import example, given
from hypothesis import strategies as st

from games.engine.keyed import keyed_hash


@given(st.binary(max_size=200), st.lists(st.binary(max_size=300), min_size=2, max_size=4))
@example(b"k" * 64, [b"", b"one"])
@example(b"k" * 65, [b"", b"one"])
def test_it_is_hmac_sha256_for_every_message_in_turn(key, messages):
    assert list(map(keyed_hash(key), messages)) == [hmac.digest(key, text, "sha256") for text in messages]
