"""The overview on the console, with what is wrong first."""

from collections.abc import Mapping
from typing import Any

from oracle.chain.networks import ether
from oracle.cli.output import say
from oracle.core.text import one_line
from oracle.ledger.spend import Spend
from oracle.ledger.waiting import unfinished_items, unsent_replies
from oracle.worker.health import Section
from oracle.worker.overview import MOST_LISTED, RUNS_LISTED, Overview

_RUN_STYLES = {"ok": "green", "error": "red", "interrupted": "yellow", "running": "cyan"}


def print_status(overview: Overview, wallet: Mapping[str, Any]) -> None:
    for problem in overview.problems:
        style = "red" if problem.is_failure else "yellow"
        say((problem.text, f"bold {style}"), f" {problem.advice}".rstrip())
    if not overview.problems:
        say((overview.all_is_well, "bold green"))
    say()
    for section in overview.sections:
        _print_section(section)
    _print_queue(overview)
    _print_spend(overview)
    if "error" in wallet:
        say(_title("Balance"), (f"unknown: {wallet['error']}", "yellow"))
    else:
        say(_title("Balance"), f"{ether(wallet['balance_wei'])} at {wallet['address']} on {wallet['chain']}")
    if runs := overview.worker.runs(RUNS_LISTED):
        say(("Runs", "bold"))
    for run in runs:
        status = f"{run.status:<11}", _RUN_STYLES[run.status]
        say(f"  {run.started_at:%Y-%m-%d %H:%M:%S} UTC  ", status, f" {run.summary}".rstrip())


def _print_queue(overview: Overview) -> None:
    say(_title("Queue"), _counts(overview.queue))
    for queued in unfinished_items(overview.ledger, MOST_LISTED):
        say(f"  {queued.item.key}: ", (overview.worker.why(queued), "dim"))
    _print_rest(overview.unfinished)
    say(_title("Replies"), _counts(overview.replies))
    for reply in unsent_replies(overview.ledger, MOST_LISTED):
        say(f"  {reply.key}: ", (overview.why_unsent(reply), "dim"))
    _print_rest(overview.unsent)


def _print_spend(overview: Overview) -> None:
    spent, caps = overview.spent, overview.caps
    fees_cap = f" of {caps[Spend.FEES_GWEI] / 1e9:g}" if Spend.FEES_GWEI in caps else ""
    counts = (
        f"{spent[kind]:,}{f' of {caps[kind]:,}' if kind in caps else ''} {kind}"
        for kind in (Spend.TOKENS, Spend.SEARCHES, Spend.GAS)
    )
    say(_title("Today"), ", ".join(counts), f", {spent[Spend.FEES_GWEI] / 1e9:.6f}{fees_cap} ETH in fees")
    costs = f"Their cost is {overview.cost_today} today, and {overview.cost_in_all} over all days."
    say(_title("Judges"), f"{costs} {overview.cost_in_all.caveat}".rstrip())


def _print_section(section: Section) -> None:
    if section.summary or section.rows:
        say(_title(section.title), section.summary)
    for row in section.rows[:MOST_LISTED]:
        say("  " + "  ".join(one_line(cell, 100) for cell in row))
    _print_rest(len(section.rows))


def _print_rest(total: int) -> None:
    if total > MOST_LISTED:
        say((f"  …and {total - MOST_LISTED:,} more.", "dim"))


def _title(text: str) -> tuple[str, str]:
    return f"{text:<7}  ", "bold"


def _counts(counts: Mapping[Any, int]) -> str:
    named = (f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items() if count)
    return ", ".join(named) or "empty"
