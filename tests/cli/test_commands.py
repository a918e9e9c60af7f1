import re
import subprocess
import sys

import psutil
import pytest

from memory_service.settings import Settings
from tests.support.service import Service, eventually
from tests.support.tickets import WEBHOOK_PROBLEM, solved


@pytest.fixture
def idle(tmp_path):
    """A data folder with no service running."""
    return Service(tmp_path)


def test_the_demo_tells_its_story(idle, tmp_path, monkeypatch):
    # A package of the user's own must not stand in for ours.
    (tmp_path / "workers.py").touch()
    monkeypatch.chdir(tmp_path)
    stack, billing, shared = re.split(r"─ [AB]\b.*\n", idle.run("demo").stdout)[1:]
    assert "Neon" in stack
    assert "keyboard" not in stack
    assert "EUR" in billing
    assert "ACS" not in billing
    assert "10mb" in shared
    assert not re.search("Mara|Ellison|quillbyte", shared, re.IGNORECASE)
    savings = re.findall(r"(\d+)%\s+saved", stack + billing)
    assert [int(saved) >= 60 for saved in savings] == [True, True]
    assert not idle.data_dir.exists()


def test_help_loads_nothing_heavy():
    probe = "import sys, workers.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert not {"fastapi", "httpx", "numpy", "pydantic", "sqlalchemy"} & set(loaded)


def test_a_key_works_from_creation_to_revocation_and_is_stored_hashed(service):
    made = service.run("keys", "create", "--name", "[bold]bot")
    key, key_id = made.stdout.strip(), re.search(r"key_\w+", made.stderr)[0]
    http = service.client(key)
    assert http.get("/v1/stats").is_success
    assert re.search(rf"{key_id} +\[bold\]bot +agent", service.run("keys", "list").stdout)
    assert not any(key.encode() in path.read_bytes() for path in service.data_dir.glob("ledger*"))
    service.run("keys", "revoke", key_id)
    assert http.get("/v1/stats").status_code == 401
    assert "intact" in service.run("audit", "verify").stdout


def test_a_store_through_first_start_backup_restart_and_restore(start_service, tmp_path):
    service = start_service(admin_key="")
    shown = eventually(lambda: re.search(r"Admin key +(\S+)", service.log_file.read_text()))
    service.http = service.client(shown[1])
    service.learn(solved("1", "a"))
    assert "10mb" in service.run("context", "b", WEBHOOK_PROBLEM).stdout
    service.run("backup", tmp_path / "archive")
    assert "FAILED" not in service.run("doctor").stdout

    processes = [psutil.Process(service.process.pid)]
    processes += processes[0].children()
    assert len(processes) == 2
    assert not any("libtorch" in m.path for process in processes for m in process.memory_maps())
    assert service.stop() == 0
    assert not any(process.is_running() for process in processes)

    service.run("reindex")
    assert "10mb" in service.start().context("b", WEBHOOK_PROBLEM)["context"]
    service.http.delete("/v1/tickets/1")
    assert service.context("b", WEBHOOK_PROBLEM)["context"] == ""
    service.run("restore", tmp_path / "archive", "--replace")
    assert "10mb" in service.context("b", WEBHOOK_PROBLEM)["context"]
    assert service.log_file.read_text().count("Admin key") == 1


def test_workers_end_with_a_killed_service(start_service):
    service = start_service()
    [worker] = eventually(psutil.Process(service.process.pid).children)
    service.process.kill()

    def has_ended():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert eventually(has_ended)


@pytest.mark.parametrize(
    ("settings", "command", "cause"),
    [
        ({"port": "eighty"}, "serve", "SUPPORT_MEMORY_PORT"),
        ({"database_url": "mysql://u:hunter2@h/db"}, "serve", "postgresql://"),
        ({"host": "0.0.0.0", "admin_key": "hunter2"}, "doctor", "16 characters"),
        ({}, "worker", "SUPPORT_MEMORY_REDIS_URL"),
        ({}, "rescan", "no store"),
    ],
)
def test_a_bad_setting_is_named_without_its_value(idle, settings, command, cause):
    idle.settings.update(settings)
    done = idle.run(command, check=False)
    assert (done.returncode, cause in done.stderr) == (1, True), done.stderr
    assert "hunter2" not in done.stderr
    assert "Traceback" not in done.stderr


def test_a_taken_port_is_named(service):
    assert "--port" in service.run("serve", check=False).stderr


def test_the_default_address_is_loopback():
    assert Settings().host == "127.0.0.1"
