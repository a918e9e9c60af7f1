"""The figures of the last days."""

from collections import Counter, defaultdict
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated

from pydantic import Field, computed_field
from sqlalchemy import select

from memory_service.admin.entries import count_entries
from memory_service.admin.schemas import Described
from memory_service.admin.unsolved import Unsolved, find_unsolved
from memory_service.conversations.usage import summarize_usage
from memory_service.fields import now
from memory_service.index.base import Index
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import counters
from memory_service.tickets.schemas import TicketCounts
from memory_service.tickets.status import count_tickets

Days = Annotated[int, Field(ge=1, le=366)]

_REMOVED = "removed."
_FROM_USAGE = {"tokens_sent", "tokens_saved", "self_served", "escalated"}


class Activity(Described):
    tickets: int = 0
    taught_nothing: int = 0
    """Tickets that gave neither a fact nor a fix."""
    failures: int = 0
    llm_tokens: int = 0
    entries_published: int = 0
    """Tickets whose fix went to a published entry."""
    entries_held: int = 0
    questions: int = 0
    questions_with_fix: int = 0
    feedback_helped: int = 0
    feedback_failed: int = 0
    tokens_sent: int = 0
    tokens_saved: int = 0
    self_served: int = 0
    escalated: int = 0

    @computed_field  # type: ignore[prop-decorator]
    @property
    def fix_rate(self) -> float | None:
        return self.questions_with_fix / self.questions if self.questions else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def self_service_rate(self) -> float | None:
        ended = self.self_served + self.escalated
        return self.self_served / ended if ended else None


class Overview(Described):
    tickets: TicketCounts
    resolutions: dict[str, int]
    """Entries by status, today."""
    totals: Activity
    days: dict[date, Activity]
    """Every UTC day of the period, oldest first."""
    removed: dict[str, int]
    """Personal data that was removed from fixes, by kind, commonest first."""
    unsolved: list[Unsolved]


def survey(ledger: Ledger, index: Index, days: int) -> Overview:
    period = [now().date() - timedelta(days=back) for back in reversed(range(days))]
    start = datetime.combine(period[0], time.min, UTC)
    daily: dict[date, Counter[str]] = defaultdict(Counter)
    removed: Counter[str] = Counter()
    with ledger.snapshot() as db:
        for day, name, value in db.execute(select(counters).where(counters.c.day >= period[0])):
            if name.startswith(_REMOVED):
                removed[name.removeprefix(_REMOVED)] += value
            else:
                daily[day][name.replace(".", "_")] = value
        for usage in summarize_usage(db, start, now()).days:
            daily[usage.day].update(usage.model_dump(include=_FROM_USAGE))
        return Overview(
            tickets=count_tickets(db),
            resolutions=count_entries(db),
            totals=Activity(**sum(daily.values(), Counter())),
            days={day: Activity(**daily[day]) for day in period},
            removed=dict(removed.most_common()),
            unsolved=find_unsolved(db, index, start),
        )
