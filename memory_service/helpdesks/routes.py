"""Webhooks. A helpdesk proves its calls with a signature or secret, not with a key."""

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool

from memory_service.helpdesks.schemas import WebhookReceipt
from memory_service.helpdesks.settings import Vendor
from memory_service.helpdesks.webhooks import act_on, verify_call
from memory_service.web.dependencies import Wired

router = APIRouter(tags=["Helpdesks"])


@router.post("/webhooks/{vendor}")
async def receive_webhook(vendor: Vendor, request: Request, services: Wired) -> WebhookReceipt:
    """Take a helpdesk's signed event. A worker then fetches the ticket from the helpdesk."""
    event = verify_call(services.settings.helpdesks, vendor, request.headers, await request.body())
    if event is None:
        return WebhookReceipt(status="ignored")
    return WebhookReceipt(status=await run_in_threadpool(act_on, services.ledger, vendor, event))


@router.head("/webhooks/intercom", include_in_schema=False)
async def confirm_address() -> None:
    """Intercom sends this when the address is saved."""
