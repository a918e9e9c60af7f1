"""Finding and reading entries of the global store, in any status."""

import json
import re
from collections.abc import Sequence
from typing import Any, get_args

from sqlalchemy import ColumnElement, Connection, Row, Text, cast, func, or_, select

from memory_service.admin.schemas import (
    Entries,
    Entry,
    EntryDetail,
    EntryFilter,
    EntryQuery,
    Page,
    Source,
    Version,
)
from memory_service.index.base import Index
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import contributions, customers, resolutions, tickets, versions
from memory_service.recall.keywords import query_keywords
from memory_service.resolutions.points import unpack_vectors
from memory_service.resolutions.review import find_resolution
from memory_service.tickets.schemas import ResolutionStatus

_MOST_MATCHES = 1000
_MOST_SOURCES = 100
_MOST_SIMILAR = 4
_SIMILAR = 0.6
_ENTRY_ID = re.compile(r"res_[0-9a-f]+")
_QUOTES = '"“”'

_ORDERS: dict[str, ColumnElement[Any]] = {
    "match": resolutions.c.pk.desc(),
    "newest": resolutions.c.pk.desc(),
    "oldest": resolutions.c.pk.asc(),
    "last_seen": resolutions.c.last_seen_at.desc(),
    **{n: resolutions.c[n].desc() for n in ("confirmations", "helped", "failed", "served")},
}


def list_entries(ledger: Ledger, index: Index, query: EntryQuery) -> Entries:
    where, scores = matching(ledger, index, query)
    keys = select(resolutions.c.pk).where(*where)
    keys = keys.order_by(_ORDERS[query.sort], resolutions.c.pk.desc())
    with ledger.snapshot() as db:
        if query.q or query.tag:
            # These filters read the wide rows, so one pass gives both the page and the count.
            found = list(db.scalars(keys))
            if query.sort == "match" and scores:
                found.sort(key=scores.__getitem__, reverse=True)
            total, page = len(found), found[query.offset : query.offset + query.limit]
        else:
            total = db.scalar(select(func.count()).select_from(resolutions).where(*where)) or 0
            page = list(db.scalars(keys.limit(query.limit).offset(query.offset)))
        return Entries(resolutions=load_entries(db, page), total=total)


def matching(
    ledger: Ledger, index: Index, wanted: EntryFilter
) -> tuple[list[ColumnElement[bool]], dict[int, float]]:
    """The filter as conditions and, if the index was asked, its score for each candidate."""
    where: list[ColumnElement[bool]] = []
    scores: dict[int, float] = {}
    if wanted.status:
        where.append(resolutions.c.status == wanted.status)
    if wanted.tag:
        tags = cast(resolutions.c.tags, Text)
        where.append(_holds(ledger, tags, json.dumps(wanted.tag)))
    if _ENTRY_ID.fullmatch(wanted.q):
        where.append(resolutions.c.id == wanted.q)
    elif wanted.q.startswith(tuple(_QUOTES)):
        where.append(_containing(ledger, wanted.q.strip(_QUOTES)))
    elif wanted.q:
        # The index narrows the search, which spares reading every entry's text.
        labels = {"status": [wanted.status] if wanted.status else get_args(ResolutionStatus)}
        scores = dict(index.resolutions.search(query_keywords(wanted.q), labels, _MOST_MATCHES))
        where.append(resolutions.c.pk.in_(scores))
        where += [_containing(ledger, word) for word in wanted.q.split()]
    return where, scores


def load_entries(db: Connection, pks: Sequence[int]) -> list[Entry]:
    shown = select(*resolutions.c["pk", *Entry.model_fields]).where(resolutions.c.pk.in_(pks))
    rows = {row.pk: row for row in db.execute(shown)}
    return [Entry.model_validate(rows[pk]) for pk in pks if pk in rows]


def count_entries(db: Connection) -> dict[str, int]:
    counts = select(resolutions.c.status, func.count()).group_by(resolutions.c.status)
    return dict.fromkeys(get_args(ResolutionStatus), 0) | dict(db.execute(counts).all())


def read_entry(ledger: Ledger, resolution_id: str) -> EntryDetail:
    with ledger.snapshot() as db:
        return _detail(db, find_resolution(db, resolution_id))


def review_queue(ledger: Ledger, page: Page) -> list[EntryDetail]:
    """Held entries, those that have waited longest first."""
    held = select(resolutions.c.pk).filter_by(status="held").order_by(resolutions.c.pk)
    with ledger.snapshot() as db:
        pks = db.scalars(held.limit(page.limit).offset(page.offset)).all()
        rows = select(resolutions).where(resolutions.c.pk.in_(pks)).order_by(resolutions.c.pk)
        return [_detail(db, entry) for entry in db.execute(rows).all()]


def similar_entries(ledger: Ledger, index: Index, resolution_id: str) -> list[Entry]:
    """The live entries that this one might be merged into."""
    with ledger.read() as db:
        entry = find_resolution(db, resolution_id)
        live = {"status": ["published", "held"]}
        hits = index.resolutions.search(unpack_vectors(entry.vector).entry, live, _MOST_SIMILAR + 1)
        pks = [pk for pk, cosine in hits.items() if pk != entry.pk and cosine >= _SIMILAR]
        return load_entries(db, pks[:_MOST_SIMILAR])


def _detail(db: Connection, entry: Row[Any]) -> EntryDetail:
    given = contributions.c
    sources = (
        select(tickets.c.id.label("ticket_id"), customers.c.id.label("customer_id"))
        .add_columns(given.message_ids, given.confirmed, given.at)
        .select_from(contributions.join(tickets))
        .join(customers, customers.c.pk == given.customer_pk)
        .where(given.resolution_pk == entry.pk)
        .order_by((given.wording_hash == (entry.wording_hash or "")).desc(), given.pk)
        .limit(_MOST_SOURCES)
    )
    earlier = select(versions).filter_by(resolution_pk=entry.pk).order_by(versions.c.pk.desc())
    return EntryDetail(
        **entry._asdict(),
        sources=list(map(Source.model_validate, db.execute(sources))),
        versions=list(map(Version.model_validate, db.execute(earlier))),
    )


def _containing(ledger: Ledger, text: str) -> ColumnElement[bool]:
    # SQLite folds only ASCII letters, so other text is tried in each usual letter case.
    forms = {text} if text.isascii() else {text, text.lower(), text.title(), text.upper()}
    columns = resolutions.c["problem", "solution"]
    return or_(*(_holds(ledger, column, form) for column in columns for form in forms))


def _holds(ledger: Ledger, column: ColumnElement[str], text: str) -> ColumnElement[bool]:
    # SQLite's LIKE ignores case by itself, and lowering every row first would double a scan.
    return (column.contains if ledger.is_sqlite else column.icontains)(text, autoescape=True)
