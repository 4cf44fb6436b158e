"""Builds the panel and the extractor."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from pydantic import ValidationError

from oracle.config.environment import Environment
from oracle.config.judges import SDK_URL_VARIABLES, THIS_MACHINE, JudgeSettings
from oracle.config.settings import Settings
from oracle.core.errors import ConfigError
from oracle.core.ports import Extractor, Judge
from oracle.core.reply import Reply
from oracle.judges.anthropic import AnthropicJudge
from oracle.judges.gemini import GeminiJudge
from oracle.judges.hosted import HostedJudge
from oracle.judges.openai import OpenAIJudge
from oracle.judges.panel import JudgePanel
from oracle.judges.prices import Price, cost_usd
from oracle.judges.reader import HostedReader

if TYPE_CHECKING:
    from oracle.feeds.challenge import ChallengeSolver

PANEL_SIZE = 3

_HOSTED: dict[str, type[HostedJudge[Any]]] = {
    "openai": OpenAIJudge,
    "gemini": GeminiJudge,
    "anthropic": AnthropicJudge,
}
_OPENAI_MODEL = re.compile(r"gpt-\d|o\d")


def build_panel(
    settings: Settings, env: Environment, *, offline: bool = False, development_chain: bool = True
) -> JudgePanel:
    """The listed judges, or else each provider whose key is set, filled up to three with local ones."""
    entries = _panel_entries(settings, env, offline=offline, development_chain=development_chain)
    judges: list[Judge] = []
    for entry in _with_local_models(entries, settings.panel.local_models):
        if entry.provider == "local" and entry.model:
            from oracle.judges.local import local_judge

            judges.append(local_judge(entry.model, env.home, offline=offline))
        else:
            judges.append(_hosted_judge(entry, env, settings.panel.max_concurrency))
    return JudgePanel(
        judges,
        timeout_seconds=settings.panel.timeout_seconds,
        max_concurrency=settings.panel.max_concurrency,
        prices=[_price(entry) for entry in entries],
    )


def build_pricing(settings: Settings) -> Callable[[Reply], float | None]:
    """What a reply cost by the config's prices, with no need of the judges or their keys."""
    prices: dict[str, Price | None] = {}
    listed = Counter[str]()
    for entry in settings.judges:
        if kind := _HOSTED.get(entry.provider):
            listed[name := f"{entry.provider}:{entry.model or kind.default_model}"] += 1
            prices[name if listed[name] == 1 else f"{name}#{listed[name]}"] = _price(entry)
    return lambda reply: cost_usd(reply, prices.get(reply.judge))


def build_extractor(settings: Settings, env: Environment, *, offline: bool = False) -> Extractor:
    """By the panel's first hosted judge, where there is one and the settings allow it, or else by rules."""
    from oracle.extract.hosted import HostedExtractor
    from oracle.extract.rules import RuleExtractor

    reader = None if offline or settings.extract.method == "local" else _first_hosted_reader(settings, env)
    return HostedExtractor(reader) if reader else RuleExtractor()


def build_challenge_solver(settings: Settings, env: Environment) -> "ChallengeSolver":
    """It turns to the panel's first hosted judge, if any, and waits less than a challenge lasts."""
    from oracle.feeds.challenge import ChallengeSolver

    reader = _first_hosted_reader(settings, env, most_seconds=60)
    return ChallengeSolver(reader.read if reader else None)


def _first_hosted_reader(
    settings: Settings, env: Environment, most_seconds: float = math.inf
) -> HostedReader | None:
    hosted = [entry for entry in settings.judges or _with_keys(env) if entry.provider != "local"]
    if not hosted:
        return None
    judge = _hosted_judge(hosted[0], env, settings.panel.max_concurrency)
    return HostedReader(judge, timeout_seconds=min(settings.panel.timeout_seconds, most_seconds))


def _panel_entries(
    settings: Settings, env: Environment, *, offline: bool, development_chain: bool
) -> list[JudgeSettings]:
    listed = list(settings.judges)
    local = [entry for entry in listed if entry.provider == "local"]
    if not development_chain and not listed:
        raise ConfigError(
            "This is not a development chain, so the judges must be chosen on purpose. "
            'List each under [[judges]] in the config, such as provider = "local".'
        )
    if listed and (not offline or listed == local):
        return listed
    if not development_chain:
        raise ConfigError(
            "--offline rules out the hosted judges in the config, and on this chain no others may stand in. "
            "Leave out --offline, or add --no-settle."
        )
    chosen = local if offline else _with_keys(env)
    return chosen + [JudgeSettings(provider="local")] * (PANEL_SIZE - len(chosen))


def _with_keys(env: Environment) -> list[JudgeSettings]:
    providers = [provider for provider, kind in _HOSTED.items() if env.secret(kind.default_key_name)]
    return [JudgeSettings.model_validate({"provider": provider}) for provider in providers]


def _with_local_models(entries: Sequence[JudgeSettings], size: str) -> Sequence[JudgeSettings]:
    """Give each local judge with no model a default one that the panel does not have yet."""
    unnamed = JudgeSettings(provider="local")
    wanting = [entry.provider == "local" and entry.model is None for entry in entries]
    if not any(wanting):
        return entries
    from oracle.judges.local.catalog import DEFAULT_MODELS, SMALL_MODELS

    models = SMALL_MODELS if size == "small" else DEFAULT_MODELS
    spare = [model for model in models if all(entry.model != model for entry in entries)]
    if sum(wanting) > len(spare):
        raise ConfigError(
            f"There are {len(models)} default local models, too few for these [[judges]]. "
            "Set model on the others."
        )
    return [
        unnamed.model_copy(update={"model": spare.pop(0)}) if wants else entry
        for entry, wants in zip(entries, wanting, strict=True)
    ]


def _hosted_judge(entry: JudgeSettings, env: Environment, max_concurrency: int) -> HostedJudge[Any]:
    kind = _HOSTED[entry.provider]
    entry = _with_sdk_address(entry, env)
    at_vendor = _hostname(entry.base_url or kind.default_url) == _hostname(kind.default_url)
    key_name = entry.api_key_env or (kind.default_key_name if at_vendor or _is_own_proxy(entry) else None)
    key = env.secret(key_name) if key_name else None
    needs_key = at_vendor or entry.api_key_env or entry.provider != "openai"
    if needs_key and key_name is None:
        raise ConfigError(
            f"The {entry.provider} judge at {_hostname(entry.base_url)} has no key. "
            "Name the variable that holds its key in api_key_env."
        )
    if needs_key and key is None:
        raise ConfigError(
            f"The {entry.provider} judge needs a key, but {key_name} is not set. "
            "Set it in the environment or in .env, or remove the judge from the config."
        )
    if key and not re.fullmatch(r"[!-~]+", key):
        raise ConfigError(f"{key_name} holds a space or a character that no key has. Copy the key again.")
    return kind(
        entry.model, api_key=key, base_url=entry.base_url, key_name=key_name, max_concurrency=max_concurrency
    )


def _is_own_proxy(entry: JudgeSettings) -> bool:
    """Whether the config points the vendor's own model at this machine, as against Ollama and the like."""
    vendors_model = entry.provider != "openai" or not entry.model or _OPENAI_MODEL.match(entry.model)
    return bool(vendors_model) and _hostname(entry.base_url) in THIS_MACHINE


def _with_sdk_address(entry: JudgeSettings, env: Environment) -> JudgeSettings:
    """Follow the SDK's own variable for a gateway, with the usual key, as every program on that SDK does."""
    variable = SDK_URL_VARIABLES[entry.provider]
    if entry.base_url or not (address := env.get(variable)):
        return entry
    key_name = entry.api_key_env or _HOSTED[entry.provider].default_key_name
    try:
        return JudgeSettings.model_validate(
            entry.model_dump() | {"base_url": address, "api_key_env": key_name}
        )
    except ValidationError:
        raise ConfigError(f"{variable} is not an address. Start it with https://, or unset it.") from None


def _hostname(url: str | None) -> str:
    return urlsplit(url or "").hostname or ""


def _price(entry: JudgeSettings) -> Price | None:
    if entry.input_usd_per_million is None or entry.output_usd_per_million is None:
        return None
    return Price(entry.input_usd_per_million, entry.output_usd_per_million)
