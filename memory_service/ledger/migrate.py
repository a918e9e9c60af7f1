"""Opening a ledger, and bringing its tables up to this release's format."""

import importlib
from contextlib import nullcontext
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection, MetaData, inspect

from memory_service.errors import Conflict
from memory_service.ledger.columns import metadata
from memory_service.ledger.database import Ledger, ledger_url
from memory_service.settings import Settings

_MIGRATIONS = Path(__file__).parent / "migrations"


def all_tables() -> MetaData:
    """The metadata, once every feature's `tables` module has added to it."""
    for module in sorted(Path(__file__).parents[1].glob("*/tables.py")):
        importlib.import_module(f"memory_service.{module.parent.name}.tables")
    return metadata


def open_ledger(settings: Settings) -> Ledger:
    ledger = Ledger(ledger_url(settings))
    # SQLite doesn't wait its turn while it switches a new file to WAL.
    with FileLock(settings.data_dir / "ledger.lock") if ledger.is_sqlite else nullcontext():
        migrate(ledger)
    return ledger


def migrate(ledger: Ledger) -> None:
    with ledger.read() as db:
        if _is_current(db):
            return
    # Writes take turns, so of several processes that start together only the first has work.
    with ledger.write() as db:
        _upgrade(db)


def stored_format(db: Connection) -> str | None:
    if not inspect(db).has_table("alembic_version"):
        return None
    return db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _is_current(db: Connection) -> bool:
    # Revisions are numbered like their files, which spares most starts the import of Alembic.
    known = sorted(path.name.split("_")[0] for path in _MIGRATIONS.glob("versions/[0-9]*.py"))
    stored = stored_format(db)
    if stored and stored not in known:
        raise Conflict(
            f"This store has format {stored}, written by a newer release; this release reads up"
            f" to {known[-1]}. Upgrade support-memory. The store was not changed."
        )
    return stored == known[-1]


def _upgrade(db: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
