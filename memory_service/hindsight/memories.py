"""Facts, passages and published fixes as Hindsight's memories."""

from datetime import datetime
from itertools import accumulate

from sqlalchemy import Connection, Subquery, Text, cast, func, null, select, union_all

from memory_service.bootstrap import Services
from memory_service.fields import digest
from memory_service.hindsight.documents import document_id_of, ticket_id_of
from memory_service.hindsight.schemas import (
    GLOBAL_BANK,
    ListOptions,
    Memory,
    MemoryPage,
    RecallRequest,
)
from memory_service.ledger.tables import customers, facts, passages, resolutions, tickets
from memory_service.recall.query import parse_query
from memory_service.recall.schemas import Context

_MOST_RESULTS = {"low": 25, "mid": 50, "high": 100}
_BEFORE_FIX = "\nFix: "
_NOTHING = cast(null(), Text)


def recall_memories(services: Services, bank_id: str, request: RecallRequest) -> list[Memory]:
    """The best memories, as far as they fit in `max_tokens`."""
    limit = _MOST_RESULTS[request.budget]
    if bank_id == GLOBAL_BANK:
        query = parse_query(request.query, services.encoder)
        found = [
            Memory(id=fix.id, text=fix.problem + _BEFORE_FIX + fix.solution)
            for fix in services.resolution_search.search(query, limit=limit)
        ]
    else:
        found = [
            _memory(bank_id, hit.fact_id, hit.text, hit.ticket_id, hit.at, hit.message_id)
            for hit in services.recall.search(bank_id, request.query, limit)
        ]
    totals = accumulate(services.recall.tokens.count(memory.text) for memory in found)
    return found[: sum(total <= request.max_tokens for total in totals)]


def cited_memories(bank_id: str, context: Context) -> list[Memory]:
    return [
        *(_memory(bank_id, f.id, f.text, f.ticket_id, f.since) for f in context.facts),
        *(_memory(bank_id, None, m.text, m.ticket_id, m.at, m.message_id) for m in context.history),
        *(Memory(id=r.id, text=r.problem + _BEFORE_FIX + r.solution) for r in context.resolutions),
    ]


def list_memories(db: Connection, bank_id: str, options: ListOptions) -> MemoryPage:
    """Newest first."""
    bank = _published() if bank_id == GLOBAL_BANK else _remembered(bank_id)
    wanted = select(bank.c.id, bank.c.text, bank.c.ticket_id, bank.c.at, bank.c.message_id)
    if options.q:
        wanted = wanted.where(bank.c.text.icontains(options.q, autoescape=True))
    if document := options.document_id:
        wanted = wanted.where(bank.c.ticket_id.in_([document, ticket_id_of(bank_id, document)]))
    total = db.execute(select(func.count()).select_from(wanted.subquery())).scalar_one()
    page = wanted.order_by(bank.c.at.desc(), bank.c.pk).limit(options.limit).offset(options.offset)
    items = [_memory(bank_id, *row) for row in db.execute(page)]
    return MemoryPage(items=items, total=total, limit=options.limit, offset=options.offset)


def _published() -> Subquery:
    fix = resolutions.c
    text = (fix.problem + _BEFORE_FIX + fix.solution).label("text")
    no_source = _NOTHING.label("ticket_id"), _NOTHING.label("message_id")
    entries = select(fix.pk, fix.id, text, fix.created_at.label("at"), *no_source)
    return entries.where(fix.status == "published").subquery()


def _remembered(bank_id: str) -> Subquery:
    owner = select(customers.c.pk).filter_by(id=bank_id).scalar_subquery()
    fact, passage = facts.c, passages.c
    known = select(
        fact.pk, fact.id, fact.text, fact.since.label("at"), fact.ticket_id, fact.message_id
    ).where(fact.customer_pk == owner, fact.until.is_(None))
    said = (
        select(passage.pk, _NOTHING, passage.text, passage.at, tickets.c.id, passage.message_id)
        .join(tickets, tickets.c.pk == passage.ticket_pk)
        .where(passage.customer_pk == owner)
    )
    return union_all(known, said).subquery()


def _memory(
    bank_id: str,
    id: str | None,
    text: str,
    ticket_id: str | None,
    at: datetime,
    message_id: str | None = None,
) -> Memory:
    # A passage has no id of its own that callers see.
    id = id or f"msg_{digest(ticket_id or '', message_id or '', text)[:12]}"
    return Memory(id=id, text=text, document_id=document_id_of(bank_id, ticket_id), mentioned_at=at)
