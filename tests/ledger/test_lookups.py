from datetime import UTC, datetime
from typing import NamedTuple

import pytest
from sqlalchemy import bindparam, column, select, table

from memory_service.errors import Unavailable
from memory_service.ledger.database import Ledger, sqlite_url
from memory_service.ledger.lookups import Lookup
from memory_service.ledger.tables import passages
from tests.support.tickets import ticket


class Passage(NamedTuple):
    pk: int
    text: str
    solved: bool
    at: datetime
    vector: bytes


ALL = select(*passages.c[Passage._fields]).order_by(passages.c.pk)


def test_a_lookup_gives_what_sqlalchemy_gives(any_store):
    any_store.learn(ticket("T-1", "ada", "The kiln's fan is 100% dead.", "Oil it.", "Fixed!"))
    since = ALL.where(passages.c.at > bindparam("since"))
    with any_store.ledger.read() as db:
        expected = [Passage(*row) for row in db.execute(ALL)]
        by_key = Lookup(ALL, Passage, by=passages.c.pk)
        assert len(expected) == 3
        assert by_key.rows(db, keys=[expected[2].pk, -1, expected[0].pk]) == expected[::2]
        assert by_key.rows(db, keys=[]) == []
        for year, rows in ((1990, expected), (2990, [])):
            moment = datetime(year, 1, 1, tzinfo=UTC)
            assert Lookup(since, Passage).rows(db, since=moment) == rows


def test_a_failed_lookup_is_an_outage(tmp_path):
    ledger = Ledger(sqlite_url(tmp_path / "empty.sqlite"))
    with pytest.raises(Unavailable, match="SQLITE_ERROR"), ledger.read() as db:
        Lookup(select(column("pk")).select_from(table("missing")), tuple).rows(db)
    ledger.close()
