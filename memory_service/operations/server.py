"""Running the API with its background work, until a signal stops it."""

import gc
import signal
import socket
from collections.abc import Callable
from contextlib import ExitStack

import uvicorn

from memory_service.bootstrap import Services, build_services
from memory_service.errors import Conflict
from memory_service.keys.service import Principal, new_secret
from memory_service.operations.address import Address, published
from memory_service.operations.background import background_work
from memory_service.operations.logs import configure_logs
from memory_service.settings import Settings
from memory_service.web.app import create_app

_DRAIN_SECONDS = 5
_BACKLOG = 2048
_OBJECTS_A_COLLECTION = 20_000


def serve(settings: Settings, announce: Callable[[Services, str], None] | None) -> None:
    configure_logs(settings.log_level)
    # Uvicorn raises the signal again once it has drained, and the cleanup below must still run.
    signal.signal(signal.SIGTERM, _exit)
    with ExitStack() as stack:
        listener = stack.enter_context(_bind(settings))
        services = stack.enter_context(build_services(settings))
        services.anonymizer.prepare()
        config = uvicorn.Config(
            create_app(services),
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            backlog=_BACKLOG,
            # Longer than load balancers keep an idle connection, or they would reuse a closed one.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=_DRAIN_SECONDS,
        )
        stack.enter_context(background_work(services))
        services.encoder.allow_splitting()
        services.recall.warm_up()
        # What start-up built lives for good, and the collector needn't walk it during requests.
        gc.freeze()
        # By default the collector would run several times in each question.
        gc.set_threshold(_OBJECTS_A_COLLECTION)
        listener.listen(_BACKLOG)
        address = Address(_own_url(settings), new_secret())
        services.keyring.trust(address.key, Principal("local", "command line", "admin"))
        stack.enter_context(published(address, settings.data_dir))
        if announce:
            announce(services, address.url)
        uvicorn.Server(config).run([listener])


def _exit(*_: object) -> None:
    raise SystemExit(0)


def _bind(settings: Settings) -> socket.socket:
    """Take the port before the models load, so that a clash is told at once."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((settings.host, settings.port))
    except OSError as error:
        listener.close()
        where = f"{settings.host}:{settings.port}"
        raise Conflict(f"Can't listen on {where}: {error.strerror}. Try another --port.") from None
    return listener


def _own_url(settings: Settings) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    return f"http://[{host}]:{settings.port}" if ":" in host else f"http://{host}:{settings.port}"
