from typing import Any

from fastapi import APIRouter

from memory_service.customers.erasure import erase_customer
from memory_service.customers.export import export_customer
from memory_service.web.dependencies import Caller, Deleted, OwnCustomer, Wired

router = APIRouter(tags=["Customers"])


@router.get("/v1/customers/{customer_id}/export")
def export(customer_id: OwnCustomer, services: Wired, caller: Caller) -> dict[str, Any]:
    """Everything stored on the customer: facts, tickets, contributions and feedback."""
    return export_customer(services.ledger, customer_id, caller.actor)


@router.delete("/v1/customers/{customer_id}")
def erase(customer_id: OwnCustomer, services: Wired, caller: Caller) -> Deleted:
    """Erase the customer, and what the global store had from them alone."""
    erase_customer(services.ledger, customer_id, caller.actor)
    return Deleted(id=customer_id)
