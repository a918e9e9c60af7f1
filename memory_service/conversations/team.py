"""The team file: agents, whom they hand over to, routing rules and pruning policies."""

import tomllib
from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from memory_service.errors import Invalid
from memory_service.faults import describe_faults
from memory_service.fields import Id

NEXT_AGENT = "next_agent"
"""The top-level field in which any tool's result may name the next agent."""

# It becomes part of a tool's name, which providers limit to 64 such characters.
AgentName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,50}$")]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class Policy(_Strict):
    """When a tool's result leaves the window. By default it never does."""

    after_turns: int | None = Field(None, ge=0)
    """Prune it once this many customer messages follow it."""
    on_handoff: bool = False
    """Prune it at the next hand-over."""
    compact: bool = False
    """Until then, write a JSON result in fewer tokens."""
    keep: list[Id] = Field([], max_length=100)
    """Fields that its note keeps whole: names at any depth, or paths such as `warranty.ends`."""

    @property
    def prunes(self) -> bool:
        return self.after_turns is not None or self.on_handoff


class Agent(_Strict):
    instructions: str = Field(min_length=1)
    description: str = ""
    """Tells the other agents when to hand over to this one."""
    tools: list[str] = []
    knowledge: tuple[Id, ...] | None = Field(None, max_length=100)
    """The ticket tags whose resolutions it gets. By default it gets all."""
    hands_over_to: list[str] = []
    both_ways: list[str] = []
    model: str | None = None


class Route(_Strict):
    tool: str
    field: str
    """A field of the tool's result, or a dotted path from its top."""
    to: dict[str, str] = Field(min_length=1)
    """The next agent for each value of the field."""


class Team(_Strict):
    """A team without agents is one assistant, run by the caller's own instructions."""

    start: str | None = None
    instructions: str = ""
    max_handovers: int = Field(5, ge=1, le=20)
    agents: dict[AgentName, Agent] = {}
    routes: list[Route] = []
    tools: dict[str, Policy] = {}

    @property
    def first(self) -> str | None:
        return self.start or next(iter(self.agents), None)

    def targets(self, name: str | None) -> list[str]:
        """The agents that this one may hand over to."""
        if name not in self.agents:
            return []
        own = self.agents[name]
        return [
            other
            for other, agent in self.agents.items()
            if other in own.hands_over_to or other in own.both_ways or name in agent.both_ways
        ]

    def may_use(self, name: str | None, tool: str) -> bool:
        """A tool that no agent lists is everyone's."""
        owners = [owner for owner, agent in self.agents.items() if tool in agent.tools]
        return not owners or name in owners

    @model_validator(mode="after")
    def _check_agents(self) -> Self:
        if self.start is not None:
            self._require_agent(self.start, "start")
        for name, agent in self.agents.items():
            for target in agent.hands_over_to + agent.both_ways:
                self._require_agent(target, f"agents.{name}")
                if target == name:
                    raise ValueError(f"agents.{name} hands over to itself")
        reached = [self.first]
        for source in reached:
            reached += [target for target in self.targets(source) if target not in reached]
        if stranded := [name for name in self.agents if name not in reached]:
            raise ValueError(f"no hand-over leads from {self.first!r} to {stranded[0]!r}")
        return self

    @model_validator(mode="after")
    def _check_routes(self) -> Self:
        for position, route in enumerate(self.routes):
            users = [name for name, agent in self.agents.items() if route.tool in agent.tools]
            if not users:
                raise ValueError(f"routes.{position}: no agent lists the tool {route.tool!r}")
            for target in route.to.values():
                self._require_agent(target, f"routes.{position}")
                if not any(target in (user, *self.targets(user)) for user in users):
                    raise ValueError(
                        f"routes.{position}: no agent with {route.tool!r}"
                        f" may hand over to {target!r}"
                    )
        return self

    def _require_agent(self, name: str, place: str) -> None:
        if name not in self.agents:
            raise ValueError(f"{place} names {name!r}, which is not one of {list(self.agents)}")


def load_team(path: Path | None) -> Team:
    if path is None:
        return Team()
    try:
        return Team.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise Invalid(f"The team file {path} can't be read: {error}") from error
    except ValidationError as error:
        raise Invalid(f"The team file {path} is invalid: {describe_faults(error)}") from error
