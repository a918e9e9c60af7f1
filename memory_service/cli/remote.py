"""Commands that need the index go through the service, which owns it."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memory_service.errors import Invalid, ServiceError, Unavailable
from memory_service.operations.address import Address, last_address

if TYPE_CHECKING:
    import httpx

UrlOption = Annotated[
    str | None,
    typer.Option(envvar="SUPPORT_MEMORY_URL", help="A service to call, if not the data folder's."),
]
KeyOption = Annotated[
    str | None,
    typer.Option(
        envvar=["SUPPORT_MEMORY_KEY", "SUPPORT_MEMORY_ADMIN_KEY"], help="The key for --url."
    ),
]
DataDirOption = Annotated[
    Path | None,
    typer.Option(envvar="SUPPORT_MEMORY_DATA_DIR", help="The data folder; ./data by default."),
]

_TIMEOUT_SECONDS = 180


@contextmanager
def connect(
    url: str | None = None, key: str | None = None, data_dir: Path | None = None
) -> Iterator[httpx.Client]:
    """A client for `url`, or for the data folder's service, which is started if none runs."""
    import httpx

    with ExitStack() as stack:
        folder = data_dir or Path("data")
        if url and not key:
            raise Invalid("--url needs a key: give --key, or set SUPPORT_MEMORY_KEY.")
        address = (
            Address(url, key)
            if url and key
            else running_service(folder) or stack.enter_context(temporary_service(folder))
        )
        try:
            yield stack.enter_context(client_for(address))
        except httpx.TransportError as error:
            raise Unavailable(f"{address.url} doesn't answer ({type(error).__name__}).") from None


def client_for(address: Address) -> httpx.Client:
    import httpx

    return httpx.Client(
        base_url=address.url,
        headers={"Authorization": f"Bearer {address.key}"},
        timeout=_TIMEOUT_SECONDS,
        # Loading the certificates takes longer than most commands do.
        verify=not address.url.startswith("http://"),
    )


def checked(response: httpx.Response) -> dict[str, Any]:
    """The answer's JSON, or its problem as an error."""
    if response.is_success:
        answer: dict[str, Any] = response.json()
        return answer
    if "problem+json" in response.headers.get("content-type", ""):
        raise ServiceError(response.json()["detail"])
    raise ServiceError(f"{response.url} answered with status {response.status_code}.")


def running_service(data_dir: Path) -> Address | None:
    import httpx

    if address := last_address(data_dir):
        with suppress(httpx.TransportError), client_for(address) as http:
            # Any answer to the key but a refusal shows that this is the process that made it.
            if http.get("/v1/").status_code == httpx.codes.NOT_FOUND:
                return address
    return None


@contextmanager
def temporary_service(
    data_dir: Path, environment: dict[str, str] | None = None
) -> Iterator[Address]:
    typer.echo(f"Starting a service on {data_dir} for this command.", err=True)
    command = [sys.executable, "-P", "-m", "workers.cli", "serve", "--temporary"]
    command += ["--data-dir", str(data_dir), "--host", "127.0.0.1", "--port", str(free_port())]
    quiet = {"SUPPORT_MEMORY_LOG_LEVEL": "warning"}
    # Leaving the block closes the pipe, which stops the service, and waits for it.
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, env=quiet | (environment or dict(os.environ))
    ) as process:
        while not (address := running_service(data_dir)):
            if process.poll() is not None:
                raise Unavailable("The service could not start.")
            time.sleep(0.05)
        yield address


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])
