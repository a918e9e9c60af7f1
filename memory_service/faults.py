"""Validation errors in words that hold none of the input."""

from pydantic import ValidationError

_SHOWN = 3


def describe_faults(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    return "; ".join(
        ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))
        for fault in error.errors()[:_SHOWN]
    ).replace("Value error, ", "")
