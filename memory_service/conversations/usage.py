"""Savings beside the self-service rate. A conversation counts on the day it started."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, case, func, select

from memory_service.conversations.schemas import Day, Figures, Usage, UsageComparison
from memory_service.conversations.tables import conversations

_SUMMED = (
    "replies",
    "model_calls",
    "handovers",
    "tokens_sent",
    "tokens_saved",
    "first_token_ms",
    "duration_seconds",
    "rating",
)


def summarize_usage(db: Connection, start: datetime, end: datetime) -> Usage:
    """The conversations that started from `start` up to, but not at, `end`."""
    column = conversations.c
    day = func.date(column.started_at)
    query = (
        select(
            day.label("day"),
            func.count().label("conversations"),
            func.count(column.rating).label("rated"),
            func.count(case((column.outcome == "self_served", 1))).label("self_served"),
            func.count(case((column.outcome == "escalated", 1))).label("escalated"),
            *(func.sum(column[name]).label(name) for name in _SUMMED),
        )
        .where(column.started_at >= start, column.started_at < end)
        .group_by(day)
        .order_by(day)
    )
    days = []
    totals: dict[str, float] = defaultdict(float)
    for row in db.execute(query):
        sums = {name: float(value or 0) for name, value in row._asdict().items() if name != "day"}
        days.append(Day(day=row.day, **_figures(sums)))
        for name, value in sums.items():
            totals[name] += value
    return Usage(start=start, end=end, days=days, **_figures(totals))


def compare_usage(current: Usage, previous: Usage) -> UsageComparison:
    change = {}
    for name in Figures.model_fields:
        after, before = getattr(current, name), getattr(previous, name)
        change[name] = None if after is None or before is None else round(after - before, 4)
    return UsageComparison(current=current, previous=previous, change=change)


def _figures(sums: Mapping[str, float]) -> dict[str, Any]:
    sent, saved, count = sums["tokens_sent"], sums["tokens_saved"], sums["conversations"]
    rates = {
        "saved_share": _ratio(saved, sent + saved),
        "tokens_per_conversation": _ratio(sent, count),
        "self_service_rate": _ratio(sums["self_served"], sums["self_served"] + sums["escalated"]),
        "mean_rating": _ratio(sums["rating"], sums["rated"]),
        "mean_first_token_ms": _ratio(sums["first_token_ms"], sums["replies"]),
        "mean_duration_seconds": _ratio(sums["duration_seconds"], count),
    }
    return {name: rates[name] if name in rates else sums[name] for name in Figures.model_fields}


def _ratio(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole else None
