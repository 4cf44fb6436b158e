"""A hook's whole run. It starts at each tool call, so it loads the settings only when they have changed."""

import importlib
import json
import os
import re
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from oracle import __version__
from oracle.agents import journal
from oracle.agents.calls import Json, mapping
from oracle.agents.hosts.hooks import MAX_INPUT_BYTES, Hooks, Options, Services
from oracle.agents.masking import masked, protect_environment
from oracle.core.errors import InputError, VerifyMeError
from oracle.core.nesting import IntricateError, load_json
from oracle.files import MAX_SETTINGS_BYTES, read_at_most, state_folder
from oracle.reputation.gate import Policy

HOSTS = ("claude-code", "openclaw")
_FAIL_CLOSED = re.compile(rb"(?m)^[^#\n]*\bfail_closed\s*=\s*true")
_SHORT_FIELD = re.compile(rb'"\w{1,40}": ?"(?:[^"\\]|\\.){0,1000}"')


def run_hook(host_name: str, config: Path | None) -> int:
    """Always 0: a host takes another status for an order to block, or shows it as a failure."""
    host = importlib.import_module(f"oracle.agents.hosts.{host_name.replace('-', '_')}")
    request: Json = {}
    options = None
    try:
        protect_environment()
        request, problem = _request()
        session = host.session_of(request)
        found = config or _beside_project(session.project)
        options = _options(found)
        if problem:
            raise InputError(f"The hook's input is {problem}, so it was not checked. Make the call smaller.")
        services = partial(_load_services, found, named=config is not None)
        answer = host.answer(request, Hooks(session, options, services))
    except Exception as error:
        # Not even a bug of ours may stop the host's tools, unless the user chose that.
        cause = masked(str(error) if isinstance(error, VerifyMeError) else repr(error))
        print(f"verifyme hook: {cause}", file=sys.stderr)
        answer = host.refusal(request, f"VerifyMe: {cause}") if options and options.policy.fail_closed else {}
    if answer:
        print(json.dumps(answer))
    return 0


def _load_services(found: Path | None, *, named: bool) -> Services:
    from oracle.wiring.agents import HookServices

    return HookServices(found, named=named)


def _request() -> tuple[Json, str]:
    """The request, and the limit that it is over, if any."""
    data = read_at_most(sys.stdin.buffer, MAX_INPUT_BYTES)
    try:
        if len(data) > MAX_INPUT_BYTES:
            raise IntricateError(f"over the limit of {MAX_INPUT_BYTES >> 20} MiB")
        return mapping(load_json(data.decode("utf-8-sig", errors="replace"))), ""
    except IntricateError as error:
        # The fields at the start name the event, so that `fail_closed` can still refuse a call.
        fields = _SHORT_FIELD.findall(data, 0, 2**14)[::-1]
        return json.loads(b"{%s}" % b",".join(fields)), str(error)
    except ValueError:
        raise InputError(
            "Standard input is not JSON. An agent's host runs this command; see `verifyme install`."
        ) from None


def _beside_project(project: str) -> Path | None:
    """The project's config, for an agent whose shell has moved to a folder inside it."""
    path = Path(project) / "verifyme.toml"
    is_chosen = os.environ.get("VERIFYME_CONFIG") or Path("verifyme.toml").exists()
    return path if not is_chosen and path.exists() else None


def _options(found: Path | None) -> Options:
    home = state_folder(os.environ.get("VERIFYME_HOME", "").strip())
    key = json.dumps([__version__, str(found), os.environ.get("VERIFYME_CONFIG"), str(Path.cwd())])
    path = home / "agents" / f"{journal.file_name(key)}.hook"
    kept = journal.load(path)
    if kept.get("key") != key or any(_stamp(Path(name)) != stamp for name, stamp in kept["files"].items()):
        kept = {"key": key, **_read_settings(found, home, mapping(kept.get("options")))}
        journal.store(path, kept)
    fields = kept["options"]
    database = fields["database"] and Path(fields["database"])
    return Options(
        **fields | {"home": Path(fields["home"]), "database": database, "policy": Policy(**fields["policy"])}
    )


def _read_settings(found: Path | None, home: Path, before: Json) -> Json:
    from oracle.config.settings import DEFAULT_CONFIG, find_config, load_config
    from oracle.wiring.trust import build_policy

    path = found or Path(os.environ.get("VERIFYME_CONFIG") or DEFAULT_CONFIG).expanduser()
    with suppress(VerifyMeError):
        path = find_config(found) or path
    files = {str(file): _stamp(file) for file in (path, path.parent / ".env", Path(".env"), DEFAULT_CONFIG)}
    try:
        settings, env = load_config(found)
    except VerifyMeError as error:
        fail_closed = bool(mapping(before.get("policy")).get("fail_closed"))
        with suppress(OSError), path.open("rb") as file:
            fail_closed = bool(_FAIL_CLOSED.search(file.read(MAX_SETTINGS_BYTES).replace(b"\0", b"")))
        policy = Policy(fail_closed=fail_closed)._asdict()
        return {
            "files": files,
            "options": {"home": str(home), "database": None, "policy": policy, "problem": str(error)},
        }
    vouch = settings.trust.vouch
    options = {
        "home": str(env.home),
        "database": None if vouch else _sqlite_file(settings.ledger.url, env.home),
        "policy": build_policy(settings)._asdict(),
        "reports_outcomes": bool(vouch and vouch.log_outcomes),
    }
    return {"files": files, "options": options | settings.agents.model_dump(include=set(Options._fields))}


def _sqlite_file(url: str | None, home: Path) -> str | None:
    from oracle.ledger.database import SQLITE_FILE

    if not url:
        return str(home / SQLITE_FILE)
    return url.removeprefix("sqlite:///") if url.startswith("sqlite:///") and "?" not in url else None


def _stamp(path: Path) -> list[int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return [status.st_mtime_ns, status.st_ctime_ns, status.st_size]
