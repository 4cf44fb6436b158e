"""`verifyme init`."""

import json as json_text
import re
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from oracle.cli import options
from oracle.cli.output import emit, say
from oracle.core.errors import InputError

if TYPE_CHECKING:
    from oracle.config.environment import Environment

_BLUESKY = """\
provider = "bluesky"          # its app password is BLUESKY_APP_PASSWORD
handle = "{handle}"
base_url = "https://bsky.social"
every = "1m"
"""

_MOLTBOOK = """\
provider = "moltbook"         # its key is MOLTBOOK_API_KEY; or "file", with path = "posts.jsonl"
submolt = {submolt}
every = "30m"
max_claims_per_run = 1
# A post with no claim gets a comment only if it addresses us. "always" suits a submolt made for the bot.
explain_no_claim = "when_addressed"
# In a submolt that others share, set "when_addressed" here too: an unasked "cannot verify" is noise.
explain_unverifiable = "always"
"""

_CONFIG = """\
# VerifyMe's settings. Secrets go in .env beside this file, never here.
# As it stands, local models judge and verdicts settle on the embedded chain.
# After each change, `verifyme doctor` tries every service.
format = 1

# Any chain but a development one needs its judges listed. Local ones have provider = "local".
# [[judges]]
# provider = "openai"         # OPENAI_API_KEY
# [[judges]]
# provider = "gemini"         # GEMINI_API_KEY
# [[judges]]
# provider = "anthropic"      # ANTHROPIC_API_KEY

# With none listed: Wikipedia, and each provider whose key is set.
# [[search]]
# provider = "wikipedia"
# [[search]]
# provider = "tavily"         # TAVILY_API_KEY; also brave, factcheck, searxng and folder

# Without your e-mail or web address, Wikipedia serves about one claim a minute. Nobody else gets it.
# [evidence]
# contact = "you@example.org"

{feed}
# The key is VERIFYME_PRIVATE_KEY. `verifyme deploy` writes the deployment file.
# [chain]
# rpc_url = "https://ethereum-sepolia-rpc.publicnode.com"
# deployment = "deployments/sepolia.json"
# max_daily_fees_eth = 0.05

# The bot's token is TELEGRAM_BOT_TOKEN.
# [telegram]
# chat_id = "-1001234567890"
# report_idle_runs = false

[worker]
# Replies link to each verdict's page, once `verifyme serve` can be reached at this address.
# public_url = "https://verifyme.example.org"
daily_tokens = 10_000_000
log_format = "text"           # or "json"

# Several workers share a queue and a key through Postgres. Put its password in ~/.pgpass.
# [ledger]
# url = "postgresql://verifyme@localhost/verifyme"
"""
_PASSWORD_VARIABLE = "BLUESKY_APP_PASSWORD"
_DESCRIPTION = "Checks factual claims with three models, and shows the evidence."


def init(
    register: Annotated[
        str | None, typer.Option(metavar="NAME", help="Register an agent of this name on Moltbook.")
    ] = None,
    submolt: Annotated[str | None, typer.Option(metavar="NAME", help="The submolt to read.")] = None,
    bluesky: Annotated[
        str | None, typer.Option(metavar="HANDLE", help="Answer the posts on Bluesky that tag this account.")
    ] = None,
    config: options.Config = None,
    json: options.Json = False,
) -> None:
    """Write a commented config and a new key. What exists already is kept."""
    from oracle.config.environment import Environment
    from oracle.config.settings import DEFAULT_CONFIG, find_config, read_settings
    from oracle.config.worker import FeedSettings
    from oracle.files import write_durably

    path = find_config(config) or DEFAULT_CONFIG
    is_new, secrets_path = not path.exists(), path.with_name(".env")
    settings = None if is_new else read_settings(path)
    feed = settings.moltbook if settings else FeedSettings()
    env = Environment.load(path.parent, Path.cwd())
    if register and env.get(feed.api_key_env):
        raise InputError(f"{feed.api_key_env} is set already. Remove it first, to register another agent.")
    result: dict[str, Any] = {"config": str(path), "config_written": is_new, "secrets": str(secrets_path)}
    handle = _handle(bluesky) if bluesky is not None else None
    if handle and settings and handle not in (entry.handle for entry in settings.feed):
        raise InputError(
            f'{path} exists, and is never rewritten. Add a [[feed]] to it with provider = "bluesky" and '
            f'handle = "{handle}". Any other feed then needs double brackets too.'
        )
    if handle and not env.get(_PASSWORD_VARIABLE):
        result["missing_secret"] = _PASSWORD_VARIABLE
    if is_new:
        section = _feeds(submolt or (feed.submolt[0] if register else None), handle)
        write_durably(path, _CONFIG.format(feed=section).encode())
    if not (settings and settings.chain.keystore):
        result |= _ensure_key(env, secrets_path)
    if register:
        from oracle.feeds.moltbook import register_agent
        from oracle.feeds.moltbook_api import MoltbookApi

        # The key is shown only once, so first make sure that it can be stored.
        _add_to(secrets_path, "")
        with closing(MoltbookApi(feed.base_url, None, timeout_seconds=feed.timeout_seconds)) as api:
            key, result["claim_url"] = register_agent(api, register, _DESCRIPTION)
        _add_to(secrets_path, f"{feed.api_key_env}={key}\n")
    if json:
        emit(result)
    else:
        _print_result(result)


def _handle(text: str) -> str:
    from oracle.config.worker import parse_handle

    try:
        return parse_handle(text)
    except ValueError as error:
        raise InputError(f"--bluesky: {error}.") from None


def _feeds(submolt: str | None, handle: str | None) -> str:
    """The feeds that were asked for. With none, one of each kind as a comment."""
    moltbook = _MOLTBOOK.format(submolt=json_text.dumps(submolt or "verify-me-test", ensure_ascii=False))
    bluesky = _BLUESKY.format(handle=handle or "name.bsky.social")
    if bool(submolt) != bool(handle):
        return f"[feed]\n{moltbook if submolt else bluesky}"
    both = f"[[feed]]\n{moltbook}\n[[feed]]\n{bluesky}"
    return both if submolt else re.sub(r"(?m)^(?=[^#\n])", "# ", both)


def _ensure_key(env: "Environment", secrets_path: Path) -> dict[str, Any]:
    from eth_account import Account

    from oracle.chain.keys import KEY_VARIABLE, account_from_key

    if key := env.secret(KEY_VARIABLE):
        return {"address": account_from_key(key).address, "key_written": False}
    account = Account.create()
    _add_to(secrets_path, f"{KEY_VARIABLE}=0x{bytes(account.key).hex()}\n")
    return {"address": account.address, "key_written": True}


def _add_to(secrets_path: Path, line: str) -> None:
    from oracle.files import read_text, write_durably

    kept = read_text(secrets_path).rstrip("\n") if secrets_path.exists() else ""
    write_durably(secrets_path.resolve(), (kept + "\n" * bool(kept) + line).encode(), mode=0o600)


def _print_result(result: dict[str, Any]) -> None:
    say(f"{'Wrote' if result['config_written'] else 'Kept'} {result['config']}.")
    if result.get("key_written"):
        say(f"Wrote a new key to {result['secrets']}. Back that file up, and keep it out of version control.")
    if "address" in result:
        say("The operator's address is ", (result["address"], "bold"), ". On a real chain it needs ether.")
    if "claim_url" in result:
        say(f"Registered on Moltbook; its key is in {result['secrets']}.")
        say("The agent cannot comment until you claim it: ", (result["claim_url"], "bold"))
    if "missing_secret" in result:
        say(
            "Make an app password in Bluesky's settings, and add it to "
            f"{result['secrets']} as {result['missing_secret']}."
        )
    say("Next: edit the config, with evidence.contact if it searches Wikipedia, then run `verifyme doctor`.")
