"""Checks of a deployment. Each returns what it found, or raises what is wrong."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing

from sqlalchemy import func, select

from memory_service.audit.trail import verify
from memory_service.bootstrap import build_core, open_index
from memory_service.errors import Unavailable
from memory_service.fields import now
from memory_service.index.indexer import Indexer
from memory_service.jobs.lease import committer_holder
from memory_service.jobs.tables import jobs
from memory_service.ledger.migrate import open_ledger, stored_format
from memory_service.settings import Settings
from memory_service.tickets.status import count_tickets

Check = Callable[[Settings], str]

_LEAST_FREE_BYTES = 500 * 2**20
_STUCK_SECONDS = 120


def checks(settings: Settings) -> Iterator[tuple[str, Check]]:
    yield "ledger", _ledger
    yield "disk", _disk
    yield "models", _models
    yield "index", _index
    yield "queue", _queue
    if settings.redis_url:
        yield "redis", _redis


def _ledger(settings: Settings) -> str:
    with closing(open_ledger(settings)) as ledger, ledger.snapshot() as db:
        events, _ = verify(db)
        return f"{db.dialect.name}, format {stored_format(db)}, {events} audit events intact"


def _disk(settings: Settings) -> str:
    free = shutil.disk_usage(settings.data_dir if settings.data_dir.exists() else ".").free
    if free < _LEAST_FREE_BYTES:
        raise Unavailable(f"Only {free // 2**20} MB is free for the data folder.")
    return f"{free / 2**30:.1f} GB free"


def _models(settings: Settings) -> str:
    core = build_core(settings)
    core.ledger.close()
    core.anonymizer.prepare()
    return f"{core.encoder.name} and the name tagger are in {settings.cache_dir}"


def _index(settings: Settings) -> str:
    with closing(open_ledger(settings)) as ledger:
        with ledger.read() as db:
            is_served = committer_holder(db) is not None
        if is_served and not settings.qdrant_url:
            return "Qdrant Edge, open in the running service"
        # The size matters only when a collection is created.
        with open_index(settings, size=0) as index:
            missing = Indexer(ledger, index).missing()
    return f"{' and '.join(missing)} will be built by `serve`" if missing else "matches the ledger"


def _queue(settings: Settings) -> str:
    with closing(open_ledger(settings)) as ledger, ledger.read() as db:
        counts = count_tickets(db)
        reason = db.scalar(select(jobs.c.error).where(jobs.c.error.is_not(None)).limit(1))
        is_worked = db.scalar(
            select(jobs.c.pk).where(jobs.c.holder.is_not(None), jobs.c.due_at > now()).limit(1)
        )
        oldest = db.scalar(select(func.min(jobs.c.due_at)).where(~jobs.c.failed))
    if counts.failed:
        raise Unavailable(
            f"{counts.failed} failed: {reason} `POST /v1/admin/tickets/retry` retries."
        )
    if reason:
        raise Unavailable(f"Tickets are waiting: {reason}")
    if oldest and not is_worked and (now() - oldest).total_seconds() > _STUCK_SECONDS:
        raise Unavailable(f"{counts.queued} tickets are queued, and no worker is taking them.")
    return f"{counts.done} done, {counts.queued + counts.processing} to do"


def _redis(settings: Settings) -> str:
    from memory_service.jobs.broker import Sweeper

    assert settings.redis_url
    with closing(open_ledger(settings)) as ledger:
        waiting = Sweeper(ledger, settings.redis_url.get_secret_value()).waiting()
    return f"answers, {waiting} wake-up calls waiting"
