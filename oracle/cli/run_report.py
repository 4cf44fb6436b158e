"""A run's report on the console, for a person or as JSON."""

import logging
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from oracle.chain.networks import NamedChain
from oracle.cli.output import emit, label, say
from oracle.cli.questions import print_question, print_totals
from oracle.cli.verdicts import outcome_json, print_outcome
from oracle.core.approval import count_of
from oracle.core.text import one_line
from oracle.notify.questions import question_json
from oracle.notify.report import Entry, RunReport
from oracle.worker.context import WorkerContext

log = logging.getLogger(__name__)

_RULE_WIDTH = 78
_ENDINGS = {
    "skipped": ("Skipped", "dim"),
    "no_claim": ("No claim", ""),
    "waiting": ("Later", "yellow"),
    "held": ("Held", "yellow"),
    "rejected": ("Rejected", "dim"),
    "parked": ("Parked", "red"),
    "lapsed": ("Lapsed", "yellow"),
    "declined": ("Declined", "dim"),
}
_REPLY_WORDS = {
    "held": "waits for a decision",
    "queued": "waits to be sent",
    "unsure": "not confirmed yet",
    "withheld": "none",
}


def name_recipients(context: WorkerContext) -> None:
    hosts = {
        "judges": [judge.host for judge in context.pipeline.panel.judges],
        "searches": [provider.host for provider in context.pipeline.researcher.providers],
    }
    named = {
        role: ", ".join(dict.fromkeys(filter(None, found))) or "on this machine"
        for role, found in hosts.items()
    }
    feeds = ", ".join(served.feed.source for served in context.feeds)
    log.info("starting", extra={"feed": feeds or None, **named})


def publisher(chain: NamedChain | None, *, as_json: bool) -> Callable[[RunReport], None]:
    return _emit_report if as_json else lambda report: _print_report(report, chain)


def _emit_report(report: RunReport) -> None:
    for entry in report.entries:
        emit(_entry_json(entry))
    for question in report.questions:
        emit({"type": "question", **question_json(question)})
    emit(
        {
            "type": "run",
            "status": report.status,
            "summary": report.summary,
            "seconds": round(report.seconds, 3),
            "queued": report.queued,
            "held": sum(report.held.values()),
            "questions": report.question_totals and asdict(report.question_totals),
            "errors": list(report.errors),
            "alerts": list(report.alerts),
            "cost": asdict(report.cost),
        }
    )


def _entry_json(entry: Entry) -> dict[str, Any]:
    post = entry.post
    return {
        "type": "item",
        "key": entry.key,
        "state": entry.state,
        "why": entry.reason,
        "post": post and {"id": post.id, "author": post.author, "title": post.title, "url": post.url},
        "reply": entry.reply and {"text": entry.reply, "state": entry.reply_state, "why": entry.reply_note},
        **(outcome_json(entry.outcome) if entry.outcome else {"claim": None}),
    }


def _print_report(report: RunReport, chain: NamedChain | None) -> None:
    for entry in report.entries:
        _print_entry(entry, chain)
    for question in report.questions:
        _rule("A question on reality.eth")
        print_question(question)
    if report.entries or report.questions:
        _rule("Run report")
    style = "bold red" if report.errors else "bold green"
    say(label("Run"), (report.status, style), f" in {report.seconds:.1f} s: {report.summary}")
    for name, lines, style in (("Error", report.errors, "red"), ("Alert", report.alerts, "yellow")):
        for line in lines:
            say(label(name), (line, style))
    if report.question_totals:
        print_totals(report.question_totals)
    if report.held:
        say(label("Held"), (count_of(report.held), "yellow"), " See `verifyme pending list`.")
    if not report.is_idle:
        say(label("Cost"), str(report.cost))


def _print_entry(entry: Entry, chain: NamedChain | None) -> None:
    if post := entry.post:
        _rule(f"{post.id} by {post.author}" if post.author else post.id)
        say(label("Post"), one_line(": ".join(filter(None, (post.title, post.content))), 200))
    else:
        _rule(entry.key)
    if entry.outcome:
        print_outcome(entry.outcome, chain)
    if entry.state in _ENDINGS:
        name, style = _ENDINGS[entry.state]
        say(label(name), (entry.reason or "", style))
    if entry.reply and entry.reply_state:
        state = _REPLY_WORDS.get(entry.reply_state, entry.reply_state)
        say(label("Reply"), f"{state}. {entry.reply_note}" if entry.reply_note else state)
        if entry.reply_state != "withheld":
            for line in filter(None, entry.reply.split("\n")):
                say(label(""), ("│ ", "cyan"), line)


def _rule(title: str) -> None:
    name = one_line(title, _RULE_WIDTH - 8)
    say()
    say(("── ", "dim"), (name, "bold"), (" " + "─" * (_RULE_WIDTH - 4 - len(name)), "dim"))
