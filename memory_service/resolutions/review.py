"""What admins do to entries. Each act is audited, and refused if `version` is out of date."""

from collections.abc import Sequence
from typing import Any, Literal

import orjson
from sqlalchemy import Connection, Row, delete, insert, select, update

from anonymization import Identity
from memory_service.audit.trail import record
from memory_service.errors import Conflict, Invalid, NotFound, Unavailable
from memory_service.fields import now
from memory_service.index.base import GLOBAL_RESOLUTIONS
from memory_service.index.changes import note_changes
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import (
    contributions,
    feedback,
    resolutions,
    ticket_bodies,
    versions,
)
from memory_service.resolutions.derive import REMOVED, add_resolution, derive_resolution
from memory_service.resolutions.wording import Scrubber, Wording, identity_of
from memory_service.tickets.schemas import Person

Verdict = Literal["approve", "reject", "retire", "restore"]

# A restored entry is judged afresh, so one that was held returns to the queue.
_DECISIONS = {"approve": "published", "reject": "rejected", "retire": "retired", "restore": None}
_SOURCES_FOR_IDENTITY = 50

MERGED = "Its wording now comes from an entry that was merged into it."


def find_resolution(db: Connection, resolution_id: str, version: int | None = None) -> Row[Any]:
    entry = db.execute(select(resolutions).filter_by(id=resolution_id)).first()
    if entry is None:
        raise NotFound("No resolution has that id.")
    if version not in (None, entry.version):
        raise Conflict(
            f"{entry.id} has changed since version {version}: it is now at version"
            f" {entry.version}, and {entry.status}. Read it again first."
        )
    return entry


def decide(
    ledger: Ledger,
    resolution_id: str,
    verdict: Verdict,
    actor: str,
    *,
    reason: str | None = None,
    version: int | None = None,
) -> None:
    with ledger.write() as db:
        entry = find_resolution(db, resolution_id, version)
        if entry.decision == _DECISIONS[verdict]:
            reason = reason or entry.decision_reason
        if verdict != "restore" or entry.decision in REMOVED:
            # The reason may quote a ticket, so it stays with the entry and out of the trail.
            decision = {"decision": _DECISIONS[verdict], "decision_reason": reason}
            db.execute(
                update(resolutions).filter_by(pk=entry.pk), {**decision, "decided_at": now()}
            )
        status = derive_resolution(db, entry.pk)
        record(db, actor, f"resolution.{verdict}", entry.id, before=entry.status, after=str(status))


def write_resolution(
    ledger: Ledger, scrubber: Scrubber, problem: str, solution: str, tags: Sequence[str], actor: str
) -> str:
    """Add an entry by hand and return its id. It is held if the scrubber has doubts."""
    wording = scrubbed(scrubber, problem, solution, Identity())
    with ledger.write() as db:
        pk = add_resolution(db, by_hand=True, tags=sorted(set(tags)), **admin_columns(wording))
        derive_resolution(db, pk)
        resolution_id: str = db.execute(select(resolutions.c.id).filter_by(pk=pk)).scalar_one()
        record(db, actor, "resolution.write", resolution_id)
    return resolution_id


def edit_resolution(
    ledger: Ledger,
    scrubber: Scrubber,
    resolution_id: str,
    problem: str,
    solution: str,
    actor: str,
    *,
    version: int | None = None,
) -> None:
    """Replace the wording. The entry is then published, unless it was removed or is in doubt."""
    with ledger.read() as db:
        identity = identity_behind(db, find_resolution(db, resolution_id, version).pk)
    wording = scrubbed(scrubber, problem, solution, identity)
    with ledger.write() as db:
        entry = find_resolution(db, resolution_id, version)
        kept = {
            name: getattr(entry, name)
            for name in ("version", "wording_hash", "problem", "solution")
        }
        replaced = {"resolution_pk": entry.pk, "replaced_at": now(), "replaced_by": actor}
        db.execute(insert(versions), {**kept, **replaced})
        reword(db, entry, {**admin_columns(wording), "decided_at": now()})
        record(db, actor, "resolution.edit", entry.id)


def merge_resolutions(
    ledger: Ledger, resolution_id: str, into_id: str, actor: str, *, version: int | None = None
) -> None:
    """Move an entry's tickets and feedback to another, whose wording and status stay."""
    with ledger.write() as db:
        entry, into = find_resolution(db, resolution_id, version), find_resolution(db, into_id)
        if entry.pk == into.pk:
            raise Invalid("An entry can't be merged into itself.")
        moved = {"resolution_pk": into.pk}
        voters = select(feedback.c.customer_pk).filter_by(**moved)
        new_votes = update(feedback).where(feedback.c.customer_pk.not_in(voters))
        db.execute(new_votes.filter_by(resolution_pk=entry.pk), moved)
        _move_contributions(db, entry, into)
        db.execute(delete(resolutions).filter_by(pk=entry.pk))
        note_changes(db, GLOBAL_RESOLUTIONS, [entry.pk])
        db.execute(
            update(resolutions).filter_by(pk=into.pk), {"served": into.served + entry.served}
        )
        derive_resolution(db, into.pk)
        record(db, actor, "resolution.merge", entry.id, into=into.id)


def _move_contributions(db: Connection, entry: Row[Any], into: Row[Any]) -> None:
    # Their words may be the very ones that an admin rejected or edited away. The reason stops
    # them from being published unread, should the entry later lose its own tickets.
    sources = select(*contributions.c["pk", "hold_reasons"]).filter_by(resolution_pk=entry.pk)
    for source in db.execute(sources).all():
        reasons = list(dict.fromkeys([*source.hold_reasons, MERGED]))
        moved = {"resolution_pk": into.pk, "hold_reasons": reasons}
        db.execute(update(contributions).filter_by(pk=source.pk), moved)


def identity_behind(db: Connection, resolution_pk: int) -> Identity:
    """The people of the entry's source tickets, whom no new wording may name."""
    bodies = (
        select(ticket_bodies.c.body)
        .join(contributions, contributions.c.ticket_pk == ticket_bodies.c.ticket_pk)
        .where(contributions.c.resolution_pk == resolution_pk)
        .order_by(contributions.c.pk)
        .limit(_SOURCES_FOR_IDENTITY)
    )
    # Not read as `Ticket`s, since cleaning can lengthen one beyond the limits on input.
    sources = [orjson.loads(body) for body in db.scalars(bodies)]
    return identity_of(
        [Person(**source["customer"]) for source in sources],
        [message.get("author") for source in sources for message in source["messages"]],
    )


def scrubbed(scrubber: Scrubber, problem: str, solution: str, identity: Identity) -> Wording:
    """A failed scrub masks everything, and must not take the place of good words."""
    wording = scrubber.wording(problem, solution, identity)
    if wording.problem.failed or wording.solution.failed:
        raise Unavailable("The anonymizer failed, so the entry was left as it was. Try again.")
    return wording


def admin_columns(wording: Wording) -> dict[str, Any]:
    return {**wording.columns(), "wording_hash": None, "hold_reasons": wording.hold_reasons}


def reword(db: Connection, entry: Row[Any], columns: dict[str, Any]) -> None:
    """Give an entry new words, to which an earlier approval doesn't extend."""
    decision = entry.decision if entry.decision in REMOVED else None
    changes = {**columns, "decision": decision, "version": entry.version + 1}
    db.execute(update(resolutions).filter_by(pk=entry.pk), changes)
    note_changes(db, GLOBAL_RESOLUTIONS, [entry.pk])
    derive_resolution(db, entry.pk)
