import pytest

from memory_service.audit.trail import verify
from memory_service.customers.erasure import erase_customer
from memory_service.customers.export import export_customer
from memory_service.errors import Conflict, Invalid, NotFound
from memory_service.fields import digest
from memory_service.keys.service import create_key, revoke_key
from memory_service.operations.backup import back_up, restore
from tests.support.tickets import solved, stating


def restored(store, archive, *, replace=False):
    restore(store.ledger, archive, "test", replace=replace)
    store.indexer.repair()
    return store


def test_an_archive_moves_a_store_into_postgresql_and_back(open_store, postgres_url, tmp_path):
    embedded = open_store()
    fix = embedded.learn(solved("1", "a"))["resolution"]
    embedded.learn(stating("2", "a", "We run Debian 12.", "2026-01-01"))
    embedded.accept(solved("still-queued", "b"))
    _, key = create_key(embedded.ledger, name="bot", role="agent", actor="test")
    back_up(embedded.ledger, tmp_path / "first", "test")

    cluster = restored(open_store(database_url=postgres_url), tmp_path / "first")
    assert cluster.learn(solved("3", "c"))["resolution"] == fix
    assert cluster.report("still-queued")["status"] == "done"
    assert cluster.keyring.look_up(digest(key)).name == "bot"
    back_up(cluster.ledger, tmp_path / "second", "test")

    again = restored(open_store(), tmp_path / "second")
    assert export_customer(again.ledger, "a", "t") == export_customer(embedded.ledger, "a", "t")
    assert again.recall.search("a", "Debian", 1) == embedded.recall.search("a", "Debian", 1)
    with again.ledger.read() as db:
        assert verify(db)[0] == 6


def test_a_restore_undoes_neither_an_erasure_nor_a_revocation(any_store, tmp_path):
    store = any_store
    store.learn(solved("1", "gone"))
    store.learn(stating("2", "stays", "We run Debian 12.", "2026-01-01"))
    key_id, key = create_key(store.ledger, name="bot", role="agent", actor="test")
    back_up(store.ledger, tmp_path / "archive", "test")
    erase_customer(store.ledger, "gone", "test")
    revoke_key(store.ledger, key_id, "test")
    with pytest.raises(Conflict, match="--replace"):
        restored(store, tmp_path / "archive")
    restored(store, tmp_path / "archive", replace=True)
    with pytest.raises(NotFound):
        store.report("1")
    assert store.keyring.look_up(digest(key)) is None
    assert store.recall.search("stays", "Debian", 1)


@pytest.mark.parametrize("kept_bytes", [0, 50, 30_000])
def test_a_damaged_archive_changes_nothing(store, tmp_path, kept_bytes):
    store.learn(solved("1", "a"))
    archive = tmp_path / "archive"
    back_up(store.ledger, archive, "test")
    with pytest.raises(Conflict, match="exists"):
        back_up(store.ledger, archive, "test")
    archive.write_bytes(archive.read_bytes()[:kept_bytes])
    with pytest.raises(Invalid, match="not a whole"):
        restored(store, archive, replace=True)
    assert store.report("1")["status"] == "done"
