from fastapi import APIRouter

from memory_service.facts import service
from memory_service.facts.schemas import Fact, Facts, FactWording
from memory_service.web.dependencies import Caller, Deleted, OwnCustomer, PathId, Wired

router = APIRouter(tags=["Customers"])


@router.get("/v1/customers/{customer_id}")
def get_facts(customer_id: OwnCustomer, services: Wired, history: bool = False) -> Facts:
    """The customer's current facts. `history` adds those that no longer hold."""
    with services.ledger.read() as db:
        return Facts(facts=service.list_facts(db, customer_id, history=history))


@router.post("/v1/customers/{customer_id}/facts", status_code=201)
def add_fact(customer_id: OwnCustomer, body: FactWording, services: Wired, caller: Caller) -> Fact:
    """Remember one fact. Adding the same text again changes nothing."""
    fact = service.add_fact(services.ledger, services.encoder, customer_id, body.text, caller.actor)
    services.indexer.await_changes()
    return fact


@router.put("/v1/customers/{customer_id}/facts/{fact_id}")
def correct_fact(
    customer_id: OwnCustomer, fact_id: PathId, body: FactWording, services: Wired, caller: Caller
) -> Fact:
    """Correct a current fact. Sending its ticket again doesn't undo this."""
    fact = service.correct_fact(
        services.ledger, services.encoder, customer_id, fact_id, body.text, caller.actor
    )
    services.indexer.await_changes()
    return fact


@router.delete("/v1/customers/{customer_id}/facts/{fact_id}")
def delete_fact(
    customer_id: OwnCustomer, fact_id: PathId, services: Wired, caller: Caller
) -> Deleted:
    """Delete a fact. Only a newer ticket that states it again brings it back."""
    service.delete_fact(services.ledger, customer_id, fact_id, caller.actor)
    return Deleted(id=fact_id)
