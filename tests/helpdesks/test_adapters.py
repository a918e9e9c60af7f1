"""One suite for all four adapters, then what is particular to each."""

import time
from functools import partial
from itertools import repeat

import pytest

from memory_service.errors import Unavailable, Unprocessable
from memory_service.helpdesks import api
from memory_service.helpdesks.settings import HelpdeskSettings
from tests.support.fake_helpdesks import (
    FAKES,
    PEOPLE,
    START,
    FakeChatwoot,
    FakeFreshdesk,
    FakeIntercom,
    FakeZendesk,
    Thread,
)
from tests.support.stand_in import Reply
from workers.helpdesk_fetch import fetch_ticket


@pytest.fixture(params=FAKES, ids=lambda fake: fake.vendor)
def desk(request):
    with request.param(Thread(1)) as fake:
        yield fake


def fetch(desk, remote_id=1):
    return fetch_ticket(desk.settings, f"{desk.vendor}:{remote_id}")


def edited(method, edit, *arguments):
    edit(answer := method(*arguments))
    return answer


def fetch_edited(fake, **edits):
    """The ticket, after each edit has changed the answer of the method that it is named for."""
    with fake(Thread(1)) as desk:
        for name, edit in edits.items():
            setattr(desk, name, partial(edited, getattr(desk, name), edit))
        return fetch(desk)


def test_a_ticket_keeps_its_people_roles_and_private_note(desk):
    ticket = fetch(desk)
    assert ticket.id == f"{desk.vendor}:1"
    assert ticket.customer.model_dump() == {
        "id": f"{desk.vendor}:123",
        "name": PEOPLE["customer"],
        "email": "customer@harbor.example",
        "organization": "Harbor",
    }
    assert (ticket.subject, ticket.tags, ticket.outcome) == (
        "Printer stops",
        ["printing"],
        "resolved",
    )
    assert [(m.role, m.author, m.private) for m in ticket.messages] == [
        ("customer", PEOPLE["customer"], False),
        ("agent", PEOPLE["agent"], True),
        ("customer", PEOPLE["copied"], False),
        ("agent", PEOPLE["agent"], False),
        ("customer", PEOPLE["customer"], False),
    ]
    assert [m.text for m in ticket.messages] == [text for _, text in desk.threads[1].posts]
    assert ticket.messages[0].at.timestamp() == START
    assert ticket.closed_at == ticket.messages[-1].at


@pytest.mark.parametrize("length", [18, 100, 101, 245])
def test_every_page_of_a_long_thread_is_read_in_order(desk, length):
    desk.threads[1].posts = [("customer", f"Line {n}") for n in range(length)]
    assert [m.text for m in fetch(desk).messages] == [f"Line {n}" for n in range(length)]


def test_an_open_or_textless_ticket_has_nothing_to_learn(desk):
    desk.threads |= {2: Thread(2, finished=False), 3: Thread(3, [("customer", " ")])}
    assert fetch(desk, 2) is None
    assert fetch(desk, 3) is None


@pytest.mark.parametrize(
    ("reply", "wait"),
    [
        (Reply({}, 429, {"Retry-After": "17"}), 17),
        (Reply({}, 429), 60),
        (Reply({}, 429, {"Retry-After": "9" * 30}), 3600),
        (Reply({}, 503), 10),
        (Reply({}, 401), None),
    ],
)
def test_limits_outages_and_wrong_tokens_make_the_job_wait(reply, wait):
    with FakeZendesk(Thread(1)) as desk, pytest.raises(Unavailable) as raised:
        desk.interrupt = lambda request: reply
        fetch(desk)
    assert raised.value.retry_after == wait
    assert desk.token not in raised.value.detail


def test_intercoms_reset_time_sets_the_wait():
    reset = {"X-RateLimit-Reset": str(int(time.time()) + 600)}
    with FakeIntercom(Thread(1)) as desk, pytest.raises(Unavailable) as raised:
        desk.interrupt = lambda request: Reply({}, 429, reset)
        fetch(desk)
    assert 500 < raised.value.retry_after <= 600


def test_a_redirect_is_not_followed(desk):
    with type(desk)() as elsewhere, pytest.raises(Unavailable, match="redirect"):
        desk.interrupt = lambda request: Reply({}, 302, {"Location": elsewhere.url})
        fetch(desk)
    assert elsewhere.requests == []


@pytest.mark.parametrize("remote_id", ["../users/me", "1?include=x", "1/", "", "1\n", "1" * 65])
def test_an_id_that_could_change_the_path_is_never_sent(remote_id):
    with FakeZendesk() as desk, pytest.raises(Unprocessable):
        fetch(desk, remote_id)
    assert desk.requests == []


def test_a_missing_ticket_fails_rather_than_vanishes(desk):
    with pytest.raises(Unprocessable, match="deleted, or the URL is wrong"):
        fetch(desk, 404)


@pytest.mark.parametrize("body", [b"<html>walrus</html>", {"id": "walrus!", "ticket": "walrus"}])
def test_a_strange_answer_fails_without_being_quoted(desk, body):
    desk.interrupt = lambda request: Reply(body)
    with pytest.raises(Unprocessable) as raised:
        fetch(desk)
    assert "walrus" not in raised.value.detail


def test_an_endless_answer_or_thread_is_cut_off(monkeypatch):
    page = {"comments": [], "meta": {"has_more": True, "after_cursor": "again"}}
    with FakeZendesk(Thread(1)) as desk:
        desk.interrupt = lambda request: Reply(page) if "comments" in request.path else None
        with pytest.raises(Unprocessable, match="5,000 messages"):
            fetch(desk)
        monkeypatch.setattr(api, "MAX_ANSWER_BYTES", 2**20)
        desk.interrupt = lambda request: Reply(repeat(b" " * 65536))
        with pytest.raises(Unprocessable, match="over 1 MB"):
            fetch(desk)


def test_a_worker_without_the_settings_waits_for_them():
    with pytest.raises(Unavailable, match="SUPPORT_MEMORY_HELPDESKS__ZENDESK__TOKEN"):
        fetch_ticket(HelpdeskSettings(), "zendesk:1")


def test_zendesk_skips_a_deleted_users_tickets():
    assert fetch_edited(FakeZendesk, user=lambda user: user.update(active=False)) is None


def test_zendesk_takes_staff_who_ask_for_help_for_the_customer():
    ticket = fetch_edited(FakeZendesk, user=lambda user: user.update(role="agent"))
    assert [m.role for m in ticket.messages] == ["customer", "agent", "agent", "agent", "customer"]


def test_zendesk_does_not_call_a_merged_ticket_resolved():
    ticket = fetch_edited(
        FakeZendesk, ticket=lambda t: t["ticket"].update(tags=["closed_by_merge"])
    )
    assert ticket.outcome == "unresolved"


@pytest.mark.parametrize(
    ("part_type", "private"),
    [
        ("comment", False),
        ("close", False),
        ("assign_and_reopen", False),
        ("note_and_reopen", True),
        ("conversation_summary", True),
        ("something_new", True),
    ],
)
def test_intercom_publishes_only_the_part_types_of_replies(part_type, private):
    def retype(conversation):
        conversation["conversation_parts"]["conversation_parts"][2]["part_type"] = part_type

    assert fetch_edited(FakeIntercom, ticket=retype).messages[3].private is private


def test_intercom_drops_redacted_parts():
    def redact(conversation):
        conversation["source"]["redacted"] = True

    ticket = fetch_edited(FakeIntercom, ticket=redact)
    assert (len(ticket.messages), ticket.subject) == (4, None)


def test_freshdesk_knows_spam_and_mail_that_an_agent_started():
    assert fetch_edited(FakeFreshdesk, ticket=lambda t: t.update(spam=True)) is None
    outbound = fetch_edited(FakeFreshdesk, ticket=lambda t: t.update(source=10))
    assert outbound.messages[0].role == "agent"


def test_chatwoot_drops_deleted_messages():
    def delete(page):
        page["payload"][3]["content_attributes"] = {"deleted": True}

    ticket = fetch_edited(FakeChatwoot, messages=delete)
    assert PEOPLE["copied"] not in [message.author for message in ticket.messages]
