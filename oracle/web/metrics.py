"""Prometheus metrics. All but the requests are read from the ledger, so they cover every worker."""

from collections.abc import Iterator, Mapping
from typing import Any

import sqlalchemy as sa
from prometheus_client import CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from oracle.core.reply import Answer
from oracle.ledger import Ledger
from oracle.ledger.listing import catch_up, listing
from oracle.ledger.queue import OPEN, Queue, items
from oracle.ledger.replies import ReplyState, replies
from oracle.ledger.runs import runs
from oracle.ledger.schema import now
from oracle.ledger.spend import Spend, spent_today
from oracle.reputation.judges import track_records


class Metrics(Collector):
    def __init__(self, ledger: Ledger, caps: Mapping[Spend, int]) -> None:
        self._ledger = ledger
        self._caps = caps
        self._registry = CollectorRegistry()
        self._registry.register(self)
        self._requests = Histogram(
            "verifyme_http_request_seconds",
            "Time taken to answer requests.",
            ("route", "status"),
            registry=self._registry,
            buckets=(0.01, 0.05, 0.25, 1, 5),
        )

    def observe(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).observe(seconds)

    def text(self) -> bytes:
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        ledger = self._ledger
        catch_up(ledger)
        finished = sa.select(runs.c.status, sa.func.max(runs.c.finished_at)).group_by(runs.c.status)
        with ledger.read() as connection:
            answers = dict.fromkeys(Answer, 0) | _counts(connection, listing.c.answer)
            sent = dict.fromkeys(ReplyState, 0) | _counts(connection, replies.c.state)
            ended = {status: at.timestamp() for status, at in connection.execute(finished) if at}
            oldest = connection.scalar(
                sa.select(sa.func.min(items.c.queued_at)).where(items.c.state.in_(OPEN))
            )
        yield _gauge("verdicts", "Claims by standing verdict.", "answer", answers)
        yield _gauge("queue_items", "Items in the worker's queue.", "state", Queue(ledger).counts())
        age = (now() - oldest).total_seconds() if oldest else 0
        yield GaugeMetricFamily("verifyme_queue_oldest_seconds", "Age of the oldest open item.", age)
        yield _gauge("replies", "Replies to posts.", "state", sent)
        yield _gauge("last_run_timestamp_seconds", "When a run last ended with this status.", "status", ended)
        spent = {kind: spent_today(ledger, kind) for kind in Spend}
        yield _gauge("spent_today", "Used since midnight UTC.", "kind", spent)
        yield _gauge("daily_cap", "The most that may be used in a day.", "kind", self._caps)
        judges = track_records(ledger)
        for name in ("ballots", "failures", "outages", "invented_quotes"):
            counter = CounterMetricFamily(f"verifyme_judge_{name}", "Over all records.", labels=["judge"])
            for judge in judges:
                counter.add_metric([judge.judge], getattr(judge, name))
            yield counter


def _counts(connection: sa.Connection, column: sa.ColumnElement[str]) -> dict[str, int]:
    return dict(connection.execute(sa.select(column, sa.func.count()).group_by(column)).all())


def _gauge(name: str, meaning: str, label: str, values: Mapping[Any, float]) -> Metric:
    gauge = GaugeMetricFamily(f"verifyme_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([str(key)], value)
    return gauge
