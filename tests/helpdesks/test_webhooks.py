"""Webhooks against the running service, whose worker fetches from the stand-ins."""

import contextlib
import itertools
import time
from datetime import timedelta

import httpx
import pytest
from sqlalchemy import func, select, update

from memory_service.errors import NotFound
from memory_service.fields import now
from memory_service.helpdesks.base import Event
from memory_service.helpdesks.settings import HelpdeskSettings
from memory_service.helpdesks.tables import deliveries
from memory_service.helpdesks.webhooks import DELIVERY_MEMORY, act_on, verify_call
from memory_service.jobs import queue
from tests.support.fake_helpdesks import FAKES, Thread
from tests.support.service import Service, eventually
from tests.support.stand_in import Reply

VENDORS = [fake.vendor for fake in FAKES]
NUMBERS = itertools.count(1)


@pytest.fixture(scope="module")
def desks():
    with contextlib.ExitStack() as stack:
        yield {fake.vendor: stack.enter_context(fake()) for fake in FAKES}


@pytest.fixture(scope="module")
def connected(desks, tmp_path_factory):
    variables = {name: x for desk in desks.values() for name, x in desk.variables.items()}
    service = Service(tmp_path_factory.mktemp("helpdesks"), **variables).start()
    yield service
    service.stop()


@pytest.fixture
def call(connected):
    """Posts without a key, as a helpdesk does."""
    with httpx.Client(base_url=connected.url) as http:
        yield lambda desk, request: http.post(f"/webhooks/{desk.vendor}", **request)


def new_thread(desk):
    number = next(NUMBERS)
    desk.threads[number] = Thread(number, customer=1000 + number)
    return desk.threads[number]


def until_learned(service, desk, thread):
    path = f"/v1/tickets/{desk.vendor}:{thread.id}"
    eventually(lambda: service.http.get(path).json()["status"] == "done")


def history(service, desk, thread):
    path = f"/v1/customers/{desk.vendor}:{thread.customer}/search"
    query = {"query": "printer, invoices behind, second floor", "limit": 20}
    return " ".join(hit["text"] for hit in service.http.post(path, json=query).json()["results"])


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_closed_ticket_is_learned_and_a_redaction_takes_text_out(desks, connected, call, vendor):
    desk = desks[vendor]
    thread = new_thread(desk)
    assert call(desk, desk.call(desk.closed(thread.id))).json() == {"status": "queued"}
    until_learned(connected, desk, thread)
    known = history(connected, desk, thread)
    assert "second floor" in known and "invoices" not in known

    del thread.posts[2]
    assert call(desk, desk.call(desk.redacted(thread.id))).json() == {"status": "queued"}
    assert "second floor" not in history(connected, desk, thread)
    until_learned(connected, desk, thread)
    known = history(connected, desk, thread)
    assert "label printer" in known and "second floor" not in known


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_call_without_proof_is_refused(desks, call, vendor):
    desk = desks[vendor]
    request = desk.call(desk.closed(999))
    with type(desk)() as stranger:
        assert call(desk, stranger.call(desk.closed(999))).status_code == 401
    assert call(desk, {"content": request["content"]}).status_code == 401
    garbled = dict.fromkeys(request["headers"], b"\xff\xfe")
    assert call(desk, {**request, "headers": garbled}).status_code == 401


@pytest.mark.parametrize("vendor", ["zendesk", "intercom", "chatwoot"])
def test_a_signed_call_counts_once_and_cannot_be_altered(desks, call, vendor):
    desk = desks[vendor]
    request = desk.call(desk.closed(new_thread(desk).id))
    assert call(desk, {**request, "content": request["content"] + b" "}).status_code == 401
    assert [call(desk, request).json()["status"] for _ in range(2)] == ["queued", "replayed"]


@pytest.mark.parametrize("vendor", ["zendesk", "chatwoot"])
@pytest.mark.parametrize("seconds", [-600, 600])
def test_a_stale_signature_is_refused(desks, call, vendor, seconds):
    desk = desks[vendor]
    response = call(desk, desk.call(desk.closed(999), at=time.time() + seconds))
    assert response.status_code == 401 and "clock" in response.json()["detail"]


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_proven_call_with_a_bad_body_names_the_cause(desks, call, vendor):
    desk = desks[vendor]
    for event in (desk.closed("../walrus"), ["walrus"], {}):
        response = call(desk, desk.call(event))
        assert response.status_code == 422 and "walrus" not in response.text


def test_other_events_are_ignored(desks, connected, call):
    zendesk, intercom, _, chatwoot = desks.values()
    for desk, event in [
        (zendesk, zendesk.event("ticket.status_changed", 999, status="OPEN")),
        (zendesk, zendesk.event("user.created", 999)),
        (intercom, intercom.event("ping", type="ping")),
        (chatwoot, chatwoot.closed(999) | {"status": "open"}),
    ]:
        assert call(desk, desk.call(event)).json() == {"status": "ignored"}
    assert httpx.head(f"{connected.url}/webhooks/intercom").status_code == 200


def test_a_trigger_is_learned_once_the_rate_limit_has_passed(desks, connected, call):
    desk = desks["zendesk"]
    thread, limits = new_thread(desk), [Reply({}, 429, {"Retry-After": "1"})]
    path = f"/api/v2/tickets/{thread.id}.json"
    desk.interrupt = lambda request: limits.pop() if limits and request.path == path else None
    call(desk, desk.call({"ticket_id": str(thread.id)}))
    until_learned(connected, desk, thread)
    assert limits == []


@pytest.mark.parametrize(
    ("vendor", "deletion"),
    [
        ("zendesk", lambda desk, thread: desk.event("ticket.soft_deleted", thread.id)),
        ("zendesk", lambda desk, thread: desk.event("user.deleted", thread.customer)),
        ("intercom", lambda desk, t: desk.event("conversation.deleted", conversation_id=t.id)),
        ("intercom", lambda desk, thread: desk.event("contact.deleted", id=thread.customer)),
        ("freshdesk", lambda desk, thread: {"ticket_id": thread.id, "action": "forget"}),
    ],
)
def test_what_the_helpdesk_deletes_is_forgotten(desks, connected, call, vendor, deletion):
    desk = desks[vendor]
    thread = new_thread(desk)
    call(desk, desk.call(desk.closed(thread.id)))
    until_learned(connected, desk, thread)
    for _ in range(2):
        assert call(desk, desk.call(deletion(desk, thread))).json() == {"status": "deleted"}
    assert connected.http.get(f"/v1/tickets/{vendor}:{thread.id}").status_code == 404
    assert history(connected, desk, thread) == ""


def test_a_helpdesk_without_a_secret_takes_no_calls():
    account = {"url": "http://127.0.0.1", "token": "t"}
    for settings in ({}, {"freshdesk": account}):
        with pytest.raises(NotFound, match="SUPPORT_MEMORY_HELPDESKS__FRESHDESK__"):
            verify_call(HelpdeskSettings(**settings), "freshdesk", {}, b'{"ticket_id": 1}')


def test_a_fetch_under_way_cannot_bring_a_deleted_ticket_back(store):
    act_on(store.ledger, "zendesk", Event("learn", "1", b"closed"))
    job = queue.claim(store.ledger, "worker", 30)
    act_on(store.ledger, "zendesk", Event("forget", "1", b"deleted"))
    with store.ledger.write() as db:
        assert not queue.finish(db, job)


def test_old_deliveries_are_pruned(store):
    act_on(store.ledger, "zendesk", Event("learn", "1", b"old"))
    with store.ledger.write() as db:
        db.execute(update(deliveries), {"received_at": now() - DELIVERY_MEMORY - timedelta(1)})
    act_on(store.ledger, "zendesk", Event("learn", "1", b"new"))
    with store.ledger.read() as db:
        assert db.scalar(select(func.count()).select_from(deliveries)) == 1
