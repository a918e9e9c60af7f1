from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from memory_service.fields import Line

FactText = Annotated[Line, StringConstraints(strip_whitespace=True, max_length=500, pattern=r"\w")]


class Fact(BaseModel):
    id: str
    text: str
    ticket_id: str | None = Field(description="Null for a fact that was added over HTTP.")
    message_id: str | None
    since: datetime
    until: datetime | None = Field(description="When it stopped holding. Null while current.")
    confirmations: int = Field(description="The number of tickets that stated it.")


class Facts(BaseModel):
    facts: list[Fact]


class FactWording(BaseModel):
    text: FactText = Field(examples=["Prefers a call to e-mail"])
