"""`keys create`, `keys list` and `keys revoke`."""

from typing import Annotated, Literal

import typer

from memory_service.cli.remote import DataDirOption
from memory_service.cli.store import actor, ledger_in


def create(
    name: Annotated[str | None, typer.Option(help="How the audit trail names it.")] = None,
    role: Literal["agent", "admin"] = "agent",
    customer: Annotated[str | None, typer.Option(help="Confine it to this customer.")] = None,
    data_dir: DataDirOption = None,
) -> None:
    """Make a key and print it. Only its hash is stored."""
    from memory_service.keys.service import create_key

    with ledger_in(data_dir, create=True) as ledger:
        key_id, secret = create_key(
            ledger, name=name or role, role=role, customer_id=customer, actor=actor()
        )
    typer.echo(f"Made the {role} key {key_id}. It is shown only this once:", err=True)
    typer.echo(secret)


def show(data_dir: DataDirOption = None) -> None:
    """List the keys."""
    from rich.console import Console
    from rich.table import Table

    from memory_service.keys.service import list_keys

    table = Table("Id", "Name", "Role", "Customer", "Made", "Revoked", box=None)
    table.columns[0].no_wrap = True
    with ledger_in(data_dir) as ledger:
        for key in list_keys(ledger):
            days = (at and f"{at:%Y-%m-%d}" for at in (key.created_at, key.revoked_at))
            table.add_row(key.id, key.name, key.role, key.customer_id, *days)
    Console(markup=False).print(table)


def revoke(key_id: str, data_dir: DataDirOption = None) -> None:
    """Revoke a key, and the console sessions made with it."""
    from memory_service.keys.service import revoke_key

    with ledger_in(data_dir) as ledger:
        revoke_key(ledger, key_id, actor())
    typer.echo(f"Revoked {key_id}.")
