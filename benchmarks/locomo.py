"""Evidence recall on LoCoMo's long conversations, and the tokens that a context saves."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import accumulate
from statistics import mean, median

from benchmarks.data import Record
from benchmarks.hindsight import Hindsight
from benchmarks.run import Run
from benchmarks.service import Service
from memory_service.recall.tokens import TokenCounter
from memory_service.settings import Settings

_TOP = 10
_BUDGET = 500
_WINDOW = 20


def measure(run: Run) -> Record:
    tickets, questions = run.records("locomo/tickets"), run.records("locomo/questions")
    tokens = TokenCounter(Settings().cache_dir)
    messages: dict[str, dict[str, Record]] = defaultdict(dict)
    for ticket in tickets:
        messages[ticket["customer"]["id"]] |= {said["id"]: said for said in ticket["messages"]}
    with run.loaded_service() as service:
        ours = [_ask(service, q, messages[q["customer_id"]], tokens) for q in questions]
    figures: Record = {
        "support_memory": _summary(ours) | _savings(ours, questions, messages, tokens)
    }
    for peer in filter(None, [run.lean, run.default]):
        peer.learn_conversations(tickets)
        figures[peer.name] = _summary(_ask_peer(peer, questions[:: peer.stride], tokens))
        if peer.stride > 1:
            figures["support_memory_same_sample"] = _summary(ours[:: peer.stride])
    return figures


def evidence_recall(evidence: Sequence[str], returned: Collection[str | None]) -> float:
    return mean(message_id in returned for message_id in evidence)


def is_half_shown(message: str, shown: str) -> bool:
    said, seen = (Counter(re.findall(r"\w+", text.lower())) for text in (message, shown))
    return 2 * (said & seen).total() >= said.total()


def _ask(
    service: Service, question: Record, messages: dict[str, Record], tokens: TokenCounter
) -> Record:
    customer, text = question["customer_id"], question["question"]
    found = service.post(f"/v1/customers/{customer}/search", {"query": text, "limit": _TOP})
    body = {"customer_id": customer, "message": text, "max_tokens": _BUDGET}
    response = service.http.post("/v1/context", json=body).raise_for_status()
    answer = response.json()
    cited: dict[str, str] = defaultdict(str)
    for item in answer["history"]:
        cited[item["message_id"]] += f" {item['text']}"
    shown = [
        message_id
        for message_id, excerpt in cited.items()
        if is_half_shown(messages[message_id]["text"], excerpt)
        and is_half_shown(messages[message_id]["text"], answer["context"])
    ]
    return {
        "search": evidence_recall(
            question["evidence"], [r["message_id"] for r in found["results"]]
        ),
        "context": evidence_recall(question["evidence"], shown),
        "tokens": tokens.count(answer["context"]),
        "seconds": response.elapsed.total_seconds(),
    }


def _ask_peer(peer: Hindsight, questions: Sequence[Record], tokens: TokenCounter) -> list[Record]:
    """Its context is its results in order, one a line, for as long as they fit the budget."""
    answers = peer.recall([(q["customer_id"], q["question"]) for q in questions])
    scores = []
    for question, (results, seconds) in zip(questions, answers, strict=True):
        ids = [result["document_id"] for result in results]
        used = accumulate(tokens.count(result["text"] + "\n") for result in results)
        fitting = [total for total in used if total <= _BUDGET]
        scores.append(
            {
                "search": evidence_recall(question["evidence"], ids[:_TOP]),
                "context": evidence_recall(question["evidence"], ids[: len(fitting)]),
                "tokens": max(fitting, default=0),
                "seconds": seconds,
            }
        )
    return scores


def _summary(scores: Sequence[Record]) -> Record:
    return {
        "questions": len(scores),
        "search_recall": mean(score["search"] for score in scores),
        "context_recall": mean(score["context"] for score in scores),
        "mean_tokens": mean(score["tokens"] for score in scores),
        "most_tokens": max(score["tokens"] for score in scores),
        "median_ms": 1000 * median(score["seconds"] for score in scores),
    }


def _savings(
    scores: Sequence[Record],
    questions: Sequence[Record],
    messages: dict[str, dict[str, Record]],
    tokens: TokenCounter,
) -> Record:
    windows = [list(messages[q["customer_id"]].values())[-_WINDOW:] for q in questions]
    bare = [[{"role": m["role"], "content": m["text"]} for m in window] for window in windows]
    spent = sum(score["tokens"] for score in scores)

    def saved(baselines: list[list[Record]]) -> float:
        return 1 - float(spent) / sum(tokens.count(json.dumps(window)) for window in baselines)

    return {"tokens_saved": saved(windows), "tokens_saved_against_role_and_text": saved(bare)}
