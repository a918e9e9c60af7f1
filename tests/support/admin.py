"""The application in the test's own process, and tickets that reliably teach a fix."""

from fastapi.testclient import TestClient

from memory_service.keys.service import create_key
from memory_service.web.app import create_app
from tests.support.tickets import ticket

WEBHOOKS = (
    "Large webhooks fail with a 413 error.",
    "Set the body limit to 10mb in the server settings and restart.",
)
INVOICES = (
    "The invoice PDF downloads as a blank page.",
    "Turn off the ad blocker for the billing page, then download the invoice again.",
)
CALENDAR = (
    "Calendar sync stopped and shows no new events.",
    "Disconnect the calendar under Integrations, then connect it again.",
)
MARKUP = "<img src=x onerror=\"document.title='run'\"><script>document.title='run'</script>"


def solved(id, customer_id, texts, **fields):
    return ticket(id, customer_id, *texts, "That fixed it, thanks!", **fields)


def admin_client(store, name="reviewer"):
    """A client with a new admin key, which is at `.key` and `.key_id`."""
    # No committer runs beside a `Store`, so whoever would wait for it does its work.
    store.indexer.await_changes = store.indexer.catch_up
    key_id, key = create_key(store.ledger, name=name, role="admin", actor="test")
    client = TestClient(create_app(store.services), headers={"Authorization": f"Bearer {key}"})
    client.key_id, client.key = key_id, key
    return client
