import json

import pytest

from examples.appointments import scripted, tools
from examples.appointments.chat import converse
from tests.support.conversations import assistant, result, used, user
from tests.support.fake_llm import Answer

TOOLS = list(tools.definitions())
AT_ADDRESS = [
    user("Hi"),
    *used("check_warranty", {"status": "active"}),
    *used("save_contact", {"next_agent": "address"}),
]


def transfer(agent):
    return Answer(calls=[(f"transfer_to_{agent}", {})])


def offered(body):
    return [tool["function"]["name"] for tool in body["tools"]]


@pytest.mark.parametrize(("customer", "chosen"), [("in-warranty", 0), ("out-of-warranty", 1)])
def test_the_example_books_a_visit_and_tools_route_for_free(team, customer, chosen):
    team.llm.default = scripted.play
    messages = converse(team.client, team.customer, scripted.CUSTOMERS[customer], lambda _: None)
    assert "B-30981" in messages[-3]["content"]
    booking = json.loads(messages[-5]["tool_calls"][0]["function"]["arguments"])
    assert (booking["address_id"], booking["slot_id"]) == ("A-9040", "S-TUE-14")
    assert "transfer_to" not in json.dumps(messages)
    assert len(team.llm.bodies) == sum(one["role"] == "assistant" for one in messages) + chosen
    last = json.dumps(team.llm.bodies[-1]["messages"])
    assert not any(spent in last for spent in ("limescale", "match_score", "technicians_free"))
    (record,) = team.records()
    assert (record["agent"], record["handovers"]) == ("slot", 3)
    assert team.service.post("/v1/window", {"messages": messages})["agent"] == (
        "product" if chosen else "slot"
    )


def test_a_streamed_hand_over_is_unseen_and_remembered(team):
    team.llm.script += [transfer("contact"), Answer("Your name, please?")]
    with team.client.chat.completions.stream(
        model="any",
        user=team.customer,
        messages=[user("Hi")],
        stream_options={"include_usage": True},
    ) as stream:
        completion = stream.get_final_completion()
    (choice,) = completion.choices
    assert (choice.message.content, choice.message.tool_calls) == ("Your name, please?", None)
    assert (choice.finish_reason, completion.usage.completion_tokens) == ("stop", 1 + 5)
    team.say([user("Hi"), assistant("Your name, please?"), user("Robin")], tools=TOOLS)
    assert offered(team.llm.bodies[-1]) == ["save_contact", "transfer_to_address"]


def test_a_hand_over_belongs_to_its_customer_and_its_history(team):
    header = {"X-Conversation-Id": "c-1"}
    start = [user("Hi"), assistant("Yes?")]
    team.llm.script.append(transfer("contact"))
    team.say([*start, user("Book it")], extra_headers=header)
    after = [assistant("OK"), user("Robin")]

    def agents_tool(messages, **options):
        team.say(messages, tools=TOOLS, extra_headers=header, **options)
        return offered(team.llm.bodies[-1])[0]

    assert agents_tool([*start, user("Book it"), *after]) == "save_contact"
    assert agents_tool([*start, user("Book it"), *after], user="other") == "find_product"
    assert agents_tool([*start, user("Edited"), *after]) == "find_product"
    assert agents_tool([*start, user("Book it")]) == "find_product"


def test_the_same_opening_later_is_a_new_conversation(team):
    team.llm.script.append(transfer("contact"))
    for _ in range(2):
        team.say([user("Hi")])
        team.say([user("Hi"), assistant("OK"), user("More")])
    assert [record["agent"] for record in team.records()] == ["product", "contact"]


def test_a_call_beside_a_hand_over_reaches_the_caller_first(team):
    team.llm.script.append(Answer(calls=[("transfer_to_contact", {}), ("find_product", {})]))
    message = team.say([user("Hi")], tools=TOOLS).choices[0].message
    (call,) = message.tool_calls
    assert call.function.name == "find_product"
    team.say([user("Hi"), message, result(call.id, "Found")], tools=TOOLS)
    assert offered(team.llm.bodies[-1])[0] == "save_contact"


def test_agents_cannot_hand_back_and_forth(team):
    team.llm.script += [transfer("slot"), transfer("address"), Answer("Which day?")]
    assert team.say(AT_ADDRESS, tools=TOOLS).choices[0].message.content == "Which day?"
    assert "transfer_to_address" not in offered(team.llm.bodies[1])
    assert "isn't possible" in team.llm.bodies[2]["messages"][-1]["content"]
    assert team.records()[0]["agent"] == "slot"
