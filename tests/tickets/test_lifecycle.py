"""A ticket's way from acceptance to `done`, and back out."""

from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from memory_service.errors import Conflict, NotFound, Unavailable, Unprocessable
from memory_service.fields import now
from memory_service.jobs import queue
from memory_service.jobs.tables import jobs
from memory_service.ledger.tables import passages, ticket_bodies
from memory_service.tickets import committer
from memory_service.tickets.intake import accept_tickets
from memory_service.tickets.removal import delete_ticket, forget_history
from memory_service.tickets.schemas import Ticket
from memory_service.tickets.status import count_tickets
from tests.support.tickets import solved, stating, ticket
from workers import worker


def found(store, customer_id, query):
    return " ".join(result.text for result in store.recall.search(customer_id, query, 10))


def make_due(store):
    with store.ledger.write() as db:
        db.execute(update(jobs), {"due_at": now() - timedelta(seconds=1)})


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def test_status_follows_the_work(any_store):
    store = any_store
    assert store.accept(solved("t", "a")).status == "queued"
    store.worker.work_once()
    assert store.report("t")["status"] == "processing"
    store.commit()
    report = store.report("t")
    assert (report["status"], report["resolution"]["solution_message_ids"]) == ("done", ["m1"])
    assert store.accept(solved("t", "a")).status == "done"
    assert not store.worker.work_once()
    store.accept(solved("u", "a"))
    with store.ledger.read() as db:
        counts = count_tickets(db).model_dump()
    assert counts == {"queued": 1, "processing": 0, "done": 1, "failed": 0}


def test_resending_replaces_and_deleting_removes(any_store):
    store = any_store
    store.learn(solved("t", "a"))
    report = store.learn(ticket("t", "a", "The label printer jams on every third page."))
    assert report["resolution"] is None
    assert "Webhook" not in found(store, "a", "webhook signature")
    assert "printer" in found(store, "a", "printer jams")
    delete_ticket(store.ledger, "t", "test")
    assert found(store, "a", "printer jams") == ""
    with pytest.raises(NotFound):
        store.report("t")


def test_a_batch_with_another_customers_id_stores_nothing(any_store):
    any_store.accept(solved("taken", "a"))
    batch = [Ticket(**solved("new", "b")), Ticket(**solved("taken", "b"))]
    with pytest.raises(Conflict, match=r"tickets\.1\.id"):
        accept_tickets(any_store.ledger, batch, live=False)
    with pytest.raises(NotFound):
        any_store.report("new")


def test_a_live_ticket_goes_before_a_backfill(any_store):
    backfill = [Ticket(**solved(f"old-{n}", "a")) for n in range(50)]
    accept_tickets(any_store.ledger, backfill, live=False)
    any_store.accept(solved("live", "b"))
    any_store.worker.work_once()
    any_store.commit()
    assert any_store.report("live")["status"] == "done"


def test_work_on_a_replaced_ticket_is_discarded(store, monkeypatch):
    store.accept(ticket("t", "a", "The old text mentions a walrus."))
    draft = worker.draft

    def replaced_meanwhile(*arguments, **options):
        monkeypatch.setattr(worker, "draft", draft)
        store.accept(ticket("t", "a", "The new text mentions a penguin."))
        return draft(*arguments, **options)

    monkeypatch.setattr(worker, "draft", replaced_meanwhile)
    store.worker.work_once()
    store.commit()
    assert store.report("t")["status"] == "queued"
    store.worker.work_once()
    store.commit()
    assert found(store, "a", "text mentions") == "The new text mentions a penguin."


@pytest.mark.parametrize(
    "error", [Unprocessable("The LLM's answer was cut off."), KeyError("walrus")]
)
def test_a_failing_ticket_ends_failed_and_resending_retries_it(store, monkeypatch, caplog, error):
    store.accept(solved("t", "a"))
    with monkeypatch.context() as patch:
        patch.setattr(worker, "draft", raising(error))
        for _ in range(queue.MAX_ATTEMPTS):
            assert store.report("t")["status"] == "queued"
            make_due(store)
            store.worker.work_once()
    report = store.report("t")
    assert report["status"] == "failed"
    assert report["error"] in ("The LLM's answer was cut off.", "Processing failed (KeyError).")
    assert store.learn(solved("t", "a"))["error"] is None


def test_an_outage_costs_no_attempts(store, monkeypatch):
    store.accept(solved("t", "a"))
    monkeypatch.setattr(worker, "REST_SECONDS", 0)
    monkeypatch.setattr(worker, "draft", raising(Unavailable("The LLM is down.", retry_after=30)))
    for _ in range(queue.MAX_ATTEMPTS * 2):
        make_due(store)
        assert store.worker.work_once()
        assert not store.worker.work_once()
    report = store.report("t")
    assert (report["status"], report["error"]) == ("queued", "The LLM is down.")


def test_a_dead_workers_job_passes_on_and_its_late_result_is_refused(any_store):
    any_store.accept(solved("t", "a"))
    stalled = queue.claim(any_store.ledger, "stalled", 30)
    assert not any_store.worker.work_once()
    make_due(any_store)
    assert queue.claim(any_store.ledger, "next", 30).pk == stalled.pk
    with any_store.ledger.write() as db:
        assert not queue.finish(db, stalled)


def test_a_ticket_that_breaks_the_committer_fails_alone(store, monkeypatch):
    store.accept(solved("bad", "a"))
    store.worker.work_once()
    with monkeypatch.context() as patch:
        patch.setattr(committer, "derive_facts", raising(ValueError("walrus")))
        store.commit()
    assert store.report("bad")["error"] == "It could not be committed (ValueError)."
    assert store.learn(solved("good", "b"))["resolution"]


def test_a_ticket_waits_while_the_index_is_down(store, monkeypatch):
    store.accept(solved("t", "a"))
    store.worker.work_once()
    with monkeypatch.context() as patch:
        patch.setattr(store.index.customers, "upsert", raising(Unavailable("Down.")))
        with pytest.raises(Unavailable):
            store.commit()
    assert store.report("t")["status"] == "processing"
    store.commit()
    assert store.report("t")["status"] == "done"
    assert "Webhook" in found(store, "a", "webhook signature")


def test_the_stored_transcript_loses_secrets_and_private_notes(store):
    sent = ticket("t", "a", "Login fails. My password is Maple!7731q.", "Reset it.")
    sent["messages"].append({"role": "agent", "text": "Likely to churn.", "private": True})
    store.learn(sent)
    with store.ledger.read() as db:
        body = db.scalar(select(ticket_bodies.c.body))
    assert "Login fails" in body
    assert "Maple!7731q" not in body
    assert "churn" not in body


def test_a_ticket_of_private_notes_is_done_and_teaches_nothing(store):
    note = {"role": "agent", "text": "We run Node 18.", "private": True}
    report = store.learn({**ticket("t", "a"), "messages": [note]})
    assert (report["facts"], report["resolution"]) == ([], None)


def test_retention_forgets_old_history_and_keeps_what_was_learned(any_store):
    store = any_store
    store.learn(stating("old", "a", "We run Debian 12.", "2020-01-01"))
    store.learn(solved("old-fix", "a", closed_at="2020-01-02T00:00:00Z"))
    store.learn(ticket("recent", "a", "The label printer jams."))
    assert not forget_history(store.ledger, 365)
    with store.ledger.read() as db:
        assert db.scalars(select(passages.c.text)).all() == ["The label printer jams."]
        assert db.scalar(select(func.count()).select_from(ticket_bodies)) == 1
    assert store.report("old")["facts"]
    assert store.report("old-fix")["resolution"]["status"] == "published"
