"""Backups. An archive is a SQLite ledger, so the usual migrations open an older one."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Table, delete, exc, func, insert, select, tuple_

from memory_service.audit import trail
from memory_service.audit.tables import audit
from memory_service.console.tables import console_sessions
from memory_service.customers.erasure import finish_erasures, remove_customer
from memory_service.customers.tables import erasures
from memory_service.errors import Conflict, Invalid
from memory_service.index.changes import request_rebuild
from memory_service.index.reindex import ENCODER
from memory_service.index.tables import index_changes
from memory_service.jobs.lease import committer_holder
from memory_service.jobs.tables import leases
from memory_service.keys.tables import keys
from memory_service.ledger.database import Ledger, sqlite_url, upsert
from memory_service.ledger.migrate import all_tables, migrate, stored_format
from memory_service.ledger.state import get_state, set_state
from memory_service.ledger.tables import customers, resolutions, state

_ROWS_A_STEP = 500
# These describe the running deployment, not its data.
_TRANSIENT = (leases, index_changes, console_sessions)
# A restore adds to these, so it can't undo a revocation or an erasure.
_MERGED = (keys, erasures)


def back_up(ledger: Ledger, archive: Path, actor: str) -> None:
    """Write one moment of the ledger to a new file, while the service goes on."""
    if archive.exists():
        raise Conflict(f"{archive} already exists. Choose a new name.")
    with ledger.write() as db:
        trail.record(db, actor, "store.backup", "ledger")
    with tempfile.TemporaryDirectory(dir=archive.parent) as folder:
        partial = Path(folder) / "archive"
        partial.touch(0o600)
        with closing(Ledger(sqlite_url(partial))) as copy:
            migrate(copy)
            with ledger.snapshot() as source, copy.write() as target:
                for table in _tables_but(*_TRANSIENT):
                    for rows in _rows(source, table):
                        target.execute(insert(table), rows)
        partial.rename(archive)


def restore(ledger: Ledger, archive: Path, actor: str, *, replace: bool) -> None:
    """Make the ledger hold the archive's data, in one transaction. The index then rebuilds."""
    with _opened(archive) as backup, backup.snapshot() as source, ledger.write() as db:
        trail.verify(source)
        if not replace and any(
            db.scalar(select(t.c.pk).limit(1)) for t in (customers, resolutions)
        ):
            raise Conflict("This store already holds data. Add --replace to overwrite it.")
        _adopt_encoder(source, db)
        replaced = _tables_but(*_TRANSIENT, *_MERGED, audit, state)
        for table in reversed(replaced):
            db.execute(delete(table))
        for table in (*replaced, *_MERGED):
            for rows in _rows(source, table):
                db.execute(upsert(db, table).on_conflict_do_nothing(), rows)
            _advance_sequence(db, table)
        for rows in _rows(source, audit):
            here = select(audit.c.id).where(audit.c.id.in_([row["id"] for row in rows]))
            known = set(db.scalars(here))
            for event in (row for row in rows if row["id"] not in known):
                trail.append(db, event)
        erased_since = select(customers.c.pk).join(erasures, erasures.c.ref == customers.c.ref)
        for customer_pk in db.scalars(erased_since).all():
            remove_customer(db, customer_pk)
        request_rebuild(db)
        trail.record(db, actor, "store.restore", "ledger")
    finish_erasures(ledger)


@contextmanager
def _opened(archive: Path) -> Iterator[Ledger]:
    """A copy of the archive in today's format. The archive itself is never changed."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copyfile(archive, Path(folder) / "archive"))
        with closing(Ledger(sqlite_url(copy))) as backup:
            try:
                with backup.read() as db:
                    is_whole = db.exec_driver_sql("PRAGMA quick_check").scalar() == "ok"
                    is_whole = is_whole and stored_format(db) is not None
            except exc.DatabaseError:
                is_whole = False
            if not is_whole:
                raise Invalid(f"{archive} is not a whole support-memory backup.")
            migrate(backup)
            yield backup


def _adopt_encoder(source: Connection, db: Connection) -> None:
    encoder = get_state(source, ENCODER)
    if committer_holder(db) and encoder not in (None, get_state(db, ENCODER)):
        raise Conflict(
            f"The archive's vectors come from {encoder}, which the running service doesn't use."
            " Stop the service, restore, then run `support-memory reindex`."
        )
    if encoder:
        set_state(db, ENCODER, encoder)


def _tables_but(*left_out: Table) -> list[Table]:
    return [table for table in all_tables().sorted_tables if table not in left_out]


def _rows(db: Connection, table: Table) -> Iterator[list[dict[str, Any]]]:
    """The table's rows, a step at a time in key order, so that memory stays flat."""
    key = list(table.primary_key) or [table.c.ticket_pk]
    ordered = select(table).order_by(*key).limit(_ROWS_A_STEP)
    rows = db.execute(ordered).mappings().all()
    while rows:
        yield [dict(row) for row in rows]
        after = tuple_(*key) > tuple(rows[-1][column.name] for column in key)
        rows = db.execute(ordered.where(after)).mappings().all()


def _advance_sequence(db: Connection, table: Table) -> None:
    """PostgreSQL doesn't notice keys that were inserted explicitly."""
    if db.dialect.name == "postgresql" and table.autoincrement_column is not None:
        sequence = func.pg_get_serial_sequence(table.name, table.autoincrement_column.name)
        highest = func.greatest(func.max(table.autoincrement_column), func.nextval(sequence))
        db.execute(select(func.setval(sequence, highest)))
