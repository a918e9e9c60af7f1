"""Prometheus metrics. All but latency come from the ledger, so every process reports the same."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select

from memory_service.fields import now
from memory_service.jobs.tables import jobs
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import counters, resolutions
from memory_service.tickets.status import count_tickets

REQUEST_SECONDS = Histogram(
    "support_memory_request_seconds",
    "Time to answer a request.",
    ["route", "status"],
    buckets=(0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30),
    registry=None,
)

_TOTALS = {
    "tickets": ("tickets_processed", "Tickets that a worker has processed."),
    "taught_nothing": ("tickets_taught_nothing", "Tickets that gave neither a fact nor a fix."),
    "failures": ("ticket_failures", "Tickets that ran out of attempts."),
    "llm_tokens": ("llm_tokens", "Tokens spent on extraction."),
    "questions": ("questions", "Context calls."),
    "questions_with_fix": ("questions_with_fix", "Context calls that found a fix."),
}


def render_metrics(ledger: Ledger) -> bytes:
    registry = CollectorRegistry()
    registry.register(_LedgerCollector(ledger))
    registry.register(REQUEST_SECONDS)
    return generate_latest(registry)


class _LedgerCollector(Collector):
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def collect(self) -> Iterator[Metric]:
        by_status = select(resolutions.c.status, func.count()).group_by(resolutions.c.status)
        by_name = select(counters.c.name, func.sum(counters.c.value)).group_by(counters.c.name)
        with self._ledger.read() as db:
            tickets = count_tickets(db).model_dump()
            entries = {"published": 0, "held": 0, **dict(db.execute(by_status).all())}
            totals = dict(db.execute(by_name).all())
            oldest = db.scalar(select(func.min(jobs.c.created_at)).where(~jobs.c.failed))
        for name, counts in (("tickets", tickets), ("resolutions", entries)):
            gauge = GaugeMetricFamily(
                f"support_memory_{name}", f"Stored {name} by status.", labels=["status"]
            )
            for status, count in counts.items():
                gauge.add_metric([status], count)
            yield gauge
        age = (now() - oldest).total_seconds() if oldest else 0
        yield GaugeMetricFamily("support_memory_queue_age_seconds", "Age of the oldest job.", age)
        for counter, (name, meaning) in _TOTALS.items():
            yield CounterMetricFamily(f"support_memory_{name}", meaning, totals.get(counter, 0))
