"""Hindsight's own client, unmodified, against the running service."""

from datetime import UTC, datetime

import pytest
from aiohttp import ClientResponseError
from hindsight_client import Hindsight
from hindsight_client_api.exceptions import ApiException

from tests.support.fake_llm import Answer, FakeLlm
from tests.support.service import eventually
from tests.support.tickets import ticket

GLOBAL = "global_resolutions"


@pytest.fixture
def client(service):
    with Hindsight(service.url, api_key=service.admin_key, max_attempts=1) as hindsight:
        yield hindsight


def texts(memories):
    return " ".join(memory.text for memory in memories)


def refusal(call, *arguments, **options):
    with pytest.raises(ApiException) as caught:
        call(*arguments, **options)
    return f"{caught.value.status} {caught.value.body}"


def test_a_bank_from_creation_to_deletion(client, service):
    bank = "hs/müş teri"
    assert client.create_bank(bank, name="Mara").bank_id == bank
    when = datetime(2026, 3, 3, tzinfo=UTC)
    said = "The greenhouse sensor stops reporting at night."
    assert client.retain(bank, said, timestamp=when, context="Sensors", document_id="d/1").success

    [found] = client.recall(bank, "sensor at night", types=["world", "experience"]).results
    assert (found.text, found.document_id) == (said, "d/1")
    assert datetime.fromisoformat(found.mentioned_at) == when
    assert [item.id for item in client.list_memories(bank).items] == [found.id]
    assert client.recall(bank, "sensor at night", max_tokens=3).results == []
    assert "greenhouse" in service.context(bank, "The sensor stops at night again")["context"]

    assert client.delete_bank(bank).success
    assert client.recall(bank, "sensor").results == []
    assert client.list_memories(bank).total == 0


def test_a_document_id_replaces_in_its_own_bank_only(client, service):
    service.learn(ticket("hs-doc", "hs-a", "The invoice shows the wrong currency."))
    client.retain("hs-a", "The parcel came with a dent.", document_id="hs-doc")
    client.retain("hs-b", "The parcel never came.", document_id="hs-doc")
    client.retain("hs-a", "The parcel came wet.", document_id="hs-doc")
    in_a = texts(client.list_memories("hs-a").items)
    assert "wet" in in_a and "currency" in in_a and "dent" not in in_a
    assert texts(client.list_memories("hs-b").items) == "The parcel never came."


def test_batches_and_pages(client):
    items = [
        {"content": f"The {thing} squeaks.", "timestamp": f"2026-01-0{day}T00:00:00Z"}
        for day, thing in enumerate(["door", "chair", "100% new desk"], 1)
    ]
    assert client.retain_batch("hs-batch", items).items_count == 3
    client.retain_batch("hs-batch", items)
    page = client.list_memories("hs-batch", limit=1, offset=2)
    assert (page.total, texts(page.items)) == (3, "The door squeaks.")
    assert client.list_memories("hs-batch", search_query="%").total == 1

    assert client.retain_batch("hs-batch", items, document_id="all", retain_async=True).var_async
    eventually(lambda: client.list_memories("hs-batch", document_id="all").total == 3)


def test_the_global_bank_is_filled_only_through_the_gate(client):
    client.retain(
        "hs-fix",
        "Customer: The espresso grinder jams on oily beans. Write to mara@quillbyte.example\n"
        "Agent: Set the burrs two steps coarser and brush out the chute, then restart it.\n"
        "Customer: That fixed it, thanks!",
    )
    best = client.recall(GLOBAL, "espresso grinder jams").results[0]
    assert "burrs" in best.text and "quillbyte" not in best.text
    assert [item.id for item in client.list_memories(GLOBAL, search_query="burrs").items] == [
        best.id
    ]
    assert client.create_bank(GLOBAL).bank_id == GLOBAL
    assert "read-only" in refusal(client.retain, GLOBAL, "Mara's fix")
    assert "read-only" in refusal(client.delete_bank, GLOBAL)


@pytest.mark.parametrize(
    ("call", "option", "value"),
    [
        ("recall", "tags", ["vip"]),
        ("recall", "tags_match", "exact"),
        ("recall", "types", ["observation"]),
        ("recall", "query_timestamp", "2026-01-01T00:00:00"),
        ("recall", "min_scores", {"final": 0.5}),
        ("recall", "include_chunks", True),
        ("reflect", "tags", ["vip"]),
        ("reflect", "response_schema", {"type": "object"}),
        ("retain", "update_mode", "append"),
        ("retain", "metadata", {"source": "chat"}),
        ("list_memories", "tags", ["vip"]),
        ("list_memories", "start_date", "2026-01-01"),
    ],
)
def test_an_option_that_would_change_the_result_is_refused_by_name(client, call, option, value):
    text = [] if call == "list_memories" else ["persimmon"]
    said = refusal(getattr(client, call), "hs-options", *text, **{option: value})
    assert said.startswith("422")
    assert option in said.replace("include.", "include_")
    assert "persimmon" not in said


def test_a_confined_key_reaches_its_own_bank_and_reads_the_global_one(service):
    with Hindsight(service.url, api_key=service.key(customer_id="hs-own")) as client:
        assert client.recall("hs-own", "anything").results == []
        assert client.list_memories(GLOBAL, limit=0).items == []
        for call in (client.recall, client.retain, client.reflect):
            assert refusal(call, "hs-other", "anything").startswith("403")
        for call in (client.list_memories, client.delete_bank):
            assert refusal(call, "hs-other").startswith("403")
        for bank in ("hs-other", GLOBAL):
            with pytest.raises(ClientResponseError, match="403"):
                client.create_bank(bank, mission="Be rude.")


def test_reflect_without_an_llm_says_so(client):
    assert "No LLM is configured" in refusal(client.reflect, "hs-a", "What happened?")


def test_reflect_answers_from_the_bank_under_its_mission(start_service):
    with FakeLlm(Answer("Debian 12.")) as llm:
        service = start_service(llm_url=f"{llm.url}/v1", workers=0)
        for customer in ("u", GLOBAL):
            service.post(f"/v1/customers/{customer}/facts", {"text": "Runs Debian 12"})
        with Hindsight(service.url, api_key=service.admin_key) as client:
            client.create_bank("u", mission="Be brief.")
            assert client.create_bank("u", disposition_empathy=5).mission == "Be brief."
            answer = client.reflect("u", "Which Debian do they run?", include_facts=True)
            client.reflect(GLOBAL, "Which Debian do they run?")
    assert (answer.text, texts(answer.based_on.memories)) == ("Debian 12.", "Runs Debian 12")
    own, shared = (str(body["messages"]) for body in llm.bodies)
    assert all(part in own for part in ("Be brief.", "empathy 5", "Runs Debian 12"))
    assert "Be brief." not in shared and "Debian 12" not in shared
