"""Grow a loaded ledger to any size with copies of its rows, their vectors nudged apart."""

from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice
from pathlib import Path

import numpy as np
from sqlalchemy import Connection, Table, select

from benchmarks.data import Record
from memory_service.encoder import Encoder, pack, unpack
from memory_service.ledger.database import Ledger
from memory_service.ledger.migrate import open_ledger
from memory_service.ledger.tables import POSITION_BITS, customers, passages, resolutions, tickets
from memory_service.resolutions.points import Vectors
from memory_service.settings import Settings

# Leaves a copy at a cosine of about 0.9 to its original.
_NOISE = 0.5
_BATCH = 1000


class _Copier:
    def __init__(self, source: Connection, target: Connection) -> None:
        self._source, self._target = source, target
        settings = Settings()
        self._size = Encoder(settings.encoder, settings.cache_dir).size
        self._random = np.random.default_rng(0)
        self._ticket_pks = count(1)

    def copy_resolutions(self, wanted: int) -> None:
        published = select(resolutions).where(resolutions.c.status == "published")
        originals = [dict(row) for row in self._source.execute(published).mappings()]
        copies = (
            self._nudged(entry, len(Vectors._fields))
            | {"pk": pk, "id": f"{entry['id']}-{pk}", "by_hand": True}
            for pk, entry in enumerate(islice(cycle(originals), wanted), 1)
        )
        while batch := list(islice(copies, _BATCH)):
            self._target.execute(resolutions.insert(), batch)

    def copy_customers(self, ids: Sequence[str], wanted: int) -> None:
        """Copy these customers in turn until the store has that many passages."""
        originals = {id: self._history(id) for id in ids}
        for pk, (id, copy) in enumerate(_copy_names(ids), 1):
            if wanted <= 0:
                return
            self._target.execute(customers.insert(), {"pk": pk, "id": copy, "ref": f"ref-{pk}"})
            wanted -= self._copy_history(pk, *originals[id])

    def _history(self, customer_id: str) -> tuple[list[Record], list[Record]]:
        def rows(table: Table) -> list[Record]:
            theirs = select(table).join(customers).where(customers.c.id == customer_id)
            return [dict(row) for row in self._source.execute(theirs).mappings()]

        return rows(tickets), rows(passages)

    def _copy_history(self, customer_pk: int, had: list[Record], said: list[Record]) -> int:
        new_pks = {ticket["pk"]: next(self._ticket_pks) for ticket in had}
        owner = {"customer_pk": customer_pk}
        self._target.execute(
            tickets.insert(),
            [t | owner | {"pk": new_pks[t["pk"]], "id": f"{t['id']}-{customer_pk}"} for t in had],
        )
        copies = []
        for passage in said:
            ticket_pk = new_pks[passage["ticket_pk"]]
            pk = (ticket_pk << POSITION_BITS) + passage["pk"] % (1 << POSITION_BITS)
            copies.append(self._nudged(passage) | owner | {"pk": pk, "ticket_pk": ticket_pk})
        self._target.execute(passages.insert(), copies)
        return len(copies)

    def _nudged(self, row: Record, vectors: int = 1) -> Record:
        """Move the vectors with which the row's `vector` column ends."""
        start = len(row["vector"]) - vectors * len(pack(np.zeros(self._size, np.float32)))
        moved = unpack(row["vector"][start:]).reshape(vectors, self._size)
        moved += self._random.standard_normal(moved.shape, np.float32) * (_NOISE / self._size**0.5)
        moved /= np.linalg.norm(moved, axis=1, keepdims=True)
        return row | {"vector": row["vector"][:start] + pack(moved)}


def grow(source: Path, target: Path, ids: Sequence[str], memories: int, entries: int) -> None:
    """Write a new ledger. The service builds the index from it when it first starts."""
    old, new = _open(source), _open(target)
    with old.read() as reading, new.write() as writing:
        copier = _Copier(reading, writing)
        copier.copy_customers(ids, memories)
        copier.copy_resolutions(entries)
    old.close()
    new.close()


def copies_of(folder: Path, customer_id: str) -> list[str]:
    ledger = _open(folder)
    with ledger.read() as db:
        theirs = customers.c.id.startswith(f"{customer_id}-copy-", autoescape=True)
        found = list(db.scalars(select(customers.c.id).where(theirs)))
    ledger.close()
    return found


def _open(folder: Path) -> Ledger:
    return open_ledger(Settings(data_dir=folder))


def _copy_names(ids: Sequence[str]) -> Iterator[tuple[str, str]]:
    return ((id, f"{id}-copy-{number}") for number in count() for id in ids)
