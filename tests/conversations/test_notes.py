import json

import pytest

from memory_service.conversations.notes import MAX_IDENTIFIERS, Mentions, fields_of, write_note
from tests.support.conversations import PROSE


def note(value, keep=(), said=""):
    mentions = Mentions()
    mentions.add(said)
    return write_note(value if isinstance(value, str) else json.dumps(value), keep, mentions)


@pytest.mark.parametrize(
    ("value", "kept"),
    [
        ({"order": "#W4471902"}, "#W4471902"),
        ({"items": [{"item_id": "8310926033"}]}, "8310926033"),
        ({"accountId": 42}, "42"),
        ({"methods": {"paypal_77120": {"source": "x"}}}, "paypal_77120"),
        ({"fares": {"saver_plus": 90, "flex": 120}}, "saver_plus"),
        ({"bookings": ["QWERTY"]}, "QWERTY"),
        ({"street": "41 Cedar Hill Road"}, "41 Cedar Hill Road"),
        ({"name": "Çağla Öztürk"}, "Çağla Öztürk"),
        ({"starts_at": "2027-02-01T09:00:00Z"}, "2027-02-01T09:00:00Z"),
        ({"log": PROSE + "Refund RF-2291 was sent."}, "RF-2291"),
        (PROSE + "Write to ops@shop.example.", "ops@shop.example"),
        (PROSE + "See https://shop.example/t?id=a&b=c.", "https://shop.example/t?id=a&b=c"),
    ],
)
def test_identifiers_stay(value, kept):
    assert kept in note(value)


def test_prose_amounts_blobs_and_bookkeeping_go():
    value = {"log": PROSE, "price": 120, "scan": "Zm9v9" * 200, "created_at": "2026-01-01T10:00"}
    assert note(value) == "[pruned]"


def test_what_the_window_already_says_is_not_repeated():
    assert (
        note({"ids": ["AB-12", "AB-123", "AB-12"]}, said="I mean **AB-123**.") == "[pruned] AB-12"
    )


def test_named_fields_stay_whole_and_in_place():
    value = {"legs": [{"price": 5, "to": "X"}], "plan": {"text": "a b c d e f"}, "text": PROSE}
    written = note(value, keep=["price", "plan.text"])
    assert written == '[pruned] {legs: [{price: 5}] plan: {text: "a b c d e f"}}'


def test_a_failure_stays_visible():
    assert "card was declined" in note({"error": "The card was declined by its bank", "log": PROSE})
    assert "card was declined" in note("Error: the card was declined. " + PROSE)


def test_a_huge_result_leaves_a_bounded_note():
    written = note({"ids": [f"ID-{number}" for number in range(MAX_IDENTIFIERS + 7)]})
    assert written.endswith(f"ID-{MAX_IDENTIFIERS - 1} (and 7 more)")


def test_values_cannot_pose_as_kept_fields():
    assert fields_of(note({"words": ["{next_agent:", "billing}"]})) is None
