"""The Python client of support-memory."""

from support_memory_client.client import AsyncClient, Client
from support_memory_client.errors import ApiError, SupportMemoryError, Unreachable

__all__ = ["ApiError", "AsyncClient", "Client", "SupportMemoryError", "Unreachable"]
