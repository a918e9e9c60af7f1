"""The only form in which text enters the global store."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select

from anonymization import Anonymizer, Identity, Rules, SafeText
from memory_service.encoder import Encoder
from memory_service.fields import digest
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import terms
from memory_service.resolutions.points import embed_resolution
from memory_service.tickets.schemas import Person, Ticket


@dataclass(frozen=True)
class Wording:
    problem: SafeText
    solution: SafeText
    vector: bytes

    def __post_init__(self) -> None:
        if not (isinstance(self.problem, SafeText) and isinstance(self.solution, SafeText)):
            raise TypeError("Global text must come from the anonymizer's gate")

    @property
    def hash(self) -> str:
        return digest(self.problem.text, self.solution.text)

    @property
    def hold_reasons(self) -> list[str]:
        return list(dict.fromkeys(self.problem.hold_reasons + self.solution.hold_reasons))

    @property
    def doubtful(self) -> list[str]:
        return list(dict.fromkeys(self.problem.doubtful + self.solution.doubtful))

    def columns(self) -> dict[str, Any]:
        """The columns that a resolution and a contribution share."""
        text = {"problem": self.problem.text, "solution": self.solution.text}
        return {**text, "vector": self.vector, "doubtful": self.doubtful}


class Scrubber:
    """The anonymizer under today's rules: the operator's file and what admins have taught."""

    def __init__(
        self, ledger: Ledger, anonymizer: Anonymizer, rules: Rules, encoder: Encoder
    ) -> None:
        self._ledger = ledger
        self._anonymizer = anonymizer
        self._rules = rules
        self._encoder = encoder

    def scrub(self, text: str, identity: Identity) -> SafeText:
        with self._ledger.read() as db:
            rules = self._todays_rules(db)
        return self._anonymizer.scrub(text, identity, rules)

    def wording(self, problem: str, solution: str, identity: Identity) -> Wording:
        safe = self.scrub(problem, identity), self.scrub(solution, identity)
        return Wording(*safe, embed_resolution(safe[0].text, safe[1].text, self._encoder))

    def _todays_rules(self, db: Connection) -> Rules:
        taught = db.execute(select(terms).order_by(terms.c.term)).all()
        return self._rules.extended(
            keep=tuple(row.term for row in taught if row.keep),
            remove=tuple(row.term for row in taught if not row.keep),
        )


def identity_in(*tickets: Ticket) -> Identity:
    """Everyone and everything that the tickets name outside their text."""
    authors = [message.author for ticket in tickets for message in ticket.messages]
    return identity_of([ticket.customer for ticket in tickets], authors)


def identity_of(people: Sequence[Person], authors: Sequence[str | None] = ()) -> Identity:
    def distinct(*values: str | None) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, values)))

    return Identity(
        names=distinct(*(person.name for person in people), *authors),
        emails=distinct(*(person.email for person in people)),
        organizations=distinct(*(person.organization for person in people)),
        ids=distinct(*(person.id for person in people)),
    )
