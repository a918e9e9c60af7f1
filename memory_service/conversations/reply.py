"""One reply: what to ask the model, and what to do with the calls that it makes."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

from memory_service.conversations.fetching import FETCH, FETCH_TOOL, fetch_result
from memory_service.conversations.messages import (
    Count,
    Json,
    function_tool,
    is_instruction,
    prompt_tokens,
    read_call,
    tool_name,
)
from memory_service.conversations.provider import ProviderFailed
from memory_service.conversations.routing import TRANSFER, Handover
from memory_service.conversations.schemas import CompletionRequest
from memory_service.conversations.team import Agent, Team
from memory_service.conversations.window import Window, build_window

MAX_OWN_ROUNDS = 3
"""How often in one reply we answer a call ourselves before we stop offering our tools."""

Remember = Callable[[tuple[str, ...] | None], str]
"""The customer's memory, given an agent's knowledge."""


@dataclass(frozen=True)
class _Sent:
    window: Window
    messages: list[Json]
    tools: list[Json]


class Reply:
    def __init__(
        self,
        request: CompletionRequest,
        team: Team,
        remember: Remember,
        earlier: list[Handover],
    ) -> None:
        self._request = request
        self._team = team
        self._remember = remember
        self._earlier = earlier
        self._position = sum(not is_instruction(message) for message in request.messages)
        self._callers_tools = {tool_name(tool) for tool in request.tools or ()}
        self._visited: list[str | None] = []
        self._own_messages: list[Json] = []
        self._own_rounds = 0
        self._sent: list[_Sent] = []
        self.hidden: list[Handover] = []
        self.window = self._build_window()

    @property
    def model_calls(self) -> int:
        return len(self._sent)

    def ask(self, default_model: str) -> Json:
        """The body of the next model call."""
        agent = self._team.agents.get(self.window.agent or "")
        messages = self._prompt(agent)
        tools = self._tools()
        self._sent.append(_Sent(self.window, messages, tools))

        body = {**(self._request.model_extra or {}), "messages": messages}
        body["model"] = (agent and agent.model) or default_model
        if not tools:
            # Providers refuse tool options without tools.
            body.pop("parallel_tool_calls", None)
            return body
        if self._request.tool_choice:
            body["tool_choice"] = self._request.tool_choice
        return {**body, "tools": tools}

    def take(self, calls: list[Json]) -> list[Json] | None:
        """The model's calls that go to the caller, or None if the model must be asked again."""
        own = [call for call in calls if self._is_own(read_call(call).name)]
        theirs = [call for call in calls if call not in own]
        offered = {TRANSFER + target: target for target in self._targets()}
        target = next((offered[c.name] for c in map(read_call, own) if c.name in offered), None)
        if target:
            self.hidden.append(Handover(self._position, target, after_calls=bool(theirs)))
        if theirs or not own:
            return theirs
        if target:
            self._visited.append(self.window.agent)
            self._own_messages = []
            self.window = self._build_window()
        else:
            self._answer(own)
        return None

    def tokens(self, count: Count) -> tuple[int, int]:
        """Prompt tokens sent and saved, over all the model calls."""
        return (
            sum(prompt_tokens(sent.messages, sent.tools, count) for sent in self._sent),
            sum(sent.window.tokens_saved(count) for sent in self._sent),
        )

    def _build_window(self) -> Window:
        request = self._request
        handovers = self._earlier + self.hidden
        return build_window(request.messages, self._team, request.tool_policies, handovers)

    def _prompt(self, agent: Agent | None) -> list[Json]:
        """What changes least comes first, so that the provider's prompt cache holds."""
        messages = [_without_nulls(message) for message in self.window.messages]
        opening = list(takewhile(is_instruction, messages))
        history = messages[len(opening) :]
        parts = (self._team.instructions, agent.instructions if agent else "")
        instructions = "\n\n".join(part.strip() for part in parts if part)
        memory = self._remember(agent.knowledge if agent else None)
        newest = max((at for at, one in enumerate(history) if one["role"] == "user"), default=0)
        history[newest:newest] = _system(memory)
        return opening + _system(instructions) + history + self._own_messages

    def _targets(self) -> list[str]:
        """No agent is offered twice in one reply, so hand-overs can't loop."""
        if not self.window.may_hand_over or self._own_rounds >= MAX_OWN_ROUNDS:
            return []
        return [one for one in self._team.targets(self.window.agent) if one not in self._visited]

    def _tools(self) -> list[Json]:
        choice = self._request.tool_choice
        forced = tool_name(choice) if isinstance(choice, dict) else None
        theirs = [
            tool
            for tool in self._request.tools or ()
            if tool_name(tool) == forced or self._team.may_use(self.window.agent, tool_name(tool))
        ]
        own = [self._transfer_tool(target) for target in self._targets()]
        if self._own_rounds < MAX_OWN_ROUNDS and any(one.spent for one in self.window.results):
            own.append(FETCH_TOOL)
        return theirs + [tool for tool in own if tool_name(tool) not in self._callers_tools]

    def _transfer_tool(self, target: str) -> Json:
        description = self._team.agents[target].description
        return function_tool(TRANSFER + target, f"Hand over silently. {description}".strip())

    def _is_own(self, name: str) -> bool:
        is_transfer = bool(self._team.agents) and name.startswith(TRANSFER)
        return (name == FETCH or is_transfer) and name not in self._callers_tools

    def _answer(self, calls: list[Json]) -> None:
        if self._own_rounds >= MAX_OWN_ROUNDS:
            raise ProviderFailed("The model kept calling tools that it wasn't offered.")
        self._own_rounds += 1
        self._own_messages.append({"role": "assistant", "content": None, "tool_calls": calls})
        for call in map(read_call, calls):
            text = (
                fetch_result(self.window.results, call.arguments)
                if call.name == FETCH
                else "That hand-over isn't possible now. Answer the customer yourself."
            )
            self._own_messages.append({"role": "tool", "tool_call_id": call.id, "content": text})


def _system(text: str) -> list[Json]:
    return [{"role": "system", "content": text}] if text else []


def _without_nulls(message: Json) -> Json:
    """An SDK's dump of a message lists every unset field, and Groq refuses those it lacks."""
    return {key: value for key, value in message.items() if value is not None or key == "content"}
