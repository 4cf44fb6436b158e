"""The worker's context: its feeds, its chat and the operator's choices."""

import datetime
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

from oracle.approval.verdicts import VerdictHolds
from oracle.chain.client import ChainClient
from oracle.chain.undeployed import UndeployedChain
from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.config.worker import DEFAULT_EVERY, FeedSettings, TelegramSettings
from oracle.core.claim import Claim
from oracle.core.errors import ConfigError
from oracle.core.evidence import Passage, origin_of
from oracle.core.post import Post
from oracle.extract.rules import RuleExtractor
from oracle.feeds.base import Feed
from oracle.feeds.bluesky import Bluesky
from oracle.feeds.bluesky_api import BlueskyApi
from oracle.feeds.challenge import ChallengeSolver
from oracle.feeds.file import FileFeed
from oracle.feeds.moltbook import Moltbook
from oracle.feeds.moltbook_api import MoltbookApi
from oracle.feeds.short_text import ShortReplyWriter
from oracle.feeds.text import ReplyWriter
from oracle.judges.panel import JudgePanel
from oracle.judges.prices import cost_usd
from oracle.ledger import Ledger
from oracle.ledger.search_cache import SearchCache
from oracle.ledger.times_and_counts import TimesAndCounts
from oracle.net import tls_context
from oracle.notify.telegram import Telegram
from oracle.pipeline import Pipeline
from oracle.wiring.committee import build_request_service
from oracle.wiring.evidence import build_page_reader
from oracle.wiring.judges import build_challenge_solver, build_extractor, build_panel
from oracle.wiring.pipeline import build_pipeline
from oracle.wiring.reality import build_question_watcher
from oracle.worker.budget import ensure_tokens_for_judges
from oracle.worker.composing import draft
from oracle.worker.context import Duty, FeedPolicy, Policy, ServedFeed, WorkerContext

REPLIES_FILE = "replies.jsonl"
SESSION_FILE = "bluesky-session.json"


def build_context(
    settings: Settings,
    env: Environment,
    ledger: Ledger,
    chain: ChainClient | UndeployedChain | None,
    resources: ExitStack,
    *,
    pipeline: Pipeline | None = None,
    feed: Feed | None = None,
    solver: ChallengeSolver | None = None,
) -> WorkerContext:
    """With no `chain`, the context of a dry run. Connections close with `resources`.

    `pipeline`, `feed` and `solver` stand in for the config's. Such a feed has no limits, like a file.
    """
    tx_url: Callable[[str], str | None] = chain.tx_url if chain else lambda _: None
    page_url = _page_url(settings.worker.public_url)
    if feed:
        feeds = [(feed, FeedSettings(provider="file", path=env.home, max_claims_per_run=2**31))]
    else:
        if solver is None and settings.moltbook in settings.feed:
            solver = build_challenge_solver(settings, env)
        feeds = [(build_feed(entry, env, ledger, resources, solver), entry) for entry in settings.feed]
    telegram = build_telegram(settings.telegram, env, resources) if settings.telegram and chain else None
    deployed = chain if isinstance(chain, ChainClient) else None
    if pipeline is None:
        panel = build_panel(settings, env, development_chain=chain is None or chain.is_development)
        pipeline = build_pipeline(settings, env, ledger, deployed, panel=panel)
    hosted = any(judge.host for judge in pipeline.panel.judges)
    context = WorkerContext(
        ledger,
        pipeline,
        build_extractor(settings, env),
        _policy(settings, hosted=hosted),
        tx_url,
        pipeline.panel.cost_usd if isinstance(pipeline.panel, JudgePanel) else cost_usd,
        build_page_reader(settings, env),
        [
            ServedFeed(built, _feed_policy(entry), _writer_for(entry)(entry.links, tx_url, page_url))
            for built, entry in feeds
        ],
        telegram,
        chores=[SearchCache(ledger, settings.evidence.cache_lifetime).prune],
        prepare=partial(_prepare, pipeline),
    )
    if chain is None:
        return context
    ensure_budget = partial(ensure_tokens_for_judges, context)
    questions = build_question_watcher(settings, env, ledger, chain.sender, pipeline.panel, ensure_budget)
    context = replace(context, questions=questions)
    if deployed is None:
        return context
    holds = VerdictHolds(ledger, deployed, settings.approval.policy, partial(draft, context))
    pipeline = replace(pipeline, holds=holds)
    service = build_request_service(settings, ledger, deployed, pipeline, ensure_budget)
    return replace(context, pipeline=pipeline, duties=[Duty(settings.chain.poll, service.serve)])


def build_feed(
    feed: FeedSettings,
    env: Environment,
    ledger: Ledger,
    resources: ExitStack,
    solver: ChallengeSolver | None = None,
) -> Feed:
    if feed.path:
        return FileFeed(feed.path, feed.replies or env.home / REPLIES_FILE, feed.agent_name)
    if feed.handle:
        return _build_bluesky(feed, feed.handle, env, ledger, resources)
    key = env.secret(feed.api_key_env)
    if key is None:
        raise ConfigError(
            f"The Moltbook feed needs a key, but {feed.api_key_env} is not set. "
            "Set it in the environment or in .env; `verifyme init --register NAME` gets one."
        )
    api = MoltbookApi(
        feed.base_url,
        key,
        timeout_seconds=feed.timeout_seconds,
        holds=TimesAndCounts(ledger),
        key_name=feed.api_key_env,
    )
    return Moltbook(resources.enter_context(closing(api)), feed.submolt, solver)


def _build_bluesky(
    feed: FeedSettings, handle: str, env: Environment, ledger: Ledger, resources: ExitStack
) -> Bluesky:
    if (password := env.secret(feed.api_key_env)) is None:
        raise ConfigError(
            f"The Bluesky feed needs an app password, but {feed.api_key_env} is not set. Make one under "
            "Settings, Privacy and security, App passwords, and set it in the environment or in .env."
        )
    api = BlueskyApi(
        feed.base_url,
        handle,
        password,
        env.home / SESSION_FILE,
        timeout_seconds=feed.timeout_seconds,
        holds=TimesAndCounts(ledger),
        key_name=feed.api_key_env,
    )
    return Bluesky(resources.enter_context(closing(api)), handle)


def _writer_for(feed: FeedSettings) -> type[ReplyWriter]:
    return ShortReplyWriter if feed.provider == "bluesky" else ReplyWriter


def build_telegram(chat: TelegramSettings, env: Environment, resources: ExitStack) -> Telegram:
    token = env.secret(chat.api_key_env)
    if token is None:
        raise ConfigError(
            f"[telegram] needs a bot token, but {chat.api_key_env} is not set. "
            "Set it in the environment or in .env, or remove the section."
        )
    telegram = Telegram(
        chat.base_url,
        token,
        str(chat.chat_id),
        timeout_seconds=chat.timeout_seconds,
        key_name=chat.api_key_env,
    )
    return resources.enter_context(closing(telegram))


def _prepare(pipeline: Pipeline) -> None:
    """Nothing leaves the machine. Local models may need a download, so they wait for a claim."""
    text = "The Danube flows through ten countries."
    RuleExtractor().extract(Post("sample", content=text))
    pipeline.researcher.select(Claim(text), [Passage(text)])
    origin_of("https://example.org")
    tls_context()
    for judge in pipeline.panel.judges:
        if judge.host and (prepare := getattr(judge, "prepare", None)):
            prepare()


def _page_url(public_url: str | None) -> Callable[[str], str | None]:
    return lambda query_hash: public_url and f"{public_url.rstrip('/')}/verdicts/{query_hash}"


def _policy(settings: Settings, *, hosted: bool) -> Policy:
    worker = settings.worker
    # Enough to keep the judges busy while votes wait for a block. More would keep posts from other workers.
    concurrency = min(128, 4 * settings.panel.max_concurrency) if hosted else 4
    return Policy(
        every=DEFAULT_EVERY,
        lease=settings.ledger.lease,
        quorum_poll=settings.chain.poll,
        concurrency=worker.concurrency or concurrency,
        max_attempts=worker.max_attempts,
        daily_tokens=worker.daily_tokens,
        low_balance_wei=round(worker.low_balance_eth * 10**18),
        chain_poll=settings.chain.poll,
        approval=settings.approval.policy,
        telegram_users=frozenset(settings.approval.telegram_users),
        report_idle_runs=_reports_idle_runs(settings),
    )


def _reports_idle_runs(settings: Settings) -> bool:
    if (chat := settings.telegram) and "report_idle_runs" in chat.model_fields_set:
        return chat.report_idle_runs
    return bool(chat) and all(feed.provider != "bluesky" for feed in settings.feed)


def _feed_policy(feed: FeedSettings) -> FeedPolicy:
    default_age = None if feed.path else datetime.timedelta(days=1)
    return FeedPolicy(
        every=feed.every,
        max_claims_per_run=feed.max_claims_per_run,
        max_age=default_age if feed.max_age is None else feed.max_age,
        comment_interval=feed.comment_interval,
        comments_per_day=feed.comments_per_day,
        max_failed_challenges=feed.max_failed_challenges,
        explain_no_claim=feed.explain_no_claim,
        explain_unverifiable=feed.explain_unverifiable,
        ignore_authors=frozenset(name.removeprefix("@").casefold() for name in feed.ignore_authors),
        explanations_per_day=feed.explanations_per_day,
    )
