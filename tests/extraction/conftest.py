import pytest

from memory_service.settings import Settings
from workers.extraction.fixes import FixFinder, Judge


@pytest.fixture(scope="session")
def judge():
    return Judge(Settings().cache_dir)


@pytest.fixture(scope="session")
def finder(encoder, judge):
    return FixFinder(encoder, judge)
