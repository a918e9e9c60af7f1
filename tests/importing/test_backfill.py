import time

import pytest

from memory_service.errors import Unavailable
from memory_service.helpdesks.vendors import find_helpdesk
from memory_service.importing.backfill import Bookmark, bookmark_path, read_helpdesk
from memory_service.importing.entries import Found, Rejected
from memory_service.importing.patience import Patience
from tests.support.fake_helpdesks import FAKES, NOT_FOUND, START, FakeFreshdesk, FakeZendesk, Thread
from tests.support.stand_in import Reply


def backfill(desk, start=None, waits=None):
    patiently = Patience(lambda note: None, (waits if waits is not None else []).append)
    return read_helpdesk(find_helpdesk(desk.settings, desk.vendor), start or Bookmark(), patiently)


def numbers(entries):
    return [int(e.ticket.id.partition(":")[2]) for e in entries if isinstance(e, Found)]


@pytest.mark.parametrize("fake", FAKES)
def test_a_backfill_resumes_where_it_stopped_and_then_takes_only_changes(fake):
    threads = [Thread(n, finished=n % 2 == 0, updated=START + n) for n in range(1, 121)]
    with fake(*threads) as desk:
        before = []
        for entry in backfill(desk):
            if isinstance(entry, Bookmark):
                break
            before.append(entry)
        *after, end = backfill(desk, entry)
        assert 0 < len(numbers(before)) < 60
        assert sorted({*numbers(before), *numbers(after)}) == list(range(2, 121, 2))
        assert len(numbers(before)) + len(numbers(after)) <= 61

        desk.threads[7].finished, desk.threads[7].updated = True, int(time.time())
        assert numbers(backfill(desk, end)) == [7]


def test_freshdesk_gets_past_many_tickets_changed_in_one_second():
    with FakeFreshdesk(*(Thread(n, finished=n % 50 == 0) for n in range(1, 351))) as desk:
        assert numbers(backfill(desk)) == list(range(50, 351, 50))


def test_rate_limits_are_waited_out_but_not_for_ever():
    limited, waits = Reply({}, 429, {"Retry-After": "7"}), []
    with FakeZendesk(Thread(1), Thread(2)) as desk:
        desk.interrupt = lambda request: limited if len(desk.requests) in (1, 4) else None
        assert (numbers(backfill(desk, waits=waits)), waits) == ([1, 2], [7, 7])
        desk.interrupt = lambda request: limited
        with pytest.raises(Unavailable, match="rate limit"):
            list(backfill(desk))


def test_a_wrong_token_stops_at_once():
    with FakeZendesk(Thread(1)) as desk, pytest.raises(Unavailable, match="Check its token"):
        desk.interrupt = lambda request: Reply({}, 401)
        list(backfill(desk))
    assert len(desk.requests) == 1


def test_a_ticket_that_fails_is_reported_and_tried_by_the_next_run(tmp_path):
    with FakeZendesk(Thread(1), Thread(2)) as desk:
        desk.interrupt = lambda request: NOT_FOUND if "/tickets/1" in request.path else None
        rejected, found, end = backfill(desk)
        assert isinstance(rejected, Rejected) and rejected.place == "ticket 1"
        assert numbers([found]) == [2]

        helpdesk = find_helpdesk(desk.settings, "zendesk")
        end.save(path := bookmark_path(tmp_path, helpdesk, None))
        assert path != bookmark_path(tmp_path, helpdesk, "http://127.0.0.1:8001")
        desk.interrupt = lambda request: None
        assert numbers(backfill(desk, Bookmark.load(path))) == [1]
