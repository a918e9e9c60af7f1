"""Connections and transactions, the same on SQLite and PostgreSQL."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Table,
    create_engine,
    event,
    exc,
    make_url,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite

from memory_service.errors import Unavailable
from memory_service.settings import Settings

_WRITE_LOCK = 0x53_4D_45_4D
_WAIT_SECONDS = 30
_KEPT = 4

_SQLITE_PRAGMAS = (
    # Rows with vectors take kilobytes. Larger pages pack them closer, and halve a scan.
    "page_size=16384",
    "journal_mode=WAL",
    # An acknowledged ticket must survive a power cut.
    "synchronous=FULL",
    "foreign_keys=ON",
    # Freed pages are zeroed, so erased text doesn't linger in the file.
    "secure_delete=ON",
    # Any write empties the other connections' page caches, and a mapped file stays warm.
    f"mmap_size={128 * 2**20}",
)


def ledger_url(settings: Settings) -> URL:
    if settings.database_url:
        url = make_url(settings.database_url.get_secret_value())
        return url.set(drivername="postgresql+psycopg")
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    return sqlite_url(settings.data_dir / "ledger.sqlite")


def sqlite_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


class Ledger:
    """Reads never wait. Writes take turns, across processes too, so none can race another."""

    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = create_engine(
            url,
            # Transactions are opened by hand, which spares a plain read two round trips.
            isolation_level="AUTOCOMMIT",
            skip_autocommit_rollback=True,
            # Parameters hold ticket text, and would end up in exception messages.
            hide_parameters=True,
            pool_size=8,
            max_overflow=40,
            pool_use_lifo=True,
            pool_pre_ping=not self.is_sqlite,
            json_deserializer=orjson.loads,
            connect_args={"timeout": _WAIT_SECONDS} if self.is_sqlite else {"connect_timeout": 5},
        )
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)
        self._turn = threading.Lock()
        self._kept: list[Connection] = []
        # A `Lookup` raises the driver's own errors.
        driver = self.engine.dialect.loaded_dbapi
        self._outages: tuple[type[Exception], ...] = (
            *(exc.OperationalError, exc.InterfaceError, exc.TimeoutError),
            *(driver.OperationalError, driver.InterfaceError),
        )

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A connection on which each statement sees the latest commit."""
        try:
            db = self._connect()
            try:
                yield db
            except BaseException:
                db.close()
                raise
            # Taking a connection from the pool costs more than most of SQLite's reads.
            if self.is_sqlite and len(self._kept) < _KEPT:
                self._kept.append(db)
            else:
                db.close()
        except self._outages as error:
            raise Unavailable(_outage(error), retry_after=2) from error

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that no other write overlaps. Keep models and networks out of it."""
        begin = (
            "BEGIN IMMEDIATE"
            if self.is_sqlite
            else f"BEGIN; SET LOCAL lock_timeout = '{_WAIT_SECONDS}s';"
            f" SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
        )
        with self._turn, self._transaction(begin) as db:
            yield db

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A read-only transaction that sees one moment throughout."""
        begin = "BEGIN" if self.is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        with self._transaction(begin) as db:
            yield db

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self.read() as db:
            driver: Any = db.connection.driver_connection
            try:
                db.exec_driver_sql(begin)
                yield db
                db.exec_driver_sql("COMMIT")
            except BaseException:
                if not db.invalidated:
                    driver.rollback()
                raise

    def pages(
        self, key: ColumnElement[int], size: int, *where: ColumnElement[bool]
    ) -> Iterator[list[int]]:
        """A key column's values in order, with no connection held between pages."""
        last = -1
        while True:
            with self.read() as db:
                page = list(
                    db.scalars(select(key).where(key > last, *where).order_by(key).limit(size))
                )
            if not page:
                return
            yield page
            last = page[-1]

    def vacuum(self) -> None:
        """Rewrite SQLite's file. Despite `secure_delete`, a split page can keep a stray row."""
        if self.is_sqlite:
            with self._turn, self.read() as db:
                db.exec_driver_sql("VACUUM")

    def empty_log(self, *, patience_ms: int) -> bool:
        """Drop the old pages in SQLite's write-ahead log. False if a long read still needs them."""
        if not self.is_sqlite:
            return True
        with self._turn, self.read() as db:
            # Writers wait for as long as this does.
            db.exec_driver_sql(f"PRAGMA busy_timeout={patience_ms}")
            try:
                return not db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            finally:
                db.exec_driver_sql(f"PRAGMA busy_timeout={_WAIT_SECONDS * 1000}")

    def _connect(self) -> Connection:
        try:
            return self._kept.pop()
        except IndexError:
            return self.engine.connect()

    def close(self) -> None:
        while self._kept:
            self._kept.pop().close()
        self.engine.dispose()


def upsert(db: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that has `on_conflict_do_update` and `on_conflict_do_nothing`."""
    return sqlite.insert(table) if db.dialect.name == "sqlite" else postgresql.insert(table)


def _configure_sqlite(connection: Any, _record: object) -> None:
    for pragma in _SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _outage(error: Exception) -> str:
    cause = getattr(error, "orig", error)
    name = getattr(cause, "sqlite_errorname", type(cause).__name__)
    if name in ("SQLITE_FULL", "DiskFull"):
        return "The ledger's disk is full."
    return f"The ledger is unavailable ({name})."
