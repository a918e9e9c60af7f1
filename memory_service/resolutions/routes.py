from fastapi import APIRouter

from memory_service.recall.query import parse_query
from memory_service.resolutions.feedback import give_feedback
from memory_service.resolutions.schemas import (
    Anonymized,
    AnonymizeRequest,
    Feedback,
    FeedbackReceipt,
    ResolutionQuery,
    ResolutionResults,
)
from memory_service.resolutions.wording import identity_of
from memory_service.web.dependencies import Caller, PathId, Unconfined, Wired

router = APIRouter(tags=["Resolutions"])


@router.post("/v1/resolutions/search")
def search_resolutions(body: ResolutionQuery, services: Wired) -> ResolutionResults:
    """Published fixes, best first."""
    query = parse_query(body.query, services.encoder)
    found = services.resolution_search.search(query, limit=body.limit, tags=body.tags)
    return ResolutionResults.model_validate({"results": found}, from_attributes=True)


@router.post("/v1/resolutions/{resolution_id}/feedback")
def feedback(
    resolution_id: PathId, body: Feedback, services: Wired, caller: Caller
) -> FeedbackReceipt:
    """Say whether a fix helped. A customer has one voice on each fix, and may change it."""
    caller.require_customer(body.customer_id)
    give_feedback(services.ledger, resolution_id, body.customer_id, helped=body.helped)
    return FeedbackReceipt(id=resolution_id, helped=body.helped)


@router.post("/v1/anonymize")
def anonymize(body: AnonymizeRequest, services: Wired, _caller: Unconfined) -> Anonymized:
    """The scrubbing that every resolution gets. Nothing is stored."""
    identity = identity_of([body.customer] if body.customer else [])
    safe = services.scrubber.scrub(body.text, identity)
    return Anonymized.model_validate(safe, from_attributes=True)
