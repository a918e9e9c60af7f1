"""Keys, bad input and limits, as a caller meets them."""

import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import httpx
import pytest

from memory_service.web.limits import MAX_BODY_BYTES, MAX_NESTING, MAX_VALUES
from tests.support.service import eventually
from tests.support.tickets import solved, stating, ticket

PRIVATE = "zanzibarite"


def problem(response, status):
    assert (response.status_code, response.json()["status"]) == (status, status), response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert PRIVATE not in response.text
    return response.json()["detail"]


def changed(**fields):
    return json.dumps({**ticket("bad", "bad", PRIVATE), **fields})


@pytest.mark.parametrize("header", [None, "Bearer ", "Bearer wrong", "Basic abc"])
def test_a_call_without_a_valid_key_is_refused_before_its_body_is_read(service, header):
    headers = {"Authorization": header.strip()} if header else {}
    for path in ("/v1/tickets", "/%761/tickets", "/openai/v1/chat/completions", "/metrics"):
        problem(httpx.post(service.url + path, headers=headers, content="{"), 401)


def test_every_documented_route_but_the_probes_and_webhooks_needs_a_key(service):
    paths = httpx.get(f"{service.url}/openapi.json").json()["paths"]
    agent = service.client(service.key("agent"))
    with httpx.Client(base_url=service.url) as nobody:
        for path, methods in paths.items():
            is_open = path in ("/healthz", "/readyz") or path.startswith("/webhooks/")
            for method in methods:
                assert is_open or nobody.request(method, path).status_code == 401, path
                assert "/admin" not in path or agent.request(method, path).status_code == 403, path


def test_a_confined_key_reaches_one_customer_and_cannot_publish(service):
    service.learn(stating("theirs", "neighbour", "We run Debian 12.", "2026-01-01"))
    http = service.client(service.key("agent", "confined"))
    own = solved("own", "confined", "The kiosk screen flickers.", "Set the refresh rate to 60 Hz.")
    assert http.post("/v1/tickets?wait=true", json=own).json()["resolution"]["status"] == "held"
    assert http.get("/v1/customers/confined").is_success
    for method, path, body in [
        ("POST", "/v1/context", {"customer_id": "neighbour", "message": "Debian"}),
        ("POST", "/v1/customers/neighbour/search", {"query": "Debian"}),
        ("GET", "/v1/customers/neighbour", None),
        ("GET", "/v1/customers/neighbour/export", None),
        ("DELETE", "/v1/customers/neighbour", None),
        ("POST", "/v1/customers/neighbour/facts", {"text": "Owes money"}),
        ("GET", "/v1/tickets/theirs", None),
        ("DELETE", "/v1/tickets/theirs", None),
        ("POST", "/v1/tickets/batch", {"tickets": [solved("planted", "neighbour")]}),
        ("POST", "/v1/resolutions/x/feedback", {"customer_id": "neighbour", "helped": False}),
        ("GET", "/v1/stats", None),
        ("GET", "/metrics", None),
    ]:
        problem(http.request(method, path, json=body), 403)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (changed()[:-9], 400, "not valid JSON"),
        (b'{"id": "\xff"}', 400, "not valid JSON"),
        ('{"id": "\\ud800"}', 400, "not valid JSON"),
        ("", 422, "body"),
        ("[]", 422, "body"),
        (changed(customer={}), 422, "customer.id: Field required"),
        (changed(id=" "), 422, "id: "),
        (changed(id="a\0"), 422, "id: "),
        (changed(id=True), 422, "id: "),
        (changed(closed_at=PRIVATE), 422, "closed_at"),
        (changed(closed_at="0001-01-01T00:00:00+14:00"), 422, "closed_at"),
        (changed(messages=[]), 422, "messages"),
        (changed(messages=[{"role": "agent", "text": " "}]), 422, "empty"),
        (changed(messages=[{"role": PRIVATE, "text": "x"}]), 422, "messages.0.role"),
        (changed(messages=[{"role": "agent"}]), 422, "messages.0.text"),
        (changed(messages=[{"id": 1, "role": "agent", "text": "x"}] * 2), 422, "message 0"),
        ("[" * (MAX_NESTING + 1) + "]" * (MAX_NESTING + 1), 400, "nested"),
        ("[" + "1," * (MAX_VALUES + 1) + "1]", 413, "values"),
        (" " * (MAX_BODY_BYTES + 1), 413, "16 MB"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_ticket_is_refused_by_cause(service, body, status, cause):
    assert cause in problem(service.http.post("/v1/tickets", content=body), status)
    problem(service.http.get("/v1/tickets/bad"), 404)
    assert PRIVATE not in service.log_file.read_text()


def test_a_streamed_body_is_cut_off_at_the_limit(service):
    chunks = (b" " * 2**20 for _ in range(17))
    problem(service.http.post("/v1/tickets", content=chunks), 413)


def test_brackets_within_text_are_not_nesting(service):
    assert service.learn(ticket("brackets", "brackets", '\\"' + "[{" * 200 + "\\"))


def test_a_batch_names_its_bad_ticket_and_stores_none(service):
    batch = [solved("in-bad-batch", "x"), {"id": "second"}]
    detail = problem(service.http.post("/v1/tickets/batch", json={"tickets": batch}), 422)
    assert "tickets.1.customer" in detail
    assert "Nothing was stored" in detail
    problem(service.http.get("/v1/tickets/in-bad-batch"), 404)


@pytest.mark.parametrize(
    "name", ["a+b@c.example", "iki kelime ğ 顧客", "gid://x/1/export", "50%25?#", 7]
)
def test_ids_may_hold_anything_printable(service, name):
    service.learn(stating(name, name, "We run Debian 12.", "2026-01-01"))
    path = quote(str(name), safe="")
    assert service.get(f"/v1/tickets/{path}")["id"] == str(name)
    assert service.get(f"/v1/customers/{path}")["facts"][0]["ticket_id"] == str(name)
    assert service.post(f"/v1/customers/{path}/search", {"query": "Debian"})["results"]
    problem(service.http.post("/v1/tickets", json=solved(name, "someone else")), 409)


def test_one_ticket_delivered_ten_times_at_once_is_learned_once(service):
    sent = stating("tenfold", "tenfold", "We run Debian 12.", "2026-01-01")
    with ThreadPoolExecutor(10) as pool:
        reports = list(pool.map(service.learn, [sent] * 10))
    assert reports == [reports[0]] * 10
    assert [fact["confirmations"] for fact in service.get("/v1/customers/tenfold")["facts"]] == [1]


def test_fifty_customers_at_once_get_only_their_own_memory(service):
    def own_numbers(number):
        customer_id = f"crowd-{number}"
        service.learn(ticket(customer_id, customer_id, f"My locker {7100 + number} is stuck."))
        context = service.context(customer_id, "My locker is stuck")["context"]
        return [other for other in range(50) if str(7100 + other) in context]

    with ThreadPoolExecutor(50) as pool:
        assert list(pool.map(own_numbers, range(50))) == [[number] for number in range(50)]


def test_a_secret_leaves_the_data_folder_once_its_ticket_is_processed(service):
    service.learn(ticket("secret", "secret", "Login fails. My password is Birch!5520w."))
    files = service.data_dir.glob
    assert eventually(lambda: all(b"Birch!5520w" not in f.read_bytes() for f in files("ledger*")))


def test_facts_can_be_changed_over_http(service):
    fact = service.post("/v1/customers/by-hand/facts", {"text": "Prefers a call"})
    path = f"/v1/customers/by-hand/facts/{fact['id']}"
    assert service.http.put(path, json={"text": "Prefers a letter"}).json()["id"] == fact["id"]
    assert "Prefers a letter" in service.context("by-hand", "Letter or call?")["context"]
    assert service.http.delete(path).is_success
    assert service.get("/v1/customers/by-hand") == {"facts": []}


def test_anonymize_uses_what_is_known_of_the_customer(service):
    body = {"text": "bright harbour runs Node 18", "customer": {"organization": "Bright Harbour"}}
    answer = service.post("/v1/anonymize", body)
    assert "harbour" not in answer["text"]
    assert "Node 18" in answer["text"]
    assert answer["findings"]


def test_metrics_count_without_naming_anyone(service):
    service.learn(ticket(PRIVATE, PRIVATE, f"My {PRIVATE} broke."))
    service.get(f"/v1/customers/{PRIVATE}")
    metrics = service.http.get("/metrics").text
    assert 'request_seconds_count{route="/v1/customers/{customer_id}",status="200"}' in metrics
    for name in ("queue_age_seconds", "tickets_taught_nothing_total", 'resolutions{status="held"}'):
        assert f"\nsupport_memory_{name} " in metrics
    assert PRIVATE not in metrics


def test_a_key_over_its_rate_is_told_when_to_return(start_service):
    service = start_service(rate_limit=1, workers=0)
    answers = [service.http.get("/v1/stats") for _ in range(20)]
    refused = next(answer for answer in answers if not answer.is_success)
    problem(refused, 429)
    assert refused.headers["retry-after"] == "1"
    assert service.client(service.key()).get("/v1/stats").is_success
