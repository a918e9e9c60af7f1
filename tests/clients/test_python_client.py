import asyncio
import pickle
import subprocess
import sys
import textwrap
import typing
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from support_memory_client import ApiError, AsyncClient, Client, types

from tests.support.fake_llm import FakeLlm
from tests.support.tickets import solved, ticket

PACKAGE = Path(__file__).parents[2] / "clients/python"
AWKWARD = "py/müş teri?#%2F"


@pytest.fixture(scope="module")
def memory(service):
    with Client(service.url + "/", key=service.key(), timeout=120) as client:
        yield client


def test_a_ticket_from_sending_to_erasure(memory):
    sent = solved(
        "py/T 1",
        AWKWARD,
        "We run Ubuntu 22.04. The thermal label printer feeds blank labels after every job.",
        "Run the gap sensor calibration: hold the feed button for five seconds, then print again.",
        closed_at=datetime(2026, 3, 3, tzinfo=UTC),
    )
    report = memory.submit_and_wait(sent)
    assert (report["status"], report["customer_id"]) == ("done", AWKWARD)
    assert memory.ticket("py/T 1") == report
    assert memory.submit_ticket(sent) == {"id": "py/T 1", "status": "done"}

    context = memory.context(AWKWARD, "The printer feeds blank labels again", max_tokens=300)
    assert "gap sensor" in context["context"]
    assert memory.context(AWKWARD, "blank labels", max_tokens=0)["context"] == ""
    assert memory.search(AWKWARD, "blank labels", limit=1)[0]["ticket_id"] == "py/T 1"

    [fix] = memory.search_resolutions("label printer feeds blank labels", limit=1)
    assert fix["id"] == report["resolution"]["id"]
    assert memory.give_feedback(fix["id"], AWKWARD, helped=False)["helped"] is False
    assert memory.export_customer(AWKWARD)["tickets"][0]["closed_at"].startswith("2026-03-03")

    assert memory.erase_customer(AWKWARD)["deleted"]
    assert memory.search(AWKWARD, "blank labels") == []


def test_facts(memory):
    fact = memory.add_fact(90417, "Prefers a call")
    corrected = memory.correct_fact(90417, fact["id"], "Prefers e-mail")
    assert memory.facts(90417) == memory.facts(90417, history=True) == [corrected]
    with pytest.raises(ValueError, match="more than spaces and dots"):
        memory.delete_fact(90417, "..")
    memory.delete_fact(90417, corrected["id"])
    assert memory.facts(90417) == []


def test_batches_and_text_tools(memory):
    [receipt] = memory.submit_batch([ticket("py-batch", "py-batch", "Hello there")])
    assert sum(memory.stats()["tickets"].values()) > 0
    with pytest.raises(ApiError, match=r"409.*Only a failed ticket"):
        memory.retry_ticket(receipt["id"])
    assert memory.delete_ticket(receipt["id"])["deleted"]
    assert "Mara" not in memory.anonymize("Mara can't log in", customer={"name": "Mara"})["text"]
    history = [{"role": "user", "content": "Hi"}]
    assert memory.window(history, tools={"*": {"after_turns": 1}})["messages"] == history


def test_a_conversations_outcome(start_service):
    with FakeLlm() as llm:
        service = start_service(llm_url=f"{llm.url}/v1", workers=0)
        service.post("/v1/chat/completions", {"user": "u", "messages": [{"role": "user"}]})
    with Client(service.url, key=service.admin_key) as memory:
        [record] = memory.conversations("u")
        assert memory.report_outcome(record["id"], "u", rating=4) == {**record, "rating": 4}


def test_the_async_client_has_the_same_calls(service):
    async def use():
        async with AsyncClient(service.url, key=service.admin_key, timeout=120) as memory:
            added = await asyncio.gather(*(memory.add_fact(f"py-{n}", "Uses vim") for n in "ab"))
            assert await memory.facts("py-b") == [added[1]]
            with pytest.raises(ApiError, match="404"):
                await memory.ticket("py-missing")

    asyncio.run(use())


def test_an_error_names_its_field_and_request(memory):
    with pytest.raises(ApiError) as caught:
        memory.submit_ticket({"id": "py-bad", "customer": {}, "messages": []})
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.status, error.errors[0]["field"]) == (422, "customer.id")
    assert str(error).startswith("422: customer.id")
    assert error.request_id


def test_the_types_have_the_services_fields(service):
    schemas = service.get("/openapi.json")["components"]["schemas"]
    shapes = {
        name: shape
        for name, shape in vars(types).items()
        if typing.is_typeddict(shape) and not name.startswith("_")
    }
    assert "Context" in shapes
    for name, shape in shapes.items():
        # FastAPI splits a model that is both sent and received.
        schema = schemas.get(name) or schemas[f"{name}-Input"]
        assert set(shape.__annotations__) == set(schema["properties"]), name


def test_the_wheel_installs_runs_and_is_typed(service, tmp_path):
    def python(*arguments):
        done = subprocess.run(
            [sys.executable, *arguments], cwd=site, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    site = tmp_path / "site"
    site.mkdir()
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, PACKAGE)
    [wheel] = tmp_path.glob("*.whl")
    assert "support_memory_client/py.typed" in zipfile.ZipFile(wheel).namelist()
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    program = """
        import sys
        from typing import assert_type
        import support_memory_client as client

        async def count(memory: client.AsyncClient) -> None:
            assert_type((await memory.context("u", "Hi"))["tokens"], int)
            await memory.context("u", "Hi", max_tokens="many")  # type: ignore[arg-type]

        memory = client.Client(sys.argv[1], key=sys.argv[2], timeout=120)
        print(client.__file__, assert_type(memory.add_fact("py-wheel", "Uses zsh")["text"], str))
    """
    (site / "program.py").write_text(textwrap.dedent(program))
    said = python("program.py", service.url, service.admin_key)
    assert said == f"{site / 'support_memory_client/__init__.py'} Uses zsh\n"
    python("-m", "mypy", "--strict", "--no-site-packages", "--ignore-missing-imports", "program.py")
