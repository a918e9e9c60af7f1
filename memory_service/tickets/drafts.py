"""What a worker made of a ticket, and how it is stored for the committer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, delete, insert, select, update

from memory_service.index.base import CUSTOMER_MEMORY
from memory_service.index.changes import note_changes
from memory_service.ledger.counters import add_counts
from memory_service.ledger.tables import POSITION_BITS, claims, contributions, passages, tickets
from memory_service.recall.passages import Passage
from memory_service.resolutions.wording import Wording
from memory_service.tickets.intake import store_body
from memory_service.tickets.schemas import Ticket
from memory_service.tickets.transcript import FactClaim


@dataclass(frozen=True)
class FixDraft:
    wording: Wording
    message_ids: Sequence[str]
    confirmed: bool
    hold_reasons: Sequence[str]


@dataclass(frozen=True)
class Drafts:
    cleaned: Ticket | None
    """Replaces the ticket as received. None if cleaning left no message."""
    passages: Sequence[tuple[Passage, bytes]]
    claims: Sequence[tuple[FactClaim, bytes]]
    fix: FixDraft | None
    llm_tokens: int


def store_drafts(db: Connection, ticket_pk: int, drafts: Drafts) -> None:
    """Replace what the ticket contributed. Facts and resolutions follow at its commit."""
    ticket = db.execute(select(tickets).filter_by(pk=ticket_pk)).one()
    owners = {"ticket_pk": ticket_pk, "customer_pk": ticket.customer_pk}
    cleaned, fix = drafts.cleaned, drafts.fix

    delete_passages(db, ticket_pk)
    rows = [
        {
            **asdict(passage),
            **owners,
            "pk": ticket_pk << POSITION_BITS | position,
            "at": passage.at or ticket.happened_at,
            "solved": bool(fix and passage.message_id in fix.message_ids),
            "vector": vector,
        }
        for position, (passage, vector) in enumerate(drafts.passages)
    ]
    if rows:
        db.execute(insert(passages), rows)
        note_changes(db, CUSTOMER_MEMORY, (row["pk"] for row in rows))

    db.execute(delete(claims).filter_by(ticket_pk=ticket_pk))
    dated = {**owners, "at": ticket.happened_at}
    if drafts.claims:
        rows = [{**asdict(claim), **dated, "vector": vector} for claim, vector in drafts.claims]
        db.execute(insert(claims), rows)

    db.execute(delete(contributions).filter_by(ticket_pk=ticket_pk, resolution_pk=None))
    if fix and cleaned:
        db.execute(insert(contributions), {**dated, **_contribution(fix, cleaned)})

    store_body(db, ticket_pk, cleaned.model_dump_json(exclude_defaults=True) if cleaned else None)
    subject = (cleaned and cleaned.subject) or ""
    db.execute(update(tickets).filter_by(pk=ticket_pk), {"stage": "drafted", "subject": subject})
    add_counts(db, _counts(drafts))


def delete_passages(db: Connection, ticket_pk: int) -> None:
    deleted = delete(passages).filter_by(ticket_pk=ticket_pk).returning(passages.c.pk)
    note_changes(db, CUSTOMER_MEMORY, db.scalars(deleted).all())


def _contribution(fix: FixDraft, cleaned: Ticket) -> dict[str, object]:
    return {
        **fix.wording.columns(),
        "wording_hash": fix.wording.hash,
        "privacy_reasons": fix.wording.hold_reasons,
        "hold_reasons": list(fix.hold_reasons),
        "message_ids": list(fix.message_ids),
        "confirmed": fix.confirmed,
        "tags": cleaned.tags,
        "replies": sum(message.role == "agent" for message in cleaned.messages),
    }


def _counts(drafts: Drafts) -> Counter[str]:
    taught_nothing = not (drafts.claims or drafts.fix)
    counts = Counter(tickets=1, taught_nothing=int(taught_nothing), llm_tokens=drafts.llm_tokens)
    if drafts.fix:
        wording = drafts.fix.wording
        findings = wording.problem.findings + wording.solution.findings
        counts.update(f"removed.{finding.type}" for finding in findings)
    return counts
