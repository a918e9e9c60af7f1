import asyncio
from contextlib import aclosing

import pytest

from memory_service.cli.remote import free_port
from memory_service.conversations.records import Thread
from memory_service.conversations.schemas import CompletionRequest
from memory_service.conversations.service import build_chat
from memory_service.errors import Invalid, Unavailable
from memory_service.recall.schemas import ContextRequest
from memory_service.settings import Settings
from tests.support.conversations import user
from tests.support.fake_llm import FakeLlm
from tests.support.tickets import ticket

PROBLEM = "Webhooks fail with a 413 error when the payload is large."


def with_chat(store, use, **settings):
    async def run():
        async with aclosing(build_chat(Settings(**settings), store.ledger, store.recall)) as chat:
            return await use(chat)

    return asyncio.run(run())


def ask(chat):
    request = CompletionRequest(user="new", messages=[user(PROBLEM)])
    return chat.complete(request, Thread(request.user, request.messages, None))


def test_a_faulty_set_up_is_explained(store, tmp_path):
    with pytest.raises(Unavailable, match="GROQ_API_KEY"):
        with_chat(store, ask)
    with pytest.raises(Unavailable, match="can't be reached"):
        with_chat(store, ask, llm_url=f"http://127.0.0.1:{free_port()}/v1")
    (tmp_path / "team.toml").write_text('start = "nobody"')
    with pytest.raises(Invalid, match="nobody"):
        with_chat(store, ask, team_file=tmp_path / "team.toml")


def test_an_agent_gets_the_resolutions_of_its_tags(store, tmp_path):
    fix = "Raise the body size limit of your server to 10mb, then restart it."
    store.learn(ticket("T-1", "u-1", PROBLEM, fix, "That fixed it, thanks!", tags=["api"]))
    team_file = tmp_path / "team.toml"
    with FakeLlm() as llm:
        for knowledge in ("", 'knowledge = ["api"]', 'knowledge = ["billing"]', "knowledge = []"):
            team_file.write_text(f'[agents.a]\ninstructions = "Help."\n{knowledge}')
            with_chat(store, ask, llm_url=f"{llm.url}/v1", team_file=team_file)
    assert ["body size limit" in str(body) for body in llm.bodies] == [True, True, False, False]


def test_one_question_is_answered_from_masked_memory(store):
    store.learn(ticket("T-1", "u-1", "We run Node 18, and alerts go to ops@orbit.example."))
    question = ContextRequest(customer_id="u-1", message="Which Node version, which alerts?")
    with FakeLlm() as llm:
        completion, context = with_chat(
            store,
            lambda chat: chat.answer(question, instructions="Be brief."),
            llm_url=f"{llm.url}/v1",
        )
    instructions, memory, asked = (message["content"] for message in llm.bodies[0]["messages"])
    assert (instructions, asked) == ("Be brief.", question.message)
    assert "Node 18" in memory
    assert "ops@orbit.example" in context.context
    assert "ops@orbit.example" not in memory
    assert completion["choices"][0]["message"]["content"] == "OK"
