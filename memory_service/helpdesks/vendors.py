"""The adapter for a vendor's name."""

from typing import Any

from memory_service.errors import NotFound
from memory_service.helpdesks.base import Helpdesk
from memory_service.helpdesks.chatwoot import Chatwoot
from memory_service.helpdesks.freshdesk import Freshdesk
from memory_service.helpdesks.intercom import Intercom
from memory_service.helpdesks.settings import HelpdeskSettings
from memory_service.helpdesks.zendesk import Zendesk

_ADAPTERS: dict[str, type[Helpdesk[Any]]] = {
    "zendesk": Zendesk,
    "intercom": Intercom,
    "freshdesk": Freshdesk,
    "chatwoot": Chatwoot,
}


def find_helpdesk(helpdesks: HelpdeskSettings, vendor: str) -> Helpdesk[Any]:
    if vendor not in _ADAPTERS:
        raise NotFound(f"The helpdesk must be one of {', '.join(_ADAPTERS)}.")
    account = getattr(helpdesks, vendor)
    if account is None:
        raise NotFound(
            f"{vendor.title()} isn't set up: it needs {variable(vendor, 'url')}"
            f" and {variable(vendor, 'token')}."
        )
    return _ADAPTERS[vendor](account)


def variable(vendor: str, field: str) -> str:
    return f"SUPPORT_MEMORY_HELPDESKS__{vendor}__{field}".upper()
