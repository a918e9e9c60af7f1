"""Does a new question find the earlier thread that a forum helper linked to?"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from statistics import mean

from benchmarks.data import Record
from benchmarks.hindsight import Hindsight
from benchmarks.run import Run
from benchmarks.service import Service
from memory_service.recall.tokens import TokenCounter
from memory_service.settings import Settings

TOP = 3
# Hindsight refuses a query of more than 500 tokens.
_PEER_QUERY_CHARACTERS = 1400


def measure(run: Run) -> Record:
    threads, questions = run.records("forum/tickets"), run.records("forum/questions")
    tokens = TokenCounter(Settings().cache_dir)
    with run.loaded_service() as service:
        behind = _threads_by_entry(service, threads)
        found = [
            service.post("/v1/resolutions/search", {"query": q["question"], "limit": TOP})[
                "results"
            ]
            for q in questions
        ]
        off_topic = _share_with_a_fix(service, run.records("forum/off_topic"))
        on_topic = _share_with_a_fix(service, questions)
    published = {thread for merged in behind.values() for thread in merged}
    entries = {
        entry["id"]: f"{entry['problem']}\n{entry['solution']}" for r in found for entry in r
    }
    returned = [[t for entry in results for t in behind.get(entry["id"], ())] for results in found]
    figures: Record = {
        "support_memory": {
            "hit_at_3": hits_per_thread(questions, returned),
            "linked_threads_published": hits_per_thread(questions, [published] * len(questions)),
            "threads_published": len(published) / len(threads),
            "entries": len(behind),
            "largest_merge": max(map(len, behind.values()), default=0),
            "mean_tokens_of_returned_entries": mean(map(tokens.count, entries.values())),
            "off_topic_without_a_fix": 1 - off_topic,
            "on_topic_with_a_fix": on_topic,
        }
    }
    if run.lean:
        returned = _ask_peer(run.lean, threads, run.records("forum/solutions"), questions)
        figures[run.lean.name] = {"hit_at_3": hits_per_thread(questions, returned)}
    return figures


def hits_per_thread(questions: Sequence[Record], returned: Sequence[Collection[str]]) -> float:
    """Each linked thread counts once, however many questions were sent to it."""
    hits = defaultdict(list)
    for question, threads in zip(questions, returned, strict=True):
        for linked in question["tickets"]:
            hits[linked].append(linked in threads)
    return mean(mean(found) for found in hits.values())


def _threads_by_entry(service: Service, threads: Sequence[Record]) -> dict[str, list[str]]:
    behind = defaultdict(list)
    for thread in threads:
        entry = service.get(f"/v1/tickets/{thread['id']}")["resolution"]
        if entry and entry["status"] == "published":
            behind[entry["id"]].append(thread["id"])
    return behind


def _share_with_a_fix(service: Service, questions: Sequence[Record]) -> float:
    asked = [{"customer_id": "newcomer", "message": q["question"]} for q in questions]
    return mean(bool(service.post("/v1/context", body)["resolutions"]) for body in asked)


def _ask_peer(
    peer: Hindsight,
    threads: Sequence[Record],
    solutions: Sequence[Record],
    questions: Sequence[Record],
) -> list[list[str]]:
    """It has no extractor without an LLM, so it is handed each question and marked solution."""
    marked = {solution["message_id"] for solution in solutions}
    items = []
    for thread in threads:
        opening, *replies = thread["messages"]
        kept = [opening, *(reply for reply in replies if reply["id"] in marked)]
        text = re.sub(r"<[^>]+>", " ", "\n".join(message["text"] for message in kept))
        items.append({"content": f"{thread['subject']}\n{text}", "document_id": thread["id"]})
    peer.retain("forum", items)
    answers = peer.recall([("forum", q["question"][:_PEER_QUERY_CHARACTERS]) for q in questions])
    return [list(dict.fromkeys(r["document_id"] for r in results))[:TOP] for results, _ in answers]
