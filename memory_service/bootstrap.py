"""The one place that builds objects from settings, for the API, workers and tests alike."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from filelock import FileLock, Timeout

from anonymization import DEFAULT_NER_MODEL, Anonymizer, Rules
from memory_service.conversations.service import Chat, build_chat
from memory_service.encoder import Encoder
from memory_service.errors import Conflict, Invalid
from memory_service.index.base import Index
from memory_service.index.indexer import Indexer
from memory_service.index.reindex import require_encoder
from memory_service.keys.service import Keyring, Principal
from memory_service.ledger.counters import Tally
from memory_service.ledger.database import Ledger
from memory_service.ledger.migrate import open_ledger
from memory_service.recall.service import Recall
from memory_service.resolutions.search import ResolutionSearch
from memory_service.resolutions.wording import Scrubber
from memory_service.settings import Settings


@dataclass(frozen=True)
class Core:
    """What any process may hold: everything but the index."""

    settings: Settings
    ledger: Ledger
    encoder: Encoder
    anonymizer: Anonymizer
    scrubber: Scrubber


@dataclass(frozen=True)
class Services(Core):
    index: Index
    indexer: Indexer
    keyring: Keyring
    tally: Tally
    resolution_search: ResolutionSearch
    recall: Recall
    recall_threads: Executor
    chat: Chat


def build_core(settings: Settings) -> Core:
    try:
        rules = Rules.load(settings.privacy_rules) if settings.privacy_rules else Rules()
    except ValueError as error:
        raise Invalid(str(error)) from None
    ledger = open_ledger(settings)
    encoder = Encoder(settings.encoder, settings.cache_dir)
    require_encoder(ledger, encoder.name)
    ner_model = settings.ner_model or DEFAULT_NER_MODEL
    anonymizer = Anonymizer(ner_model=ner_model, cache_dir=settings.cache_dir)
    return Core(settings, ledger, encoder, anonymizer, Scrubber(ledger, anonymizer, rules, encoder))


@contextmanager
def build_services(settings: Settings) -> Iterator[Services]:
    with ExitStack() as stack:
        core = build_core(settings)
        ledger, encoder = core.ledger, core.encoder
        stack.callback(ledger.close)
        index = stack.enter_context(open_index(settings, encoder.size))
        keyring = Keyring(ledger)
        if settings.admin_key:
            keyring.trust(settings.admin_key.get_secret_value(), Principal("env", "admin", "admin"))
        tally = Tally()
        search = ResolutionSearch(ledger, index, encoder)
        in_process = not (settings.database_url or settings.qdrant_url)
        recall = Recall(
            ledger, index, encoder, search, tally, settings.cache_dir, in_process=in_process
        )
        # Only the encoder runs outside the interpreter lock, so more threads pay only for waiting.
        threads = ThreadPoolExecutor(2 if in_process else 16)
        yield Services(
            **vars(core),
            index=index,
            indexer=Indexer(ledger, index),
            keyring=keyring,
            tally=tally,
            resolution_search=search,
            recall=recall,
            recall_threads=stack.enter_context(threads),
            chat=build_chat(settings, ledger, recall),
        )


@contextmanager
def open_index(settings: Settings, size: int) -> Iterator[Index]:
    with ExitStack() as stack:
        if settings.qdrant_url:
            from memory_service.index.server import connect, open_server

            key = settings.qdrant_api_key.get_secret_value() if settings.qdrant_api_key else None
            client = connect(str(settings.qdrant_url), key)
            shards, replicas = settings.qdrant_shards, settings.qdrant_replicas
            index = open_server(client, size, shards=shards, replicas=replicas)
        else:
            from memory_service.index.edge import open_edge

            # Even a refused second open would damage the owner's shard, so the lock comes first.
            try:
                stack.enter_context(FileLock(settings.data_dir / "index.lock", timeout=1))
            except Timeout:
                raise Conflict(
                    f"Another process is serving {settings.data_dir}. Stop it, or choose another"
                    " data folder. Several API processes need a Qdrant server."
                ) from None
            index = open_edge(settings.data_dir / "index", size)
        stack.callback(index.customers.close)
        stack.callback(index.resolutions.close)
        yield index
