"""Hindsight's shapes. An option that isn't declared here is refused by name when it is set."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    field_validator,
    model_validator,
)

from memory_service.fields import Id, Line, Moment, Text
from memory_service.tickets.schemas import MAX_BATCH

GLOBAL_BANK = "global_resolutions"

Budget = Literal["low", "mid", "high"]
Trait = Annotated[int, Field(ge=1, le=5)]
Guidance = Annotated[Text, StringConstraints(max_length=20_000)]
# Leaves room for the bank's prefix in the ticket's id.
DocumentId = Annotated[Id, StringConstraints(max_length=230)]


def _refuse_if_set(value: object) -> object:
    if value:
        raise ValueError("this option isn't supported, and ignoring it would change the result")
    return value


def _include_world(types: list[str]) -> list[str]:
    if types and "world" not in types:
        raise ValueError("every memory here has the type `world`")
    return types


Types = Annotated[list[str], AfterValidator(_include_world)]
# Without tags, only `exact` filters anything.
TagsMatch = Literal["any", "all", "any_strict", "all_strict"]


class _Options(BaseModel):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Annotated[Any, AfterValidator(_refuse_if_set)]]

    @model_validator(mode="before")
    @classmethod
    def _null_as_unset(cls, options: Any) -> Any:
        if not isinstance(options, dict):
            return options
        return {name: value for name, value in options.items() if value is not None}


class BankProfile(BaseModel):
    mission: Guidance = ""
    reflect_mission: Guidance = ""
    background: Guidance = ""
    disposition_skepticism: Trait = 3
    disposition_literalism: Trait = 3
    disposition_empathy: Trait = 3


class BankOptions(_Options, BankProfile):
    name: Line | None = None
    # These are always on, so turning one off is what must be refused.
    enable_observations: Literal[True] = True
    enable_reranking: Literal[True] = True
    enable_temporal_retrieval: Literal[True] = True
    enable_text_search: Literal[True] = True


class Bank(BaseModel):
    bank_id: str
    name: str
    mission: str
    background: str
    disposition: dict[str, int]


class RetainItem(_Options):
    content: Text
    timestamp: Moment | None = None
    context: Line | None = None
    document_id: DocumentId | None = None
    tags: list[Id] = []
    update_mode: Literal["replace"] = "replace"
    resolve_entities: bool = Field(True, description="Has no effect without `entities`.")

    @field_validator("content", mode="before")
    @classmethod
    def _join_blocks(cls, content: Any) -> Any:
        if not isinstance(content, list):
            return content
        if not all(isinstance(b, dict) and isinstance(b.get("text"), str) for b in content):
            raise ValueError("only text blocks are supported")
        return "\n".join(block["text"] for block in content)

    @field_validator("timestamp", mode="before")
    @classmethod
    def _timeless(cls, timestamp: Any) -> Any:
        return None if timestamp == "unset" else timestamp


class RetainRequest(_Options):
    items: list[RetainItem] = Field(min_length=1, max_length=MAX_BATCH)
    in_background: bool = Field(False, alias="async")
    document_tags: list[Id] = []


class Retained(BaseModel):
    success: bool = True
    bank_id: str
    items_count: int
    in_background: bool = Field(serialization_alias="async")


class _Question(_Options):
    query: Text
    budget: Budget = "mid"
    tags_match: TagsMatch = "any"


class RecallIncludes(_Options):
    pass


class RecallRequest(_Question):
    max_tokens: int = Field(4096, ge=0)
    types: Types = []
    include: RecallIncludes = RecallIncludes()


class Memory(BaseModel):
    id: str
    text: str
    type: Literal["world"] = "world"
    document_id: str | None = None
    mentioned_at: datetime | None = None


class Recalled(BaseModel):
    results: list[Memory]


class ReflectIncludes(_Options):
    facts: dict[str, Any] | None = None


class ReflectRequest(_Question):
    context: Guidance = ""
    max_tokens: int | None = Field(None, ge=1)
    fact_types: Types = []
    include: ReflectIncludes = ReflectIncludes()


class Sources(BaseModel):
    memories: list[Memory]


class Reflection(BaseModel):
    text: str
    based_on: Sources | None


class ListOptions(_Options):
    q: Line | None = Field(None, description="Only memories that hold this text.")
    document_id: DocumentId | None = None
    type: Literal["world"] = "world"
    state: Literal["valid"] = "valid"
    tags_match: TagsMatch = "any"
    limit: int = Field(100, ge=0, le=10_000)
    offset: int = Field(0, ge=0, lt=2**31)


class MemoryPage(BaseModel):
    items: list[Memory]
    total: int
    limit: int
    offset: int


class BankDeleted(BaseModel):
    success: bool = True
