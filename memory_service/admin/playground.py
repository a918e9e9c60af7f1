"""A context call on an admin's behalf."""

import time

from memory_service.admin.customers import note_look
from memory_service.bootstrap import Services
from memory_service.recall.schemas import Context, ContextRequest


class Trial(Context):
    milliseconds: float
    known_customer: bool


def try_context(services: Services, request: ContextRequest, actor: str) -> Trial:
    is_known = note_look(services.ledger, request.customer_id, "customer.playground", actor)
    started = time.perf_counter()
    context = services.recall.context(request.model_copy(update={"explain": True}), counted=False)
    milliseconds = round((time.perf_counter() - started) * 1000, 1)
    return Trial(**dict(context), milliseconds=milliseconds, known_customer=is_known)
