"""Ids, roles, flags and statuses as exports spell them. Each reader raises `ValueError`."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache, partial

from memory_service.tickets.schemas import Role

_LONGEST_NAME = 200
_BLANKS = {"", "-", "null", "none", "nan", "n/a", "#n/a", "\\n"}
_SPOILT_ID = re.compile(r"\d([.,]\d+)?E\+\d+|#(REF!|VALUE!|NAME\?|NUM!|DIV/0!|NULL!|#+)", re.I)
_WHOLE_NUMBER = re.compile(r"(\d+)\.0")

_YES = {"true", "t", "yes", "y", "1"}
_NO = {"false", "f", "no", "n", "0"}
_NOTE = re.compile("(agent|staff)?((private|internal)(note|comment|message|reply)?|note(and.+)?)")
_ROLES: dict[Role, set[str]] = {
    "customer": {"customer", "user", "enduser", "requester", "client", "contact", "lead"}
    | {"visitor", "incoming", "inbound"},
    "agent": {"agent", "assistant", "admin", "staff", "support", "supportagent", "operator"}
    | {"bot", "outgoing", "outbound"},
    "system": {"system", "developer"},
    "tool": {"tool", "function"},
}
_RESOLVED = {"resolved", "solved", "closed", "done", "completed"}
_UNRESOLVED = re.compile(
    "unresolved|unsolved|new|open|pending|snoozed|(on)?hold|inprogress|waiting"
)


def folded(text: str) -> str:
    """Without case, spacing and punctuation: `Ticket ID` and `ticket_id` are one."""
    return _fold(text[:_LONGEST_NAME])


@lru_cache(maxsize=1024)
def _fold(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def is_blank(cell: str) -> bool:
    """Databases and spreadsheets write a word where a value is missing."""
    return cell.strip().lower() in _BLANKS


def read_field[T](name: str, cell: str, reader: Callable[[str], T]) -> T:
    try:
        return reader(cell.strip())
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def read_id(cell: str) -> str:
    # Different customers would come to share the id, and so their memory.
    if _SPOILT_ID.fullmatch(cell):
        raise ValueError("a spreadsheet has spoilt this id. Format the column as text")
    return without_point(cell)


def read_role(cell: str) -> Role:
    word = folded(cell)
    for role, spellings in _ROLES.items():
        if word in spellings:
            return role
    if marks_note(cell):
        return "agent"
    raise ValueError("must be customer, agent, system or tool")


def marks_note(cell: str) -> bool:
    """Whether customers don't see a role or message type such as `Internal note`."""
    return _NOTE.fullmatch(folded(cell)) is not None


def _is_private(cell: str, *, yes_means_private: bool) -> bool:
    word = folded(without_point(cell))
    if word in _YES | _NO:
        return (word in _YES) == yes_means_private
    if marks_note(cell):
        return True
    if word in ("public", "external", "publicreply"):
        return False
    raise ValueError("must be true or false, yes or no, 1 or 0, or private or public")


def read_outcome(cell: str) -> str:
    word = folded(cell)
    if word in _RESOLVED:
        return "resolved"
    if _UNRESOLVED.match(word):
        return "unresolved"
    raise ValueError("must be resolved or unresolved, or a status such as solved, closed or open")


def read_tags(cell: str) -> list[str]:
    """Tags between commas, semicolons or bars, also in a list's brackets and quotes."""
    tags = (tag.strip(" \t\r\n\"'[]") for tag in re.split(r"[,;|\n]", cell))
    return [tag for tag in tags if tag]


def without_point(cell: str) -> str:
    whole = _WHOLE_NUMBER.fullmatch(cell)
    return whole[1] if whole else cell


PRIVACY_READERS: dict[str, Callable[[str], bool]] = {
    "private": partial(_is_private, yes_means_private=True),
    "public": partial(_is_private, yes_means_private=False),
    "type": marks_note,
}
"""The fields that can make a message private, each with the test of whether it does."""
