"""The `support-memory` program: the service's commands, and those that need worker code."""

import os
import sys
from typing import TYPE_CHECKING

import typer

from memory_service.cli.app import app
from memory_service.cli.remote import DataDirOption
from memory_service.errors import Invalid, ServiceError
from workers.evaluation import evaluate

if TYPE_CHECKING:
    from memory_service.settings import Settings

app.command("eval")(evaluate)


@app.command()
def worker(data_dir: DataDirOption = None) -> None:
    """Run Celery workers for a service that uses Redis."""
    from memory_service.settings import load_settings

    settings = load_settings(data_dir=data_dir)
    if not settings.redis_url:
        raise Invalid("Set SUPPORT_MEMORY_REDIS_URL. Without Redis, `serve` runs its own workers.")

    from workers.celery_worker import run_workers

    run_workers(settings, settings.redis_url.get_secret_value())


@app.command()
def doctor(data_dir: DataDirOption = None) -> None:
    """Check the settings, the stores, the models and the queue."""
    from memory_service.operations.doctor import checks
    from memory_service.settings import load_settings

    settings, faults = load_settings(data_dir=data_dir), 0
    for name, check in (*checks(settings), ("llm", _llm)):
        try:
            typer.echo(f"ok      {name:7} {check(settings)}")
        except (ServiceError, OSError) as error:
            typer.secho(f"FAILED  {name:7} {error}", fg="red")
            faults += 1
    raise typer.Exit(1 if faults else 0)


def _llm(settings: Settings) -> str:
    from memory_service.llm import llm_endpoint
    from workers.extraction.llm import check_llm

    endpoint = llm_endpoint(settings)
    if endpoint is None:
        return "none is set, so extraction is local"
    check_llm(endpoint)
    return f"{endpoint.model} is served"


def main() -> None:
    # Our matrices are tiny, and BLAS's spinning threads would take a core from real work.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # httpx imports its own command line if it can, which is a third of the time that it takes.
    sys.modules["httpx._main"] = None  # type: ignore[assignment]
    try:
        app(prog_name="support-memory")
    except (ServiceError, OSError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
