import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.audit import Fault, Unreadable, reader
from games.audit.records import check_record, read_record
from tests.games.audit.forging import record_of, signed_anew
from tests.games.engine.table import Table

ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
exact = st.none() | st.booleans() | st.integers(-reader.LARGEST_INTEGER, reader.LARGEST_INTEGER) | st.text()


def nested(leaves):
    return st.recursive(
        leaves, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8
    )


def short_record():
    table = Table(2, turn_seconds=30).start()
    table.when("0 resign")
    return record_of(table)


def check(data):
    return check_record(read_record(reader.parse(reader.decode(data))))


@given(
    nested(exact),
    st.sampled_from(ENCODINGS),
    st.sampled_from(["", "\ufeff"]),
    st.sampled_from([None, 0, 2, "\t"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
)
def test_however_it_is_saved_it_reads_the_same(value, encoding, mark, indent, newline, escaped):
    text = json.dumps({"value": value}, indent=indent, ensure_ascii=escaped) + "\n"
    read = reader.parse(reader.decode((mark + text.replace("\n", newline)).encode(encoding)))
    assert reader.canonical(read) == reader.canonical({"value": value})


@given(st.data())
def test_damaged_bytes_are_refused_or_change_nothing(data):
    record = short_record()
    whole = json.dumps(record).encode()
    start = data.draw(st.integers(0, len(whole)))
    damaged = whole[:start] + data.draw(st.binary(max_size=4)) + whole[start + data.draw(st.integers(0, 4)) :]
    with suppress(Fault, Unreadable):
        assert check(damaged) == check(whole)


@given(st.data(), nested(exact | st.floats(allow_nan=False) | st.integers()))
def test_any_value_in_any_event_gets_a_verdict_that_names_no_earlier_event(data, value):
    record = short_record()
    event = data.draw(st.sampled_from(record["events"]))
    holder = data.draw(st.sampled_from([event, event["data"], event["data"].get("rules", event)]))
    seq = event["seq"]
    holder[data.draw(st.sampled_from(sorted(holder)))] = value
    at_fault = seq
    try:
        check(json.dumps(signed_anew(record, renumber=False)).encode())
    except Fault as fault:
        at_fault = fault.seq
    except Unreadable:
        assert "Infinity" in json.dumps(value)
    assert at_fault >= seq


def test_the_canonical_text_is_that_of_rfc_8785():
    read = reader.parse(r'{"b": "\u20ac\u000F\u000a\/\"\u007f", "a": [-0, true, null]}')
    assert reader.canonical(read) == '{"a":[0,true,null],"b":"€\\u000f\\n/\\"\x7f"}'


@pytest.mark.parametrize("value", ["1.0", "1e2", "1e99999", str(2**53), "9" * 5000, r'"\ud800"'])
def test_what_has_no_one_canonical_text_is_refused(value):
    with pytest.raises(Unreadable, match="It holds"):
        reader.canonical(reader.parse(f'{{"a": {value}}}'))
