"""What admins send, and the entries that they read."""

from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from memory_service.fields import Id, Line, Text
from memory_service.resolutions.review import Verdict
from memory_service.tickets.schemas import ResolutionStatus

MAX_PAGE = 1000
MAX_WORDING_CHARACTERS = 20_000

Sort = Literal[
    "match", "newest", "oldest", "last_seen", "confirmations", "helped", "failed", "served"
]
ExportFormat = Literal["csv", "jsonl"]

# A form sends a field that was left blank as an empty string.
Blankable = BeforeValidator(lambda value: None if value == "" else value)
Limit = Annotated[int, Field(ge=1, le=MAX_PAGE)]
Offset = Annotated[int, Field(ge=0, le=10**9)]
Search = Annotated[Line, StringConstraints(strip_whitespace=True, max_length=256)]
Term = Annotated[Line, StringConstraints(strip_whitespace=True, max_length=100, pattern=r"\w")]
Prose = Annotated[
    Text,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_WORDING_CHARACTERS),
    BeforeValidator(lambda text: text.replace("\r\n", "\n") if isinstance(text, str) else text),
]


class Described(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, from_attributes=True)


class Page(Described):
    limit: Limit = 100
    offset: Offset = 0


class EntryFilter(Described):
    status: Annotated[ResolutionStatus | None, Blankable] = None
    q: Search = ""
    """Words that must all occur, an exact "quoted text", or an entry's id."""
    tag: Search = ""


class EntryQuery(EntryFilter, Page):
    sort: Sort = "match"
    """`match` puts the best match first, or the newest if there are no words to match."""


class ExportQuery(EntryFilter):
    format: ExportFormat = "jsonl"


class Entry(Described):
    id: str
    status: ResolutionStatus
    version: int
    """Rises with each change of wording or status."""
    problem: str
    solution: str
    hold_reasons: list[str]
    doubtful: list[str]
    """Words that the anonymizer could neither clear nor remove."""
    decision_reason: str | None
    tags: list[str]
    by_hand: bool
    customers: int
    confirmations: int
    helped: int
    failed: int
    served: int
    created_at: datetime
    last_seen_at: datetime


class Entries(Described):
    resolutions: list[Entry]
    total: int
    """How many entries match, on all pages."""


class Source(Described):
    ticket_id: str
    customer_id: str
    message_ids: list[str]
    confirmed: bool
    at: datetime


class Version(Described):
    version: int
    problem: str
    solution: str
    replaced_at: datetime
    replaced_by: str


class EntryDetail(Entry):
    sources: list[Source]
    """Up to 100 tickets, first the one whose wording is shown."""
    versions: list[Version]
    """Wordings that an edit replaced, newest first."""


class Versioned(Described):
    version: int | None = None
    """The version that you read. If the entry has changed since, the answer is 409."""


class Decision(Versioned):
    reason: Annotated[Line | None, Blankable] = Field(None, examples=["Out of date"])


class Chosen(Versioned):
    id: Id


class Decisions(Described):
    verdict: Verdict
    resolutions: list[Chosen] = Field(min_length=1, max_length=MAX_PAGE)
    reason: Annotated[Line | None, Blankable] = None


class Refusal(Described):
    id: str
    detail: str


class Decided(Described):
    decided: list[str] = []
    refused: list[Refusal] = []


class Worded(Described):
    problem: Prose = Field(examples=["Large webhooks are refused with a 413."])
    solution: Prose = Field(examples=["Raise the body limit: express.json({ limit: '10mb' })."])


class NewEntry(Worded):
    tags: list[Id] = Field([], max_length=200)


class Edit(Worded, Versioned):
    pass


class Merge(Versioned):
    into: Id
    """The entry that stays."""


class Lesson(Described):
    term: Term = Field(examples=["Ledgerly"])
    keep: bool
    """True if the word is safe, false if it must always be removed."""


class Lessons(Described):
    terms: list[Lesson]


class Rechecked(Described):
    checked: int
    held: int
    """Entries that are newly held."""
    published: int
    """Entries that are no longer in doubt."""


class EventQuery(Described):
    action: Search = ""
    """An action such as `resolution.approve`, or a kind of object such as `resolution`."""
    actor: Search = ""
    """Part of a key's name or id."""
    object_id: Search = ""
    """The id of an entry, ticket, fact, key or customer."""
    since: Annotated[date | None, Blankable] = None
    until: Annotated[date | None, Blankable] = None
    """The last day to include, in UTC."""
    before: Search = ""
    """The `next` of the previous page."""
    limit: Limit = 100


class Event(Described):
    id: str
    at: datetime
    actor: str
    action: str
    object_id: str
    """For a customer, an opaque reference that means nothing once they are erased."""
    detail: dict[str, Any]
    hash: str


class Events(Described):
    events: list[Event]
    next: str | None
    """Pass it as `before` for older events. Null on the last page."""


class Verified(Described):
    events: int
    head: str
    """The last hash. Keep it elsewhere to detect a trail that was rewritten whole."""
