"""The day's cap on model tokens."""

from dataclasses import replace

from oracle.core.errors import OutageError
from oracle.core.post import Extraction, Post
from oracle.ledger.spend import Spend, add_spend, spent_today
from oracle.worker.context import WorkerContext


def ensure_tokens(context: WorkerContext) -> None:
    if (spent := spent_today(context.ledger, Spend.TOKENS)) >= context.policy.daily_tokens:
        raise OutageError(
            f"Models have used {spent:,} tokens today, which reaches worker.daily_tokens. "
            "Raise it, or wait for midnight UTC."
        )


def ensure_tokens_for_judges(context: WorkerContext) -> None:
    if any(judge.host for judge in context.pipeline.panel.judges):
        ensure_tokens(context)


def extract(context: WorkerContext, post: Post) -> Extraction:
    if context.extractor.host:
        ensure_tokens(context)
    extraction = context.extractor.extract(post)
    if extraction.tokens:
        with context.ledger.write() as connection:
            add_spend(connection, Spend.TOKENS, extraction.tokens)
    # Nobody could look up "They funded it.", so it is worth no panel and no transaction.
    return extraction if extraction.self_contained else replace(extraction, claim=None)
