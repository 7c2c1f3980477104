import pytest

from tests.core.api.helpers import problem


@pytest.mark.parametrize(
    ("body", "field", "words"),
    [
        ({"nmae": "x"}, "nmae", "Did you mean name?"),
        ({"final": {"table_size": 2, "zzz": 1}}, "final.zzz", "The fields are: table_size."),
        ({"stages": [{"table_size": 2}, {"table_size": 2, "zzz": 1}]}, "stages.1.zzz", "Unknown field"),
        ({"stages": [{"table_size": 2}, {}]}, "stages.1.table_size", "required"),
        ({"stages": {}}, "stages", "list"),
        ({"final": 3}, "final", "dictionary"),
        ({"final": {"table_size": True}}, "final.table_size", "whole number"),
        ({"final": {"table_size": "3"}}, "final.table_size", "whole number"),
        ({"final": {"table_size": 3.5}}, "final.table_size", "whole number"),
        ({"public": 1}, "public", "true or false"),
        ({"public": "no"}, "public", "true or false"),
        ({"name": 1.50}, "name", "text"),
    ],
)
def test_a_fault_is_named_by_its_dotted_path(caller, body, field, words):
    document = problem(caller.post("/api/v1/strict/", body), 400, "invalid")
    assert document["field"] == field
    assert document["detail"].startswith(f"{field}: ")
    assert words in document["detail"]


def test_every_fault_is_listed(caller):
    document = problem(caller.post("/api/v1/strict/", {"name": 1, "public": 1}), 400, "invalid")
    assert [error["field"] for error in document["errors"]] == ["name", "public"]


def test_a_flood_of_unknown_fields_gets_a_short_answer(caller):
    response = caller.post("/api/v1/strict/", {f"{number}{'x' * 1000}": 1 for number in range(500)})
    problem(response, 400, "invalid")
    assert len(response.content) < 20_000


def test_a_whole_number_may_be_written_with_a_point(caller):
    response = caller.post("/api/v1/strict/", {"final": {"table_size": 3.0}, "public": False})
    assert response.content == b'{"public":false,"final":{"table_size":3}}'
