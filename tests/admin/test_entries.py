import csv
import io
import json

from tests.support.admin import CALENDAR, INVOICES, WEBHOOKS


def test_search_filter_sort_and_page(any_admin):
    admin = any_admin
    webhooks, invoices, calendar, turkish = (
        admin.write(texts, tags=tags)["id"]
        for texts, tags in [
            (WEBHOOKS, ["api"]),
            (INVOICES, ["billing", "apis"]),
            (CALENDAR, []),
            (("Ödeme sayfası açılmıyor.", "Çerezleri temizleyip tekrar deneyin."), ["ödeme"]),
        ]
    )
    admin.post(f"resolutions/{calendar}/retire")
    admin.served(INVOICES[0])
    admin.store.tally.flush(admin.store.ledger)

    assert admin.ids(status="") == [turkish, calendar, invoices, webhooks]
    assert admin.ids(status="published", sort="oldest", limit=1, offset=1) == [invoices]
    assert admin.get("resolutions", status="published", limit=1)["total"] == 3
    assert admin.ids(sort="served")[0] == invoices
    assert (
        admin.ids(q="WEBHOOK limit") == admin.ids(q=webhooks) == admin.ids(tag="API") == [webhooks]
    )
    assert admin.ids(q="calendar") == admin.ids(q='"ync sto"') == [calendar]
    assert admin.ids(q="ödeme") == admin.ids(tag="ödeme") == [turkish]
    for nothing in ("webhook invoice", '"%"', "?!"):
        assert admin.ids(q=nothing) == []
    assert admin.ids(q="calendar", status="published") == []
    assert admin.get("resolutions", 422, status="lost")["errors"][0]["field"] == "status"


def test_exports_follow_the_filter_and_hold_no_formula(admin):
    entry = admin.write(("=SUM(1,2) shows as text in the report", "- Format the cell\n- Save it"))
    admin.post(f"resolutions/{entry['id']}/retire", reason=" @now")
    admin.write(WEBHOOKS)

    def export(format):
        params = {"format": format, "status": "retired"}
        return admin.http.get("/v1/admin/resolutions/export", params=params).content

    [row] = csv.DictReader(io.StringIO(export("csv").decode("utf-8-sig"), newline=""))
    assert row["problem"] == f"'{entry['problem']}" and row["solution"] == f"'{entry['solution']}"
    assert row["decision_reason"] == "' @now"
    assert json.loads(export("jsonl"))["problem"] == entry["problem"]
    assert len(admin.get("audit", action="store.export")["events"]) == 2
