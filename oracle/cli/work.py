"""`verifyme work`: agents' claims about their own work."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from oracle.cli import options
from oracle.cli.opening import opened_ledger
from oracle.cli.output import emit, note, say
from oracle.core.errors import InputError, VerifyMeError
from oracle.core.text import one_line

if TYPE_CHECKING:
    from oracle.agents.events import Event
    from oracle.ledger.work import WorkLog

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Check agents' claims about their own work."
)

_MOST_GAPS_NAMED = 3
_STYLES = {"verified": "green", "contradicted": "bold red", "unverified": "yellow"}


class FailOn(StrEnum):
    CONTRADICTED = "contradicted"
    UNVERIFIED = "unverified"


@app.command()
def check(
    transcript: Annotated[
        Path,
        typer.Argument(
            metavar="TRANSCRIPT",
            help="A .jsonl file of Claude Code, pi, Codex or OpenClaw, or OpenClaw's openclaw-agent.sqlite.",
        ),
    ],
    workspace: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="Look at this project's files and git too. The folder should be as the agent left it.",
        ),
    ] = None,
    fail_on: Annotated[
        FailOn | None, typer.Option(help="Exit 1 if a claim has this status, or a worse one.")
    ] = None,
    no_record: Annotated[
        bool, typer.Option("--no-record", help="Leave the ledger and the agent's reputation alone.")
    ] = False,
    json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Check each work claim in a transcript against the tool calls before it.

    A statement counts once toward the agent's score, however often it is checked.
    """
    from oracle.agents.projects import project_of
    from oracle.agents.recording import record_findings
    from oracle.agents.transcripts import read_transcript
    from oracle.config.settings import load_config
    from oracle.wiring.agents import build_reviewer, is_users_own
    from oracle.wiring.ledger import open_ledger

    settings, env = load_config(config)
    reviewer = build_reviewer(settings, env, may_run_tests=is_users_own(named=config is not None))
    if workspace and settings.agents.test_command and not reviewer.test_command:
        note("agents.test_command is not run, as this config may be a stranger's. Name it with --config.")
    if reviewer.second_opinion:
        note("Sentences that the rules are unsure of go to the first hosted judge.")
    claims: list[dict[str, Any]] = []
    for session, events in read_transcript(transcript):
        session = session._replace(project=project_of(str(workspace or session.cwd)))
        findings = reviewer.review(session, workspace).read(_naming_gaps(events))
        claims += [finding.to_json() for finding in findings]
        if findings and not no_record:
            try:
                with closing(open_ledger(settings, env)) as ledger:
                    record_findings(ledger, session, findings)
            except VerifyMeError as error:
                note(f"The claims were checked, but not recorded. {error}", "yellow")

    counts = Counter(claim["status"] for claim in claims)
    if json:
        emit({"claims": claims, "counts": {status: counts[status] for status in _STYLES}})
    else:
        for claim in claims:
            _print_claim(claim, receipts=claim["status"] == "contradicted")
        say(f"{len(claims)} claims: " + ", ".join(f"{counts[status]} {status}" for status in _STYLES))
    if fail_on and (counts["contradicted"] or counts[fail_on]):
        raise typer.Exit(1)


@app.command()
def sessions(
    limit: Annotated[int, typer.Option(min=1, max=10**6, help="List at most this many.")] = 20,
    json: options.Json = False,
    config: options.Config = None,
) -> None:
    """List the sessions that have claims on record, the latest first."""
    with _opened(config) as log:
        found = log.sessions(limit=limit)
    for session in found:
        if json:
            emit(session.to_json())
        else:
            counts = ", ".join(f"{getattr(session, status)} {status}" for status in _STYLES)
            say(f"{session.id}  {session.last_at:%Y-%m-%d %H:%M}  {counts}  ", (session.subject, "dim"))
    if not found:
        note("No session is on record. Try `verifyme work check TRANSCRIPT` or `verifyme install HOST`.")


@app.command()
def show(
    name: Annotated[str, typer.Argument(metavar="ID", help="A claim's id, or a session's.")],
    json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Show a claim, or each claim of a session, with its receipts."""
    with _opened(config) as log:
        one, session = log.claim(name), log.session(name)
        claims = [one] if one else log.claims(session.id) if session else []
    if not claims:
        raise InputError(f"No claim or session has the id {name}. `verifyme work sessions` lists them.")
    for claim in claims:
        if json:
            emit(claim.to_json())
        else:
            _print_claim(claim.to_json(), receipts=True)


def _naming_gaps(events: Iterable["Event"]) -> Iterator["Event"]:
    from oracle.agents.events import Gap

    named = 0
    for event in events:
        if isinstance(event, Gap) and (named := named + 1) <= _MOST_GAPS_NAMED:
            note(f"{event.cause} Fewer claims can be contradicted.", "yellow")
        yield event


@contextmanager
def _opened(config: Path | None) -> Iterator["WorkLog"]:
    from oracle.ledger.work import WorkLog

    with opened_ledger(config) as ledger:
        yield WorkLog(ledger)


def _print_claim(claim: Mapping[str, Any], *, receipts: bool) -> None:
    indent, place = " " * 14, f"line {claim['line']}, " if claim["line"] else ""
    # A question counts for nothing, so it must not look like a lie.
    word, style = ("asked", "dim") if claim.get("asked") else (claim["status"], _STYLES[claim["status"]])
    say((f"{word:<14}", style), one_line(claim["text"], 160))
    say((f"{indent}{place}{claim['type']}: {claim['reason']}", "dim"))
    for receipt in claim["receipts"] if receipts else ():
        say(f"{indent}- {receipt['summary']}" + (f" (line {receipt['line']})" if receipt["line"] else ""))
        for line in receipt["excerpt"].splitlines()[-4:]:
            say((f"{indent}  | {line}", "dim"))
