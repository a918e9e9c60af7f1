from typing import Annotated

from fastapi import APIRouter, Depends, Query
from fastapi.concurrency import run_in_threadpool

from memory_service.customers.erasure import erase_customer
from memory_service.errors import Forbidden, Unavailable, Unprocessable
from memory_service.fields import new_id
from memory_service.hindsight import memories, profiles
from memory_service.hindsight import schemas as s
from memory_service.hindsight.documents import as_tickets
from memory_service.recall.schemas import ContextRequest
from memory_service.tickets.routes import await_ticket, submit
from memory_service.web.dependencies import Caller, PathId, Wired

router = APIRouter(prefix="/v1/default/banks/{bank_id}", tags=["Hindsight"])

_REFLECTED_TOKENS = {"low": 1000, "mid": 2000, "high": 4000}


async def _readable(bank_id: PathId, caller: Caller) -> str:
    if bank_id != s.GLOBAL_BANK:
        caller.require_customer(bank_id)
    return bank_id


ReadableBank = Annotated[str, Depends(_readable)]


async def _writable(bank_id: ReadableBank) -> str:
    if bank_id == s.GLOBAL_BANK:
        raise Forbidden(
            f"{s.GLOBAL_BANK} is read-only. Retain the conversation in its customer's bank, and"
            " its fix is anonymized and added. Admins remove entries in the console."
        )
    return bank_id


WritableBank = Annotated[str, Depends(_writable)]


@router.put("")
def create_bank(
    bank_id: ReadableBank, options: s.BankOptions, services: Wired, caller: Caller
) -> s.Bank:
    """Every bank exists already. This only sets how `reflect` answers."""
    changes = options.model_dump(include=set(s.BankProfile.model_fields), exclude_unset=True)
    if changes and bank_id == s.GLOBAL_BANK:
        caller.require_unconfined()
    profile = profiles.update_profile(services.ledger, bank_id, changes)
    return s.Bank(
        bank_id=bank_id,
        name=options.name or bank_id,
        mission=profiles.mission_of(profile),
        background=profile.background,
        disposition=profiles.disposition_of(profile),
    )


@router.delete("")
def delete_bank(bank_id: WritableBank, services: Wired, caller: Caller) -> s.BankDeleted:
    """Erase the customer."""
    erase_customer(services.ledger, bank_id, caller.actor)
    return s.BankDeleted()


@router.post("/memories")
async def retain(
    bank_id: WritableBank, request: s.RetainRequest, services: Wired, caller: Caller
) -> s.Retained:
    """Learn each document as a ticket. Unless `async` is set, it is searchable on return."""
    tickets = await run_in_threadpool(as_tickets, bank_id, request)
    waits = not request.in_background
    await run_in_threadpool(submit, services.ledger, tickets, caller, live=waits)
    for ticket in tickets if waits else ():
        report = await await_ticket(services.ledger, ticket.id)
        if report.status == "failed":
            raise Unprocessable(f"A document is stored but was not learned: {report.error}")
        if report.status != "done":
            cause = report.error or "The queue is long."
            raise Unavailable(f"The documents are stored but not yet searchable. {cause}")
    return s.Retained(bank_id=bank_id, items_count=len(request.items), in_background=not waits)


@router.post("/memories/recall")
def recall(bank_id: ReadableBank, request: s.RecallRequest, services: Wired) -> s.Recalled:
    """Search the customer's facts and history or, in the global bank, the published fixes."""
    return s.Recalled(results=memories.recall_memories(services, bank_id, request))


@router.get("/memories/list")
def list_memories(
    bank_id: ReadableBank, options: Annotated[s.ListOptions, Query()], services: Wired
) -> s.MemoryPage:
    """What `recall` searches, newest first."""
    with services.ledger.snapshot() as db:
        return memories.list_memories(db, bank_id, options)


@router.post("/reflect")
async def reflect(
    bank_id: ReadableBank, request: s.ReflectRequest, services: Wired
) -> s.Reflection:
    """The LLM's answer from the customer's context."""
    profile = await run_in_threadpool(profiles.read_profile, services.ledger, bank_id)
    question = ContextRequest(
        # A new customer's context holds only published fixes.
        customer_id=new_id("nobody") if bank_id == s.GLOBAL_BANK else bank_id,
        message=request.query,
        max_tokens=_REFLECTED_TOKENS[request.budget],
    )
    completion, context = await services.chat.answer(
        question,
        instructions=f"{profiles.instructions_of(profile)}\n{request.context}".strip(),
        max_tokens=request.max_tokens,
    )
    sources = s.Sources(memories=memories.cited_memories(bank_id, context))
    return s.Reflection(
        text=completion["choices"][0]["message"].get("content") or "",
        based_on=None if request.include.facts is None else sources,
    )
