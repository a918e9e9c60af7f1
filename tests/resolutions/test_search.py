import random
from datetime import UTC, datetime

import pytest
from sqlalchemy import update

from memory_service.index.edge import open_edge
from memory_service.ledger.migrate import open_ledger
from memory_service.ledger.tables import resolutions
from memory_service.recall.query import parse_query
from memory_service.resolutions.derive import add_resolution
from memory_service.resolutions.matching import find_same
from memory_service.resolutions.points import embed_resolution, resolution_points
from memory_service.resolutions.search import ResolutionSearch
from memory_service.settings import Settings

ENTRIES = [
    ("The label printer feeds a blank label after each job.", "Calibrate the gap sensor."),
    ("Large CSV imports time out halfway.", "Split the file into parts of 5,000 rows."),
    ("The oven shows F31 and won't heat.", "Reseat the temperature probe."),
    ("The oven shows F47 and won't heat.", "Close the door latch fully."),
    ("Bordro hesaplarken vergi dilimi yanlış çıkıyor.", "Kümülatif matrahı güncelleyin."),
    ("Kamera gece görüntüsünü kaydetmiyor.", "Hafıza kartını biçimlendirin."),
]
FLICKER = "The monitor flickers when the laptop is docked."
CABLE, DRIVER = "Use the shorter video cable.", "Update the dock's firmware."


class Shelf:
    """A ledger and an index with nothing but resolutions."""

    def __init__(self, folder, encoder):
        self.encoder = encoder
        self.ledger = open_ledger(Settings(data_dir=folder))
        self.index = open_edge(folder / "index", encoder.size)
        self.index.resolutions.rebuild([], "stamp")
        self.finder = ResolutionSearch(self.ledger, self.index, encoder)

    def add(self, problem, solution, **columns):
        vector = embed_resolution(problem, solution, self.encoder)
        row = {"problem": problem, "solution": solution, "vector": vector, "doubtful": []}
        with self.ledger.write() as db:
            pk = add_resolution(db, **row | {"status": "published"} | columns)
            self.index.resolutions.upsert(resolution_points(db, [pk]))
        return pk

    def change(self, pk, **columns):
        with self.ledger.write() as db:
            db.execute(update(resolutions).filter_by(pk=pk), columns)

    def search(self, text, limit=10, **options):
        found = self.finder.search(parse_query(text, self.encoder), limit=limit, **options)
        return [entry.solution for entry in found]

    def relevant(self, text):
        return [entry.solution for entry in self.finder.relevant(parse_query(text, self.encoder))]

    def close(self):
        self.index.resolutions.close()
        self.ledger.close()


@pytest.fixture
def shelf(tmp_path, encoder):
    shelf = Shelf(tmp_path, encoder)
    yield shelf
    shelf.close()


@pytest.fixture(scope="module")
def stocked(tmp_path_factory, encoder):
    shelf = Shelf(tmp_path_factory.mktemp("stocked"), encoder)
    for entry in ENTRIES:
        shelf.add(*entry)
    yield shelf
    shelf.close()


@pytest.mark.parametrize(
    ("question", "entry"),
    [
        ("every other sticker comes out of the printer empty", 0),
        ("uploading a big spreadsheet never finishes importing", 1),
        ("my oven says F47", 3),
        ("what is F31?", 2),
        ("bordroda vergi dilimini yanlis hesapliyor", 4),
        ("KAMERAM GECELERİ GÖRÜNTÜ KAYDETMİYOR", 5),
    ],
)
def test_a_question_in_other_words_gets_its_fix_first(stocked, question, entry):
    assert stocked.relevant(question)[0] == ENTRIES[entry][1]


@pytest.mark.parametrize(
    "question",
    [
        "Can I pay by bank transfer?",
        "Thanks, have a nice day!",
        "I was charged 500 twice",
        "Siparişim ne zaman kargoya verilecek?",
        "Şifremi unuttum, giriş yapamıyorum, hata veriyor.",
        "配送先を変更したいです",
        "?!",
    ],
)
def test_an_off_topic_question_gets_no_fix(stocked, question):
    assert stocked.relevant(question) == []


def test_an_empty_store_finds_nothing(shelf):
    assert shelf.search(FLICKER) == shelf.relevant(FLICKER) == []


def test_a_store_of_one_entry_still_tells_topics_apart(shelf):
    shelf.add(FLICKER, CABLE)
    assert shelf.relevant("my external screen keeps blinking on the docking station") == [CABLE]
    assert shelf.relevant("How do I renew my membership?") == []


def test_entries_on_other_topics_do_not_raise_the_bar(shelf):
    question = "my external screen keeps blinking on the docking station"
    for number in range(30):
        shelf.add(f"Refund {number} never reached my wallet.", "Wait five working days.")
    shelf.add(FLICKER, CABLE)
    assert shelf.relevant(question) == [CABLE]


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ({"confirmations": 1}, {}),
        ({"confirmations": 6, "customers": 6}, {"confirmations": 1, "customers": 1}),
        ({"confirmations": 1, "replies": 1}, {"replies": 9}),
        ({"helped": 1}, {}),
        ({}, {"failed": 1}),
        ({}, {"confirmations": 1, "failed": 2}),
    ],
)
@pytest.mark.parametrize(("first", "second"), [(CABLE, DRIVER), (DRIVER, CABLE)])
def test_what_customers_said_orders_two_fixes(shelf, better, worse, first, second):
    shelf.add(FLICKER, second, **worse)
    shelf.add(FLICKER, first, **better)
    assert shelf.search("monitor flickering with my laptop") == [first, second]


def test_the_newer_of_two_equal_entries_comes_first(shelf):
    shelf.add(FLICKER, CABLE, last_seen_at=datetime(2019, 1, 1, tzinfo=UTC))
    shelf.add(FLICKER, f"{CABLE} ")
    assert shelf.search(FLICKER) == [f"{CABLE} ", CABLE]


def test_popularity_does_not_outrank_the_right_topic(shelf):
    shelf.add(*ENTRIES[0], customers=900, confirmations=900, helped=900)
    shelf.add(FLICKER, CABLE)
    assert shelf.search("docked laptop makes the monitor flicker")[0] == CABLE
    assert shelf.relevant("docked laptop makes the monitor flicker") == [CABLE]


def test_only_what_the_ledger_calls_published_is_served(shelf):
    chance = random.Random(5)
    pks = {f"Try port {port}.": shelf.add(FLICKER, f"Try port {port}.") for port in range(8)}
    for _ in range(10):
        statuses = {fix: chance.choice(["published", "held", "rejected", "retired"]) for fix in pks}
        for fix, status in statuses.items():
            shelf.change(pks[fix], status=status)
        published = {fix for fix, status in statuses.items() if status == "published"}
        assert set(shelf.search(FLICKER)) == published
        assert set(shelf.relevant(FLICKER)) <= published


def test_tags_narrow_the_search_and_limit_cuts_it(shelf):
    shelf.add(FLICKER, CABLE, tags=["Docks"])
    shelf.add(FLICKER, DRIVER, tags=["monitors"])
    assert shelf.search(FLICKER, tags=["docks", "other"]) == [CABLE]
    assert len(shelf.search(FLICKER, limit=1)) == 1


def test_a_twin_is_found_in_any_status(shelf):
    shelf.add(FLICKER, DRIVER)
    pk = shelf.add(FLICKER, CABLE, status="rejected")
    twin = "With the laptop docked, the monitor flickers.", "Switch to the shorter video cable."
    with shelf.ledger.read() as db:
        assert find_same(db, shelf.index, *twin, embed_resolution(*twin, shelf.encoder)) == pk
