"""Reads a helpdesk's finished tickets a page at a time, and remembers how far it came."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from memory_service.errors import Invalid, Unprocessable
from memory_service.fields import digest, now
from memory_service.helpdesks.api import Api
from memory_service.helpdesks.base import Helpdesk
from memory_service.importing.entries import Entry, Found, Rejected, Skipped
from memory_service.importing.patience import Patience

# Allows for the helpdesk's clock, and its search index, being behind.
_OVERLAP = timedelta(minutes=10)
_BEGINNING = datetime(2000, 1, 1, tzinfo=UTC)


class Bookmark(BaseModel):
    since: datetime = _BEGINNING
    started_at: datetime | None = None
    """When the unfinished pass began. The next pass takes what changed since then."""
    cursor: str | None = None
    missed: list[str] = []
    """Tickets that couldn't be fetched. The next run tries them once more."""

    @staticmethod
    def load(path: Path) -> Bookmark:
        try:
            return Bookmark.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return Bookmark()
        except ValidationError:
            raise Invalid(f"{path} is damaged. Delete it, or pass --since.") from None

    def describe(self) -> str:
        verb = "Resuming the import of" if self.cursor else "Fetching"
        if self.since == _BEGINNING:
            return f"{verb} every finished ticket."
        return f"{verb} finished tickets that changed since {self.since:%Y-%m-%d %H:%M} UTC."

    def save(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        draft.write_text(self.model_dump_json())
        draft.replace(path)


def bookmark_path(data_dir: Path, helpdesk: Helpdesk[Any], service_url: str | None) -> Path:
    """Another account, or another service, starts from the beginning."""
    account = helpdesk.account.model_dump_json(include={"url", "account_id"})
    route = digest(account, service_url or "")[:12]
    return data_dir / "imports" / f"{helpdesk.vendor}-{route}.json"


def read_helpdesk(
    helpdesk: Helpdesk[Any], start: Bookmark, patiently: Patience
) -> Iterator[Entry | Bookmark]:
    """Entries, and after each page the bookmark to save once they are stored."""
    started_at, cursor = start.started_at or now(), start.cursor
    missed: list[str] = []
    with helpdesk.connect() as api:
        previous = start.missed
        for remote_id in previous:
            yield _fetch(helpdesk, api, remote_id, patiently)
        while True:
            page = patiently(partial(helpdesk.list_finished, api, start.since, cursor))
            for remote_id in page.ids:
                # Pages can overlap.
                if remote_id not in previous:
                    entry = _fetch(helpdesk, api, remote_id, patiently)
                    if isinstance(entry, Rejected):
                        missed.append(remote_id)
                    yield entry
            if page.next_cursor is None:
                break
            if page.next_cursor == cursor:
                raise Unprocessable(f"{helpdesk.vendor.title()} keeps sending the same page.")
            previous, cursor = page.ids, page.next_cursor
            yield Bookmark(since=start.since, started_at=started_at, cursor=cursor, missed=missed)
    yield Bookmark(since=started_at - _OVERLAP, missed=missed)


def _fetch(helpdesk: Helpdesk[Any], api: Api, remote_id: str, patiently: Patience) -> Entry:
    place = f"ticket {remote_id}"
    try:
        ticket = patiently(partial(helpdesk.fetch, api, remote_id))
    except Unprocessable as error:
        return Rejected(place, error.detail)
    return Found(place, ticket) if ticket else Skipped()
