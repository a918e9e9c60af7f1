"""An admin's changes to the store. Each returns once the index has caught up with it."""

from sqlalchemy import select

from memory_service.admin.entries import read_entry
from memory_service.admin.schemas import (
    Decided,
    Decision,
    Decisions,
    Edit,
    EntryDetail,
    Lesson,
    Lessons,
    Merge,
    NewEntry,
    Rechecked,
    Refusal,
)
from memory_service.bootstrap import Services
from memory_service.errors import Conflict, NotFound
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import terms
from memory_service.resolutions import rescan, review


def decide(
    services: Services, resolution_id: str, verdict: review.Verdict, body: Decision, actor: str
) -> EntryDetail:
    review.decide(
        services.ledger, resolution_id, verdict, actor, reason=body.reason, version=body.version
    )
    return _indexed(services, resolution_id)


def decide_many(services: Services, body: Decisions, actor: str) -> Decided:
    """An entry that has changed or gone is refused, and the others are still decided."""
    outcome = Decided()
    for entry in body.resolutions:
        try:
            review.decide(
                services.ledger,
                entry.id,
                body.verdict,
                actor,
                reason=body.reason,
                version=entry.version,
            )
        except (Conflict, NotFound) as error:
            outcome.refused.append(Refusal(id=entry.id, detail=error.detail))
        else:
            outcome.decided.append(entry.id)
    services.indexer.await_changes()
    return outcome


def write(services: Services, body: NewEntry, actor: str) -> EntryDetail:
    resolution_id = review.write_resolution(
        services.ledger, services.scrubber, body.problem, body.solution, body.tags, actor
    )
    return _indexed(services, resolution_id)


def edit(services: Services, resolution_id: str, body: Edit, actor: str) -> EntryDetail:
    review.edit_resolution(
        services.ledger,
        services.scrubber,
        resolution_id,
        body.problem,
        body.solution,
        actor,
        version=body.version,
    )
    return _indexed(services, resolution_id)


def merge(services: Services, resolution_id: str, body: Merge, actor: str) -> EntryDetail:
    review.merge_resolutions(services.ledger, resolution_id, body.into, actor, version=body.version)
    return _indexed(services, body.into)


def list_lessons(ledger: Ledger) -> Lessons:
    with ledger.read() as db:
        rows = db.execute(select(terms).order_by(terms.c.term))
        return Lessons(terms=[Lesson.model_construct(**row._asdict()) for row in rows])


def teach(services: Services, lesson: Lesson, actor: str) -> Rechecked:
    outcome = rescan.teach(
        services.ledger, services.scrubber, lesson.term, keep=lesson.keep, actor=actor
    )
    services.indexer.await_changes()
    return Rechecked(**outcome)


def forget(services: Services, term: str, actor: str) -> Rechecked:
    outcome = rescan.forget(services.ledger, services.scrubber, term, actor)
    services.indexer.await_changes()
    return Rechecked(**outcome)


def rescan_store(services: Services, actor: str) -> Rechecked:
    outcome = rescan.rescan(services.ledger, services.scrubber, actor)
    services.indexer.await_changes()
    return Rechecked(**outcome)


def _indexed(services: Services, resolution_id: str) -> EntryDetail:
    services.indexer.await_changes()
    return read_entry(services.ledger, resolution_id)
