from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import delete, exc, update

from memory_service.audit.tables import audit
from memory_service.audit.trail import record, verify
from memory_service.errors import Conflict
from memory_service.ledger.migrate import all_tables, open_ledger
from memory_service.ledger.state import get_state, set_state
from memory_service.settings import Settings


@pytest.fixture(params=["sqlite", "postgresql"])
def settings(request, tmp_path):
    url = request.getfixturevalue("postgres_url") if request.param == "postgresql" else None
    return Settings(data_dir=tmp_path, database_url=url)


@pytest.fixture
def ledger(settings):
    with closing(open_ledger(settings)) as ledger:
        yield ledger


@pytest.mark.filterwarnings("ignore:.*expression-based index")
def test_the_migrations_give_the_tables_in_the_code(ledger):
    with ledger.read() as db:
        assert compare_metadata(MigrationContext.configure(db), all_tables()) == []


def test_many_can_start_together_and_their_writes_take_turns(settings):
    def start_and_count(_):
        with closing(open_ledger(settings)) as ledger:
            for _ in range(5):
                with ledger.write() as db:
                    set_state(db, "count", str(int(get_state(db, "count") or 0) + 1))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(start_and_count, range(6)))
    with closing(open_ledger(settings)) as ledger, ledger.read() as db:
        assert get_state(db, "count") == "30"


def test_a_failed_write_leaves_nothing(ledger):
    with pytest.raises(KeyError), ledger.write() as db:
        set_state(db, "half", "done")
        raise KeyError
    with ledger.read() as db:
        assert get_state(db, "half") is None


def test_a_store_from_a_newer_release_is_refused(ledger, settings):
    with ledger.write() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Conflict, match="newer release"):
        open_ledger(settings)


@pytest.mark.parametrize(
    ("tampering", "complaint"),
    [
        (update(audit).filter_by(object_id="1").values(actor="someone else"), "altered"),
        (delete(audit).filter_by(object_id="1"), "altered"),
        (delete(audit).filter_by(object_id="2"), "lost its newest"),
    ],
)
def test_the_audit_trail_refuses_changes_and_shows_forced_ones(ledger, tampering, complaint):
    with ledger.write() as db:
        for number in range(3):
            record(db, "test", "thing.do", str(number), count=number)
        assert verify(db)[0] == 3
    with pytest.raises(exc.DBAPIError, match="append-only"), ledger.write() as db:
        db.execute(tampering)
    triggers = (
        ["audit_no_update", "audit_no_delete"]
        if ledger.is_sqlite
        else ["audit_append_only ON audit"]
    )
    with ledger.write() as db:
        for trigger in triggers:
            db.exec_driver_sql(f"DROP TRIGGER {trigger}")
        db.execute(tampering)
        with pytest.raises(Conflict, match=complaint):
            verify(db)
