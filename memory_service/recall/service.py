"""Answer a message with what is worth remembering."""

import json
import threading
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path

from sqlalchemy import select

from memory_service.encoder import Encoder
from memory_service.errors import Unavailable
from memory_service.fields import now
from memory_service.index.base import Index
from memory_service.ledger.counters import Tally
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import customers
from memory_service.recall.candidates import Candidates, Said, find_candidates, load_solution
from memory_service.recall.compiler import Compiler
from memory_service.recall.history import History
from memory_service.recall.known import Known, Weighed, weigh_facts
from memory_service.recall.query import Query, parse_query
from memory_service.recall.question import Question, read_question
from memory_service.recall.ranker import WEIGHTS_FILE, Ranker
from memory_service.recall.schemas import Context, ContextRequest, SearchResult
from memory_service.recall.signals import gather_evidence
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
        *,
        in_process: bool,
    ) -> None:
        # With no network to wait for, two rankings at once would only trade the interpreter
        # lock at every row. Taking turns leaves the other core to the next question's encoder.
        self._turn = threading.Lock() if in_process else nullcontext()
        # Only its length is read. Unlike a counter, a list needs no lock.
        self._answering: list[ContextRequest] = []
        self._ledger = ledger
        self._index = index
        self._encoder = encoder
        self._resolutions = resolution_search
        self._tally = tally
        self.reading = resolution_search.reading
        self.ranker = Ranker(json.loads(WEIGHTS_FILE.read_text("utf-8")), self.reading)
        self.tokens = TokenCounter(cache_dir)

    def context(self, request: ContextRequest, *, counted: bool = True) -> Context:
        """`counted=False` keeps a trial out of the statistics."""
        self._answering.append(request)
        try:
            is_alone = len(self._answering) == 1
            query = parse_query(request.message, self._encoder, request.recent, is_alone=is_alone)
            with self._turn:
                context = self._compile(request, query)
        finally:
            self._answering.pop()
        if counted:
            self._count(context)
        return context

    def search(self, customer_id: str, query: str, limit: int) -> list[SearchResult]:
        """Current facts and past messages, each message by its best passage."""
        question = self.read(parse_query(query, self._encoder, is_alone=not self._answering))
        with self._ledger.read() as db:
            found = find_candidates(db, self._index.customers, customer_id, question, limit)
            if found is None:
                return []
            known = weigh_facts(db, found, question, self.reading)
        history = self._weigh_history(question, found)
        messages: dict[tuple[str, str], SearchResult] = {}
        for said, share in history.best_first() if history else []:
            if len(messages) < limit:
                messages.setdefault((said.ticket_id, said.message_id), _message_result(said, share))
        results = [*map(_fact_result, known.current), *messages.values()]
        return sorted(results, key=lambda result: -result.score)[:limit]

    def warm_up(self) -> None:
        """Compile the statements and page in the index, so that the first caller doesn't wait."""
        with suppress(Unavailable):
            with self._ledger.read() as db:
                someone = db.scalar(select(customers.c.id).limit(1)) or "nobody"
            request = ContextRequest(customer_id=someone, message="The app shows an error.")
            self.context(request, counted=False)

    def read(self, query: Query) -> Question:
        is_understood = self.reading.understands(query.text)
        return read_question(query, now().date(), is_understood=is_understood)

    def _compile(self, request: ContextRequest, query: Query) -> Context:
        question = self.read(query)
        known, recalled, with_names = Known([], []), [], False
        with self._ledger.read() as db:
            if found := find_candidates(db, self._index.customers, request.customer_id, question):
                known = weigh_facts(db, found, question, self.reading)
                if history := self._weigh_history(question, found):
                    recalled = history.relevant(partial(load_solution, db, found.customer_pk))
                    with_names = bool(history.evidence.named_authors)
        fixes = self._resolutions.relevant(query, tags=request.tags)
        compiler = Compiler(self.tokens.count, request.max_tokens, explain=request.explain)
        return compiler.compile(known, recalled, fixes, with_names=with_names)

    def _count(self, context: Context) -> None:
        self._tally.add("questions")
        if context.resolutions:
            self._tally.add("questions_with_fix")
            self._tally.served(fix.id for fix in context.resolutions)

    def _weigh_history(self, question: Question, found: Candidates) -> History | None:
        if not found.said:
            return None
        evidence = gather_evidence(question, found)
        return History(question, found.said, evidence, self.ranker.rank(evidence))


def _message_result(said: Said, share: float) -> SearchResult:
    return SearchResult(
        kind="history",
        text=said.text,
        ticket_id=said.ticket_id,
        message_id=said.message_id,
        score=share,
        at=said.at,
    )


def _fact_result(weighed: Weighed) -> SearchResult:
    fact = weighed.fact
    return SearchResult(
        kind="fact",
        text=fact.text,
        ticket_id=fact.ticket_id,
        message_id=fact.message_id,
        score=weighed.share,
        at=fact.since,
        fact_id=fact.id,
    )
