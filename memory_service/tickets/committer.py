"""The one place where drafts become memories, in order, so that merges can't race."""

import logging

from sqlalchemy import select, update

from memory_service.errors import Unavailable
from memory_service.facts.derive import derive_facts
from memory_service.index.base import Index
from memory_service.index.indexer import Indexer
from memory_service.jobs.queue import enqueue_ticket, fail
from memory_service.jobs.tables import jobs
from memory_service.ledger.database import Ledger
from memory_service.ledger.lookups import Lookup
from memory_service.ledger.tables import tickets
from memory_service.resolutions.derive import place_contribution

log = logging.getLogger(__name__)

_UNFINISHED = Lookup(
    select(tickets.c.pk, tickets.c.customer_pk)
    .where((tickets.c.stage == "drafted") | (tickets.c.stage == "committed"))
    .order_by(tickets.c.pk)
    .limit(1),
    tuple,
)


def commit_next(ledger: Ledger, index: Index, indexer: Indexer) -> bool:
    """Take one drafted ticket to `done`. False if there was nothing to do."""
    # A merge looks for its like in the index, which must first hold every earlier entry.
    caught_up = indexer.catch_up()
    with ledger.read() as db:
        unfinished = _UNFINISHED.rows(db)
    if not unfinished:
        return caught_up
    [(ticket_pk, customer_pk)] = unfinished
    # Each step checks the stage, since the ticket may be replaced or erased between them.
    advance = update(tickets).filter_by(pk=ticket_pk)
    try:
        with ledger.write() as db:
            if db.execute(advance.filter_by(stage="drafted"), {"stage": "committed"}).rowcount:
                derive_facts(db, customer_pk)
                place_contribution(db, index, ticket_pk)
    except Unavailable:
        raise
    except Exception as error:
        log.exception("A ticket could not be committed.")
        with ledger.write() as db:
            if db.execute(advance.filter_by(stage="drafted"), {"stage": "received"}).rowcount:
                enqueue_ticket(db, ticket_pk, backfill=False)
                reason = f"It could not be committed ({type(error).__name__})."
                fail(db, jobs.c.ticket_pk == ticket_pk, reason)
        return True
    indexer.catch_up()
    with ledger.write() as db:
        db.execute(advance.filter_by(stage="committed"), {"stage": "done"})
    return True
