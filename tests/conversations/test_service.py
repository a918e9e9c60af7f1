import asyncio

import pytest

from memory_service.cli.remote import free_port
from memory_service.conversations.records import Thread
from memory_service.conversations.schemas import CompletionRequest
from memory_service.errors import Invalid, Unavailable
from memory_service.recall.schemas import ContextRequest
from tests.support.conversations import user
from tests.support.fake_llm import FakeLlm
from tests.support.tickets import ticket

PROBLEM = "Webhooks fail with a 413 error when the payload is large."


async def complete(chat, *texts):
    for text in texts:
        request = CompletionRequest(user="new", messages=[user(text)])
        await chat.complete(request, Thread(request.user, request.messages, None))


def test_without_an_llm_the_error_says_how_to_set_one(store):
    with pytest.raises(Unavailable, match="GROQ_API_KEY"):
        asyncio.run(complete(store.chat, "Hi"))


def test_an_llm_that_is_down_is_reported(open_store):
    store = open_store(llm_url=f"http://127.0.0.1:{free_port()}/v1", extractor="local")
    with pytest.raises(Unavailable, match="can't be reached"):
        asyncio.run(complete(store.chat, "Hi"))


def test_a_faulty_team_file_stops_the_start(open_store, tmp_path):
    (tmp_path / "team.toml").write_text('start = "nobody"')
    with pytest.raises(Invalid, match="nobody"):
        open_store(team_file=tmp_path / "team.toml")


@pytest.mark.parametrize(
    ("knowledge", "known"), [('["api"]', True), ('["billing"]', False), ("[]", False)]
)
def test_an_agent_gets_the_resolutions_of_its_tags(open_store, tmp_path, knowledge, known):
    team_file = tmp_path / "team.toml"
    team_file.write_text(f'[agents.a]\ninstructions = "Help."\nknowledge = {knowledge}')
    with FakeLlm() as llm:
        store = open_store(llm_url=f"{llm.url}/v1", extractor="local", team_file=team_file)
        fix = "Raise the body size limit of your server to 10mb, then restart it."
        store.learn(ticket("T-1", "u-1", PROBLEM, fix, "That fixed it, thanks!", tags=["api"]))
        asyncio.run(complete(store.chat, PROBLEM))
    assert ("10mb" in str(llm.bodies[0])) == known


def test_one_question_is_answered_from_masked_memory(open_store):
    with FakeLlm() as llm:
        store = open_store(llm_url=f"{llm.url}/v1", extractor="local")
        store.learn(ticket("T-1", "u-1", "We run Node 18, and alerts go to ops@orbit.example."))
        question = ContextRequest(customer_id="u-1", message="Which Node version, which alerts?")
        completion, context = asyncio.run(store.chat.answer(question, instructions="Be brief."))
    instructions, memory, asked = (message["content"] for message in llm.bodies[0]["messages"])
    assert (instructions, asked) == ("Be brief.", question.message)
    assert "Node 18" in memory and "Node 18" in context.context
    assert "ops@orbit.example" not in memory
    assert completion["choices"][0]["message"]["content"] == "OK"
