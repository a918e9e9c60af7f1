"""An entry follows its contributions, its feedback and its admins."""

import pytest

from memory_service.errors import NotFound
from memory_service.recall.query import parse_query
from memory_service.resolutions.derive import FAILING
from memory_service.resolutions.feedback import give_feedback
from memory_service.resolutions.review import decide, find_resolution
from memory_service.resolutions.wording import Wording
from memory_service.tickets.removal import delete_ticket
from tests.support.tickets import WEBHOOK_FIX, WEBHOOK_PROBLEM, solved

REWORDED = WEBHOOK_PROBLEM.replace("large", "enormous")


def entry(store, report):
    with store.ledger.read() as db:
        return find_resolution(db, report["resolution"]["id"])


def served(store):
    query = parse_query(WEBHOOK_PROBLEM, store.encoder)
    return [found.id for found in store.resolution_search.search(query, limit=10)]


def test_like_fixes_merge_and_count_distinct_customers(any_store):
    store = any_store
    first = store.learn(solved("1", "a"))
    store.learn(solved("2", "a"))
    merged = entry(store, store.learn(solved("3", "b", REWORDED)))
    assert served(store) == [first["resolution"]["id"]] == [merged.id]
    assert (merged.customers, merged.confirmations) == (2, 2)


def test_the_wording_goes_with_its_ticket_and_the_entry_with_the_last(any_store):
    store = any_store
    first = store.learn(solved("1", "a", REWORDED))
    store.learn(solved("2", "b"))
    assert "enormous" in entry(store, first).problem
    delete_ticket(store.ledger, "1", "test")
    assert "enormous" not in entry(store, first).problem
    delete_ticket(store.ledger, "2", "test")
    assert served(store) == []
    with pytest.raises(NotFound):
        entry(store, first)


def test_a_rejected_entry_stays_rejected(any_store):
    store = any_store
    decide(store.ledger, store.learn(solved("1", "a"))["resolution"]["id"], "reject", "test")
    assert served(store) == []
    changed = solved("1", "a", fix=WEBHOOK_FIX.replace("10mb", "50mb"))
    assert store.learn(changed)["resolution"]["status"] == "rejected"
    delete_ticket(store.ledger, "1", "test")
    assert store.learn(changed)["resolution"]["status"] == "rejected"
    assert served(store) == []


def test_an_entry_that_keeps_failing_returns_to_review(any_store):
    store = any_store
    report = store.learn(solved("1", "a"))
    resolution_id = report["resolution"]["id"]
    for customer_id in "bbbbc":
        give_feedback(store.ledger, resolution_id, customer_id, helped=False)
    assert (entry(store, report).failed, served(store)) == (2, [resolution_id])
    give_feedback(store.ledger, resolution_id, "d", helped=False)
    assert (entry(store, report).hold_reasons, served(store)) == ([FAILING], [])
    decide(store.ledger, resolution_id, "approve", "test")
    give_feedback(store.ledger, resolution_id, "e", helped=False)
    assert entry(store, report).status == "published"


def test_a_customers_feedback_replaces_their_confirmation(store):
    report = store.learn(solved("1", "a"))
    for helped, counts in ((True, (1, 0, 0)), (False, (0, 0, 1))):
        give_feedback(store.ledger, report["resolution"]["id"], "a", helped=helped)
        row = entry(store, report)
        assert (row.confirmations, row.helped, row.failed) == counts


def test_an_untrusted_ticket_is_held_and_its_words_never_ride_on_a_merge(store):
    held = store.learn(solved("1", "a", REWORDED), trusted=False)
    assert (held["resolution"]["status"], served(store)) == ("held", [])
    merged = entry(store, store.learn(solved("2", "b")))
    assert (merged.status, merged.confirmations) == ("published", 1)
    assert "enormous" not in merged.problem


def test_an_approval_covers_only_the_words_that_were_approved(open_store):
    store = open_store(review_all=True)
    report = store.learn(solved("1", "a"))
    assert report["resolution"]["status"] == "held"
    decide(store.ledger, report["resolution"]["id"], "approve", "test")
    assert store.learn(solved("2", "b", REWORDED))["resolution"]["status"] == "published"
    delete_ticket(store.ledger, "1", "test")
    assert entry(store, report).status == "held"


def test_plain_text_cannot_enter_the_global_store():
    with pytest.raises(TypeError):
        Wording("a problem", "a solution", b"")
