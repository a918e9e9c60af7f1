"""The review queue and the store."""

from typing import Annotated

from fastapi import Form, Query, Response
from pydantic import BaseModel, BeforeValidator, Field

from memory_service.admin import actions, entries, export
from memory_service.admin import schemas as s
from memory_service.admin.tickets import TicketView, view_tickets
from memory_service.console.rendering import link, plural
from memory_service.console.routing import console_router
from memory_service.console.visit import SignedIn, Visit, redirect
from memory_service.errors import Conflict, Invalid, Unavailable
from memory_service.fields import Line
from memory_service.resolutions.review import Verdict
from memory_service.web.dependencies import PathId

router = console_router()

_REVIEWED_A_PAGE = 10
_DONE = {"approve": "Approved", "reject": "Rejected", "retire": "Retired", "restore": "Restored"}
_SAVED = {
    "published": "Saved and published.",
    "held": "Saved, and held for review.",
    "rejected": "Saved. It is still rejected.",
    "retired": "Saved. It is still retired.",
}


def _id_and_version(value: str) -> dict[str, str]:
    resolution_id, _, version = value.partition("@")
    return {"id": resolution_id, "version": version}


def _split_tags(fields: list[str]) -> list[str]:
    return [tag.strip() for field in fields for tag in field.split(",") if tag.strip()]


class StoreQuery(s.EntryQuery):
    limit: s.Limit = 25


class DecisionForm(BaseModel):
    verdict: Verdict
    entry: list[Annotated[s.Chosen, BeforeValidator(_id_and_version)]] = []
    reason: Line | None = None


class NewEntryForm(s.NewEntry):
    tags: Annotated[list[Line], BeforeValidator(_split_tags)] = Field([], max_length=200)


@router.get("/review")
def review_page(visit: SignedIn, offset: s.Offset = 0) -> Response:
    page = s.Page(limit=_REVIEWED_A_PAGE, offset=offset)
    queue = entries.review_queue(visit.services.ledger, page)
    if offset and not queue:
        return redirect(link("review"))
    return visit.show(
        "review.html",
        queue=queue,
        page=page,
        tickets=_first_sources(visit, queue),
        review_all=visit.services.settings.review_all,
    )


@router.get("/resolutions")
def store_page(visit: SignedIn, query: Annotated[StoreQuery, Query()]) -> Response:
    found = entries.list_entries(visit.services.ledger, visit.services.index, query)
    with visit.services.ledger.read() as db:
        counts = entries.count_entries(db)
    return visit.show("store.html", found=found, query=query, counts=counts)


@router.get("/resolutions/export")
def export_store(visit: SignedIn, query: Annotated[s.ExportQuery, Query()]) -> Response:
    return export.export_entries(visit.services.ledger, visit.services.index, query, visit.actor)


@router.get("/resolutions/new")
def new_entry_page(visit: SignedIn, problem: Line = "") -> Response:
    return visit.show("new_entry.html", draft={"problem": problem, "solution": "", "tags": []})


@router.post("/resolutions/new")
def write_entry(visit: SignedIn, form: Annotated[NewEntryForm, Form()]) -> Response:
    try:
        entry = actions.write(visit.services, form, visit.actor)
    except Unavailable as error:
        return visit.show("new_entry.html", error.status, draft=form, **_failed(error.detail))
    return _saved(visit, entry, form, to=link("resolutions", entry.id))


@router.post("/resolutions/decisions")
def decide_entries(visit: SignedIn, form: Annotated[DecisionForm, Form()]) -> Response:
    if not form.entry:
        raise Invalid("Select at least one entry first.")
    decisions = s.Decisions(verdict=form.verdict, resolutions=form.entry, reason=form.reason)
    outcome = actions.decide_many(visit.services, decisions, visit.actor)
    notice = f"{_DONE[form.verdict]} {plural(len(outcome.decided), 'entry', 'entries')}."
    if outcome.refused:
        left = f"Left {len(outcome.refused)} alone. {outcome.refused[0].detail}"
        return visit.done(f"{notice} {left}", tone="warn")
    return visit.done(notice)


@router.get("/resolutions/{resolution_id}")
def entry_page(visit: SignedIn, resolution_id: PathId) -> Response:
    return _show_entry(visit, resolution_id, 200, draft=None)


@router.post("/resolutions/{resolution_id}")
def edit_entry(visit: SignedIn, resolution_id: PathId, form: Annotated[s.Edit, Form()]) -> Response:
    try:
        entry = actions.edit(visit.services, resolution_id, form, visit.actor)
    except (Conflict, Unavailable) as error:
        failed = _failed(f"{error.detail} Your wording is kept in the form below.")
        return _show_entry(visit, resolution_id, error.status, draft=form, **failed)
    return _saved(visit, entry, form)


@router.post("/resolutions/{resolution_id}/merge")
def merge_entry(
    visit: SignedIn, resolution_id: PathId, form: Annotated[s.Merge, Form()]
) -> Response:
    kept = actions.merge(visit.services, resolution_id, form, visit.actor)
    return visit.done(f"Merged {resolution_id} into this entry.", to=link("resolutions", kept.id))


def _show_entry(visit: Visit, resolution_id: str, status: int, **values: object) -> Response:
    ledger = visit.services.ledger
    entry = entries.read_entry(ledger, resolution_id)
    return visit.show(
        "entry.html",
        status,
        entry=entry,
        tickets=_first_sources(visit, [entry]),
        similar=entries.similar_entries(ledger, visit.services.index, resolution_id),
        **values,
    )


def _first_sources(visit: Visit, shown: list[s.EntryDetail]) -> dict[str, TicketView]:
    ticket_ids = [entry.sources[0].ticket_id for entry in shown if entry.sources]
    return view_tickets(visit.services.ledger, ticket_ids, visit.actor)


def _saved(visit: Visit, entry: s.Entry, typed: s.Worded, to: str | None = None) -> Response:
    notice = _SAVED[entry.status]
    if (entry.problem, entry.solution) != (typed.problem, typed.solution):
        notice += " The anonymizer replaced part of your text."
        return visit.done(notice, tone="warn", to=link("resolutions", entry.id))
    return visit.done(notice, tone="warn" if entry.status == "held" else "good", to=to)


def _failed(notice: str) -> dict[str, str]:
    return {"tone": "bad", "notice": notice}
