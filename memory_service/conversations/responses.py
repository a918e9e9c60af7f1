"""The HTTP side of a reply: server-sent events, and callers that hang up."""

import json
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing

import anyio
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from memory_service.conversations.messages import Json
from memory_service.errors import ServiceError

_CLIENT_CLOSED = 499


def json_response(data: Json, headers: dict[str, str] | None = None) -> Response:
    # Unlike orjson, this writes integers of any size and halves of surrogate pairs.
    return Response(json.dumps(data), media_type="application/json", headers=headers)


class ReplyResponse(Response):
    """Starts once the model has answered, so that the provider's errors keep their status.

    The model call is dropped as soon as the caller hangs up.
    """

    def __init__(
        self,
        reply: AsyncGenerator[Json] | Callable[[], Awaitable[Json]],
        headers: dict[str, str],
    ) -> None:
        super().__init__()
        self._reply = reply
        self._own_headers = headers
        self._started = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(_cancel_on_disconnect, receive, tasks.cancel_scope)
                await self._send_reply(scope, receive, send)
                tasks.cancel_scope.cancel()
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        if not self._started:
            await Response(status_code=_CLIENT_CLOSED)(scope, receive, send)

    async def _send_reply(self, scope: Scope, receive: Receive, send: Send) -> None:
        if callable(self._reply):
            response = json_response(await self._reply(), self._own_headers)
            self._started = True
            await response(scope, receive, send)
            return
        last = "[DONE]"
        try:
            async with aclosing(self._reply) as chunks:
                async for chunk in chunks:
                    await self._send_event(send, json.dumps(chunk))
        except ServiceError as error:
            if not self._started:
                raise
            # Both SDKs raise this as an APIError.
            last = json.dumps({"error": {"message": error.detail, "type": "server_error"}})
        await self._send_event(send, last, more=False)

    async def _send_event(self, send: Send, data: str, *, more: bool = True) -> None:
        if not self._started:
            self._started = True
            headers = {
                "Content-Type": "text/event-stream",
                "Cache-Control": "no-cache",
                # Tells nginx not to buffer.
                "X-Accel-Buffering": "no",
                **self._own_headers,
            }
            raw = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
            await send({"type": "http.response.start", "status": 200, "headers": raw})
        body = f"data: {data}\n\n".encode()
        await send({"type": "http.response.body", "body": body, "more_body": more})


async def _cancel_on_disconnect(receive: Receive, work: anyio.CancelScope) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    work.cancel()
