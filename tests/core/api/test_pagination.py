import pytest

from tests.core.api.helpers import problem
from tongist.accounts.services import issue_token


@pytest.mark.parametrize(
    ("route", "sizes"),
    [
        ("0/", [0]),
        ("100/", [100]),
        ("201/", [100, 100, 1]),
        ("6/?limit=3", [3, 3]),
        ("1001/?limit=5000", [1000, 1]),
    ],
)
def test_following_next_gives_everything_once(caller, route, sizes):
    url, pages = f"/api/v1/numbers/{route}", []
    while url:
        body = caller.get(url).json()
        assert body.keys() == {"results", "next"}
        pages.append(body["results"])
        url = body["next"]
    assert [len(page) for page in pages] == sizes
    assert [number for page in pages for number in page] == list(range(sum(sizes)))


@pytest.mark.parametrize(
    "query", ["limit=0", "limit=x", "limit=²", "offset=-1", "offset=%00", "offset=" + "9" * 30]
)
def test_a_bad_number_is_named(caller, query):
    assert problem(caller.get(f"/api/v1/tokens/?{query}"), 400, "invalid")["field"] == query.partition("=")[0]


def test_a_page_of_a_queryset_costs_one_query_beyond_the_token(caller, ada, django_assert_num_queries):
    for _ in range(3):
        issue_token(ada)
    with django_assert_num_queries(2):
        body = caller.get("/api/v1/tokens/?limit=2&other=kept").json()
    assert body["next"] == "http://testserver/api/v1/tokens/?limit=2&offset=2&other=kept"
