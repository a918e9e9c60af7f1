"""The job queue. Leases, attempts and back-off live here and nowhere else."""

import random
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, and_, bindparam, delete, insert, select, update

from memory_service.fields import now
from memory_service.jobs.tables import jobs
from memory_service.ledger.counters import add_counts
from memory_service.ledger.database import Ledger
from memory_service.ledger.lookups import Lookup

MAX_ATTEMPTS = 5
_OUTAGE_WAIT_SECONDS = 10
_LONGEST_WAIT_SECONDS = 3600
_WORKER_DIED = "Its worker died or ran out of time."
_IS_DUE = ~jobs.c.failed & (jobs.c.due_at <= bindparam("now"))
_DUE = Lookup(select(jobs.c.pk).where(_IS_DUE).limit(bindparam("up_to")), tuple)


@dataclass(frozen=True)
class Job:
    pk: int
    ticket_pk: int | None
    reference: str | None
    created_at: datetime
    attempts: int
    holder: str


def enqueue_ticket(db: Connection, ticket_pk: int, *, backfill: bool) -> None:
    _enqueue(db, "ticket_pk", ticket_pk, backfill=backfill)


def enqueue_fetch(db: Connection, reference: str) -> None:
    _enqueue(db, "reference", reference, backfill=False)


def _enqueue(db: Connection, column: str, target: int | str, *, backfill: bool) -> None:
    # A worker still busy with the replaced job will find it gone, and discard its result.
    db.execute(delete(jobs).where(jobs.c[column] == target))
    fresh = {"created_at": now(), "due_at": now(), "attempts": 0, "failed": False}
    db.execute(insert(jobs), {column: target, "backfill": backfill, **fresh})


def count_due(db: Connection, *, up_to: int) -> int:
    return len(_DUE.rows(db, now=now(), up_to=up_to))


def claim(ledger: Ledger, holder: str, lease_seconds: float) -> Job | None:
    """Lease the next due job. Live work comes before any backfill."""
    with ledger.read() as db:
        if not count_due(db, up_to=1):
            return None
    with ledger.write() as db:
        due = select(jobs).where(jobs.c.failed.is_(False), jobs.c.due_at <= now())
        while row := db.execute(due.order_by(jobs.c.backfill, jobs.c.due_at).limit(1)).first():
            if row.holder and row.attempts >= MAX_ATTEMPTS:
                fail(db, jobs.c.pk == row.pk, _WORKER_DIED)
                continue
            job = Job(
                row.pk, row.ticket_pk, row.reference, row.created_at, row.attempts + 1, holder
            )
            lease = {"holder": holder, "attempts": job.attempts, "due_at": _in(lease_seconds)}
            db.execute(update(jobs).where(jobs.c.pk == job.pk), lease)
            return job
    return None


def extend(ledger: Ledger, job: Job, lease_seconds: float) -> None:
    with ledger.write() as db:
        db.execute(update(jobs).where(_held(job)), {"due_at": _in(lease_seconds)})


def finish(db: Connection, job: Job) -> bool:
    """End the job. False means that it was replaced, erased or taken over: store nothing."""
    return bool(db.execute(delete(jobs).where(_held(job))).rowcount)


def postpone(ledger: Ledger, job: Job, reason: str, seconds: float | None) -> None:
    """Wait out an outage, which is not the job's fault and costs it no attempt."""
    wait = min(seconds or _OUTAGE_WAIT_SECONDS, _LONGEST_WAIT_SECONDS) * random.uniform(1, 1.2)
    with ledger.write() as db:
        db.execute(
            update(jobs).where(_held(job)),
            {"holder": None, "attempts": job.attempts - 1, "due_at": _in(wait), "error": reason},
        )


def retry_or_fail(ledger: Ledger, job: Job, reason: str) -> None:
    with ledger.write() as db:
        if job.attempts >= MAX_ATTEMPTS:
            fail(db, _held(job), reason)
        else:
            later = {"holder": None, "due_at": _in(2 ** (job.attempts - 1)), "error": reason}
            db.execute(update(jobs).where(_held(job)), later)


def release(ledger: Ledger, holder_prefix: str) -> None:
    """End the leases of workers known to be dead, so their jobs needn't wait them out."""
    held = jobs.c.holder.startswith(holder_prefix, autoescape=True)
    with ledger.write() as db:
        db.execute(update(jobs).where(held), {"due_at": now()})


def fail(db: Connection, which: ColumnElement[bool], reason: str) -> None:
    failed = db.execute(
        update(jobs).where(which), {"failed": True, "holder": None, "error": reason}
    )
    add_counts(db, {"failures": failed.rowcount})


def retry_failed(db: Connection, ticket_pk: int | None = None) -> int:
    """Queue one failed ticket again, or every failed job."""
    failed = update(jobs).where(jobs.c.failed)
    if ticket_pk is not None:
        failed = failed.where(jobs.c.ticket_pk == ticket_pk)
    fresh = {"failed": False, "attempts": 0, "error": None, "due_at": now()}
    return db.execute(failed, fresh).rowcount


def _held(job: Job) -> ColumnElement[bool]:
    return and_(jobs.c.pk == job.pk, jobs.c.holder == job.holder)


def _in(seconds: float) -> datetime:
    return now() + timedelta(seconds=seconds)
