"""The one family of errors. Messages name the cause and never hold ticket text."""


class ServiceError(Exception):
    status = 500
    title = "Internal error"

    def __init__(
        self, detail: str, *, field: str | None = None, retry_after: float | None = None
    ) -> None:
        super().__init__(detail)
        self.detail = detail
        self.field = field
        self.retry_after = retry_after


class Malformed(ServiceError):
    status = 400
    title = "Malformed request"


class Unauthorized(ServiceError):
    status = 401
    title = "Key missing or invalid"


class Forbidden(ServiceError):
    status = 403
    title = "Not allowed with this key"


class NotFound(ServiceError):
    status = 404
    title = "Not found"


class Conflict(ServiceError):
    status = 409
    title = "Conflict"


class TooLarge(ServiceError):
    status = 413
    title = "Request too large"


class Invalid(ServiceError):
    status = 422
    title = "Invalid request"


class RateLimited(ServiceError):
    status = 429
    title = "Too many requests"


class Unavailable(ServiceError):
    """A store or provider is down or misconfigured. A job waits and loses no attempt."""

    status = 503
    title = "Service unavailable"


class Unprocessable(ServiceError):
    """A job failed for a reason of its own. It is retried a few times, then marked failed."""
