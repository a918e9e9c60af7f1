from memory_service.resolutions.review import MERGED
from tests.support.admin import CALENDAR, INVOICES, WEBHOOKS, solved

ODD_WORD = "vrakonti"
ODD_FIX = ("The nightly export job hangs.", f"Run `sudo systemctl restart {ODD_WORD}` and retry.")


def test_each_decision_holds_from_the_next_context_call(admin):
    entry = admin.learn(solved("t1", "c1", WEBHOOKS), trusted=False)
    assert admin.ids(status="held") == [entry["id"]] and not admin.served(WEBHOOKS[0])
    steps = [
        ("approve", "published"),
        ("approve", "published"),
        ("retire", "retired"),
        ("restore", "held"),
        ("reject", "rejected"),
    ]
    for verdict, status in steps:
        assert admin.post(f"resolutions/{entry['id']}/{verdict}")["status"] == status
        assert admin.served(WEBHOOKS[0]) == [entry["id"]] * (status == "published")
    events = admin.get("audit", object_id=entry["id"])["events"]
    assert [event["action"] for event in events] == [f"resolution.{v}" for v, _ in steps[::-1]]


def test_a_second_admin_cannot_overwrite_unknowingly(admin):
    first, second = admin.write(WEBHOOKS), admin.write(INVOICES)
    path, read = f"resolutions/{first['id']}", first["version"]
    edit = {"problem": WEBHOOKS[0], "solution": "Raise the limit to 20mb.", "version": read}
    admin.call("PUT", path, json=edit)

    admin.call("PUT", path, 409, json=edit | {"solution": "Restart the server."})
    admin.post(f"{path}/reject", 409, version=read)
    admin.post(f"{path}/merge", 409, into=second["id"], version=read)
    chosen = [first, second, {"id": "res_0"}]
    outcome = admin.post("resolutions/decisions", verdict="retire", resolutions=chosen)

    assert outcome["decided"] == [second["id"]]
    assert [refusal["id"] for refusal in outcome["refused"]] == [first["id"], "res_0"]
    entry = admin.get(path)
    assert (entry["status"], entry["solution"]) == ("published", edit["solution"])
    assert [earlier["solution"] for earlier in entry["versions"]] == [WEBHOOKS[1]]


def test_an_edit_is_scrubbed_and_outlasts_its_ticket_being_sent_again(admin):
    sent = solved("t1", "c1", WEBHOOKS, customer={"id": "c1", "organization": "Blue Harbor"})
    path = f"resolutions/{admin.learn(sent)['id']}"
    solution = "Raise the limit as Blue Harbor did, or write to mara@example.net."
    edited = admin.call("PUT", path, json={"problem": WEBHOOKS[0], "solution": solution})
    assert edited["solution"].startswith("Raise the limit")
    assert "Harbor" not in edited["solution"] and "mara@" not in edited["solution"]
    assert admin.learn(sent | {"tags": ["api"]})["solution"] == edited["solution"]


def test_a_failing_anonymizer_changes_nothing(admin, monkeypatch):
    entry = admin.write(WEBHOOKS)
    monkeypatch.setattr("anonymization.gate.MOST_CHARACTERS", 0)
    path = f"resolutions/{entry['id']}"
    admin.call("PUT", path, 503, json={"problem": "It is slow.", "solution": "Restart it."})
    admin.post("rescan", 503)
    assert admin.get(path) == entry


def test_merging_moves_tickets_but_never_publishes_rejected_words(any_admin):
    admin = any_admin
    kept, merged = (
        admin.learn(solved("t1", "c1", WEBHOOKS)),
        admin.learn(solved("t2", "c2", INVOICES)),
    )
    admin.post(f"resolutions/{merged['id']}/reject", reason="Wrong")
    assert admin.post(f"resolutions/{merged['id']}/reject")["decision_reason"] == "Wrong"
    admin.post(f"resolutions/{kept['id']}/merge", 422, into=kept["id"])

    after = admin.post(f"resolutions/{merged['id']}/merge", into=kept["id"])

    assert (after["status"], after["solution"]) == ("published", kept["solution"])
    assert [source["ticket_id"] for source in after["sources"]] == ["t1", "t2"]
    admin.get(f"resolutions/{merged['id']}", 404)
    admin.http.delete("/v1/tickets/t1")
    left = admin.get(f"resolutions/{kept['id']}")
    assert (left["status"], left["hold_reasons"]) == ("held", [MERGED])


def test_a_safe_word_releases_entries_until_it_is_forgotten(admin):
    entries = [
        admin.learn(solved("t1", "c1", ODD_FIX)),
        admin.write(("Search shows stale results.", f"Run `sudo {ODD_WORD} --reindex`.")),
    ]
    admin.write(CALENDAR)
    assert [(e["status"], e["doubtful"]) for e in entries] == [("held", [ODD_WORD])] * 2

    outcome = admin.post("terms", term=ODD_WORD.title(), keep=True)

    assert outcome == {"checked": 2, "held": 0, "published": 2}
    assert admin.served(ODD_FIX[0]) == [entries[0]["id"]]
    assert admin.get("terms") == {"terms": [{"term": ODD_WORD, "keep": True}]}
    assert admin.call("DELETE", f"terms/{ODD_WORD}")["held"] == 2
    assert ODD_WORD not in str(admin.get("audit")).lower()


def test_a_word_to_remove_leaves_even_an_approved_entry(any_admin):
    admin = any_admin
    entry = admin.learn(solved("t1", "c1", CALENDAR))
    admin.post(f"resolutions/{entry['id']}/approve")
    assert admin.post("terms", term="integration", keep=False)["checked"] == 0

    assert admin.post("terms", term="İNTEGRATIONS", keep=False)["held"] == 1

    assert "Integrations" not in admin.get(f"resolutions/{entry['id']}")["solution"]
    assert not admin.served(CALENDAR[0])
    admin.post(f"resolutions/{entry['id']}/approve")
    assert admin.post("rescan") == {"checked": 1, "held": 0, "published": 0}
