"""The whole config file: finding it, reading it, and saying what is wrong with it."""

import difflib
import re
import tomllib
import typing
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from oracle.config.agents import AgentSettings
from oracle.config.approval import ApprovalSettings
from oracle.config.base import Section, one_or_many
from oracle.config.chain import ChainSettings
from oracle.config.environment import Environment
from oracle.config.evidence import EvidenceSettings, SearchSettings
from oracle.config.judges import ExtractSettings, JudgeSettings, PanelSettings
from oracle.config.ledger import LedgerSettings
from oracle.config.reality import RealitySettings
from oracle.config.trust import TrustSettings
from oracle.config.web import WebSettings
from oracle.config.worker import FeedSettings, TelegramSettings, WorkerSettings, kept_apart
from oracle.core.errors import ConfigError, NewerFormatError
from oracle.core.nesting import MAX_NESTING
from oracle.files import read_text

CONFIG_FORMAT = 1
DEFAULT_CONFIG = Path("verifyme.toml")

# tomllib takes memory by the square of the parts in a dotted key.
_ENDLESS_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_NESTING}}}"""
)


class Settings(Section):
    """Nothing needs configuring to start. `verifyme init` writes a commented config, and `verifyme doctor`
    tries every service in it.

    The config is the file named by `--config`, or else by `$VERIFYME_CONFIG`, or else `./verifyme.toml`.
    An unknown key is an error. Relative paths start at the config's folder. Durations are written "20s",
    "30m", "2h" or "1d".
    """

    format: int = Field(
        CONFIG_FORMAT, description="Gives the version of the config file's format. A newer one is refused."
    )
    judges: tuple[JudgeSettings, ...] = ()
    panel: PanelSettings = PanelSettings()
    extract: ExtractSettings = ExtractSettings()
    search: tuple[SearchSettings, ...] = ()
    evidence: EvidenceSettings = EvidenceSettings()
    chain: ChainSettings = ChainSettings()
    ledger: LedgerSettings = LedgerSettings()
    feed: Annotated[
        tuple[FeedSettings, ...],
        BeforeValidator(one_or_many, json_schema_input_type=FeedSettings | list[FeedSettings] | None),
        AfterValidator(kept_apart),
    ] = ()
    telegram: TelegramSettings | None = None
    approval: ApprovalSettings = ApprovalSettings()
    reality: RealitySettings | None = None
    worker: WorkerSettings = WorkerSettings()
    web: WebSettings = WebSettings()
    trust: TrustSettings = TrustSettings()
    agents: AgentSettings = AgentSettings()

    @property
    def moltbook(self) -> FeedSettings:
        """The feed on Moltbook, or its defaults."""
        return next((feed for feed in self.feed if feed.provider == "moltbook"), FeedSettings())


def find_config(named: Path | None) -> Path | None:
    """`--config`, or else `$VERIFYME_CONFIG`, or else `./verifyme.toml` if there is one."""
    if named:
        return named
    if variable := Environment.load(Path.cwd()).get("VERIFYME_CONFIG"):
        return Path(variable).expanduser()
    return DEFAULT_CONFIG if DEFAULT_CONFIG.exists() else None


def load_config(named: Path | None = None) -> tuple[Settings, Environment]:
    path = find_config(named)
    if path is None:
        return Settings(), Environment.load(Path.cwd())
    return read_settings(path), Environment.load(path.parent, Path.cwd())


def read_settings(path: Path) -> Settings:
    table = _table(path)
    if isinstance(version := table.get("format"), int) and version > CONFIG_FORMAT:
        raise NewerFormatError(str(path), version, CONFIG_FORMAT)
    try:
        return Settings.model_validate(table, context={"folder": path.absolute().parent})
    except ValidationError as error:
        # A misspelt key also makes the right one missing, and the misspelling is the cause.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        raise ConfigError(f"{path}: {_explain(problem['type'], problem['loc'], problem['msg'])}") from None


def _table(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        if not _ENDLESS_KEY.search(text):
            return tomllib.loads(text)
    except ValueError as error:
        raise ConfigError(
            f"{path} is not valid TOML: {error}. Put text in straight quotes, and paths in single ones."
        ) from None
    except RecursionError:
        pass
    raise ConfigError(f"{path} is nested over {MAX_NESTING} levels deep. Check that it is the right file.")


def _explain(kind: str, location: Sequence[int | str], message: str) -> str:
    key = ".".join(part for part in location if isinstance(part, str))
    match kind:
        case "extra_forbidden":
            return f"unknown key {key[:100]}. {_suggestion(key[:100])}"
        case "missing":
            return f"{key} is missing. Add it."
        case "tuple_type" if len(location) == 1:
            return f"{key} is a list. Write each entry under [[{key}]], with double brackets."
        case "model_type":
            return f"{key} is a section. Write its keys under [{key}]."
    # The value is left out, as it may be a secret put in the wrong place.
    message = message.removeprefix("Value error, ").replace("Input should", "it should").rstrip(".")
    return f"{key} is wrong: {message}." if key else f"{message}."


def _suggestion(key: str) -> str:
    section, _, name = key.rpartition(".")
    known = list(_keys(Settings))
    if name in ("api_key", "key", "private_key", "token", "bot_token", "password"):
        variable = f", and name its variable in {section}.api_key_env" * (f"{section}.api_key_env" in known)
        return f"Put secrets in the environment or in .env{variable}."

    def likeness(candidate: str) -> float:
        other_section, _, other_name = candidate.rpartition(".")
        ratio = difflib.SequenceMatcher(None, name.lower(), other_name).ratio()
        return ratio + 0.3 * (other_section == section)

    return f"Did you mean {max(known, key=likeness)}?"


def _keys(annotation: Any, prefix: str = "") -> Iterator[str]:
    if isinstance(annotation, type) and issubclass(annotation, Section):
        for name, field in annotation.model_fields.items():
            yield prefix + name
            yield from _keys(field.annotation, f"{prefix}{name}.")
    for argument in typing.get_args(annotation):
        yield from _keys(argument, prefix)
