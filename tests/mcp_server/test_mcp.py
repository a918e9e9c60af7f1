import asyncio
import subprocess
import sys

import httpx
import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from tests.support.tickets import solved

PROBLEM = "The kiosk touchscreen registers taps upside down after the display is rotated."
FIX = "Set the calibration matrix in the libinput settings to match the rotation, then reboot."


@pytest.fixture(params=["auto", "legacy"])
def session(request, service):
    """Runs one step with the real client, on the newest protocol and on the handshake one."""

    async def connected(step, key):
        headers = {"Authorization": f"Bearer {key}"}
        async with httpx2.AsyncClient(headers=headers, timeout=120) as http:
            transport = streamable_http_client(f"{service.url}/mcp", http_client=http)
            async with Client(transport, mode=request.param) as client:
                try:
                    return await step(client)
                except MCPError as error:
                    return error

    return lambda step, key=service.admin_key: asyncio.run(connected(step, key))


@pytest.fixture
def call(session, service):
    def call_(tool, key=service.admin_key, **arguments):
        return session(lambda client: client.call_tool(tool, arguments), key)

    return call_


def test_the_tools_are_listed(session):
    tools = {tool.name: tool for tool in session(lambda client: client.list_tools()).tools}
    assert list(tools) == ["get_context", "search_fixes", "remember", "give_feedback"]
    assert tools["get_context"].input_schema["required"] == ["customer_id", "message"]
    assert not tools["remember"].annotations.read_only_hint


def test_what_is_remembered_is_in_the_context(call):
    assert not call("remember", customer_id="mcp/1", text="Runs Fedora 41").is_error
    answer = call("get_context", customer_id="mcp/1", message="Which Fedora do I run?")
    assert "Fedora 41" in answer.content[0].text
    assert answer.structured_content["facts"][0]["text"] == "Runs Fedora 41"


def test_a_fix_is_found_and_rated(call, service):
    id = service.learn(solved("mcp-T1", "mcp-2", PROBLEM, FIX))["resolution"]["id"]
    assert call("search_fixes", query=PROBLEM).structured_content["results"][0]["id"] == id
    assert id in call("get_context", customer_id="mcp-3", message=PROBLEM).content[0].text
    assert not call("give_feedback", resolution_id=id, customer_id="mcp-3", helped=True).is_error
    assert service.get("/v1/customers/mcp-3/export")["feedback"][0]["helped"] is True


def test_a_confined_key_stays_confined(call, service):
    key = service.key(customer_id="mcp-own")
    assert not call("remember", key, customer_id="mcp-own", text="Uses Firefox").is_error
    for tool, arguments in {
        "get_context": {"message": "Hello"},
        "remember": {"text": "Uses Firefox"},
        "give_feedback": {"resolution_id": "r", "helped": False},
    }.items():
        refusal = call(tool, key, customer_id="mcp-other", **arguments)
        assert refusal.is_error
        assert "confined" in refusal.content[0].text


def test_errors_name_the_cause_and_never_the_text(call, service):
    refusal = call("remember", customer_id="mcp-4", text="quince " * 100)
    assert refusal.is_error
    assert refusal.content[0].text.startswith("text: ")
    assert "quince" not in refusal.content[0].text
    assert "get_context" in str(call("forget"))
    assert "quince" not in service.log_file.read_text()


@pytest.mark.parametrize(
    "message",
    [
        {"text": "medlar"},
        {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"arguments": "medlar"}},
        {"jsonrpc": "2.0", "method": "notifications/progress", "params": {"progress": "medlar"}},
    ],
)
def test_a_malformed_message_is_not_repeated(service, message):
    accept = {"Accept": "application/json, text/event-stream"}
    answer = service.http.post("/mcp", json=message, headers=accept)
    assert answer.status_code < 500
    assert "medlar" not in answer.text + service.log_file.read_text()


def test_a_key_is_needed(service):
    assert httpx.post(f"{service.url}/mcp", json={}).status_code == 401


def test_the_sdk_is_not_imported_at_the_start():
    program = "import sys, memory_service.mcp_server.routes; sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
