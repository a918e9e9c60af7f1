"""What every request passes before its route: key, rate, size and shape. Also logs and times it."""

import logging
import secrets
import time
from urllib.parse import unquote

from anyio import to_thread
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memory_service.errors import ServiceError, Unauthorized
from memory_service.fields import digest
from memory_service.keys.service import Keyring, Principal
from memory_service.operations.logs import request_id
from memory_service.operations.metrics import REQUEST_SECONDS
from memory_service.web.limits import RateLimiter, check_size, checked_json
from memory_service.web.problems import problem_for

log = logging.getLogger(__name__)

KEYED = ("/v1/", "/openai/", "/mcp", "/metrics")
_ADMIN = "/v1/admin"
_CHECKED_IN_A_THREAD_BYTES = 100_000


class Guard:
    def __init__(self, app: ASGIApp, keyring: Keyring, rate_limit: int) -> None:
        self._app = app
        self._keyring = keyring
        self._limiter = RateLimiter(rate_limit)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 0
        request_id.set(secrets.token_hex(8))

        async def answer(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                named = (b"x-request-id", request_id.get().encode())
                message["headers"] = [*message.get("headers", ()), named]
            await send(message)

        try:
            await self._app(scope, await self._admit(scope, receive), answer)
        except ClientDisconnect:
            return None
        except Exception as error:
            if not isinstance(error, ServiceError):
                log.exception("A request failed.")
                error = ServiceError(
                    f"Something went wrong. Look for {request_id.get()} in the log."
                )
            if not status:
                await problem_for(error, scope["path"])(scope, receive, answer)
        return _note(scope, status, time.perf_counter() - started)

    async def _admit(self, scope: Scope, receive: Receive) -> Receive:
        """Check the request, and return a `receive` that gives its body again."""
        if b"%" in scope["raw_path"]:
            scope["path"] = _routable(scope["raw_path"])
        headers = Headers(scope=scope)
        is_keyed = scope["path"].startswith(KEYED)
        if is_keyed:
            principal = await self._authenticate(headers)
            if scope["path"].startswith(_ADMIN):
                principal.require_admin()
            self._limiter.admit(principal.id)
            scope.setdefault("state", {})["principal"] = principal

        check_size(int(headers.get("content-length", 0)))
        body = await _read_body(Request(scope, receive))
        if is_keyed and body:
            if len(body) > _CHECKED_IN_A_THREAD_BYTES:
                await to_thread.run_sync(checked_json, body)
            else:
                scope["state"]["json"] = checked_json(body)
            # The API speaks only JSON, so `curl -d` works without a header.
            others = [header for header in scope["headers"] if header[0] != b"content-type"]
            scope["headers"] = [*others, (b"content-type", b"application/json")]
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return receive_again

    async def _authenticate(self, headers: Headers) -> Principal:
        scheme, _, key = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not key.strip():
            raise Unauthorized("Send a key in the header `Authorization: Bearer KEY`.")
        key_hash = digest(key.strip())
        principal = self._keyring.remembered(key_hash) or await to_thread.run_sync(
            self._keyring.look_up, key_hash
        )
        if principal is None:
            raise Unauthorized("This key is unknown or has been revoked.")
        return principal


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        check_size(len(body))
    return bytes(body)


def _routable(raw_path: bytes) -> str:
    """Decode each segment, but keep an escaped slash from splitting it."""
    segments = (unquote(segment) for segment in raw_path.split(b"/"))
    return "/".join(segment.replace("%", "%25").replace("/", "%2F") for segment in segments)


def _note(scope: Scope, status: int, seconds: float) -> None:
    # The route's pattern, never the path, which holds customers' ids.
    route = getattr(scope.get("route"), "path", "unrouted")
    REQUEST_SECONDS.labels(route, status).observe(seconds)
    level = logging.DEBUG if status < 400 else logging.INFO
    if log.isEnabledFor(level):
        fields = {"method": scope["method"], "route": route, "status": status}
        log.log(
            level, "Request answered.", extra={"fields": {**fields, "ms": round(seconds * 1e3, 1)}}
        )
