import json

import pytest

from tests.support.tickets import ticket

CUSTOMER = "recall+routes@example.com"


def test_context_and_search_answer_over_http(service):
    service.learn(ticket("recall-routes", CUSTOMER, "The kiln overheats at night.", "Noted."))
    answer = service.context(CUSTOMER, "kiln too hot")
    assert answer["history"][0]["ticket_id"] == "recall-routes"
    [best] = service.post(f"/v1/customers/{CUSTOMER}/search", {"query": "kiln", "limit": 1})[
        "results"
    ]
    assert (best["kind"], best["message_id"]) == ("history", "m0")
    assert service.post("/v1/customers/recall-nobody/search", {"query": "kiln"}) == {"results": []}


def test_a_confined_key_reaches_no_other_customer(service):
    with service.client(service.key(customer_id="recall-other")) as http:
        context = http.post("/v1/context", json={"customer_id": CUSTOMER, "message": "kiln"})
        search = http.post(f"/v1/customers/{CUSTOMER}/search", json={"query": "kiln"})
    assert (context.status_code, search.status_code) == (403, 403)


@pytest.mark.parametrize("bad", [{"max_tokens": -1}, {"message": None}, {"recent": [{"a": 1}]}])
def test_a_bad_field_is_named(service, bad):
    response = service.http.post("/v1/context", json={"customer_id": "x", "message": "hi"} | bad)
    assert response.status_code == 422
    assert next(iter(bad)) in response.text


def test_a_body_too_large_for_the_shortcut_gets_the_same_answer(service):
    service.learn(ticket("recall-padded", "recall-padded", "The loom skips stitches.", "Noted."))
    asked = json.dumps({"customer_id": "recall-padded", "message": "loom skipping"})
    short, padded = (
        service.http.post("/v1/context", content=body) for body in (asked, asked + " " * 200_000)
    )
    assert short.json()["history"]
    assert short.json() == padded.json()
    assert short.headers["content-type"] == padded.headers["content-type"]
