"""The admin remembers a sent form in the database, where every process sees it."""

from django.core.cache import cache

from tests.tournaments.admin.desk import Desk, FormReader
from tests.tournaments.events import SWISS, Event
from tongist.core.models import Submission


def test_the_second_click_swaps_nobody_back_whether_or_not_the_first_was_answered(api, run_tasks, organiser):
    cup = Event(api, run_tasks, organiser, [SWISS], 4, draft_rounds=True).start()
    before = cup.seating(1)
    desk = Desk(organiser).room(cup).click("Swap players")
    form = FormReader(desk.html).values | {
        "first": cup.entry_id(before[0][0]),
        "second": cup.entry_id(before[1][0]),
    }
    desk.client.post(desk.url, form)
    swapped = cup.seating(1)
    assert swapped != before

    cache.clear()  # Another process has none of this one's memory.
    desk.client.post(desk.url, form)
    assert cup.seating(1) == swapped

    Submission.objects.update(led_to="")  # As while the first is at work, or after its process died.
    assert "was sent already" in desk.client.post(desk.url, form, follow=True).text
    assert cup.seating(1) == swapped
