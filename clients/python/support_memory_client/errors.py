"""What a call raises when it fails."""

from support_memory_client.types import Fault


class SupportMemoryError(Exception):
    """Any failed call."""


class Unreachable(SupportMemoryError):
    """No answer came: the connection failed or timed out. A write may still have been applied."""


class ApiError(SupportMemoryError):
    """The service refused the call, or failed at it."""

    def __init__(
        self,
        status: int,
        detail: str,
        errors: list[Fault],
        request_id: str | None,
        retry_after: float | None,
    ) -> None:
        # Passing every argument on lets the error be pickled, as task queues do.
        super().__init__(status, detail, errors, request_id, retry_after)
        self.status = status
        self.detail = detail
        self.errors = errors
        self.request_id = request_id
        self.retry_after = retry_after

    def __str__(self) -> str:
        return f"{self.status}: {self.detail}"
