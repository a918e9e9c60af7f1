"""Which agent is active, worked out from the messages with no model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from memory_service.conversations.messages import Call, Json, text_of
from memory_service.conversations.notes import fields_of
from memory_service.conversations.team import NEXT_AGENT, Team

TRANSFER = "transfer_to_"

_DATA = re.compile(r'[{"].*', re.DOTALL)
_ESCAPE = re.compile(r"\\+(?:u([0-9a-fA-F]{4})|[nrt])?")
_FIELD = re.compile(r"""(?<![\w-])([\w-]++)["'\s]*+[:=]["'\s]*+(?=([\w-]{1,64}))""")


@dataclass(frozen=True)
class Handover:
    """One that a model chose inside a reply, and so is missing from the caller's messages."""

    position: int
    """How many messages, instructions aside, came before that reply."""
    agent: str
    after_calls: bool = False
    """The reply also called tools, and the hand-over follows their results."""


class Router:
    """Follows a conversation message by message."""

    def __init__(self, team: Team) -> None:
        self.agent = team.first
        self.handovers = 0
        self._team = team
        self._this_turn = 0
        self._by_tool: str | None = None
        self._by_model: str | None = None
        self._customer_fields: set[tuple[str, str]] = set()

    @property
    def may_hand_over(self) -> bool:
        return self._this_turn < self._team.max_handovers

    def hear_customer(self, message: Json) -> None:
        self._this_turn = 0
        self._customer_fields |= _fields_written_in(text_of(message))

    def hear_assistant(self, message: Json) -> bool:
        """A caller that runs the agents itself may name the speaker. True if that is a new one."""
        name = message.get("name")
        if not name or name == self.agent or (self._team.agents and name not in self._team.agents):
            return False
        previous, self.agent = self.agent, name
        self.handovers += previous is not None
        return previous is not None

    def hear_result(self, call: Call, text: str) -> None:
        if call.name.startswith(TRANSFER):
            self.propose(call.name.removeprefix(TRANSFER))
        elif self._by_tool is None and self._team.may_use(self.agent, call.name):
            self._by_tool = next(filter(self._allows, self._named_by(call, text)), None)

    def propose(self, agent: str) -> None:
        """A model's choice, which a tool's result overrules."""
        if self._by_model is None and self._allows(agent):
            self._by_model = agent

    def settle(self) -> bool:
        """Hand over to whoever was named, once parallel results are all in. True if it did."""
        target = self._by_tool or self._by_model
        self._by_tool = self._by_model = None
        if target is None or target == self.agent or not self.may_hand_over:
            return False
        self.agent = target
        self.handovers += 1
        self._this_turn += 1
        return True

    def _allows(self, agent: str) -> bool:
        return not self._team.agents or agent in (self.agent, *self._team.targets(self.agent))

    def _named_by(self, call: Call, text: str) -> Iterator[str]:
        routes = [route for route in self._team.routes if route.tool == call.name]
        if not routes and NEXT_AGENT not in text:
            return
        fields = fields_of(text)
        if named := self._own_value(fields, NEXT_AGENT, call):
            yield named
        for route in routes:
            if (value := self._own_value(fields, route.field, call)) in route.to:
                yield route.to[value]

    def _own_value(self, fields: Any, path: str, call: Call) -> str | None:
        """A field's value, unless the tool may only be repeating what it was told."""
        value = fields
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if not isinstance(value, str) or (path == NEXT_AGENT and value in ("null", "false")):
            return None
        pair = _fields_written_in(f"{{{key}: {value}}}")
        echoed = pair & self._customer_fields or pair & _fields_written_in(call.arguments)
        return None if echoed else value


def routing_fields(team: Team, tool: str) -> list[str]:
    """A note keeps these, so that a pruned history leads to the same agent."""
    return [NEXT_AGENT, *(route.field for route in team.routes if route.tool == tool)]


def _fields_written_in(text: str) -> set[tuple[str, str]]:
    """The `name: value` pairs from a text's first brace or quote on, however they are escaped."""
    data = _DATA.search(text)
    if data is None:
        return set()
    plain = _ESCAPE.sub(lambda match: chr(int(match[1], 16)) if match[1] else " ", data.group())
    return set(_FIELD.findall(plain.casefold()))
