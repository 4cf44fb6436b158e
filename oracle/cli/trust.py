"""`verifyme trust`."""

import re
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oracle.cli import options
from oracle.cli.output import Styled, emit, note, say, show
from oracle.cli.trust_subject import Name, OptionalName, Project, find_subject, opened
from oracle.core.errors import InputError
from oracle.reputation import score as scoring
from oracle.reputation.score import Score

if TYPE_CHECKING:
    from oracle.reputation.store import HistoryEntry
    from oracle.reputation.vouch import Vouch

app = typer.Typer(no_args_is_help=True, help="Show who has earned trust, and which tools they may use.")

_HEX_KEY = re.compile("[0-9a-f]{64}")
_OUTCOMES_EXPLAINED = 5


@app.command()
def score(
    name: OptionalName = None,
    project: Project = None,
    vouch: Annotated[
        bool, typer.Option("--vouch", help="Ask the Vouch server. NAME is then a public key in hex.")
    ] = False,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Show one score, or all of them."""
    if vouch:
        client = _vouch(config)
        found = client.score(_hex_key(name, "NAME") if name else None)
        subject = f"vouch:{name or client.public_key}"
        facts = {"subject": subject, "score": found.points, "percent": found.percent, "tier": found.tier}
        show(as_json, facts, (f"{found.points:4} {found.tier:8}", "bold"), f" {subject}")
        return
    with opened(config) as reputation:
        if name is None and project is None:
            scores = reputation.scores()
        else:
            subject = find_subject(reputation, name, project)
            scores = {subject: reputation.score(subject)}
    for subject, found in scores.items():
        _show_score(subject, found, as_json)
    if not scores:
        note("No author or agent has a record yet.")


@app.command()
def history(
    name: Name,
    project: Project = None,
    limit: Annotated[int, typer.Option(min=1, help="Show only this many of the latest.")] = 50,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """List each outcome, with the score after it."""
    with opened(config) as reputation:
        subject = find_subject(reputation, name, project)
        steps = reputation.history(subject)
    for step in steps[-limit:]:
        show(as_json, {"subject": subject, **_step_json(step)}, *_step_line(step))
    if not steps:
        note(f"{subject} has no record yet.")


@app.command()
def explain(
    name: Name, project: Project = None, as_json: options.Json = False, config: options.Config = None
) -> None:
    """Show the sums behind a score, and its worst faults."""
    from oracle.reputation.explanation import explain_score

    now = time.time()
    with opened(config) as reputation:
        subject = find_subject(reputation, name, project)
        totals, faults = reputation.totals(subject).at(now), reputation.faults(subject)[:_OUTCOMES_EXPLAINED]
    found = scoring.score_of(totals, now)
    if as_json:
        weights = {"credit": totals.credit, "easy_credit": totals.easy_credit, "debit": totals.debit}
        worst = [_step_json(step) for step in faults]
        emit({"subject": subject, **found.to_json(), **weights, "faults": worst})
        return
    _show_score(subject, found, as_json)
    for line in explain_score(subject, totals, now):
        say(line)
    for step in faults:
        say(*_step_line(step))


@app.command()
def gate(
    tool: Annotated[str, typer.Argument(help="A host's name for a tool, such as Bash or exec.")],
    name: OptionalName = None,
    project: Project = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Say whether an agent may use a tool.

    It exits with 1 if the tool is refused.
    """
    from oracle.config.settings import load_config
    from oracle.wiring.trust import decide, look_up_score

    settings, env = load_config(config)

    def look_up() -> Score:
        if settings.trust.vouch:
            return look_up_score(settings, env, "vouch")
        # The name is resolved inside the look-up, so that a broken ledger gets the policy's answer.
        with opened(config) as reputation:
            return reputation.score(find_subject(reputation, name, project))

    decision = decide(settings, tool, look_up)
    allowed = ("ALLOWED", "bold yellow" if decision.warning else "bold green")
    verdict = allowed if decision.allowed else ("REFUSED", "bold red")
    show(as_json, {"tool": tool, **decision._asdict()}, verdict, f" {decision.reason}")
    raise typer.Exit(0 if decision.allowed else 1)


@app.command()
def reset(
    name: Name, project: Project = None, as_json: options.Json = False, config: options.Config = None
) -> None:
    """Give an author or agent a newcomer's score.

    Its history is kept.
    """
    with opened(config) as reputation:
        subject = find_subject(reputation, name, project)
        if not reputation.history(subject):
            raise InputError(f"{subject} has no record to reset. `verifyme trust score` lists who has.")
        reputation.reset(subject)
        _show_score(subject, reputation.score(subject), as_json)


@app.command()
def judges(as_json: options.Json = False, config: options.Config = None) -> None:
    """Show each judge's track record.

    It counts agreement with the majority, failed ballots and invented quotes. Agreement is not
    accuracy, which `verifyme eval` measures.
    """
    with opened(config) as reputation:
        records = reputation.judges()
    for record in records:
        show(
            as_json,
            record.to_json(),
            (record.judge, "bold"),
            f": agreed in {record.agreed:,} of {record.compared:,} majorities; failed {record.failures:,} of "
            f"{record.ballots:,} ballots ({record.outages:,} while down); "
            f"invented {record.invented_quotes:,} of {record.quotes:,} quotes",
        )
    if not records:
        note("No claim has been judged yet.")


@app.command()
def register(as_json: options.Json = False, config: options.Config = None) -> None:
    """Register this agent's key with the Vouch server."""
    client = _vouch(config)
    is_new = client.register()
    text = f"{client.public_key} is {'now' if is_new else 'already'} registered at {client.host}."
    show(as_json, {"public_key": client.public_key, "new": is_new}, text)


@app.command()
def report(
    task: Annotated[
        str, typer.Argument(help="An id for the task. A task that is reported twice counts once.")
    ],
    counterparty: Annotated[
        str,
        typer.Option(
            "--for", metavar="KEY", help="The public key, in hex, of the party that the task was done for."
        ),
    ],
    task_type: Annotated[str, typer.Option("--type", help="The kind of task.")] = "task",
    failed: Annotated[bool, typer.Option("--failed", help="Report that the task failed.")] = False,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Report the outcome of a task to the Vouch server."""
    is_new = _vouch(config).report(_hex_key(counterparty, "--for"), task_type, task, success=not failed)
    show(as_json, {"task": task, "new": is_new}, f"{task} is {'now' if is_new else 'already'} reported.")


def _vouch(config: Path | None) -> "Vouch":
    from oracle.config.settings import load_config
    from oracle.wiring.trust import build_vouch

    return build_vouch(*load_config(config))


def _hex_key(text: str, field: str) -> str:
    if not _HEX_KEY.fullmatch(text):
        raise InputError(f"{field} is not a public key. Give 64 lower-case hex digits.")
    return text


def _show_score(subject: str, found: Score, as_json: bool) -> None:
    record = f"{found.verified:,} verified, {found.contradicted:,} contradicted"
    detail = f" ({found.percent} of 100; between {found.low} and {found.high}; {record})"
    points = (f"{found.points:4} {found.tier:8}", "bold")
    show(as_json, {"subject": subject, **found.to_json()}, points, f" {subject}", (detail, "dim"))


def _step_json(step: "HistoryEntry") -> dict[str, object]:
    fields = ("source", "status", "weight", "text", "is_easy", "query_hash")
    outcome = {name: getattr(step.outcome, name) for name in fields} if step.outcome else {"status": "reset"}
    return {"at": step.at.isoformat(), **outcome, "score": step.score.points, "tier": step.score.tier}


def _step_line(step: "HistoryEntry") -> tuple[Styled, ...]:
    outcome, what = step.outcome, "reset"
    if outcome:
        what = f"{outcome.status}{' (easy)' * outcome.is_easy}, weight {outcome.weight:g}: {outcome.text}"
    return (f"{step.at:%Y-%m-%d %H:%M} ", "dim"), (f"{step.score.points:4} ", "bold"), what
