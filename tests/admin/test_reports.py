from datetime import timedelta

from sqlalchemy import true

from memory_service.fields import now
from memory_service.jobs.queue import fail
from memory_service.ledger.state import set_state
from tests.support.admin import WEBHOOKS, solved
from tests.support.tickets import ticket


def test_a_look_at_a_customer_is_audited_without_naming_them(any_admin):
    admin, customer = any_admin, {"id": "mara/17", "name": "Mara Ellison"}
    texts = (f"We run Node 18. {WEBHOOKS[0]}", WEBHOOKS[1])
    entry = admin.learn(solved("t1", "mara/17", texts, customer=customer))

    [listed] = admin.get("customers", q="t1")["customers"]
    view = admin.get("customers/mara%2F17")
    trial = admin.post("playground", customer_id="mara/17", message=WEBHOOKS[0])
    transcripts = [admin.get("tickets/t1") for _ in range(2)]

    assert (listed["id"], listed["tickets"], listed["facts"]) == ("mara/17", 1, len(view["facts"]))
    assert view["customer"]["name"] == "Mara Ellison" and "Node 18" in view["facts"][0]["text"]
    assert view["tickets"][0]["resolution_id"] == entry["id"]
    assert trial["known_customer"] and trial["facts"][0]["why"]
    assert transcripts[1]["messages"][1]["text"] == WEBHOOKS[1]
    trail = admin.get("audit", actor="REVIEWER")["events"]
    assert [e["action"] for e in trail] == ["ticket.view", "customer.playground", "customer.view"]
    assert admin.get("audit", object_id="mara/17")["events"] == trail
    assert "mara" not in str(trail).lower()
    admin.get("customers/nobody", 404)


def test_a_failed_ticket_shows_its_reason_but_not_its_raw_text(any_admin):
    admin = any_admin
    admin.store.accept(ticket("t1", "c1", "My password is open-sesame.", subject="open-sesame"))
    with admin.store.ledger.write() as db:
        fail(db, true(), "The extractor gave up.")

    [failure] = admin.get("failures")["failures"]

    assert (failure["ticket_id"], failure["error"]) == ("t1", "The extractor gave up.")
    assert "sesame" not in str([admin.get("tickets/t1"), admin.get("customers/c1")])


def test_the_overview_counts_real_questions_and_groups_what_has_no_fix(any_admin):
    admin = any_admin
    admin.learn(solved("t1", "c1", WEBHOOKS))
    asked = "The mobile app crashes when I open the reports tab."
    for n, name in enumerate(["Harbor", "Meadow", "Summit"]):
        subject = f"Mobile app crashes on reports at {name}"
        admin.store.learn(ticket(f"u{n}", f"c{n}", asked, subject=subject, outcome="unresolved"))
    admin.served(WEBHOOKS[0])
    admin.served("What is the weather like?")
    admin.post("playground", customer_id="new", message=WEBHOOKS[0])
    admin.store.tally.flush(admin.store.ledger)

    overview = admin.get("overview", days=7)

    totals = overview["totals"]
    assert (totals["tickets"], totals["entries_published"], totals["fix_rate"]) == (4, 1, 0.5)
    assert len(overview["days"]) == 7 and overview["resolutions"]["published"] == 1
    [problem] = overview["unsolved"]
    assert (problem["title"], problem["customers"]) == ("Mobile app crashes on reports at …", 3)
    admin.write((asked, "Update the mobile app, which fixes the crash in the reports tab."))
    assert admin.get("overview")["unsolved"] == []


def test_the_trail_pages_filters_and_verifies(any_admin):
    admin, today = any_admin, now().date()
    entry = admin.write(WEBHOOKS)
    admin.post(f"resolutions/{entry['id']}/retire", reason="Quotes a customer")
    everything = admin.get(
        "audit", since=str(today - timedelta(1)), until=str(today + timedelta(1))
    )

    first = admin.get("audit", limit=2)
    rest = admin.get("audit", limit=2, before=first["next"])

    assert first["events"] + rest["events"] == everything["events"] and rest["next"] is None
    assert admin.get("audit", action="resolution")["events"] == first["events"]
    assert admin.get("audit", until=str(today - timedelta(2)))["events"] == []
    assert "Quotes" not in str(everything)
    assert admin.get("audit/verify") == {"events": 3, "head": first["events"][0]["hash"]}
    with admin.store.ledger.write() as db:
        set_state(db, "audit.head", "another")
    admin.get("audit/verify", 409)
