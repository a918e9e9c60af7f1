"""Teaching the anonymizer."""

from typing import Annotated

from fastapi import Form, Response

from memory_service.admin import actions
from memory_service.admin.schemas import Lesson, Rechecked, Term
from memory_service.console.rendering import plural
from memory_service.console.routing import console_router
from memory_service.console.visit import SignedIn

router = console_router()


@router.get("/words")
def words_page(visit: SignedIn) -> Response:
    return visit.show("words.html", lessons=actions.list_lessons(visit.services.ledger).terms)


@router.post("/words")
def teach_word(visit: SignedIn, lesson: Annotated[Lesson, Form()]) -> Response:
    outcome = actions.teach(visit.services, lesson, visit.actor)
    taught = "The word is now safe." if lesson.keep else "The word will always be removed."
    return visit.done(f"{taught} {_summary(outcome)}")


@router.post("/words/forget")
def forget_word(visit: SignedIn, term: Annotated[Term, Form()]) -> Response:
    outcome = actions.forget(visit.services, term, visit.actor)
    return visit.done(f"The word is forgotten. {_summary(outcome)}")


@router.post("/rescan")
def rescan_entries(visit: SignedIn) -> Response:
    return visit.done(_summary(actions.rescan_store(visit.services, visit.actor)))


def _summary(outcome: Rechecked) -> str:
    checked = plural(outcome.checked, "entry", "entries")
    return f"Checked {checked}: {outcome.published:,} published, {outcome.held:,} newly held."
