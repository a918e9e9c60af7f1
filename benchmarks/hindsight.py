"""Drive a running Hindsight, the peer that we compare with."""

from collections.abc import Sequence
from dataclasses import dataclass

import httpx

from benchmarks.data import Record
from benchmarks.load import Call

_BATCH = 50
_SECONDS = 600


@dataclass(frozen=True)
class Hindsight:
    name: str
    url: str
    recall_options: Record
    stride: int = 1
    """It is asked one question in this many."""

    @classmethod
    def lean(cls, url: str) -> Hindsight:
        return cls("hindsight_lean", url, {"budget": "low", "max_tokens": 1000})

    @classmethod
    def default(cls, url: str) -> Hindsight:
        """Its reranker takes seconds a call, so it gets a sample."""
        return cls("hindsight_default", url, {}, stride=16)

    def retain(self, bank: str, items: Sequence[Record]) -> None:
        """Fill a bank, unless an earlier run has."""
        with httpx.Client(base_url=self.url, timeout=_SECONDS) as http:
            http.put(_path(bank), json={}).raise_for_status()
            stored = http.get(f"{_path(bank)}/documents").raise_for_status().json()["total"]
            if stored == len(items):
                return
            for start in range(0, len(items), _BATCH):
                batch = {"items": items[start : start + _BATCH], "async": False}
                http.post(f"{_path(bank)}/memories", json=batch).raise_for_status()

    def recall_call(self, bank: str, query: str) -> Call:
        return Call(f"{_path(bank)}/memories/recall", {"query": query} | self.recall_options)

    def recall(self, asked: Sequence[tuple[str, str]]) -> list[tuple[list[Record], float]]:
        """For each bank and query, the results and the seconds they took."""
        with httpx.Client(base_url=self.url, timeout=_SECONDS) as http:
            calls = [self.recall_call(bank, query) for bank, query in asked]
            answers = [http.post(call.path, json=call.body).raise_for_status() for call in calls]
        return [(answer.json()["results"], answer.elapsed.total_seconds()) for answer in answers]

    def learn_conversations(self, tickets: Sequence[Record]) -> None:
        """One bank a customer and one item a message, with its speaker and time."""
        banks: dict[str, list[Record]] = {}
        for ticket in tickets:
            banks.setdefault(ticket["customer"]["id"], []).extend(
                {
                    "content": f"{message['author']}: {message['text']}",
                    "timestamp": message["at"],
                    "document_id": message["id"],
                }
                for message in ticket["messages"]
            )
        for bank, items in banks.items():
            self.retain(bank, items)


def _path(bank: str) -> str:
    return f"/v1/default/banks/benchmark-{bank}"
