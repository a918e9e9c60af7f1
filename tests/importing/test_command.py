"""`support-memory import`, run as a user runs it."""

import json

import pytest
from typer.testing import CliRunner

from memory_service.cli.app import app
from memory_service.errors import ServiceError
from tests.support.fake_helpdesks import FakeZendesk, Thread
from tests.support.stand_in import Reply
from tests.support.tickets import ticket

CSV = """ticket_id,customer_id,role,text,private
import-csv,import-c1,customer,Our scanner drops every second page.,no
import-csv,import-c1,agent,Their scanner contract has lapsed.,yes
import-csv,import-c1,agent,Turn off duplex detection.,no
"""


def run(*arguments, **options):
    return CliRunner().invoke(app, ["import", *map(str, arguments)], **options)


def saved(path, *tickets):
    path.write_text("".join(f"{json.dumps(one)}\n" for one in tickets))
    return path


def test_a_file_is_learned_without_its_private_notes(service, tmp_path):
    (path := tmp_path / "tickets.csv").write_text(CSV)
    assert service.run("import", path).stdout.splitlines() == [
        "Read 1 ticket with 3 messages (1 agent, 1 customer, 1 private).",
        "Stored 1 ticket: 1 learned, 0 failed.",
    ]
    found = json.dumps(
        service.post("/v1/customers/import-c1/search", {"query": "scanner contract"})
    )
    assert "second page" in found and "lapsed" not in found


def test_bad_and_refused_tickets_are_named_by_line_while_the_rest_go_in(service, tmp_path):
    path = saved(
        tmp_path / "tickets.jsonl",
        ticket("import/ü 1%", "import-c2", "The export button is grey."),
        {"id": "import-2"},
        ticket("import/ü 1%", "import-c3", "This one has a taken id."),
        ticket("import-4", "import-c3", "The invoice has a typo."),
    )
    done = service.run("import", path, check=False)
    assert done.returncode == 1
    assert [line[:7] for line in done.stderr.splitlines()] == ["line 2:", "line 3:"]
    assert "another customer" in done.stderr
    assert "Stored 2 tickets: 2 learned, 0 failed." in done.stdout
    assert service.get("/v1/tickets/import-4")["status"] == "done"


def test_a_dry_run_needs_no_service_and_writes_nothing(tmp_path):
    (path := tmp_path / "tickets.csv").write_text(CSV)
    result = run(path, "--show", "--data-dir", tmp_path / "data")
    assert result.exit_code == 0
    assert json.loads(result.stdout)["messages"][1]["private"] is True
    assert list(tmp_path.iterdir()) == [path]


def test_an_unreadable_file_does_not_stop_the_next(tmp_path):
    (empty := tmp_path / "empty.jsonl").touch()
    (workbook := tmp_path / "tickets.xlsx").write_bytes(b"PK\x03\x04\x14\x00")
    result = run(empty, workbook, saved(tmp_path / "a.jsonl", ticket("1", "c", "Hi")), "--dry-run")
    assert result.exit_code == 1 and "Read 1 ticket" in result.stdout
    assert "holds no tickets" in result.stderr and "save a workbook as CSV" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "either files or a helpdesk"),
        ([__file__, "--column", "colour=Red"], "FIELD is one of"),
        ([__file__, "--since", "2026-01-01"], "goes with --from"),
        (["--from", "chatwoot"], "SUPPORT_MEMORY_HELPDESKS__CHATWOOT__URL"),
    ],
)
def test_wrong_options_name_the_cause(arguments, cause):
    with pytest.raises(ServiceError, match=cause):
        run(*arguments, catch_exceptions=False)


def test_an_interrupted_backfill_resumes(service, tmp_path):
    threads = [Thread(7000 + n, customer=7000, finished=n in (0, 50)) for n in range(51)]
    target = ["--url", service.url, "--key", service.admin_key, "--data-dir", tmp_path]
    with FakeZendesk(*threads) as desk:
        desk.interrupt = lambda request: Reply({}, 401) if "cursor" in request.query else None
        stopped = run("--from", "zendesk", *target, env=desk.variables)
        assert "Stopped with 1 ticket stored" in stopped.stderr

        desk.interrupt = lambda request: None
        desk.requests.clear()
        resumed = run("--from", "zendesk", *target, env=desk.variables)
        assert "Resuming" in resumed.stderr and "1 learned" in resumed.stdout
        assert not any("7000" in request.path for request in desk.requests)
    for number in (7000, 7050):
        assert service.get(f"/v1/tickets/zendesk:{number}")["customer_id"] == "zendesk:7000"
