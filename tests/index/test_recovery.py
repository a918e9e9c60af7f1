"""The index follows from the ledger, whatever happens to it."""

import shutil

import pytest

from memory_service.bootstrap import build_services
from memory_service.errors import Conflict, Unavailable
from memory_service.index.reindex import ENCODER, embed_again, require_encoder
from memory_service.ledger.state import set_state
from memory_service.recall.schemas import ContextRequest
from memory_service.settings import Settings
from tests.support.tickets import WEBHOOK_PROBLEM, solved, stating


def context(store, customer_id):
    request = ContextRequest(customer_id=customer_id, message=f"{WEBHOOK_PROBLEM} On Debian.")
    return store.recall.context(request).context


@pytest.fixture
def filled(store):
    store.learn(solved("1", "a"))
    store.learn(stating("2", "b", "We run Debian 12.", "2026-01-01"))
    assert "Debian 12" in context(store, "b")
    assert "10mb" in context(store, "b")
    return store


def test_a_lost_index_says_so_and_is_rebuilt(filled, open_store, tmp_path):
    filled.ledger.empty_log(patience_ms=1000)
    shutil.copy(filled.settings.data_dir / "ledger.sqlite", tmp_path)
    with build_services(Settings(data_dir=tmp_path)) as services, pytest.raises(Unavailable):
        context(services, "b")
    assert context(open_store(data_dir=tmp_path), "b") == context(filled, "b")


def test_a_second_process_cannot_open_the_index(filled, open_store):
    with pytest.raises(Conflict, match="Another process"):
        open_store(data_dir=filled.settings.data_dir)
    filled.indexer.settle()
    assert "10mb" in context(filled, "b")


def test_a_changed_encoder_is_refused_until_every_vector_is_new(filled):
    expected = context(filled, "b")
    with filled.ledger.write() as db:
        set_state(db, ENCODER, "another/encoder")
    steps = embed_again(filled.ledger, filled.encoder)
    for _ in range(2):
        with pytest.raises(Conflict, match="reindex"):
            require_encoder(filled.ledger, filled.encoder.name)
        next(steps)
    assert sum(steps) > 0
    require_encoder(filled.ledger, filled.encoder.name)
    filled.indexer.repair()
    assert context(filled, "b") == expected
