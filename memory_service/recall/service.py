"""Answer a message with what is worth remembering."""

from pathlib import Path
from typing import Any

from sqlalchemy import select

from memory_service.encoder import Encoder
from memory_service.index.base import Index
from memory_service.ledger.counters import Tally
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import customers, facts, passages, tickets
from memory_service.recall import schemas as s
from memory_service.recall.points import customer_labels
from memory_service.recall.query import Query, parse_query
from memory_service.recall.tokens import TokenCounter
from memory_service.resolutions.search import ResolutionSearch


class Recall:
    def __init__(
        self,
        ledger: Ledger,
        index: Index,
        encoder: Encoder,
        resolution_search: ResolutionSearch,
        tally: Tally,
        cache_dir: Path,
    ) -> None:
        self._ledger = ledger
        self._index = index
        self._encoder = encoder
        self._resolutions = resolution_search
        self._tally = tally
        self.tokens = TokenCounter(cache_dir)

    def context(self, request: s.ContextRequest) -> s.Context:
        query = parse_query(request.message, self._encoder, request.recent)
        known, said = self._remember(request.customer_id, query, 6)
        answer = s.Context(context="", tokens=0, facts=[], history=[], resolutions=[])
        lines: list[str] = []

        def fits(line: str) -> bool:
            line = "> " + " ".join(line.split())
            if self.tokens.count("\n".join([*lines, line])) > request.max_tokens:
                return False
            lines.append(line)
            return True

        for row in known[:8]:
            if fits(row.text):
                answer.facts.append(
                    s.CitedFact(id=row.id, text=row.text, ticket_id=row.ticket_id, since=row.since)
                )
        for score, row in said:
            if score > 0.3 and fits(f"{row.role}: {row.text}"):
                answer.history.append(s.CitedMessage(**row._mapping))
        for fix in self._resolutions.relevant(query, tags=request.tags):
            if fits(f"{fix.problem} Fix: {fix.solution}"):
                answer.resolutions.append(
                    s.CitedResolution.model_validate(fix, from_attributes=True)
                )
        answer.context = "\n".join(lines)
        answer.tokens = self.tokens.count(answer.context)
        self._tally.add("questions")
        if answer.resolutions:
            self._tally.add("questions_with_fix")
            self._tally.served([fix.id for fix in answer.resolutions])
        return answer

    def search(self, customer_id: str, query: str, limit: int) -> list[s.SearchResult]:
        _, said = self._remember(customer_id, parse_query(query, self._encoder), limit)
        return [s.SearchResult(kind="history", score=score, **row._mapping) for score, row in said]

    def _remember(self, customer_id: str, query: Query, limit: int) -> tuple[list[Any], list[Any]]:
        with self._ledger.read() as db:
            customer = db.execute(select(customers).where(customers.c.id == customer_id)).first()
            if customer is None:
                return [], []
            hits = self._index.customers.search(query.vector, customer_labels(customer.ref), limit)
            known = select(facts).where(facts.c.customer_pk == customer.pk, facts.c.until.is_(None))
            said = (
                select(passages, tickets.c.id.label("ticket_id"))
                .join(tickets, tickets.c.pk == passages.c.ticket_pk)
                .where(passages.c.customer_pk == customer.pk, passages.c.pk.in_(hits))
            )
            scored = [(hits[row.pk], row) for row in db.execute(said)]
            return list(db.execute(known)), sorted(scored, key=lambda pair: -pair[0])
