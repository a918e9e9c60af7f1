"""`serve` and `context`."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from memory_service.cli.remote import DataDirOption, KeyOption, UrlOption, checked, connect

if TYPE_CHECKING:
    from memory_service.bootstrap import Services


def serve(
    data_dir: DataDirOption = None,
    port: Annotated[int | None, typer.Option(help="8000 by default.")] = None,
    host: Annotated[str | None, typer.Option(help="127.0.0.1 by default.")] = None,
    temporary: Annotated[bool, typer.Option(hidden=True)] = False,
) -> None:
    """Run the service."""
    from memory_service.operations import server
    from memory_service.operations.parent import end_with_parent
    from memory_service.settings import load_settings

    if temporary:
        end_with_parent()
    settings = load_settings(data_dir=data_dir, port=port, host=host)
    server.serve(settings, announce=None if temporary else _announce)


def context(
    customer: str,
    message: str,
    max_tokens: int = 500,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole answer.")] = False,
    explain: Annotated[bool, typer.Option(help="As --json, with each item's reasons.")] = False,
    url: UrlOption = None,
    key: KeyOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Print the context that an agent would get for a customer's message."""
    question = {"customer_id": customer, "message": message, "max_tokens": max_tokens}
    with connect(url, key, data_dir) as http:
        answer = checked(http.post("/v1/context", json={**question, "explain": explain}))
    if as_json or explain:
        typer.echo(json.dumps(answer, indent=2, ensure_ascii=False))
    elif answer["context"]:
        typer.echo(answer["context"])
        typer.echo(f"\n{answer['tokens']} tokens", err=True)
    else:
        typer.echo("Nothing relevant is stored.", err=True)


def _announce(services: Services, url: str) -> None:
    from memory_service.keys.service import create_key, list_keys

    key = "$SUPPORT_MEMORY_ADMIN_KEY" if services.settings.admin_key else "YOUR_KEY"
    lines = [
        f"support-memory is at {url}",
        f"  API reference  {url}/docs",
        f"  Admin console  {url}/admin",
    ]
    if not services.settings.admin_key:
        if any(known.role == "admin" for known in list_keys(services.ledger)):
            lines.append("  New key        support-memory keys create --role admin")
        else:
            _, key = create_key(services.ledger, name="first", role="admin", actor="first start")
            lines.append(f"  Admin key      {key}  (shown only this once)")
    lines.append(
        f'\n  curl {url}/v1/context -H "Authorization: Bearer {key}" \\\n'
        """    -d '{"customer_id": "u-17", "message": "Our webhooks fail"}'\n"""
    )
    typer.echo("\n".join(lines))
