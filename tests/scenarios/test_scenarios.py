"""Every case's tickets go into one store, so each answer must stand out from all the others."""

import json
from pathlib import Path

import pytest

from tests.support.service import Service

LINES = Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    running = Service(tmp_path_factory.mktemp("scenarios")).start()
    try:
        tickets = [ticket for case in CASES for ticket in case["tickets"]]
        running.post("/v1/tickets/batch", {"tickets": tickets})
        assert running.drain()["done"] == len(tickets)
        yield running
    finally:
        running.stop()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_scenario(desk, case):
    context = desk.post("/v1/context", case["ask"])["context"]
    check(context, case.get("context_has", []), case.get("context_lacks", []))
    if "facts_have" in case or "facts_lack" in case:
        facts = desk.get(f"/v1/customers/{case['ask']['customer_id']}")["facts"]
        texts = "\n".join(fact["text"] for fact in facts)
        check(texts, case.get("facts_have", []), case.get("facts_lack", []))


def check(text, wanted, unwanted):
    assert [words for words in wanted if words.lower() not in text.lower()] == [], text
    assert [words for words in unwanted if words.lower() in text.lower()] == [], text
