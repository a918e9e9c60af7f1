"""Every released format opens whole. A store in `stores/` is never rewritten."""

import lzma

import pytest

from memory_service.audit.trail import verify
from memory_service.facts.service import list_facts
from memory_service.ledger.migrate import stored_format
from memory_service.recall.schemas import ContextRequest
from memory_service.resolutions.review import find_resolution
from tests.ledger.make_store import STORES
from tests.support.tickets import WEBHOOK_PROBLEM


def test_todays_format_has_a_store(store):
    with store.ledger.read() as db:
        assert (STORES / f"{stored_format(db)}.sqlite.xz").exists()


@pytest.mark.parametrize("packed", sorted(STORES.iterdir()), ids=lambda path: path.name)
def test_a_released_store_opens_whole(open_store, tmp_path, packed):
    (tmp_path / "ledger.sqlite").write_bytes(lzma.decompress(packed.read_bytes()))
    store = open_store(data_dir=tmp_path)
    store.worker.work_once()
    store.commit()

    with store.ledger.read() as db:
        facts = [(fact.text, fact.until is None) for fact in list_facts(db, "a", history=True)]
        assert find_resolution(db, store.report("published")["resolution"]["id"]).helped == 1
        assert verify(db)[0] == 3
    assert facts == [
        ("On the Starter plan", False),
        ("On the Enterprise plan", True),
        ("Prefers a call", True),
    ]
    assert store.report("rejected")["resolution"]["status"] == "rejected"
    assert store.report("queued")["facts"]
    assert store.recall.search("a", "webhook signature", 1)[0].ticket_id == "published"
    question = ContextRequest(customer_id="new", message=WEBHOOK_PROBLEM, tags=["api"])
    assert "10mb" in store.recall.context(question).context
