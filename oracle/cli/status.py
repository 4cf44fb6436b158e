"""`verifyme status` and `verifyme retry`."""

from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Any

import typer

from oracle.cli import options
from oracle.cli.output import emit, say
from oracle.core.errors import InputError, VerifyMeError

if TYPE_CHECKING:
    from oracle.config.environment import Environment
    from oracle.config.settings import Settings
    from oracle.ledger import Ledger

_RUN_STYLES = {"ok": "green", "error": "red", "interrupted": "yellow", "running": "cyan"}


def status(config: options.Config = None, json: options.Json = False) -> None:
    """Show the latest runs, the queue, parked posts, today's spend and the balance."""
    from oracle.config.settings import load_config
    from oracle.wiring.ledger import open_ledger
    from oracle.worker.overview import overview

    settings, env = load_config(config)
    with closing(open_ledger(settings, env)) as ledger:
        facts = overview(ledger, settings.moltbook.max_failed_challenges)
        facts["wallet"] = _wallet(settings, env, ledger)
    facts["daily_caps"] = {
        "tokens": settings.worker.daily_tokens,
        "searches": settings.evidence.daily_searches,
        "fees_eth": settings.chain.max_daily_fees_eth,
    }
    if json:
        emit(facts)
    else:
        _print_status(facts)


def retry(
    post: Annotated[
        str | None, typer.Argument(help="A parked post's id, or its key as `status` shows it.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Everything that is parked.")] = False,
    replies: Annotated[
        bool, typer.Option("--replies", help="Reply again after failed challenges or a suspension.")
    ] = False,
    config: options.Config = None,
    json: options.Json = False,
) -> None:
    """Put parked posts back in the queue, or resume replies that were stopped."""
    from oracle.config.settings import load_config
    from oracle.feeds.moltbook import Moltbook
    from oracle.ledger.queue import Queue
    from oracle.ledger.replies import Replies
    from oracle.wiring.ledger import open_ledger
    from oracle.worker.limits import Limits

    if not (post or everything or replies):
        raise InputError("Name a parked post, or give --all or --replies. `verifyme status` lists them.")
    settings, env = load_config(config)
    with closing(open_ledger(settings, env)) as ledger:
        name = None if everything else post
        count = Queue(ledger).unpark(name) + Replies(ledger).unpark(name) if post or everything else 0
        if name and not count:
            raise InputError(f"Nothing is parked under {name}. `verifyme status` lists what is.")
        if replies:
            Limits(ledger, Moltbook.name).resume(settings.moltbook.max_failed_challenges)
    if json:
        emit({"queued": count, "replies_resumed": replies})
        return
    if post or everything:
        say(f"{count} back in the queue." if count else "Nothing is parked.")
    if replies:
        say(
            "Replies resume with the next run. If challenges stopped them, one more failure stops them again."
        )


def _wallet(settings: "Settings", env: "Environment", ledger: "Ledger") -> dict[str, Any]:
    from oracle.wiring.chain import open_chain

    try:
        with closing(open_chain(settings, env, ledger)) as chain:
            return {"chain": chain.name, "address": chain.address, "balance_wei": chain.balance_wei()}
    except VerifyMeError as error:
        return {"error": str(error)}


def _print_status(facts: dict[str, Any]) -> None:
    from oracle.chain.networks import ether

    say(("Runs", "bold"))
    for run in facts["runs"]:
        started = run["started_at"][:19].replace("T", " ")
        say(f"  {started} UTC  ", (f"{run['status']:<11}", _RUN_STYLES[run["status"]]), f" {run['summary']}")
    if not facts["runs"]:
        say("  None yet. Start one with `verifyme run --once`.")
    say(("Queue", "bold"), "    ", _counts(facts["queue"]))
    for item in facts["put_off"]:
        say(f"  {item['key']}: ", (item["reason"], "yellow"))
    say(("Replies", "bold"), "  ", _counts(facts["replies"]))
    if facts["replies_paused"]:
        say((f"  Paused. {facts['replies_paused']}", "red"))
    if facts["parked"]:
        say(("Parked", "bold"), "   Try again with `verifyme retry KEY`, or `verifyme retry --all`.")
    for item in facts["parked"]:
        say(f"  {item['key']}: ", (str(item["reason"]), "red"))
    spent, caps, wallet = facts["spent_today"], facts["daily_caps"], facts["wallet"]
    say(
        ("Today", "bold"),
        f"    {spent['tokens']:,}{_of(caps['tokens'])} tokens, ",
        f"{spent['searches']:,}{_of(caps['searches'])} searches, {spent['gas']:,} gas, ",
        f"{spent['fees_gwei'] / 1e9:.6f}{_of(caps['fees_eth'])} ETH in fees",
    )
    if "error" in wallet:
        say(("Balance", "bold"), "  ", (f"unknown: {wallet['error']}", "yellow"))
    else:
        say(
            ("Balance", "bold"),
            f"  {ether(wallet['balance_wei'])} at {wallet['address']} on {wallet['chain']}",
        )


def _counts(counts: dict[str, int]) -> str:
    return (
        ", ".join(f"{count} {name.replace('_', ' ')}" for name, count in counts.items() if count) or "empty"
    )


def _of(cap: float | None) -> str:
    return "" if cap is None else f" of {cap:,}"
