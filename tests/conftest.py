import pytest

from memory_service.encoder import Encoder
from memory_service.settings import Settings


@pytest.fixture(scope="session")
def encoder():
    settings = Settings()
    return Encoder(settings.encoder, settings.cache_dir)


@pytest.fixture(scope="session")
def anonymizer():
    from anonymization import DEFAULT_NER_MODEL, Anonymizer

    return Anonymizer(ner_model=DEFAULT_NER_MODEL, cache_dir=Settings().cache_dir)
