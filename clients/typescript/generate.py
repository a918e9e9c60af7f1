"""Rewrite src/schema.ts from the OpenAPI schema of the routes that agents call."""

import json
import re
import subprocess
from pathlib import Path

from fastapi.openapi.utils import get_openapi
from fastapi.routing import APIRoute

from memory_service.conversations import routes as conversations
from memory_service.customers import routes as customers
from memory_service.facts import routes as facts
from memory_service.recall import routes as recall
from memory_service.resolutions import routes as resolutions
from memory_service.tickets import routes as tickets

PACKAGE = Path(__file__).parent
# Chat completions are for OpenAI's and Groq's own clients.
_LEFT_OUT = ("/v1/admin", "/v1/chat")
# Members that say only what is absent make up a third of the generator's output.
_ABSENT = re.compile(r"^ +\w+\?: never;\n", re.M)
_EMPTY = re.compile(r"^ +(parameters|headers): {\n( +\[name: string]: unknown;\n)? +};\n", re.M)


def render(package: Path) -> str:
    """`package` is a copy of this folder in which `npm ci` has run."""
    routes = [
        route
        for feature in (recall, tickets, facts, customers, resolutions, conversations)
        for route in feature.router.routes
        if isinstance(route, APIRoute) and not route.path.startswith(_LEFT_OUT)
    ]
    schema = get_openapi(title="support-memory", version="1", routes=routes)
    # FastAPI's default error shape is never sent: the service answers with problem documents.
    for name in ("HTTPValidationError", "ValidationError"):
        del schema["components"]["schemas"][name]
    for operations in schema["paths"].values():
        for operation in operations.values():
            operation["responses"].pop("422", None)
            del operation["operationId"]
    command = [package / "node_modules/.bin/openapi-typescript", "--default-non-nullable=false"]
    types = subprocess.check_output(command, input=json.dumps(schema), encoding="utf-8")
    return _EMPTY.sub("", _ABSENT.sub("", types))


if __name__ == "__main__":
    subprocess.run(["npm", "ci", "--silent"], cwd=PACKAGE, check=True)
    (PACKAGE / "src/schema.ts").write_text(render(PACKAGE), "utf-8")
