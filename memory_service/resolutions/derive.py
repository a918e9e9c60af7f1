"""Derives a resolution from its contributions, its feedback and what admins decided."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from memory_service.fields import new_id, now
from memory_service.index.base import GLOBAL_RESOLUTIONS, Index
from memory_service.index.changes import note_changes
from memory_service.ledger.counters import add_counts
from memory_service.ledger.database import upsert
from memory_service.ledger.tables import (
    contributions,
    feedback,
    rejected_wordings,
    resolutions,
    versions,
)
from memory_service.resolutions.matching import find_same

REMOVED = ("rejected", "retired")
FAILING = "Customers keep reporting that it doesn't help."
_FAILURES_BEFORE_REVIEW = 3

_WORDING = ("problem", "solution", "vector", "doubtful", "wording_hash")
# Without the text, which an entry with thousands of tickets would load for nothing.
_SUMMARY = select(*(c for c in contributions.c if c.name not in ("problem", "solution", "vector")))


def place_contribution(db: Connection, index: Index, ticket_pk: int) -> None:
    """Merge the ticket's new contribution into the store, in place of its earlier one."""
    rows = db.execute(select(contributions).filter_by(ticket_pk=ticket_pk)).all()
    earlier = [row.resolution_pk for row in rows if row.resolution_pk]
    placed = contributions.c.resolution_pk.is_not(None)
    db.execute(delete(contributions).filter_by(ticket_pk=ticket_pk).where(placed))
    for new in (row for row in rows if not row.resolution_pk):
        # A rejected entry keeps its ticket, however the ticket's wording has changed.
        rejected = resolutions.c.pk.in_(earlier) & resolutions.c.decision.in_(REMOVED)
        pk = (
            db.scalar(select(resolutions.c.pk).where(rejected))
            or _with_same_wording(db, new.wording_hash, rows)
            or find_same(db, index, new.problem, new.solution, new.vector)
            or _add_from(db, new)
        )
        db.execute(update(contributions).filter_by(pk=new.pk), {"resolution_pk": pk})
        add_counts(db, {f"entries.{derive_resolution(db, pk)}": 1})
    derive_resolutions(db, earlier)


def add_resolution(db: Connection, **columns: Any) -> int:
    """Insert an entry for `derive_resolution` to complete."""
    counts = dict.fromkeys(
        ("customers", "confirmations", "helped", "failed", "served", "replies"), 0
    )
    blank = {"status": "held", "version": 0, "by_hand": False, "hold_reasons": [], "tags": []}
    times = {"created_at": now(), "last_seen_at": now()}
    row = {"id": new_id("res"), **counts, **blank, **times, **columns}
    return int(db.execute(insert(resolutions).returning(resolutions.c.pk), row).scalar_one())


def derive_resolutions(db: Connection, pks: Iterable[int | None]) -> None:
    for pk in set(filter(None, pks)):
        derive_resolution(db, pk)


def derive_resolution(db: Connection, pk: int) -> str | None:
    """Bring the entry up to date and return its status, or delete it if nothing supports it."""
    entry = db.execute(select(resolutions).filter_by(pk=pk)).one()
    sources = db.execute(_SUMMARY.filter_by(resolution_pk=pk).order_by(contributions.c.pk)).all()
    if not sources and not entry.by_hand:
        _delete(db, entry)
        return None
    db.execute(
        delete(versions).where(
            versions.c.resolution_pk == pk,
            versions.c.wording_hash.is_not(None),
            ~_SUMMARY.filter_by(resolution_pk=pk, wording_hash=versions.c.wording_hash).exists(),
        )
    )
    values = {**entry._asdict(), **_wording(db, entry, sources)}
    votes = db.execute(select(feedback).filter_by(resolution_pk=pk)).all()
    values |= _standing(sources, votes)
    if not entry.by_hand:
        values["tags"] = sorted({tag for source in sources for tag in source.tags})

    reasons = [reason for reason in values["hold_reasons"] if reason != FAILING]
    values["status"] = values["decision"] or ("held" if reasons else "published")
    if values["status"] not in REMOVED and _keeps_failing(entry, votes, values["confirmations"]):
        values["status"], reasons = "held", [*reasons, FAILING]
    values["hold_reasons"] = reasons

    changes = {name: value for name, value in values.items() if getattr(entry, name) != value}
    if changes.keys() & {"status", "problem", "solution"} or not entry.version:
        changes["version"] = entry.version + 1
    if changes:
        db.execute(update(resolutions).filter_by(pk=pk), changes)
    if changes.keys() & {"version", "tags"}:
        note_changes(db, GLOBAL_RESOLUTIONS, [pk])
    return str(values["status"])


def _wording(db: Connection, entry: Row[Any], sources: Sequence[Row[Any]]) -> dict[str, Any]:
    """The wording of one contribution. It changes only when it must, or to end a hold."""
    if entry.wording_hash is None:
        return {}

    def merit(source: Row[Any]) -> tuple[bool, ...]:
        is_shown = source.wording_hash == entry.wording_hash
        is_clean = not (source.hold_reasons or source.privacy_reasons)
        return is_shown and bool(entry.decision), is_clean, is_shown, source.confirmed

    best = max(sources, key=merit)
    row = db.execute(select(contributions).filter_by(pk=best.pk)).one()
    values = {name: getattr(row, name) for name in _WORDING}
    values["hold_reasons"] = [*row.hold_reasons, *row.privacy_reasons]
    if row.wording_hash != entry.wording_hash and entry.decision == "published":
        # The admin approved other words than these.
        values["decision"] = None
    return values


def _standing(sources: Sequence[Row[Any]], votes: Sequence[Row[Any]]) -> dict[str, Any]:
    """Counts in which each customer has one voice, their feedback having the last word."""
    failed = {vote.customer_pk for vote in votes if not vote.helped}
    confirmed = {source.customer_pk for source in sources if source.confirmed} - failed
    standing: dict[str, Any] = {
        "customers": len({source.customer_pk for source in sources}),
        "confirmations": len(confirmed),
        "helped": len({vote.customer_pk for vote in votes if vote.helped} - confirmed),
        "failed": len(failed),
        "replies": sum(source.replies for source in sources),
    }
    if sources:
        standing["last_seen_at"] = max(source.at for source in sources)
    return standing


def _keeps_failing(entry: Row[Any], votes: Sequence[Row[Any]], confirmations: int) -> bool:
    # An admin's approval answers the complaints that came before it.
    recent = [vote.helped for vote in votes if not entry.decided_at or vote.at > entry.decided_at]
    failures = recent.count(False)
    return failures >= _FAILURES_BEFORE_REVIEW and failures > recent.count(True) + confirmations


def _with_same_wording(db: Connection, wording_hash: str, rows: Sequence[Row[Any]]) -> int | None:
    """The entry that holds these very words, even if an admin has since edited or merged it."""
    own = (row.resolution_pk for row in rows if row.wording_hash == wording_hash)
    others = select(contributions.c.resolution_pk).where(
        contributions.c.wording_hash == wording_hash, contributions.c.resolution_pk.is_not(None)
    )
    pk: int | None = next(filter(None, own), None) or db.scalar(others.limit(1))
    return pk


def _add_from(db: Connection, contribution: Row[Any]) -> int:
    was_rejected = db.scalar(
        select(rejected_wordings).filter_by(wording_hash=contribution.wording_hash)
    )
    wording = {name: getattr(contribution, name) for name in _WORDING}
    return add_resolution(db, decision="rejected" if was_rejected else None, **wording)


def _delete(db: Connection, entry: Row[Any]) -> None:
    if entry.decision in REMOVED and entry.wording_hash:
        tombstone = upsert(db, rejected_wordings).values(wording_hash=entry.wording_hash)
        db.execute(tombstone.on_conflict_do_nothing())
    db.execute(delete(resolutions).filter_by(pk=entry.pk))
    note_changes(db, GLOBAL_RESOLUTIONS, [entry.pk])
