"""What a helpdesk is told about its call."""

from typing import Literal

from pydantic import BaseModel, Field

Outcome = Literal["queued", "deleted", "ignored", "replayed"]


class WebhookReceipt(BaseModel):
    status: Outcome = Field(examples=["queued"])
