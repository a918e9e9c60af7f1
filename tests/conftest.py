import os
from contextlib import ExitStack
from functools import cache

import pytest

from anonymization import DEFAULT_NER_MODEL, Anonymizer
from memory_service import bootstrap
from memory_service.encoder import Encoder
from memory_service.settings import Settings, is_deployment_variable
from tests.support.servers import Postgres, Redis
from tests.support.service import Service, Store
from workers.extraction import extractor

# A developer's own settings must never point a test at their stores or their LLM.
for name in list(os.environ):
    if is_deployment_variable(name):
        del os.environ[name]


@pytest.fixture(scope="session", autouse=True)
def shared_extraction_models():
    """Every test's worker would take over a second to load its own."""
    with pytest.MonkeyPatch.context() as patch:
        for model in ("Judge", "Tagger"):
            patch.setattr(extractor, model, cache(getattr(extractor, model)))
        yield


@pytest.fixture(scope="session")
def encoder():
    settings = Settings()
    return Encoder(settings.encoder, settings.cache_dir)


@pytest.fixture(scope="session")
def anonymizer():
    return Anonymizer(ner_model=DEFAULT_NER_MODEL, cache_dir=Settings().cache_dir)


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """One running service for every test that can share it. Use ids of your own."""
    running = Service(tmp_path_factory.mktemp("service")).start()
    yield running
    running.stop()


@pytest.fixture
def start_service(tmp_path_factory):
    with ExitStack() as stack:

        def start(**settings):
            running = Service(tmp_path_factory.mktemp("service"), **settings)
            stack.callback(running.stop)
            return running.start()

        yield start


@pytest.fixture
def open_store(tmp_path_factory, monkeypatch, anonymizer):
    # Loading the anonymizer's models once serves every store.
    monkeypatch.setattr(bootstrap, "Anonymizer", lambda **_: anonymizer)
    with ExitStack() as stack:

        def open_(**settings):
            settings = Settings(**{"data_dir": tmp_path_factory.mktemp("store"), **settings})
            return Store(stack.enter_context(bootstrap.build_services(settings)))

        yield open_


@pytest.fixture
def store(open_store):
    return open_store()


@pytest.fixture(params=["sqlite", "postgresql"])
def any_store(request, open_store):
    """A store on each kind of ledger."""
    if request.param == "sqlite":
        return open_store()
    return open_store(database_url=request.getfixturevalue("postgres_url"))


@pytest.fixture(scope="session")
def postgres():
    server = Postgres().start()
    yield server
    server.remove()


@pytest.fixture
def postgres_url(postgres):
    return postgres.new_database()


@pytest.fixture
def redis():
    server = Redis().start()
    yield server
    server.stop()


def pytest_sessionfinish(session):
    """In CI a skipped test is a missing server or browser, and fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
