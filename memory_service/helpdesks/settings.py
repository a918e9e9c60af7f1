"""Where each helpdesk is, and its credentials."""

from pydantic import BaseModel


class HelpdeskSettings(BaseModel):
    pass
