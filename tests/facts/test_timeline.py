import random
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from memory_service.facts.timeline import Claim, spans

START = datetime(2026, 1, 1, tzinfo=UTC)


def said(text, slot, value=""):
    return {"text": text, "slot": slot, "value": value, "ended": False}


def ended(slot, value=""):
    return {"text": "", "slot": slot, "value": value, "ended": True}


def timeline(*messages):
    """Each message is a list of claims, in a ticket a day after the last."""
    return spans(
        Claim(pk=0, ticket_id=f"t{day}", message_id="m", at=START + timedelta(day), **claim)
        for day, message in enumerate(messages)
        for claim in message
    )


def current(*messages):
    return [span.claims[0].text for span in timeline(*messages) if span.until is None]


NODE_18 = said("Runs Node 18", "node", "18")
NODE_22 = said("Runs Node 22", "node", "22")
MYSQL = said("Database is MySQL", "mysql")


def test_a_new_value_supersedes_and_the_history_stays():
    old, new = timeline([NODE_18], [NODE_22])
    assert (old.until, new.until) == (START + timedelta(1), None)


def test_a_repeat_or_a_vaguer_mention_confirms():
    [span] = timeline([NODE_18], [NODE_18], [said("Uses Node", "node")])
    assert (len(span.claims), span.claims[0].text) == (3, "Runs Node 18")


@pytest.mark.parametrize(
    ("fact", "end", "stays"),
    [
        (NODE_22, ended("node"), False),
        (NODE_22, ended("node", "18"), True),
        (NODE_22, ended("node", "2"), True),
        (said("Runs Node 18.19", "node", "18.19"), ended("node", "18"), False),
        (said("Uses Neon Postgres", "neon postgres"), ended("postgres"), False),
        (said("Uses Neon Postgres", "neon postgres"), ended("aurora postgres"), True),
        (said("Codes in C++", "c++"), ended("c"), True),
        (MYSQL, ended("database is"), False),
        (said("Prefers contact by phone", "contact channel:", "phone"), ended("phone"), True),
        (said("Has a dental plan", "dental plan"), ended("plan:"), True),
        (said("On the Pro plan", "plan:", "pro"), ended("plan:"), False),
    ],
)
def test_what_an_end_reaches(fact, end, stays):
    assert current([fact], [end]) == [fact["text"]] * stays


def test_an_end_spares_what_the_same_message_says_again():
    [span] = timeline([MYSQL], [ended("database is"), MYSQL])
    assert (len(span.claims), span.until) == (2, None)


def test_a_slot_never_holds_two_facts_at_once():
    rng = random.Random(4)
    choices = [NODE_18, NODE_22, MYSQL, ended("node"), ended("node", "18"), ended("database is")]
    for _ in range(200):
        every = timeline(*(rng.choices(choices, k=rng.randint(1, 3)) for _ in range(6)))
        for slot in ("node", "mysql"):
            own = [span for span in every if span.claims[0].slot == slot]
            for earlier, later in pairwise(own):
                assert earlier.until <= later.claims[0].at
