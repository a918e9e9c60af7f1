import pytest
from fastapi.testclient import TestClient
from selectolax.lexbor import LexborHTMLParser
from sqlalchemy import true, update

from memory_service.console.tables import console_sessions
from memory_service.fields import now
from memory_service.jobs.queue import fail
from memory_service.keys.service import create_key, revoke_key
from memory_service.web.app import create_app
from tests.support.admin import INVOICES, WEBHOOKS, admin_client, solved

PAGES = ["", "/review", "/resolutions", "/resolutions/new", "/customers", "/playground", "/words"]


def token(page):
    return LexborHTMLParser(page.text).css_first("[name=csrf]").attributes["value"]


def sign_in(client, key, **more):
    form = {"key": key, "csrf": token(client.get("/admin/sign-in"))}
    return client.post("/admin/sign-in", data=form | more)


def is_signed_in(client):
    return client.get("/admin/audit").url.path == "/admin/audit"


@pytest.fixture
def client(store):
    return admin_client(store)


def test_only_an_admin_key_in_the_real_form_signs_in(client, store):
    _, agent_key = create_key(store.ledger, name="bot", role="agent", actor="test")
    assert client.post("/admin/sign-in", data={"key": client.key}).status_code == 403
    assert sign_in(client, "wrong").status_code == 401
    assert sign_in(client, agent_key).status_code == 403
    assert not is_signed_in(client)

    page = sign_in(client, client.key, back="//elsewhere.example/admin")

    assert str(page.url) == "http://testserver/admin"
    cookie = page.history[0].headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie and client.key not in cookie
    for path in PAGES:
        page = client.get(f"/admin{path}", follow_redirects=False)
        assert page.status_code == 200
        assert "default-src 'none'" in page.headers["content-security-policy"]
    assert client.get("/admin/nowhere").status_code == 404
    assert client.get("/admin/resolutions?sort=odd").status_code == 422


@pytest.mark.parametrize("end", ["sign-out", "revocation", "expiry"])
def test_a_session_serves_every_process_until_it_ends(client, store, end):
    page = sign_in(client, client.key)
    other = TestClient(create_app(store.services), cookies=dict(client.cookies))
    assert is_signed_in(other)

    if end == "sign-out":
        client.post("/admin/sign-out", data={"csrf": token(page)})
    elif end == "revocation":
        revoke_key(store.ledger, client.key_id, "test")
    else:
        with store.ledger.write() as db:
            db.execute(update(console_sessions), {"expires_at": now()})

    assert not is_signed_in(other)


def test_a_form_needs_its_token_and_must_come_from_the_console(client, store):
    store.learn(solved("t1", "c1", WEBHOOKS))
    csrf = token(sign_in(client, client.key))

    def erase(site="same-origin", **form):
        headers = {"Sec-Fetch-Site": site}
        return client.post("/admin/customers/c1/erase", data=form, headers=headers)

    assert erase(confirmation="c1").status_code == 403
    assert erase("same-site", confirmation="c1", csrf=csrf).status_code == 403
    assert "Nothing was erased" in erase(confirmation="c2", csrf=csrf).text
    assert client.get("/admin/customers/c1/export").json()["tickets"][0]["id"] == "t1"
    assert "The customer is erased" in erase(confirmation="c1", csrf=csrf).text


def test_forms_merge_teach_and_retry(client, store):
    first, second = (
        store.learn(solved(f"t{n}", "c1", texts))["resolution"]["id"]
        for n, texts in enumerate([WEBHOOKS, INVOICES])
    )
    store.accept(solved("stuck", "c1", WEBHOOKS))
    with store.ledger.write() as db:
        fail(db, true(), "The extractor gave up.")
    overview = sign_in(client, client.key)

    def send(path, back="/admin", **form):
        return client.post(f"/admin/{path}", data={"csrf": token(overview), "back": back, **form})

    assert "gave up" in overview.text and "gave up" in client.get("/admin/tickets/stuck").text
    assert "Queued 1 ticket" in send("retry", ticket_id="stuck").text
    assert "No resolution has that id" in send(f"resolutions/{second}/merge", into="res_0").text
    assert send(f"resolutions/{second}/merge", into=first).url.path.endswith(first)
    assert "1 newly held" in send("words", "/admin/words", term="webhooks", keep="false").text
    assert (
        "Left 1 alone" in send("resolutions/decisions", verdict="approve", entry=f"{first}@1").text
    )
    assert "forgotten" in send("words/forget", term="webhooks").text
    assert "Checked 1 entry" in send("rescan").text
    assert first in client.get("/admin/resolutions/export?format=csv&status=held").text
