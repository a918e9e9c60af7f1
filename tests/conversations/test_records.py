from datetime import timedelta
from urllib.parse import urlencode

from memory_service.fields import now
from tests.support.conversations import assistant, user


def report(solo, conversation_id, **fields):
    body = {"customer_id": solo.customer, **fields}
    return solo.service.http.post(f"/v1/conversations/{conversation_id}/outcome", json=body)


def test_usage_compares_two_periods(solo):
    began = now()
    solo.say([user("Hi")], extra_headers={"X-Conversation-Id": "old"})
    report(solo, "old", outcome="escalated", rating=1)
    middle = now()
    for name in ("a", "b", "unreported"):
        solo.say([user("Hi")], extra_headers={"X-Conversation-Id": name})
    report(solo, "a", outcome="self_served", rating=5)
    report(solo, "b", outcome="escalated")
    assert report(solo, "b", rating=2).json()["outcome"] == "escalated"

    times = {"start": middle, "previous_start": began, "previous_end": middle}
    usage = solo.service.get(f"/v1/admin/usage?{urlencode(times)}")
    current = usage["current"]
    assert (current["conversations"], current["mean_rating"]) == (3, 3.5)
    assert (usage["previous"]["self_service_rate"], current["self_service_rate"]) == (0, 0.5)
    assert usage["change"]["self_service_rate"] == 0.5
    assert sum(day["tokens_sent"] for day in current["days"]) == current["tokens_sent"] > 0


def test_an_empty_period_has_no_rates_and_a_backward_one_is_refused(solo):
    usage = solo.service.get("/v1/admin/usage?start=2020-01-01&end=2020-02-01")
    assert (usage["current"]["conversations"], usage["change"]["saved_share"]) == (0, None)
    tomorrow = (now() + timedelta(days=1)).isoformat()
    assert solo.service.http.get("/v1/admin/usage", params={"start": tomorrow}).status_code == 422


def test_turns_add_up_under_the_derived_id_until_the_customer_is_erased(solo):
    create = solo.client.chat.completions.with_raw_response.create
    answer = create(model="any", user=solo.customer, messages=[user("Hi")])
    solo.say([{"role": "system", "content": "New"}, user("Hi"), assistant("OK"), user("More")])
    (record,) = solo.records()
    assert (record["id"], record["replies"]) == (answer.headers["X-Conversation-Id"], 2)
    assert report(solo, record["id"], customer_id="other", rating=1).status_code == 404
    solo.service.http.delete(f"/v1/customers/{solo.customer}").raise_for_status()
    assert solo.records() == []


def test_a_confined_key_reaches_only_its_customer(solo):
    http = solo.service.client(solo.service.key(customer_id="own"))

    def statuses(customer):
        ask = {"user": customer, "messages": [user("Hi")]}
        rating = {"customer_id": customer, "rating": 4}
        answers = [
            http.post("/v1/chat/completions", json=ask, headers={"X-Conversation-Id": "c"}),
            http.post("/openai/v1/chat/completions", json=ask),
            http.post("/v1/conversations/c/outcome", json=rating),
            http.get(f"/v1/customers/{customer}/conversations"),
        ]
        return {answer.status_code for answer in answers}

    assert (statuses("own"), statuses(solo.customer)) == ({200}, {403})
