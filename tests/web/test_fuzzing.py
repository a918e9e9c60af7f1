"""Schemathesis sends what the schema allows, and what it forbids."""

import subprocess
import sys
from pathlib import Path

from tests.support.fake_llm import FakeLlm


def test_no_generated_request_gets_a_server_error(start_service, tmp_path):
    with FakeLlm() as llm:
        service = start_service(llm_url=f"{llm.url}/v1", extractor="local")
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{service.url}/openapi.json",
        ]
        command += ["--header", f"Authorization: Bearer {service.admin_key}", "--seed", "1"]
        command += ["--checks", "not_a_server_error", "--phases", "examples,fuzzing"]
        command += ["--mode", "all", "--max-examples", "12", "--suppress-health-check", "all"]
        command += ["--request-timeout", "150"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-5000:]
    assert service.drain()["failed"] == 0
