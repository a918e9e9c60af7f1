import json

import pytest

from memory_service.errors import Invalid
from memory_service.hindsight.documents import as_tickets
from memory_service.hindsight.schemas import RetainRequest

CHAT = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
EXCHANGE = [("customer", "Hi"), ("agent", "Hello")]


def turns(content):
    [ticket] = as_tickets("bank", RetainRequest(items=[{"content": content}]))
    return [(message.role, message.text) for message in ticket.messages]


@pytest.mark.parametrize(
    "content",
    [
        "User: Hi\nAssistant: Hello",
        "CUSTOMER: Hi\r\n\r\n  agent:Hello\n",
        "Hi\nAgent: Hello",
        json.dumps(CHAT),
        [{"type": "text", "text": "User: Hi"}, {"type": "text", "text": "Agent: Hello"}],
    ],
)
def test_a_transcript_is_split_by_speaker(content):
    assert turns(content) == EXCHANGE


@pytest.mark.parametrize(
    "content", ["System: Ubuntu 22.04\nUser: root", "My user agent: curl", "[1, 2]", "[]", "42"]
)
def test_other_text_is_the_customers(content):
    assert turns(content) == [("customer", content)]


def test_a_detail_inside_a_transcript_stays_in_its_turn():
    said = "It crashes.\nSystem: Ubuntu 22.04\nUser: root"
    assert turns(f"Customer: {said}\nAgent: Hello") == [("customer", said), ("agent", "Hello")]


def test_an_opening_system_prompt_is_not_the_customers():
    assert turns("System: Be kind.\nUser: Hi\nAgent: Hello") == [("system", "Be kind."), *EXCHANGE]


def test_an_empty_document_is_refused():
    with pytest.raises(Invalid, match="empty"):
        turns("  ")
