"""Prometheus metrics. All but the requests are read from the ledger, so they cover every worker."""

from collections.abc import Iterator, Mapping
from typing import Any

from prometheus_client import CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from oracle.core.reply import Answer
from oracle.ledger import Ledger
from oracle.ledger.queue import Queue
from oracle.ledger.reality_reports import QuestionReports
from oracle.ledger.replies import Replies
from oracle.ledger.schema import now
from oracle.ledger.spend import Spend, spent_today
from oracle.ledger.statistics import last_run_endings, oldest_open_item, standing_answers
from oracle.ledger.track_records import track_records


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
        answers = dict.fromkeys(Answer, 0) | standing_answers(ledger)
        yield _gauge("verdicts", "Claims by standing verdict.", "answer", answers)
        yield _gauge("queue_items", "Items in the worker's queue.", "state", Queue(ledger).counts())
        age = (now() - oldest).total_seconds() if (oldest := oldest_open_item(ledger)) else 0
        yield GaugeMetricFamily("verifyme_queue_oldest_seconds", "Age of the oldest open item.", age)
        yield _gauge("replies", "Replies to posts.", "state", Replies(ledger).counts())
        ended = {status: at.timestamp() for status, at in last_run_endings(ledger).items()}
        yield _gauge("last_run_timestamp_seconds", "When a run last ended with this status.", "status", ended)
        spent = {kind: spent_today(ledger, kind) for kind in Spend}
        yield _gauge("spent_today", "Used since midnight UTC.", "kind", spent)
        yield _gauge("daily_cap", "The most that may be used in a day.", "kind", self._caps)
        if totals := QuestionReports(ledger).totals():
            yield _gauge("questions", "Questions on reality.eth.", "stage", totals.stages)
            wei = {"at_risk": totals.at_risk_wei, "won": totals.won_wei, "lost": totals.lost_wei}
            yield _gauge("bonds_eth", "Our bonds.", "state", {name: n / 10**18 for name, n in wei.items()})
        judges = track_records(ledger)
        for name in ("ballots", "failures", "outages", "invented_quotes"):
            counter = CounterMetricFamily(f"verifyme_judge_{name}", "Over all records.", labels=["judge"])
            for judge in judges:
                counter.add_metric([judge.judge], getattr(judge, name))
            yield counter


def _gauge(name: str, meaning: str, label: str, values: Mapping[Any, float]) -> Metric:
    gauge = GaugeMetricFamily(f"verifyme_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([str(key)], value)
    return gauge
