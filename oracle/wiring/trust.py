"""The gate and its source of scores, from the settings."""

import logging
import secrets
import time
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.errors import ConfigError, OutageError, VerifyMeError
from oracle.reputation.gate import Decision, Policy, gate, is_allowlisted
from oracle.reputation.quick import ScoreCache
from oracle.reputation.score import Score
from oracle.reputation.tools import ACTING_CLASSES, tool_class

if TYPE_CHECKING:
    from oracle.reputation.vouch import Vouch

log = logging.getLogger(__name__)
_KEY_FILE = "vouch.key"


def build_policy(settings: Settings) -> Policy:
    trust = settings.trust
    return Policy(
        trust.min_score,
        dict(trust.tools),
        trust.allowlist,
        trust.warning_threshold,
        trust.block_threshold,
        trust.fail_closed,
        trust.cache_lifetime.total_seconds(),
    )


def look_up_score(settings: Settings, env: Environment, subject: str) -> Score:
    """From Vouch or the ledger. A score that costs a trip over the network is cached, and a failure never."""
    trust, cache = settings.trust, ScoreCache(env.home)
    is_remote = trust.vouch or (settings.ledger.url or "").startswith("postgres")
    if is_remote and (kept := cache.get(subject, time.time(), trust.cache_lifetime.total_seconds())):
        return kept
    if trust.vouch:
        score = build_vouch(settings, env).score()
    else:
        from oracle.reputation.store import Reputation
        from oracle.wiring.ledger import open_ledger

        with closing(open_ledger(settings, env)) as ledger:
            score = Reputation(ledger).score(subject)
    if is_remote:
        cache.put(subject, score, time.time())
    return score


def decide(settings: Settings, tool: str, look_up: Callable[[], Score]) -> Decision:
    """The gate's answer. A look-up that fails gets the policy's answer too."""
    policy = build_policy(settings)
    try:
        return gate(tool, None if is_allowlisted(tool, policy) else look_up(), policy)
    except (ConfigError, OutageError) as error:
        return gate(tool, None, policy, problem=str(error))


def build_vouch(settings: Settings, env: Environment) -> "Vouch":
    from oracle.reputation.nostr import NostrKey
    from oracle.reputation.vouch import Vouch

    vouch = settings.trust.vouch
    url = vouch and (vouch.base_url or env.get("VOUCH_API_URL"))
    if not vouch or not url:
        raise ConfigError("No Vouch server is set. Give its address as base_url under [trust.vouch].")
    if secret := env.secret("VOUCH_NSEC"):
        key = NostrKey(secret)
    else:
        # It is kept, as a new key would start a new reputation.
        key = NostrKey(env.kept_secret(_KEY_FILE, secrets.token_hex), str(env.home / _KEY_FILE))
    return Vouch(
        url,
        key,
        vouch.agent_name,
        auto_register=vouch.auto_register,
        timeout_seconds=vouch.timeout_seconds,
    )


def report_outcome(settings: Settings, env: Environment, tool: str, call_id: str, *, success: bool) -> bool:
    """Tell Vouch how a tool call went, if the config asks for it. A failure is logged, never raised."""
    vouch, task_type = settings.trust.vouch, tool_class(tool) or ""
    if not (vouch and vouch.log_outcomes and vouch.counterparty and task_type in ACTING_CLASSES):
        return False
    try:
        return build_vouch(settings, env).report(vouch.counterparty, task_type, call_id, success=success)
    except VerifyMeError as error:
        log.warning("The outcome of %s was not reported. %s", tool, error)
        return False
