import os
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from clients.typescript.generate import PACKAGE, render
from memory_service.cli.remote import free_port
from tests.support.fake_llm import Answer, FakeLlm
from tests.support.service import eventually

pytestmark = pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")

ROOT = Path(__file__).parents[2]


def run(folder, *command, env=None):
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def npm(folder, *arguments):
    run(folder, "npm", "--prefer-offline", "--no-audit", "--no-fund", *arguments)


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    root = tmp_path_factory.mktemp("npm")
    built = shutil.ignore_patterns("node_modules", "dist")
    return lambda folder: shutil.copytree(ROOT / folder, root / folder, ignore=built)


@pytest.fixture(scope="module")
def package(copy):
    folder = copy("clients/typescript")
    npm(folder, "ci")
    return folder


@pytest.fixture(scope="module")
def example(copy, package):
    """The Express example, with the client installed from its packed tarball."""
    folder = copy("examples/express")
    npm(package, "pack", "--pack-destination", folder)
    npm(folder, "install", *folder.glob("*.tgz"))
    assert not (folder / "node_modules/support-memory-client").is_symlink()
    return folder


@pytest.fixture
def environment(service):
    return {**os.environ, "SUPPORT_MEMORY_URL": service.url, "SUPPORT_MEMORY_KEY": service.key()}


def test_the_types_follow_the_routes(package):
    committed = (PACKAGE / "src/schema.ts").read_text("utf-8")
    assert committed == render(package), "run `make reference`"


def test_the_client(example, environment):
    shutil.copy(Path(__file__).with_name("client.test.mjs"), example)
    run(example, "node", "--test", "client.test.mjs", env=environment)


def test_the_example_remembers_a_closed_ticket(example, environment, service):
    npm(example, "run", "build")
    port = free_port()
    tickets = f"http://127.0.0.1:{port}/customers/express-1/tickets"

    def post(path, **body):
        return httpx.post(f"{tickets}/{path}", json=body, timeout=120)

    with FakeLlm() as llm:
        llm.script.append(Answer("Raise the spooler's queue depth to 64, then restart it."))
        environment |= {"PORT": str(port), "GROQ_BASE_URL": llm.url, "GROQ_API_KEY": "none"}
        command = ["node", "dist/server.js"]
        with subprocess.Popen(command, cwd=example, env=environment, stdout=subprocess.PIPE) as app:
            try:
                assert b"Listening" in app.stdout.readline()
                first = post("express-T1/messages", text="The plotter spooler drops large jobs.")
                assert "queue depth" in first.json()["reply"]
                post("express-T1/messages", text="That fixed it, thanks!")
                assert post("express-T1/close", outcome="resolved").status_code == 202
                eventually(lambda: service.get("/v1/tickets/express-T1")["status"] == "done")
                post("express-T2/messages", text="The plotter spooler drops large jobs again.")
            finally:
                app.terminate()

    system, question = llm.bodies[-1]["messages"]
    assert "queue depth" in system["content"]
    assert question["role"] == "user"
