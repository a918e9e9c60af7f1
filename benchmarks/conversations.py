"""Pruning, hand-overs, and the time added before the first token."""

import json
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import httpx

from benchmarks.data import Record, read_records
from benchmarks.service import Service, running_service
from examples.appointments.chat import converse
from examples.appointments.scripted import CUSTOMERS, TEAM_FILE, scripted_service
from memory_service.conversations.messages import Count, calls_of, prompt_tokens, texts_of
from memory_service.conversations.team import NEXT_AGENT, Team, load_team
from memory_service.recall.tokens import TokenCounter
from memory_service.settings import Settings
from tests.support.fake_llm import FakeLlm

POLICY = {"*": {"after_turns": 1, "compact": True}}

_MIN_NEEDED_CHARACTERS = 5
_TIMED_REQUESTS = 200


def measure_pruning(service: Service, conversations: Sequence[Record], count: Count) -> Record:
    """Replays each conversation up to each assistant message."""
    before = after = without_results = needed = kept = 0
    for history, answer in _replays(conversations):
        window = service.post("/v1/window", {"messages": history, "tools": POLICY})["messages"]
        spoken = [message for message in history if message["role"] != "tool"]
        before += prompt_tokens(history, [], count)
        after += prompt_tokens(window, [], count)
        without_results += prompt_tokens(spoken, [], count)
        for value in _string_arguments(answer):
            if _says(history, value) and not _says(spoken, value):
                needed += 1
                kept += _says(window, value)
    return {
        "tokens_saved": round(1 - after / before, 4),
        "share_of_tokens_in_tool_results": round(1 - without_results / before, 4),
        "needed_values": needed,
        "needed_values_kept": kept,
    }


def measure_first_token(service: Service, llm: FakeLlm, conversations: Sequence[Record]) -> Record:
    """Each request goes to the model directly, then through a service that knows the customer."""
    histories = [history for history, _ in _replays(conversations)]
    histories = histories[:: max(1, len(histories) // _TIMED_REQUESTS)]
    service.learn(
        [
            {"id": f"T-{number}", "customer": {"id": "u-1"}, "messages": record["messages"]}
            for number, record in enumerate(conversations[:20])
        ]
    )
    added, recalling = [], []
    with httpx.Client(base_url=llm.url) as direct:
        for history in histories:
            body = {"model": "m", "user": "u-1", "stream": True, "messages": history}
            through_us = _first_token_ms(service.http, {**body, "tool_policies": POLICY})
            added.append(through_us - _first_token_ms(direct, body))
            recalling.append(_context_ms(service, history))
    return {
        "requests": len(added),
        "added_median_ms": round(statistics.median(added), 1),
        "added_p95_ms": round(statistics.quantiles(added, n=20)[-1], 1),
        "context_call_alone_median_ms": round(statistics.median(recalling), 1),
    }


def measure_team(team_file: Path, count: Count) -> Record:
    """What the model is sent, tool definitions included, while both customers book a visit."""
    with scripted_service(team_file) as (service, client, llm):
        seen = 0
        for customer, lines in CUSTOMERS.items():
            messages = converse(client, customer, lines, show=lambda _: None)
            seen += sum(message["role"] == "assistant" for message in messages)
        handovers = service.get("/v1/admin/usage")["current"]["handovers"]
    tokens = sum(prompt_tokens(one["messages"], one.get("tools", []), count) for one in llm.bodies)
    return {
        "tokens": tokens,
        "model_calls": len(llm.bodies),
        "handovers": handovers,
        "model_calls_spent_on_handovers": len(llm.bodies) - seen,
    }


def with_supervisor(team: Team) -> str:
    """The same agents, with no pruning, and a supervisor that is asked only at a hand-over."""
    tables: list[tuple[str, Record]] = [
        (
            "[agents.supervisor]",
            {"instructions": "Choose who continues.", "both_ways": list(team.agents)},
        )
    ]
    for name, agent in team.agents.items():
        own = agent.model_dump(exclude={"hands_over_to", "both_ways"}, exclude_none=True)
        tables.append((f"[agents.{name}]", own))
    # A specialist returns to the supervisor for free wherever a tool would have routed it.
    routed = [(route.tool, route.field, list(route.to)) for route in team.routes]
    for tool, field, values in [*routed, ("save_contact", NEXT_AGENT, ["address"])]:
        targets = {f"to.{value}": "supervisor" for value in values}
        tables.append(("[[routes]]", {"tool": tool, "field": field, **targets}))
    lines = []
    for head, fields in [("", {"start": team.first, "instructions": team.instructions}), *tables]:
        lines += [head, *(f"{key} = {json.dumps(value)}" for key, value in fields.items())]
    return "\n".join(lines)


def compare_teams(count: Count) -> Record:
    direct = measure_team(TEAM_FILE, count)
    with tempfile.TemporaryDirectory() as folder:
        supervised_file = Path(folder, "team.toml")
        supervised_file.write_text(with_supervisor(load_team(TEAM_FILE)), encoding="utf-8")
        supervised = measure_team(supervised_file, count)
    fewer = round(1 - direct["tokens"] / supervised["tokens"], 4)
    return {"direct": direct, "supervised": supervised, "fewer_tokens": fewer}


def _replays(conversations: Sequence[Record]) -> Iterator[tuple[list[Record], Record]]:
    for conversation in conversations:
        for position, message in enumerate(conversation["messages"]):
            if message["role"] == "assistant":
                yield conversation["messages"][:position], message


def _string_arguments(message: Record) -> Iterator[str]:
    values = [json.loads(call.arguments) for call in calls_of(message)]
    for value in values:
        if isinstance(value, dict | list):
            values.extend(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, str) and len(value) >= _MIN_NEEDED_CHARACTERS:
            yield value


def _says(messages: list[Record], value: str) -> bool:
    return any(value in text for message in messages for text in texts_of(message))


def _first_token_ms(http: httpx.Client, body: Record) -> float:
    began = time.perf_counter()
    with http.stream("POST", "/v1/chat/completions", json=body) as response:
        lines = response.raise_for_status().iter_lines()
        arrivals = [time.perf_counter() for line in lines if '"OK"' in line]
    return (arrivals[0] - began) * 1000


def _context_ms(service: Service, history: list[Record]) -> float:
    said = [message["content"] for message in history if message["role"] == "user"]
    began = time.perf_counter()
    service.post("/v1/context", {"customer_id": "u-1", "message": said[-1]})
    return (time.perf_counter() - began) * 1000


def measure(data: Path) -> Record:
    conversations = read_records(data, "tool-calls/conversations")
    count = cache(TokenCounter(Settings().cache_dir).count)
    half = len(conversations) // 2
    with FakeLlm() as llm, running_service(llm_url=f"{llm.url}/v1", extractor="local") as service:
        figures = {
            "pruning_first_half": measure_pruning(service, conversations[:half], count),
            "pruning_second_half": measure_pruning(service, conversations[half:], count),
            "first_token": measure_first_token(service, llm, conversations),
        }
    return {**figures, "team": compare_teams(count)}
