"""Where each helpdesk is, and its credentials."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, HttpUrl, SecretStr

Vendor = Literal["zendesk", "intercom", "freshdesk", "chatwoot"]

_CONFIG = ConfigDict(
    use_attribute_docstrings=True, hide_input_in_errors=True, extra="forbid", frozen=True
)


class Account(BaseModel):
    model_config = _CONFIG

    url: HttpUrl
    """The helpdesk's address, without `/api`. Tickets are fetched from here only."""
    token: SecretStr
    """An API token that can read tickets."""
    webhook_secret: SecretStr | None = Field(None, min_length=8)
    """The secret that proves a webhook call. Without it, this helpdesk's calls are refused."""


class ZendeskAccount(Account):
    email: str | None = None
    """The admin whom the API token acts as. Without it, the token is an OAuth access token."""


class IntercomAccount(Account):
    url: HttpUrl = HttpUrl("https://api.intercom.io")
    """The API of the workspace's region. Conversations are fetched from here only."""


class ChatwootAccount(Account):
    account_id: int = Field(ge=1)
    """The number after `/accounts/` in Chatwoot's addresses."""


class HelpdeskSettings(BaseModel):
    model_config = _CONFIG

    zendesk: ZendeskAccount | None = None
    """A Zendesk Support account."""
    intercom: IntercomAccount | None = None
    """An Intercom workspace."""
    freshdesk: Account | None = None
    """A Freshdesk account."""
    chatwoot: ChatwootAccount | None = None
    """A Chatwoot account."""
