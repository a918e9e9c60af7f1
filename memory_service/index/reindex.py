"""Noticing a changed encoder, and computing the ledger's vectors again."""

from collections.abc import Callable, Iterator
from dataclasses import fields

from sqlalchemy import Connection, Table, bindparam, select, update

from memory_service.encoder import Encoder, pack
from memory_service.errors import Conflict
from memory_service.index.changes import request_rebuild
from memory_service.ledger.database import Ledger
from memory_service.ledger.state import get_state, set_state
from memory_service.ledger.tables import (
    claims,
    contributions,
    facts,
    passages,
    resolutions,
    tickets,
)
from memory_service.recall.passages import Passage, embed_passages
from memory_service.resolutions.points import embed_resolution

ENCODER = "encoder"
_UNFINISHED = "an unfinished reindex"
_PAGE = 200


def require_encoder(ledger: Ledger, name: str) -> None:
    """Refuse to mix two models' vectors, which would fail silently at equal sizes."""
    with ledger.read() as db:
        stored = get_state(db, ENCODER)
    if stored is None:
        with ledger.write() as db:
            set_state(db, ENCODER, name)
    elif stored != name:
        raise Conflict(
            f"This store's vectors come from {stored}, but the encoder is set to {name}."
            " Run `support-memory reindex`, or set the encoder back."
        )


def embed_again(ledger: Ledger, encoder: Encoder) -> Iterator[int]:
    """Replace every stored vector, yielding the rows done at each step. Nothing may be serving."""
    with ledger.write() as db:
        set_state(db, ENCODER, _UNFINISHED)
        request_rebuild(db)
    for page in ledger.pages(tickets.c.pk, _PAGE):
        for ticket_pk in page:
            with ledger.read() as db:
                vectors = _passage_vectors(db, ticket_pk, encoder)
            yield _store(ledger, passages, vectors)

    def fact(text: str) -> bytes:
        return pack(encoder.document(text))

    def fix(problem: str, solution: str) -> bytes:
        return embed_resolution(problem, solution, encoder)

    for table in (claims, facts):
        yield from _embed_table(ledger, table, fact, "text")
    for table in (contributions, resolutions):
        yield from _embed_table(ledger, table, fix, "problem", "solution")
    with ledger.write() as db:
        set_state(db, ENCODER, encoder.name)


def _passage_vectors(db: Connection, ticket_pk: int, encoder: Encoder) -> dict[int, bytes]:
    subject = db.execute(select(tickets.c.subject).filter_by(pk=ticket_pk)).scalar_one()
    columns = (passages.c[field.name] for field in fields(Passage))
    own = select(passages.c.pk, *columns).filter_by(ticket_pk=ticket_pk).order_by(passages.c.pk)
    rows = db.execute(own).all()
    vectors = embed_passages(subject, [Passage(*row[1:]) for row in rows], encoder)
    return dict(zip((row.pk for row in rows), vectors, strict=True))


def _embed_table(
    ledger: Ledger, table: Table, embed: Callable[..., bytes], *names: str
) -> Iterator[int]:
    for page in ledger.pages(table.c.pk, _PAGE):
        with ledger.read() as db:
            rows = db.execute(select(*table.c["pk", *names]).where(table.c.pk.in_(page))).all()
        yield _store(ledger, table, {row.pk: embed(*row[1:]) for row in rows})


def _store(ledger: Ledger, table: Table, vectors: dict[int, bytes]) -> int:
    if vectors:
        rows = [{"which": pk, "vector": vector} for pk, vector in vectors.items()]
        with ledger.write() as db:
            db.execute(update(table).where(table.c.pk == bindparam("which")), rows)
    return len(vectors)
