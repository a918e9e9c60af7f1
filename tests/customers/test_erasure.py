import random
from datetime import timedelta

import pytest
from sqlalchemy import select

from memory_service.audit.tables import audit
from memory_service.customers.erasure import erase_customer, forget_erased_ids
from memory_service.customers.export import export_customer
from memory_service.customers.tables import erasures
from memory_service.errors import NotFound
from memory_service.fields import now
from memory_service.index.changes import COMPACT_AT
from memory_service.jobs.queue import enqueue_fetch
from memory_service.ledger.state import get_state, set_state
from memory_service.resolutions.feedback import give_feedback
from memory_service.resolutions.review import find_resolution
from memory_service.tickets.schemas import Ticket
from tests.support.tickets import WEBHOOK_PROBLEM, solved, stating, ticket
from workers import worker


def files_holding(folder, marker):
    return [
        path.name for path in folder.rglob("*") if path.is_file() and marker in path.read_bytes()
    ]


def test_erasure_takes_their_memory_wording_and_voice(any_store):
    store = any_store
    shared = store.learn(solved("1", "gone", WEBHOOK_PROBLEM.replace("large", "enormous")))
    store.learn(solved("2", "stays"))
    alone = store.learn(
        solved(
            "3", "gone", "The PDF export is blank.", "Turn off hardware acceleration in Settings."
        )
    )
    store.learn(stating("4", "gone", "We run Debian 12.", "2026-01-01"))
    give_feedback(store.ledger, shared["resolution"]["id"], "gone", helped=False)
    export = export_customer(store.ledger, "gone", "test")
    assert [len(export[part]) for part in ("tickets", "contributions", "feedback")] == [3, 2, 1]

    erase_customer(store.ledger, "gone", "test")

    assert store.recall.search("gone", "Debian", 10) == []
    with store.ledger.read() as db:
        kept = find_resolution(db, shared["resolution"]["id"])
        assert "enormous" not in kept.problem
        assert (kept.customers, kept.confirmations, kept.failed) == (1, 1, 0)
        with pytest.raises(NotFound):
            find_resolution(db, alone["resolution"]["id"])
        events = db.execute(select(audit).order_by(audit.c.pk)).all()
    assert events[-1].action == "customer.erase"
    assert "gone" not in str(events)
    with pytest.raises(NotFound):
        export_customer(store.ledger, "gone", "test")


def test_no_file_keeps_their_text_or_id(store):
    # Rows of mixed owners and sizes make SQLite rebalance pages, which leaves copies behind.
    chance = random.Random(1)
    for number in range(60):
        owner, word = chance.choice([("ola@gone.example", "zanzibarite"), ("stays", "pebble")])
        store.accept(ticket(f"t{number}", owner, f"My {word} broke. " * chance.randint(1, 40)))
        if number % 3:
            store.worker.work_once()
    store.commit()
    folder = store.settings.data_dir
    assert files_holding(folder, b"zanzibarite")
    erase_customer(store.ledger, "ola@gone.example", "test")
    ledger_files = b"".join(path.read_bytes() for path in folder.glob("ledger*"))
    assert b"pebble" in ledger_files
    assert files_holding(folder, b"zanzibarite") == files_holding(folder, b"ola@gone") == []


def test_compaction_replaces_the_index_files_within_a_day(store):
    store.learn(solved("1", "gone"))
    store.learn(stating("2", "stays", "We run Debian 12.", "2026-01-01"))
    shards = set(store.settings.data_dir.glob("index/*/*/"))
    erase_customer(store.ledger, "gone", "test")
    with store.ledger.write() as db:
        assert get_state(db, COMPACT_AT) < (now() + timedelta(days=1)).isoformat()
        set_state(db, COMPACT_AT, now().isoformat())
    store.indexer.repair()
    assert not shards & set(store.settings.data_dir.glob("index/*/*/"))
    assert store.recall.search("stays", "Debian", 10)
    with store.ledger.read() as db:
        assert get_state(db, COMPACT_AT) is None


def test_an_erasure_during_extraction_wins(any_store, monkeypatch):
    draft = worker.draft

    def erased_meanwhile(*arguments, **options):
        erase_customer(any_store.ledger, "gone", "test")
        return draft(*arguments, **options)

    monkeypatch.setattr(worker, "draft", erased_meanwhile)
    any_store.accept(solved("1", "gone"))
    any_store.worker.work_once()
    any_store.commit()
    assert any_store.recall.search("gone", "webhook", 10) == []
    with pytest.raises(NotFound):
        any_store.report("1")


def test_a_helpdesk_fetch_in_flight_cannot_bring_them_back(store, monkeypatch):
    monkeypatch.setattr(worker, "fetch_ticket", lambda *_: Ticket(**solved("zendesk:1", "gone")))
    with store.ledger.write() as db:
        enqueue_fetch(db, "zendesk:1")
    erase_customer(store.ledger, "gone", "test")
    with store.ledger.write() as db:
        forget_erased_ids(db)
    assert store.worker.work_once()
    with pytest.raises(NotFound):
        store.report("zendesk:1")
    with store.ledger.write() as db:
        forget_erased_ids(db)
        assert db.scalars(select(erasures.c.id_hash)).all() == [None]
