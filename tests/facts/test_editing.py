"""Facts through time, and changes by hand."""

import itertools

import pytest

from memory_service.errors import NotFound
from memory_service.facts.service import add_fact, correct_fact, delete_fact, list_facts
from memory_service.tickets.removal import delete_ticket
from tests.support.tickets import stating

PLANS = [("Starter", "2025-01-01"), ("Growth", "2025-06-01"), ("Enterprise", "2026-01-01")]


def on_plan(customer_id, plan, day, more=""):
    return stating(f"{customer_id}-{day}", customer_id, f"We are on the {plan} plan.{more}", day)


def facts(store, customer_id="a", **options):
    with store.ledger.read() as db:
        return list_facts(db, customer_id, **options)


def test_the_newest_value_wins_in_any_order_of_import(any_store):
    for number, order in enumerate(itertools.permutations(PLANS)):
        customer_id = f"c{number}"
        for plan, day in order:
            any_store.learn(on_plan(customer_id, plan, day))
        history = facts(any_store, customer_id, history=True)
        assert [plan in fact.text for (plan, _), fact in zip(PLANS, history, strict=True)] == [
            True
        ] * 3
        assert [fact.until for fact in history] == [history[1].since, history[2].since, None]


def test_deleting_the_newer_ticket_brings_the_older_value_back(any_store):
    [older] = any_store.learn(on_plan("a", *PLANS[0]))["facts"]
    newer = any_store.learn(on_plan("a", *PLANS[1]))
    delete_ticket(any_store.ledger, newer["id"], "test")
    assert [fact.id for fact in facts(any_store)] == [older["id"]]


def test_a_repeat_confirms(store):
    store.learn(on_plan("a", "Growth", "2025-01-01"))
    store.learn(on_plan("a", "Growth", "2025-02-01"))
    assert [fact.confirmations for fact in facts(store)] == [2]


def test_the_current_fact_is_found_behind_many_superseded_ones(store):
    for minor in range(200):
        day = f"{2000 + minor // 12}-{minor % 12 + 1:02}-01"
        store.learn(stating(f"t{minor}", "a", f"We run Python 3.{minor}.", day))
    results = store.recall.search("a", "Which Python version do we run?", 100)
    assert [result.text for result in results if result.kind == "fact"] == ["Uses Python 3.199"]


def test_a_deleted_fact_stays_deleted_until_a_newer_ticket_states_it(any_store):
    [fact] = any_store.learn(on_plan("a", *PLANS[0]))["facts"]
    delete_fact(any_store.ledger, "a", fact["id"], "test")
    any_store.learn(on_plan("a", *PLANS[0], more=" Thanks."))
    assert facts(any_store) == []
    any_store.learn(on_plan("a", "Starter", "2199-01-01"))
    assert len(facts(any_store)) == 1


def test_a_correction_keeps_its_id_through_reprocessing_and_yields_to_news(any_store):
    store = any_store
    [fact] = store.learn(on_plan("a", *PLANS[0]))["facts"]
    correct_fact(store.ledger, store.encoder, "a", fact["id"], "On the Team plan", "test")
    store.learn(on_plan("a", *PLANS[0], more=" Thanks."))
    assert [(f.id, f.text) for f in facts(store)] == [(fact["id"], "On the Team plan")]
    store.learn(on_plan("a", "Enterprise", "2199-01-01"))
    assert ["Enterprise" in f.text for f in facts(store)] == [True]


def test_an_added_fact_is_masked_not_doubled_and_only_its_owners(store):
    text = "Pays with card 4111 1111 1111 1111"
    first, second = (add_fact(store.ledger, store.encoder, "a", text, "test") for _ in range(2))
    assert first == second
    assert "4111" not in first.text
    with pytest.raises(NotFound):
        delete_fact(store.ledger, "b", first.id, "test")
    delete_fact(store.ledger, "a", first.id, "test")
    assert facts(store, history=True) == []


@pytest.mark.parametrize(
    ("by_hand", "said", "is_replaced"),
    [
        ("Runs Node 18", "We run Node 22.", True),
        ("Is on the Starter plan", "We are on the Growth plan.", True),
        ("Runs Node 18 and Redis", "We run Node 22.", False),
        ("Runs Redis 6", "We run Node 22.", False),
        ("Runs Node 22", "We run Node 22.", False),
        ("Asked for a payment plan", "We are on the Growth plan.", False),
    ],
)
def test_a_newer_ticket_replaces_a_fact_added_by_hand(store, by_hand, said, is_replaced):
    add_fact(store.ledger, store.encoder, "a", by_hand, "test")
    assert store.learn(stating("t", "a", said, "2150-01-01"))["facts"]
    assert (by_hand not in [fact.text for fact in facts(store)]) == is_replaced
    assert by_hand in [fact.text for fact in facts(store, history=True)]


def test_a_fact_added_by_hand_replaces_an_older_value_until_it_is_deleted(store):
    store.learn(stating("t", "a", "We run Node 18.", "2025-01-01"))
    added = add_fact(store.ledger, store.encoder, "a", "Runs Node 22", "test")
    assert [fact.text for fact in facts(store)] == ["Runs Node 22"]
    delete_fact(store.ledger, "a", added.id, "test")
    assert [fact.text for fact in facts(store)] == ["Uses Node 18"]
