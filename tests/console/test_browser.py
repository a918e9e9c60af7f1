"""An admin's day, in Chromium, against a running service."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.admin import CALENDAR, INVOICES, MARKUP, WEBHOOKS, solved
from tests.support.service import Service

CHROMIUM = shutil.which("chromium")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs `chromium` on PATH")


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    running = Service(tmp_path_factory.mktemp("console"), review_all=True).start()
    yield running
    running.stop()


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(browser, service):
    """Signed in. A script error or a breach of the content policy fails the test."""
    page, faults = browser.new_page(base_url=service.url), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda note: "Content Security" in note.text and faults.append(note.text))
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/admin/words")
    page.get_by_label("Admin key").fill(service.admin_key)
    press(page, "Sign in")
    expect(page).to_have_url("/admin/words")
    yield page
    page.close()
    assert not faults


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def hit(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def context_for(page, message, customer_id="someone-new"):
    page.goto("/admin/playground")
    page.get_by_label("Customer id").fill(customer_id)
    page.get_by_label("Message").fill(message)
    press(page, "Get context")
    return "".join(page.locator("#context").all_inner_texts())


def test_review_edit_reject_and_erase(page, service):
    for n, texts in enumerate([WEBHOOKS, INVOICES, CALENDAR]):
        service.learn(solved(f"t{n}", f"team/{n}", texts))
    assert context_for(page, WEBHOOKS[0]) == ""

    page.goto("/admin/review")
    expect(page.get_by_role("complementary").first).to_contain_text("That fixed it")
    page.keyboard.press("j")
    page.keyboard.press("e")
    page.get_by_role("textbox", name="Solution").fill("Allow pop-ups, or ask mara@example.net.")
    hit(page, "Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("The anonymizer replaced")
    page.goto("/admin/review")
    page.keyboard.press("j")
    page.keyboard.press("k")
    hit(page, "a")
    expect(page.get_by_role("status")).to_have_text("Approved 1 entry.")
    page.keyboard.press("x")
    hit(page, "Shift+R")
    expect(page.get_by_role("heading", name="Nothing is waiting")).to_be_visible()

    assert "Allow pop-ups, or ask <EMAIL>" in context_for(page, INVOICES[0])
    assert context_for(page, CALENDAR[0]) == ""
    assert WEBHOOKS[1] in context_for(page, WEBHOOKS[0])

    page.get_by_role("link", name="Customers").click()
    page.get_by_role("link", name="team/0").click()
    page.get_by_label("New fact").fill("Prefers e-mail")
    press(page, "Add fact")
    page.get_by_role("button", name="Correct").last.click()
    page.get_by_role("textbox", name="Corrected fact").fill("Prefers a phone call")
    press(page, "Save")
    assert "Prefers a phone call" in context_for(page, "Can you phone me?", "team/0")
    page.goto("/admin/customers/team%2F0")
    page.get_by_label("to confirm").fill("team/0")
    press(page, "Erase for good")

    expect(page.get_by_role("link", name="team/0")).to_have_count(0)
    assert context_for(page, WEBHOOKS[0], "team/0") == ""
    page.goto("/admin/audit")
    for action in ("resolution.edit", "resolution.reject", "ticket.view", "customer.erase"):
        expect(page.get_by_role("table")).to_contain_text(action)
    press(page, "Verify the chain")
    expect(page.get_by_role("status")).to_contain_text("intact")


def test_an_edit_that_comes_too_late_is_refused_and_kept(page, service):
    page.goto("/admin/resolutions/new")
    page.get_by_label("Problem").fill("The dashboard is slow to load.")
    page.get_by_label("Solution").fill("Narrow the date range.")
    page.get_by_label("Tags").fill("reports, speed")
    press(page, "Save and publish")
    path = f"/v1/admin/resolutions/{page.url.rpartition('/')[2]}"
    page.get_by_role("button", name="Edit").click()
    page.get_by_role("textbox", name="Solution").fill("Remove unused widgets.")
    service.post(f"{path}/retire")

    press(page, "Save and publish")

    expect(page.get_by_role("alert")).to_contain_text("has changed")
    entry = service.get(path)
    assert (entry["solution"], entry["tags"]) == ("Narrow the date range.", ["reports", "speed"])
    press(page, "Save")
    assert service.get(path)["solution"] == "Remove unused widgets."


def test_markup_shows_as_text(page, service):
    texts = (f"The page shows `{MARKUP}` in the title.", f"Remove `{MARKUP}` from the template.")
    sent = solved("markup", MARKUP, texts, tags=[MARKUP])
    sent["messages"][0]["author"] = MARKUP
    service.learn(sent)
    written = service.post("/v1/admin/resolutions", {"problem": MARKUP, "solution": MARKUP})
    for path in ("customers", "tickets/markup", "resolutions", f"resolutions/{written['id']}"):
        page.goto(f"/admin/{path}")
        expect(page.locator("main")).to_contain_text("<img src=x")
        expect(page.locator("main img, main script")).to_have_count(0)
