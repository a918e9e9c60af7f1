"""One suite for every index. Set QDRANT_TEST_URL to run it on a scratch Qdrant server too."""

import os

import numpy as np
import pytest
from qdrant_client import QdrantClient

from memory_service.cli.remote import free_port
from memory_service.errors import Unavailable
from memory_service.index.base import Keywords, Point
from memory_service.index.edge import open_edge
from memory_service.index.server import connect, open_server

SIZE = 8
SERVER_URL = os.environ.get("QDRANT_TEST_URL")

pytestmark = pytest.mark.filterwarnings("ignore:Payload indexes have no effect")


def axis(number):
    return np.eye(SIZE, dtype=np.float32)[number % SIZE]


def point(id, terms=(1,), **labels):
    return Point(id, axis(id), Keywords(list(terms), [1.0] * len(terms)), labels)


@pytest.fixture(params=["edge", "local", *(["server"] if SERVER_URL else [])])
def index(request, tmp_path):
    if request.param == "edge":
        index = open_edge(tmp_path, SIZE)
    elif request.param == "local":
        index = open_server(QdrantClient(":memory:"), SIZE)
    else:
        index = open_server(connect(SERVER_URL, os.environ.get("QDRANT_TEST_KEY")), SIZE)
    for collection in (index.customers, index.resolutions):
        collection.rebuild([], tmp_path.name)
    yield index
    index.customers.close()
    index.resolutions.close()


def test_a_search_stays_within_its_labels(index):
    index.customers.upsert([point(1, customer=["a"]), point(2, customer=["a"])])
    index.customers.upsert([point(9, customer=["b"]), point(1 << 52, customer=["c"])])
    hits = index.customers.search(axis(1), {"customer": ["a"]}, 10)
    assert list(hits.items()) == [(1, pytest.approx(1)), (2, pytest.approx(0))]
    assert set(index.customers.search(Keywords([1], [1.0]), {"customer": ["b"]}, 10)) == {9}
    assert set(index.customers.search(axis(0), {"customer": ["c"]}, 10)) == {1 << 52}
    assert index.customers.search(axis(1), {"customer": ["nobody"]}, 10) == {}
    assert index.resolutions.search(axis(1), {}, 10) == {}


def test_labels_need_one_value_each(index):
    index.resolutions.upsert(
        [
            point(1, status=["published"], tags=["x", "y"]),
            point(2, status=["held"], tags=["y"]),
            point(3, status=["published"], tags=[]),
        ]
    )
    where = {"status": ["published"], "tags": ["y", "z"]}
    assert set(index.resolutions.search(axis(0), where, 10)) == {1}


def test_a_rare_keyword_outweighs_a_common_one(index):
    index.resolutions.upsert([point(1, [7]), *(point(id, [5]) for id in range(2, 8)), point(8, [])])
    hits = index.resolutions.search(Keywords([5, 7], [1.0, 1.0]), {}, 3)
    assert (len(hits), next(iter(hits))) == (3, 1)
    assert index.resolutions.search(Keywords([], []), {}, 3) == {}


def test_upsert_replaces_and_delete_forgives(index):
    index.resolutions.upsert([point(1, status=["held"]), point(2, status=["published"])])
    index.resolutions.upsert([point(1, status=["published"])])
    index.resolutions.delete([2, 404])
    index.resolutions.settle()
    assert set(index.resolutions.search(axis(0), {"status": ["published"]}, 10)) == {1}


def test_a_rebuild_serves_the_old_points_until_it_is_whole(index):
    collection = index.resolutions
    collection.upsert([point(1)])

    def batches(error=None):
        yield [point(2)]
        assert set(collection.search(axis(0), {}, 10)) == {1}
        if error:
            raise error

    with pytest.raises(Unavailable):
        collection.rebuild(batches(Unavailable("The ledger is down.")), "broken")
    collection.rebuild(batches(), "second")
    assert (collection.stamp(), set(collection.search(axis(0), {}, 10))) == ("second", {2})


def test_edge_keeps_its_points_through_optimizing_and_reopening(tmp_path):
    collection = open_edge(tmp_path, SIZE).customers
    collection.rebuild([], "stamp")
    before = set(tmp_path.glob("*/*/"))
    collection.upsert([point(id, customer=[str(id // 4)]) for id in range(4000)])
    collection.settle()
    assert len(before ^ set(tmp_path.glob("*/*/"))) == 2
    collection.close()
    reopened = open_edge(tmp_path, SIZE).customers
    assert reopened.stamp() == "stamp"
    assert set(reopened.search(axis(0), {"customer": ["2"]}, 10)) == {8, 9, 10, 11}


def test_a_server_that_is_down_is_an_outage():
    index = open_server(connect(f"http://127.0.0.1:{free_port()}", None), SIZE)
    with pytest.raises(Unavailable, match="Qdrant"):
        index.customers.search(axis(0), {"customer": ["a"]}, 10)
