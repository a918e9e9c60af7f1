from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from anonymization.gate import MOST_CHARACTERS
from memory_service.fields import Id, Text
from memory_service.tickets.schemas import Person


class ResolutionQuery(BaseModel):
    query: Text = Field(examples=["large webhooks are rejected"])
    limit: int = Field(10, ge=1, le=100)
    tags: list[Id] | None = Field(
        None, max_length=200, description="Only fixes from tickets with one of these tags."
    )


class ResolutionResult(BaseModel):
    id: str
    problem: str
    solution: str
    score: float
    confirmations: int = Field(description="Customers who said that it worked.")


class ResolutionResults(BaseModel):
    results: list[ResolutionResult]


class Feedback(BaseModel):
    customer_id: Id = Field(examples=["u-17"])
    helped: bool


class FeedbackReceipt(BaseModel):
    id: str
    helped: bool


class AnonymizeRequest(BaseModel):
    text: Annotated[Text, StringConstraints(max_length=MOST_CHARACTERS)] = Field(
        examples=["Mara here: psql postgres://mara@db.example.net:5432/orders times out"]
    )
    customer: Person | None = None


class Removal(BaseModel):
    type: str
    start: int = Field(description="An offset in the text that was sent.")
    end: int


class Anonymized(BaseModel):
    text: str
    findings: list[Removal]
    hold_reasons: list[str]
