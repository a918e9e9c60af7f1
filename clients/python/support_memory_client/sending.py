"""Sending a call, blocking or not, and turning its definition into a method of either client."""

import time
from collections.abc import Callable, Coroutine
from functools import wraps
from itertools import count
from typing import Any, Concatenate, Protocol, Self, cast, overload

import anyio
import httpx

from support_memory_client.errors import ApiError, Unreachable
from support_memory_client.exchange import Call


class _Sender:
    def __init__(
        self,
        url: str,
        *,
        key: str,
        timeout: float = 10,
        slow_timeout: float = 150,
        retries: int = 2,
        transport: httpx.BaseTransport | httpx.AsyncBaseTransport | None = None,
    ) -> None:
        """`slow_timeout` is for calls that wait on a model or on a whole history."""
        if not url.startswith(("http://", "https://")):
            raise ValueError("The URL must start with http:// or https://.")
        if not key or not key.strip():
            raise ValueError("The key is empty. `support-memory keys create` makes one.")
        self._url = url.rstrip("/")
        self._timeout, self._slow_timeout = timeout, slow_timeout
        self._retries = retries
        self._open(
            headers={"Authorization": f"Bearer {key.strip()}", "Content-Type": "application/json"},
            transport=transport,
        )

    def _open(self, **options: Any) -> None:
        raise NotImplementedError

    def _request[T](self, call: Call[T]) -> dict[str, Any]:
        return {
            "method": call.method,
            "url": self._url + call.path,
            "content": call.content(),
            "timeout": self._slow_timeout if call.slow else self._timeout,
        }

    def _pause_or_raise[T](
        self, call: Call[T], error: ApiError | httpx.RequestError, attempt: int
    ) -> float:
        if attempt < self._retries and (pause := call.pause_after(error, attempt)) is not None:
            return pause
        if isinstance(error, ApiError):
            raise error
        raise Unreachable(f"No answer from {self._url} ({type(error).__name__}).") from error


class SyncSender(_Sender):
    def _open(self, **options: Any) -> None:
        self._http = httpx.Client(**options)

    def _send[T](self, call: Call[T]) -> T:
        request, attempts = self._request(call), count()
        while True:
            try:
                return call.read(self._http.request(**request))
            except (ApiError, httpx.RequestError) as error:
                time.sleep(self._pause_or_raise(call, error, next(attempts)))

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncSender(_Sender):
    def _open(self, **options: Any) -> None:
        self._http = httpx.AsyncClient(**options)

    async def _send[T](self, call: Call[T]) -> T:
        request, attempts = self._request(call), count()
        while True:
            try:
                return call.read(await self._http.request(**request))
            except (ApiError, httpx.RequestError) as error:
                await anyio.sleep(self._pause_or_raise(call, error, next(attempts)))

    async def aclose(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


class Method[**P, T](Protocol):
    """Tells type checkers that a method is awaited on one client and not on the other."""

    @overload
    def __get__(self, client: SyncSender, owner: type) -> Callable[P, T]: ...

    @overload
    def __get__(self, client: AsyncSender, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...


def sent[**P, T](define: Callable[Concatenate[Any, P], Call[T]]) -> Method[P, T]:
    @wraps(define)
    def method(client: Any, /, *args: P.args, **options: P.kwargs) -> Any:
        return client._send(define(client, *args, **options))

    return cast(Method[P, T], method)
