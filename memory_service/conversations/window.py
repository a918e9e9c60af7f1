"""The window: a conversation with its spent tool results pruned.

A result's fate depends only on the messages up to the moment it leaves, and a note is never
rewritten. So a pruned message is the same on every later turn, whether the caller sends the
original history again or the pruned one.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from memory_service.conversations import compact
from memory_service.conversations.messages import (
    Call,
    Count,
    Json,
    calls_of,
    count_tokens,
    is_instruction,
    is_result,
    text_of,
    texts_of,
)
from memory_service.conversations.notes import Mentions, is_note, write_note
from memory_service.conversations.routing import Handover, Router, routing_fields
from memory_service.conversations.team import Policy, Team

_NEVER = Policy()


@dataclass
class Result:
    index: int
    call: Call
    policy: Policy
    text: str
    """As the caller sent it."""
    spent: bool = False


@dataclass(frozen=True)
class Window:
    messages: list[Json]
    results: list[Result]
    agent: str | None
    handovers: int
    may_hand_over: bool

    def tokens_saved(self, count: Count) -> int:
        pairs = [(result.text, text_of(self.messages[result.index])) for result in self.results]
        return sum(
            count_tokens([before], count) - count_tokens([after], count)
            for before, after in pairs
            if before != after
        )


def build_window(
    messages: list[Json],
    team: Team,
    policies: Mapping[str, Policy],
    handovers: Iterable[Handover] = (),
) -> Window:
    """`policies` add to the team's, and win for a tool that both name."""
    return _Walk(messages, team, {**team.tools, **policies}).finish(handovers)


class _Walk:
    def __init__(self, messages: list[Json], team: Team, policies: dict[str, Policy]) -> None:
        self._messages = list(messages)
        self._team = team
        self._policies = policies
        self._router = Router(team)
        self._mentions = Mentions()
        self._calls: dict[str, Call] = {}
        self._results: list[Result] = []
        self._turn = 0
        self._due_at_turn: dict[int, list[Result]] = defaultdict(list)
        self._due_at_handover: list[Result] = []

    def finish(self, handovers: Iterable[Handover]) -> Window:
        hidden = defaultdict(list)
        for handover in handovers:
            hidden[handover.position].append(handover)
        # Instructions may change from turn to turn, so nothing here depends on them.
        spoken = [at for at, message in enumerate(self._messages) if not is_instruction(message)]
        for position, index in enumerate(spoken):
            if is_result(self._messages[index]):
                self._take_result(index)
            else:
                self._settle(hidden[position])
                self._take_speech(self._messages[index], hidden[position])
        self._settle(hidden[len(spoken)])
        for result in self._results:
            if not result.spent:
                self._rewrite(result, _shown(result))
        router = self._router
        return Window(
            self._messages, self._results, router.agent, router.handovers, router.may_hand_over
        )

    def _take_result(self, index: int) -> None:
        message = self._messages[index]
        unpaired = Call("", message.get("name") or "", "")
        call = self._calls.pop(message.get("tool_call_id") or "", unpaired)
        policy = self._policies.get(call.name) or self._policies.get("*") or _NEVER
        result = Result(index, call, policy, text_of(message))
        self._results.append(result)
        if policy.after_turns is not None:
            self._due_at_turn[self._turn + policy.after_turns].append(result)
        if policy.on_handoff:
            self._due_at_handover.append(result)
        if call is not unpaired:
            self._router.hear_result(call, result.text)

    def _take_speech(self, message: Json, hidden: list[Handover]) -> None:
        if message["role"] == "assistant":
            if self._router.hear_assistant(message):
                self._prune(self._due_at_handover)
            # Models reuse call ids, so a result answers the latest call that has its id.
            self._calls.update((call.id, call) for call in calls_of(message) if call.id)
            for handover in hidden:
                if handover.after_calls:
                    self._router.propose(handover.agent)
        elif message["role"] == "user":
            self._router.hear_customer(message)
            self._turn += 1
            self._prune(self._due_at_turn[self._turn])
        for text in texts_of(message):
            self._mentions.add(text)

    def _settle(self, hidden: list[Handover]) -> None:
        """Do what falls due between a run of results and the next message."""
        self._prune(self._due_at_turn[self._turn])
        handed_over = self._router.settle()
        for handover in hidden:
            if not handover.after_calls:
                self._router.propose(handover.agent)
                handed_over |= self._router.settle()
        if handed_over:
            self._prune(self._due_at_handover)

    def _prune(self, due: list[Result]) -> None:
        for result in due:
            if not result.spent:
                result.spent = True
                text = self._note_for(result)
                self._rewrite(result, text)
                self._mentions.add(text)
        due.clear()

    def _note_for(self, result: Result) -> str:
        if is_note(result.text):
            return result.text
        keep = [*result.policy.keep, *routing_fields(self._team, result.call.name)]
        note = write_note(result.text, keep, self._mentions)
        return min(_shown(result), note, key=len)

    def _rewrite(self, result: Result, text: str) -> None:
        if text != result.text:
            self._messages[result.index] = _with_text(self._messages[result.index], text)


def _shown(result: Result) -> str:
    """A result as it reads until it is pruned."""
    value = compact.read(result.text) if result.policy.compact else None
    return result.text if value is None else min(result.text, compact.write(value), key=len)


def _with_text(message: Json, text: str) -> Json:
    content = message.get("content")
    if not isinstance(content, list):
        return {**message, "content": text}
    first = next(part for part in content if isinstance(part.get("text"), str))
    others = [part for part in content if not isinstance(part.get("text"), str)]
    return {**message, "content": [{**first, "text": text}, *others]}
