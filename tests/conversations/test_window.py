import copy
import json
import random

import pytest

from memory_service.conversations.team import Policy, Team
from memory_service.conversations.window import build_window
from tests.support.conversations import PROSE, assistant, calling, result, used, user

ORDER = {"order_id": "W-20417", "log": PROSE}


def pruned(messages, **policies):
    given = {name.replace("rest", "*"): Policy(**policy) for name, policy in policies.items()}
    return build_window(messages, Team(), given).messages


def test_nothing_changes_by_default():
    messages = [user("Hi"), *used("order", ORDER), assistant("Sent."), user("Ok"), user("Bye")]
    assert pruned(messages) == messages


def test_a_result_leaves_after_its_turns():
    messages = [user("Hi"), *used("order", ORDER), assistant("Sent."), user("When?")]
    assert pruned(messages, order={"after_turns": 2}) == messages
    later = pruned([*messages, assistant("Today."), user("Ok")], order={"after_turns": 2})
    assert later[2] == result("call_order", "[pruned] W-20417")


def test_a_named_policy_wins_over_the_star_in_parallel_calls():
    calls = calling(("a", "order", {}), ("b", "terms", {}))
    messages = [user("Hi"), calls, result("b", ORDER), result("a", ORDER), user("Ok")]
    window = pruned(messages, rest={"after_turns": 1}, terms={})
    assert window == [*messages[:3], result("a", "[pruned] W-20417"), messages[4]]


def test_a_reused_call_id_belongs_to_its_latest_call():
    first = [calling(("x", "order", {})), result("x", ORDER)]
    second = [calling(("x", "terms", {})), result("x", ORDER)]
    window = pruned([*first, *second, user("Ok")], order={"after_turns": 1})
    assert (window[1]["content"], window[3]) == ("[pruned] W-20417", second[1])


@pytest.mark.parametrize(
    "handover",
    [
        used("transfer_to_billing", "Done"),
        used("triage", {"next_agent": "billing"}),
        [assistant("Hello.", name="desk"), assistant("Hello.", name="billing")],
    ],
)
def test_a_result_leaves_at_a_hand_over(handover):
    messages = [user("Hi"), *used("order", ORDER), user("Ok")]
    assert pruned(messages, order={"on_handoff": True}) == messages
    assert pruned(messages + handover, order={"on_handoff": True})[2]["content"].startswith("[pru")


def test_unknown_fields_and_parts_pass_through_and_the_input_is_untouched():
    image = {"type": "image_url", "image_url": {"url": "x"}}
    parts = [{"type": "text", "text": json.dumps(ORDER), "cache_control": {}}, image]
    messages = [calling(("a", "order", {})), result("a", parts, trace=7), user("Ok")]
    before = copy.deepcopy(messages)
    note = {"type": "text", "text": "[pruned] W-20417", "cache_control": {}}
    assert pruned(messages, rest={"after_turns": 1})[1] == result("a", [note, image], trace=7)
    assert messages == before


def test_a_result_shorter_than_its_note_stays():
    messages = [*used("sum", "255.0"), *used("think", None), user("Ok")]
    assert pruned(messages, rest={"after_turns": 1, "compact": True}) == messages


def test_an_identifier_outlives_the_result_that_first_had_it():
    messages = [*used("short", ORDER), *used("long", ORDER), user("One"), user("Two")]
    window = pruned(messages, short={"after_turns": 1}, long={"after_turns": 2})
    assert json.dumps(window).count("W-20417") == 1


def random_conversation(dice):
    def code():
        return f"ID-{dice.randrange(30)}"

    for number in range(25):
        if dice.random() < 0.4:
            yield [assistant(f"It is {code()}."), user(f"And {code()}?")]
            continue
        names = dice.choices(["a", "b", "c", "d", "transfer_to_x", "transfer_to_y"], k=2)
        rows = [{"id": code(), "price": dice.random(), "log": PROSE} for _ in range(2)]
        kinds = [{"rows": rows}, {"id": code()}, {"next_agent": "z", "log": PROSE}, PROSE + code()]
        calls = [(f"{number}{at}", name, {"id": code()}) for at, name in enumerate(names)]
        yield [calling(*calls), *(result(call[0], dice.choice(kinds)) for call in calls)]


@pytest.mark.parametrize("seed", range(20))
def test_the_window_is_stable_whichever_history_is_sent_back(seed):
    policies = {
        "a": Policy(after_turns=1, compact=True),
        "b": Policy(after_turns=3, on_handoff=True, keep=["price"]),
        "c": Policy(on_handoff=True, compact=True),
        "d": Policy(after_turns=0),
    }
    original, resent, notes = [], [], {}
    for step in random_conversation(random.Random(seed)):
        original += step
        window = build_window(original, Team(), policies)
        again = build_window(resent + step, Team(), policies)
        resent = again.messages
        assert (again.messages, again.agent) == (window.messages, window.agent)
        assert build_window(resent, Team(), policies).messages == resent
        for one in window.results:
            if one.spent:
                assert notes.setdefault(one.index, resent[one.index]) == resent[one.index]
        for number in range(30):
            assert (f'"ID-{number}\\"' in json.dumps(original)) <= (f"ID-{number}" in str(resent))
    assert notes
