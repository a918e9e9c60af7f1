"""`demo`: the product's story, told against a real service on a temporary folder."""

import json
import os
import tempfile
import time
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memory_service.cli.remote import checked, client_for, temporary_service
from memory_service.errors import ServiceError

if TYPE_CHECKING:
    import httpx
    from rich.console import Console

_PASTED_MESSAGES = 20


def demo() -> None:
    """Show what the service does, on a few tickets. It leaves nothing behind."""
    from rich.console import Console

    from memory_service.recall.tokens import TokenCounter
    from memory_service.settings import is_deployment_variable, load_settings

    story = json.loads(files(__package__).joinpath("demo.json").read_bytes())
    console = Console(markup=False, highlight=False)
    cache_dir = load_settings().cache_dir
    environment = {
        name: value for name, value in os.environ.items() if not is_deployment_variable(name)
    }
    with (
        tempfile.TemporaryDirectory() as folder,
        temporary_service(Path(folder), environment) as address,
        client_for(address) as http,
    ):
        console.rule("Finished tickets go in")
        for ticket in story["tickets"]:
            _learn(console, http, ticket)
        counter = TokenCounter(cache_dir)
        for scene in story["scenes"]:
            pasted = counter.count(_last_messages(story["tickets"], scene["customer_id"]))
            _ask(console, http, scene, pasted)


def _learn(console: Console, http: httpx.Client, ticket: dict[str, Any]) -> None:
    report = checked(http.post("/v1/tickets", params={"wait": True}, json=ticket))
    if report["status"] != "done":
        raise ServiceError(f"A demo ticket is {report['status']}. {report['error'] or ''}")
    console.print(
        f"{ticket['id']}  {ticket['customer']['name']}: {ticket['subject']}", style="bold"
    )
    if report["facts"]:
        console.print("      facts: " + "; ".join(fact["text"] for fact in report["facts"]))
    if report["resolution"]:
        console.print(f"      an anonymized fix, {report['resolution']['status']}")


def _ask(console: Console, http: httpx.Client, scene: dict[str, Any], pasted: int) -> None:
    from rich.panel import Panel

    console.print()
    console.rule(scene["title"])
    console.print(f"{scene['customer_id']}: “{scene['message']}”", style="bold")
    started = time.perf_counter()
    answer = checked(http.post("/v1/context", json=scene))
    milliseconds = (time.perf_counter() - started) * 1000
    console.print(Panel(answer["context"] or "(nothing)", title="context", title_align="left"))
    console.print(f"{answer['tokens']} tokens in {milliseconds:.0f} ms. ", end="", style="green")
    if pasted:
        saved = 1 - answer["tokens"] / pasted
        console.print(
            f"The last {_PASTED_MESSAGES} messages as JSON: {pasted} ({saved:.0%} saved)."
        )
    else:
        console.print("This customer is new, so there is no history to paste.")


def _last_messages(tickets: list[dict[str, Any]], customer_id: str) -> str:
    own = (ticket for ticket in tickets if ticket["customer"]["id"] == customer_id)
    said = [{"role": m["role"], "content": m["text"]} for t in own for m in t["messages"]]
    return json.dumps(said[-_PASTED_MESSAGES:]) if said else ""
