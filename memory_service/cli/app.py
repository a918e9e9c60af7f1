"""The commands that need no worker code. `workers.cli` adds the rest."""

import typer

from memory_service.cli import demo, importing, keys, serving, store

# Plain help, because loading Rich's would double its time. No traceback shows local values.
app = typer.Typer(
    help="A memory service for customer-support agents.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(serving.serve)
app.command()(demo.demo)
app.command("import")(importing.import_tickets)
app.command()(serving.context)
app.command()(store.backup)
app.command()(store.restore)
app.command()(store.reindex)
app.command()(store.rescan)

_keys = typer.Typer(help="Make, list and revoke API keys.", no_args_is_help=True)
_keys.command()(keys.create)
_keys.command("list")(keys.show)
_keys.command()(keys.revoke)
app.add_typer(_keys, name="keys")

_audit = typer.Typer(help="Check the audit trail.", no_args_is_help=True)
_audit.command("verify")(store.verify_audit)
app.add_typer(_audit, name="audit")
