"""What every adapter offers, and what they share."""

import hmac
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Annotated, ClassVar, Literal

import httpx
from pydantic import AfterValidator, TypeAdapter, ValidationError

from memory_service.errors import Unauthorized, Unprocessable
from memory_service.faults import describe_faults
from memory_service.fields import Id, Moment, now
from memory_service.helpdesks.api import Api
from memory_service.helpdesks.settings import Account, Vendor
from memory_service.tickets.schemas import MAX_MESSAGES, Customer, Message, Ticket

SIGNATURE_LIFE = timedelta(minutes=5)
_TIMEOUT_SECONDS = 20
_MOMENT: TypeAdapter[datetime] = TypeAdapter(Moment)


def _fit_for_a_path(value: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", value):
        raise ValueError("a helpdesk's id holds up to 64 letters, digits, hyphens and underscores")
    return value


RemoteId = Annotated[Id, AfterValidator(_fit_for_a_path)]
_REMOTE_ID: TypeAdapter[str] = TypeAdapter(RemoteId)

Action = Literal["learn", "relearn", "forget", "erase"]
"""`relearn` forgets a ticket before it is fetched again. `erase` is about a customer."""


@dataclass(frozen=True)
class Event:
    action: Action
    remote_id: str
    delivery: bytes | None
    """The same for a replay and for nothing else. None if the helpdesk gives no such thing."""


@dataclass(frozen=True)
class Listing:
    ids: list[str]
    next_cursor: str | None


class Helpdesk[AccountT: Account](ABC):
    vendor: ClassVar[Vendor]

    def __init__(self, account: AccountT) -> None:
        self.account = account

    @abstractmethod
    def read_event(self, headers: Mapping[str, str], body: bytes, secret: bytes) -> Event | None:
        """What a webhook call asks for, if anything. Raises `Unauthorized` unless it is proven."""

    @abstractmethod
    def _credentials(self, token: str) -> dict[str, str]:
        """The headers of every API call."""

    @abstractmethod
    def _fetch(self, api: Api, remote_id: str) -> Ticket | None: ...

    @abstractmethod
    def _list(self, api: Api, since: datetime, cursor: str | None) -> Listing: ...

    @contextmanager
    def connect(self) -> Iterator[Api]:
        credentials = self._credentials(self.account.token.get_secret_value())
        with httpx.Client(
            base_url=str(self.account.url),
            headers={"Accept": "application/json", **credentials},
            timeout=_TIMEOUT_SECONDS,
        ) as client:
            yield Api(self.vendor.title(), client)

    def fetch(self, api: Api, remote_id: str) -> Ticket | None:
        """The whole ticket, or None if it is unfinished, spam or without text."""
        with self._understood():
            return self._fetch(api, _REMOTE_ID.validate_python(remote_id))

    def list_finished(self, api: Api, since: datetime, cursor: str | None) -> Listing:
        """One page of the finished tickets that changed since then."""
        with self._understood():
            return self._list(api, since, cursor)

    @contextmanager
    def _understood(self) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            faults = describe_faults(error)
            raise Unprocessable(f"{self.vendor.title()}'s data can't be used: {faults}") from None


def own_id(vendor: Vendor, remote_id: str) -> str:
    """Two helpdesks may both have a ticket or a customer 123."""
    return f"{vendor}:{remote_id}"


def finished_ticket(
    vendor: Vendor,
    remote_id: str,
    customer: Customer,
    messages: Iterable[Message],
    *,
    subject: str | None,
    tags: Iterable[str],
    closed_at: datetime | None = None,
    solved: bool = True,
) -> Ticket | None:
    """Our ticket, from parts that still carry the helpdesk's ids."""
    written = [message for message in messages if message.text.strip()]
    if not written:
        return None
    return Ticket(
        id=own_id(vendor, remote_id),
        customer=customer.model_copy(update={"id": own_id(vendor, customer.id)}),
        subject=subject or None,
        tags=list(tags),
        outcome="resolved" if solved else "unresolved",
        closed_at=closed_at or written[-1].at,
        messages=written,
    )


def thread_pages(page_size: int) -> Iterator[int]:
    """Page numbers for one ticket's messages. They run out, even if the helpdesk's pages don't."""
    yield from range(1, MAX_MESSAGES // page_size + 2)
    raise Unprocessable(f"The ticket has more than {MAX_MESSAGES:,} messages.")


def require_proof(headers: Mapping[str, str], name: str, expected: bytes) -> None:
    if not hmac.compare_digest(headers.get(name, "").encode(), expected):
        raise Unauthorized(f"The {name} header is missing or wrong.")


def require_recent(timestamp: str) -> None:
    try:
        age = now() - _MOMENT.validate_python(timestamp)
    except ValidationError:
        raise Unauthorized("The signature's timestamp is missing or unreadable.") from None
    if abs(age) > SIGNATURE_LIFE:
        raise Unauthorized("The signature's timestamp is too far from this server's clock.")
