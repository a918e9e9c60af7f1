"""Fetches the ticket that a helpdesk's webhook named."""

from memory_service.errors import NotFound, Unavailable
from memory_service.helpdesks.settings import HelpdeskSettings
from memory_service.helpdesks.vendors import find_helpdesk
from memory_service.tickets.schemas import Ticket


def fetch_ticket(helpdesks: HelpdeskSettings, reference: str) -> Ticket | None:
    """The ticket for a reference such as `zendesk:12`, or None if there is nothing to learn."""
    vendor, _, remote_id = reference.partition(":")
    try:
        helpdesk = find_helpdesk(helpdesks, vendor)
    except NotFound as error:
        # The API has these settings and this worker lacks them, so the job waits for them.
        raise Unavailable(error.detail) from None
    with helpdesk.connect() as api:
        return helpdesk.fetch(api, remote_id)
