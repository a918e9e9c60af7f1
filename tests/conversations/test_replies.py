import json
import threading
import time

import groq
import httpx
import openai
import pytest

from tests.support.conversations import PROSE, assistant, result, tool, used, user
from tests.support.fake_llm import Answer, failure
from tests.support.stand_in import Reply

SYSTEM = {"role": "system", "content": "Be brief."}
PATH = "/v1/chat/completions"


def event(**delta):
    return f"data: {json.dumps({'choices': [{'delta': delta}]}, ensure_ascii=False)}\n\n".encode()


@pytest.fixture(params=["openai", "groq"])
def create(request, solo):
    client = solo.client
    if request.param == "groq":
        client = groq.Groq(base_url=solo.service.url, api_key=solo.service.admin_key, max_retries=0)
    return lambda **more: client.chat.completions.create(model="any", user=solo.customer, **more)


def test_a_tool_call_makes_the_round_trip(solo, create):
    solo.llm.script += [Answer(calls=[("order", {"id": 7})]), Answer("On its way.")]
    first = create(messages=[user("Where is it?")], tools=[tool("order")], temperature=0.2)
    (call,) = first.choices[0].message.tool_calls
    assert (call.function.name, call.function.arguments) == ("order", '{"id": 7}')
    history = [user("Where is it?"), first.choices[0].message.model_dump(), result(call.id, "Sent")]
    assert create(messages=history).choices[0].message.content == "On its way."
    assert solo.llm.bodies[0] == {
        "model": "openai/gpt-oss-120b",
        "messages": [user("Where is it?")],
        "tools": [tool("order")],
        "temperature": 0.2,
    }
    assert solo.llm.bodies[1]["messages"][1].keys() == {"role", "content", "tool_calls"}


def test_text_and_parallel_calls_stream(solo, create):
    solo.llm.script.append(Answer("Let me look at both.", [("a", {"id": 1}), ("b", {"id": 2})]))
    choices = [chunk.choices[0] for chunk in create(messages=[user("Hi")], stream=True)]
    calls = [call for choice in choices for call in choice.delta.tool_calls or ()]
    assert "".join(choice.delta.content or "" for choice in choices) == "Let me look at both."
    assert [(call.index, call.function.name, call.function.arguments) for call in calls] == [
        (0, "a", '{"id": 1}'),
        (1, "b", '{"id": 2}'),
    ]
    assert [choice.finish_reason for choice in choices if choice.finish_reason] == ["tool_calls"]


def test_memory_is_masked_and_follows_the_stable_part(solo):
    said = "Our webhooks run on Node 18, and the alerts for them go to ops@orbit.example."
    messages = [
        user(said),
        *used("look", {"a": 1}),
        assistant([{"type": "text", "text": "Noted."}]),
    ]
    ticket = {
        "id": solo.customer,
        "customer": {"id": solo.customer},
        "messages": [SYSTEM, *messages],
    }
    assert solo.service.post("/v1/tickets?wait=true", ticket)["status"] == "done"
    history = [SYSTEM, user("Hi"), assistant("Hello."), user("Who gets our webhooks' alerts?")]
    solo.say(history)
    solo.say(history, user="someone-else")
    *stable, memory, newest = solo.llm.bodies[0]["messages"]
    assert [*stable, newest] == history
    assert "Node 18" in memory["content"]
    assert "ops@orbit.example" not in memory["content"]
    assert solo.llm.bodies[1]["messages"] == history


@pytest.mark.parametrize("stream", [False, True])
def test_the_model_fetches_a_pruned_result_back(solo, stream):
    order = {"id": "W-1", "log": PROSE}
    solo.llm.script += [Answer(calls=[("fetch_pruned_result", {"tool": "order"})]), Answer("Here.")]
    history = [user("Hi"), *used("order", order), assistant("Found."), user("And the log?")]
    policies = {"tool_policies": {"order": {"after_turns": 1}}}
    answer = solo.say(history, stream=stream, extra_body=policies)
    said = [chunk.choices[0].delta for chunk in answer] if stream else [answer.choices[0].message]
    assert "".join(part.content or "" for part in said) == "Here."
    assert not any(part.tool_calls for part in said)
    first, second = solo.llm.bodies
    assert first["messages"][2]["content"] == "[pruned] W-1"
    assert json.loads(second["messages"][-1]["content"]) == order
    (record,) = solo.records()
    assert (record["replies"], record["model_calls"]) == (1, 2)
    assert record["tokens_saved"] > 80


def test_a_model_that_only_fetches_is_stopped(solo):
    solo.llm.default = Answer(calls=[("fetch_pruned_result", {"tool": ["x"], "call": "y"})])
    with pytest.raises(openai.InternalServerError, match="kept calling"):
        solo.say([user("Hi")])
    assert len(solo.llm.bodies) == 4


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("reply", "status", "hint"),
    [
        (failure(400, "context_length_exceeded", message="PROMPT"), 400, "context_length_exceeded"),
        (failure(401, message="PROMPT"), 502, "SUPPORT_MEMORY_LLM_API_KEY"),
        (failure(404, "model_not_found"), 502, "SUPPORT_MEMORY_LLM_MODEL"),
        (failure(429, "PROMPT in a code", {"Retry-After": "7"}), 429, "429"),
        (Reply(b"<html>PROMPT</html>", 503), 502, "503"),
        (Reply(b"<html>PROMPT</html>"), 502, "LLM provider"),
    ],
)
def test_the_providers_errors_are_explained_and_never_echoed(solo, reply, status, hint, stream):
    solo.llm.script.append(reply)
    with pytest.raises(openai.APIStatusError, match=hint) as caught:
        solo.say([user("Hi")], stream=stream)
    response = caught.value.response
    assert response.status_code == status
    assert "PROMPT" not in response.text
    assert status != 429 or response.headers["Retry-After"] == "7"


@pytest.mark.parametrize("ending", [b"", b'data: {"error": {"message": "PROMPT"}}\n\n'])
def test_a_stream_that_breaks_raises_in_the_client(solo, create, ending):
    solo.llm.script.append(Reply(iter([event(content="a\u2028b"), ending])))
    chunks = create(messages=[user("Hi")], stream=True)
    assert next(chunks).choices[0].delta.content == "a\u2028b"
    with pytest.raises((openai.APIError, groq.APIError), match="LLM provider") as caught:
        list(chunks)
    assert "PROMPT" not in str(caught.value)


@pytest.mark.parametrize("first_event", [event(content="word"), b": waiting\n\n"])
def test_the_model_call_is_dropped_when_the_caller_hangs_up(solo, first_event):
    dropped = threading.Event()

    def endless():
        try:
            yield first_event
            for _ in range(2000):
                yield b": waiting\n\n"
                time.sleep(0.01)
        except GeneratorExit:
            dropped.set()

    solo.llm.script.append(lambda _: Reply(endless()))
    body = {"user": solo.customer, "messages": [user("Hi")], "stream": True}
    with pytest.raises(httpx.ReadTimeout):
        solo.service.http.post(PATH, json=body, timeout=0.7)
    assert dropped.wait(10)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"user": None}, "user"),
        ({"messages": []}, "messages"),
        ({"messages": ["PROMPT"]}, "messages"),
        ({"messages": [{"role": "PROMPT"}]}, "role"),
        ({"messages": [{"role": "user", "content": 5}]}, "content"),
        ({"messages": [{"role": "assistant", "tool_calls": [{"function": 3}]}]}, "tool_calls"),
        ({"tools": [{"function": {}}]}, "tools"),
        ({"n": 2}, "n"),
        ({"tool_policies": {"*": {"after_turn": 1}}}, "after_turn"),
    ],
)
def test_a_bad_request_names_its_field(solo, change, field):
    answer = solo.service.http.post(PATH, json={"user": "u", "messages": [user("Hi")], **change})
    assert answer.status_code == 422
    assert field in answer.json()["detail"]
    assert "PROMPT" not in answer.text


def test_the_window_route_reports_what_it_saved(solo):
    history = [{**user("Hi"), "x": 10**30}, *used("order", {"log": PROSE}), user("Ok")]
    whole = solo.service.post("/v1/window", {"messages": history})
    cut = solo.service.post("/v1/window", {"messages": history, "tools": {"*": {"after_turns": 1}}})
    assert (whole["messages"], whole["tokens_saved"]) == (history, 0)
    assert cut["tokens_saved"] == whole["tokens"] - cut["tokens"] > 40
