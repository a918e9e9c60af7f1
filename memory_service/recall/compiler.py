"""Pack facts, history and fixes into a budget, without repeats, and cite what went in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, takewhile

from memory_service.recall.candidates import Said
from memory_service.recall.history import Recalled
from memory_service.recall.keywords import words
from memory_service.recall.known import Known, Weighed
from memory_service.recall.passages import first_name
from memory_service.recall.points import POSITION_MASK
from memory_service.recall.quoting import CLOSING, OPENING, day, defuse, quote, ticket_heading
from memory_service.recall.schemas import CitedFact, CitedMessage, CitedResolution, Context, Signals
from memory_service.recall.sentences import shorten
from memory_service.resolutions.points import subject_of
from memory_service.resolutions.search import FoundResolution
from memory_service.resolutions.terms import shared_share

_FACTS = "Customer facts:"
_HISTORY = "Past tickets:"
_FIXES = "Fixes from other tickets:"

_FACTS_SHARE = 0.4
_PROBLEM_CHARACTERS = 240
_WORDS_OF_A_SUBJECT = 6
_SUBJECT_CHARACTERS = 100
_SHORTEST_FIX = 120
# A text with this share of its terms in another says nothing new.
_REPEAT = 0.8
# A shorter fix, such as a restart, is part of many others.
_TERMS_OF_A_FIX = 5
# A passage that can't fit even at this rate is not worth cutting and counting.
_CHARACTERS_A_TOKEN = 6
_SHORTEST_LINE = 6


@dataclass
class _Budget:
    """GPT-2 never joins a token across a lone line break, so the lines' counts add up exactly."""

    count: Callable[[str], int]
    limit: int
    used: int = 0
    paid: set[str] = field(default_factory=set)

    def spend(self, heading: str, *lines: str, limit: float = float("inf")) -> bool:
        if heading not in self.paid:
            lines += (heading,) if self.paid else (heading, OPENING, CLOSING)
        # Each line but the very first comes with a line break.
        used = self.used + sum(map(self.count, lines)) + len(lines) - (not self.paid)
        if used > min(self.limit, limit):
            return False
        self.used = used
        self.paid.add(heading)
        return True


class Compiler:
    """Builds one context."""

    def __init__(self, count: Callable[[str], int], max_tokens: int, *, explain: bool) -> None:
        self._budget = _Budget(count, max_tokens)
        self._explain = explain
        self._facts: list[tuple[str, CitedFact]] = []
        self._history: list[tuple[Said, str, CitedMessage]] = []
        self._fixes: list[tuple[str, CitedResolution]] = []
        self._headings: dict[str, str] = {}
        self._shown_terms: list[set[str]] = []
        self._steps: list[set[str]] = []
        # Tickets whose best match is a fact that is shown already.
        self._told_by_facts: set[str] = set()
        self._stated: dict[tuple[str | None, str | None], set[str]] = {}

    def compile(
        self,
        known: Known,
        history: Sequence[Recalled],
        fixes: Sequence[FoundResolution],
        *,
        with_names: bool,
    ) -> Context:
        """Each kind gets its best item in before any gets its lesser ones."""
        for weighed in known.for_context():
            self._add_fact(weighed)
        leading = 1 + len(list(takewhile(lambda each: each.place is None, history[1:])))
        for recalled in history[:leading]:
            self._add_passage(recalled, known, with_names)
        for fix in fixes[:1]:
            self._add_fix(fix, may_cut=True)
        for recalled in history[leading:]:
            self._add_passage(recalled, known, with_names)
        for fix in fixes[1:]:
            self._add_fix(fix, may_cut=False)
        return self._render()

    def _add_fact(self, weighed: Weighed) -> None:
        fact = weighed.fact
        text = defuse(fact.text)
        line = quote(day(fact.since), text)
        share = self._budget.limit * (_FACTS_SHARE if self._facts else 1)
        if self._budget.spend(_FACTS, line, limit=share):
            why = {"relevance": weighed.relevance, "confirmations": fact.confirmations}
            cited = CitedFact(
                id=fact.id,
                text=text,
                ticket_id=fact.ticket_id,
                since=fact.since,
                why=self._why(why),
            )
            self._facts.append((line, cited))
            self._stated.setdefault((fact.ticket_id, fact.message_id), set()).update(words(text))

    def _add_passage(self, recalled: Recalled, known: Known, with_names: bool) -> None:
        said = recalled.said
        room = self._budget.limit - self._budget.used
        if room < _SHORTEST_LINE or len(said.text) > room * _CHARACTERS_A_TOKEN:
            return
        if said.ticket_id in self._told_by_facts:
            return
        stated = self._stated.get((said.ticket_id, said.message_id), set())
        text = defuse(recalled.excerpt(stated))
        if not text and said.ticket_id not in self._headings:
            if stated:
                self._told_by_facts.add(said.ticket_id)
            elif said.subject and not said.pk & POSITION_MASK:
                # The subject says it all, and is shown in the heading.
                text = defuse(said.text)
        if not text:
            return
        terms = set(words(text))
        if self._repeats(terms):
            return
        line = quote(_label(said, with_names, known.is_outdated(said, terms)), text)
        heading = self._headings.get(said.ticket_id)
        opened = [] if heading else [_heading(said)]
        if self._budget.spend(_HISTORY, *opened, line):
            self._headings[said.ticket_id] = heading or opened[0]
            self._note(terms, is_fix=said.solved)
            cited = CitedMessage(
                ticket_id=said.ticket_id,
                message_id=said.message_id,
                text=text,
                role=said.role,
                at=said.at,
                solved=said.solved,
                why=self._why(recalled.signals()) if self._explain else None,
            )
            self._history.append((said, line, cited))

    def _add_fix(self, fix: FoundResolution, *, may_cut: bool) -> None:
        terms = set(words(fix.solution))
        if self._repeats(terms) or any(shared_share(terms, own) >= _REPEAT for own in self._steps):
            return
        problem, solution = _gist(defuse(fix.problem)), defuse(fix.solution)
        confirmed = f", confirmed by {fix.confirmations}" if fix.confirmations else ""
        label = f"fix ({day(fix.last_seen_at)}{confirmed})"
        while not self._budget.spend(
            _FIXES, lines := f"{quote('problem', problem)}\n{quote(label, solution)}"
        ):
            if not may_cut or len(solution) <= _SHORTEST_FIX:
                return
            solution = shorten(solution, len(solution) * 4 // 5)
        self._note(terms, is_fix=True)
        cited = CitedResolution(
            id=fix.id,
            problem=problem,
            solution=solution,
            confirmations=fix.confirmations,
            why=self._why({"score": fix.score, **fix.signals}),
        )
        self._fixes.append((lines, cited))

    def _note(self, terms: set[str], *, is_fix: bool) -> None:
        self._shown_terms.append(terms)
        if is_fix and len(terms) >= _TERMS_OF_A_FIX:
            self._steps.append(terms)

    def _repeats(self, terms: set[str]) -> bool:
        least = max(_REPEAT * len(terms), 1)
        return any(len(terms & shown) >= least for shown in self._shown_terms)

    def _why(self, signals: Signals) -> Signals | None:
        return {name: round(value, 3) for name, value in signals.items()} if self._explain else None

    def _render(self) -> Context:
        """Tickets stand in order of relevance, and their messages in the order they were sent."""
        order = list(self._headings)
        self._history.sort(key=lambda entry: (order.index(entry[0].ticket_id), entry[0].pk))
        history = []
        for ticket_id, entries in groupby(self._history, key=lambda entry: entry[0].ticket_id):
            history += [self._headings[ticket_id], *(line for _, line, _ in entries)]
        sections = {
            _FACTS: [line for line, _ in self._facts],
            _HISTORY: history,
            _FIXES: [lines for lines, _ in self._fixes],
        }
        body = [line for title, lines in sections.items() if lines for line in (title, *lines)]
        return Context(
            context="\n".join([OPENING, *body, CLOSING]) if body else "",
            tokens=self._budget.used,
            facts=[cited for _, cited in self._facts],
            history=[cited for _, _, cited in self._history],
            resolutions=[cited for _, cited in self._fixes],
        )


def _gist(problem: str) -> str:
    """A long report opens with preamble, so a telling subject line says more than its start."""
    subject = subject_of(problem)
    is_enough = len(problem) > _PROBLEM_CHARACTERS and len(subject.split()) >= _WORDS_OF_A_SUBJECT
    return shorten(subject if is_enough else problem, _PROBLEM_CHARACTERS)


def _heading(said: Said) -> str:
    heading = ticket_heading(said.ticket_id, said.naive_at)
    subject = defuse(shorten(said.subject, _SUBJECT_CHARACTERS))
    return quote(heading, subject) if subject and said.subject not in said.text else heading


def _label(said: Said, with_names: bool, is_outdated: bool) -> str:
    name = first_name(said.author) if with_names else ""
    label = f"{said.role} {name}" if name.isalpha() and len(name) <= 20 else said.role
    return label + " (fix)" * said.solved + " (since changed)" * is_outdated
