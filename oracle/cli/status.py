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


def status(config: options.Config = None, json: options.Json = False) -> None:
    """Show what is wrong, if anything, and then the queue, replies, spend, balance and latest runs."""
    from oracle.cli.status_report import print_status
    from oracle.config.settings import load_config
    from oracle.wiring.ledger import open_ledger
    from oracle.wiring.overview import build_overview

    settings, env = load_config(config)
    caps = {
        "tokens": settings.worker.daily_tokens,
        "searches": settings.evidence.daily_searches,
        "fees_eth": settings.chain.max_daily_fees_eth,
    }
    with closing(open_ledger(settings, env)) as ledger:
        wallet, overview = _wallet(settings, env, ledger), build_overview(settings, ledger)
        if json:
            emit(overview.to_json() | {"wallet": wallet, "daily_caps": caps})
        else:
            print_status(overview, wallet)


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
    from oracle.wiring.chain import open_worker_chain

    try:
        with closing(open_worker_chain(settings, env, ledger)) as chain:
            return {"chain": chain.name, "address": chain.address, "balance_wei": chain.balance_wei()}
    except VerifyMeError as error:
        return {"error": str(error)}
