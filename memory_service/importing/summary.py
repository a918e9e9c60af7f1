"""What an import has read, in figures that can be checked against the source."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from memory_service.tickets.schemas import Ticket


@dataclass
class Summary:
    tickets: int = 0
    skipped: int = 0
    problems: int = 0
    messages: Counter[str] = field(default_factory=Counter)
    span: tuple[datetime, datetime] | None = None

    def count(self, ticket: Ticket) -> None:
        self.tickets += 1
        self.messages.update("private" if m.private else m.role for m in ticket.messages)
        times = [*(self.span or ()), *(m.at for m in ticket.messages if m.at)]
        if times:
            self.span = min(times), max(times)

    def lines(self) -> list[str]:
        read = f"Read {counted(self.tickets, 'ticket')}"
        if self.tickets:
            kinds = ", ".join(f"{n:,} {kind}" for kind, n in sorted(self.messages.items()))
            read += f" with {counted(self.messages.total(), 'message')} ({kinds})"
        if self.span:
            read += ", from {:%Y-%m-%d %H:%M} to {:%Y-%m-%d %H:%M} UTC".format(*self.span)
        lines = [f"{read}."]
        if self.skipped:
            lines.append(f"Skipped {self.skipped:,} unfinished or with nothing to learn.")
        if self.problems:
            lines.append(f"{counted(self.problems, 'problem')}, listed above.")
        return lines


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
