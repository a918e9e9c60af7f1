"""The `eval` command: score the configured extractor on labelled tickets."""

import json
from pathlib import Path
from typing import Annotated

import typer


def evaluate(
    file: Annotated[
        Path,
        typer.Argument(
            exists=True, dir_okay=False, help="JSON Lines: tickets, each with an `expected` object."
        ),
    ],
    model: Annotated[
        str | None, typer.Option(help="An LLM in place of the configured one.")
    ] = None,
    local: Annotated[bool, typer.Option("--local", help="Score the local extractor.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Score the extractor on labelled tickets, with its tokens and time. Nothing is stored."""
    from memory_service.encoder import Encoder
    from memory_service.errors import Invalid
    from memory_service.llm import llm_endpoint
    from memory_service.settings import Settings
    from workers.extraction.extractor import FITTED_ENCODER, build_extractor
    from workers.extraction.scoring import read_labelled, score

    tickets = read_labelled(file)
    settings = Settings()
    if model and (local or not llm_endpoint(settings)):
        raise Invalid("--model needs GROQ_API_KEY or SUPPORT_MEMORY_LLM_URL, and no --local.")
    if model:
        settings = settings.model_copy(update={"llm_model": model, "extractor": "auto"})
    if local or not llm_endpoint(settings):
        settings = settings.model_copy(update={"extractor": "local"})
    extractor = build_extractor(settings, Encoder(FITTED_ENCODER, settings.cache_dir))
    name = "local" if settings.extractor == "local" else settings.llm_model
    report = score(name, extractor, tickets)
    typer.echo(json.dumps(report.model_dump(), ensure_ascii=False) if as_json else report.as_text())
