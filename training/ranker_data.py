"""Customers and questions on which the ranker is fitted, in a store that holds history alone."""

import random
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select

from benchmarks.data import Record, read_records
from memory_service.bootstrap import Services
from memory_service.ledger.tables import tickets
from memory_service.recall.passages import embed_passages, split_passages
from memory_service.tickets.committer import commit_next
from memory_service.tickets.drafts import Drafts, store_drafts
from memory_service.tickets.intake import accept_tickets
from memory_service.tickets.schemas import Ticket
from workers.cleaning import clean

_INVENTED_TICKETS = 4
_FORUM_TICKETS = 6


@dataclass(frozen=True)
class Case:
    source: str
    customer_id: str
    question: str
    messages: tuple[str, ...] = ()
    """The evidence, where it is known by message."""
    tickets: tuple[str, ...] = ()
    """The tickets that are about the question. Empty when it is off topic."""


def read_cases(data: Path) -> tuple[list[Record], list[Case]]:
    chance = random.Random(0)
    parts = [_conversations(data, chance), _forum(data, chance), _invented(chance)]
    return [t for had, _ in parts for t in had], [c for _, cases in parts for c in cases]


def load(services: Services, records: list[Record]) -> None:
    """Store the tickets that are not there yet, with no extraction."""
    services.indexer.repair()
    with services.ledger.read() as db:
        stored = set(db.scalars(select(tickets.c.id).filter_by(stage="done")))
    for ticket in (Ticket(**record) for record in records if record["id"] not in stored):
        accept_tickets(services.ledger, [ticket], live=False)
        transcript = clean(ticket)
        passages = split_passages(transcript, services.encoder)
        vectors = embed_passages(transcript.subject, passages, services.encoder)
        drafts = Drafts(ticket, list(zip(passages, vectors, strict=True)), [], None, 0)
        with services.ledger.write() as db:
            pk = db.execute(select(tickets.c.pk).filter_by(id=ticket.id)).scalar_one()
            store_drafts(db, pk, drafts)
        commit_next(services.ledger, services.index, services.indexer)
    services.indexer.settle()


def _conversations(data: Path, chance: random.Random) -> tuple[list[Record], list[Case]]:
    had = read_records(data, "locomo/tickets")
    ticket_of = {(t["customer"]["id"], m["id"]): t["id"] for t in had for m in t["messages"]}
    cases = []
    for asked in read_records(data, "locomo/questions"):
        customer, evidence = asked["customer_id"], tuple(asked["evidence"])
        sources = tuple(filter(None, (ticket_of.get((customer, id)) for id in evidence)))
        cases.append(Case("locomo", customer, asked["question"], evidence, sources))
    customers = sorted({case.customer_id for case in cases})
    for asked in read_records(data, "forum/off_topic"):
        cases.append(Case("off topic", chance.choice(customers), asked["question"]))
    return had, cases


def _forum(data: Path, chance: random.Random) -> tuple[list[Record], list[Case]]:
    """Each linked thread goes to a made-up customer, among a few others."""
    threads = {thread["id"]: thread for thread in read_records(data, "forum/tickets")}
    questions = read_records(data, "forum/questions")
    linked = sorted({id for asked in questions for id in asked["tickets"]})
    chance.shuffle(linked)
    owner = {id: f"forum-{place // _FORUM_TICKETS}" for place, id in enumerate(linked)}
    cases = [
        Case("forum", owner[asked["tickets"][0]], asked["question"], (), tuple(asked["tickets"]))
        for asked in questions
    ]
    return [threads[id] | {"customer": {"id": owner[id]}} for id in linked], cases


def _invented(chance: random.Random) -> tuple[list[Record], list[Case]]:
    """Short tickets of many trades, a few to a customer. They are model-labelled."""
    here = Path(__file__).parent
    examples = read_records(here, "resolutions/examples")
    unrelated = read_records(here, "resolutions/unrelated")
    chance.shuffle(examples)
    had, cases = [], []
    for number, example in enumerate(examples):
        id, customer = f"invented-{number}", f"invented-{number // _INVENTED_TICKETS}"
        turns = [("customer", example["problem"]), ("agent", example["solution"])]
        messages = [{"role": role, "text": text} for role, text in turns]
        had.append({"id": id, "customer": {"id": customer}, "messages": messages})
        cases += [Case("invented", customer, asked, (), (id,)) for asked in example["questions"]]
        cases.append(Case("invented", customer, chance.choice(unrelated)["question"]))
    return had, cases
