"""Writes the fixture store of today's format: `python -m tests.ledger.make_store`."""

import lzma
import tempfile
from pathlib import Path

from memory_service.bootstrap import build_services
from memory_service.facts.service import add_fact
from memory_service.ledger.migrate import stored_format
from memory_service.operations.backup import back_up
from memory_service.resolutions.feedback import give_feedback
from memory_service.resolutions.review import decide
from memory_service.settings import Settings
from tests.support.service import Store
from tests.support.tickets import solved, stating

STORES = Path(__file__).with_name("stores")


def fill(store):
    store.learn(stating("old-plan", "a", "We are on the Starter plan.", "2025-01-01"))
    store.learn(stating("new-plan", "a", "We are on the Enterprise plan.", "2026-01-01"))
    add_fact(store.ledger, store.encoder, "a", "Prefers a call", "fixture")
    published = store.learn(solved("published", "a", tags=["api"]))
    give_feedback(store.ledger, published["resolution"]["id"], "b", helped=True)
    blank_pdf = "The PDF export is blank.", "Turn off hardware acceleration in Settings."
    rejected = store.learn(solved("rejected", "b", *blank_pdf))
    decide(store.ledger, rejected["resolution"]["id"], "reject", "fixture")
    store.accept(stating("queued", "b", "We run Debian 12.", "2026-02-01"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, build_services(Settings(data_dir=folder)) as live:
        fill(Store(live))
        archive = Path(folder) / "archive"
        back_up(live.ledger, archive, "fixture")
        with live.ledger.read() as db:
            (STORES / f"{stored_format(db)}.sqlite.xz").write_bytes(
                lzma.compress(archive.read_bytes())
            )
