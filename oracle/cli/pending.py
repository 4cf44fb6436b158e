"""`verifyme pending`."""

import getpass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from oracle.cli import options
from oracle.cli.opening import opened_ledger
from oracle.cli.output import emit, label, print_field, say

if TYPE_CHECKING:
    from oracle.core.approval import Pending
    from oracle.ledger import Ledger

app = typer.Typer(no_args_is_help=True, help="Decide what waits for a person.")

Id = Annotated[str, typer.Argument(metavar="ID", help="The id that `verifyme pending list` shows.")]


@app.command("list")
def list_pending(
    past: Annotated[
        bool, typer.Option("--past", help="List what no longer waits, with who decided it and when.")
    ] = False,
    config: options.Config = None,
    json: options.Json = False,
) -> None:
    """Show what waits, with the nearest deadline first."""
    from oracle.core.approval import count_of
    from oracle.ledger.pending import PendingList

    with opened_ledger(config) as ledger:
        listed = PendingList(ledger)
        entries = listed.past() if past else listed.waiting()
        for entry in entries:
            if json:
                emit(_as_json(entry))
            else:
                _print_entry(ledger, entry)
        if json:
            return
        if not entries:
            say("Nothing has been decided yet." if past else count_of({}))
        elif not past and (waiting := listed.count_waiting()):
            say(count_of(waiting), " Use `verifyme pending approve ID` or `verifyme pending reject ID`.")


@app.command()
def approve(
    id: Id,
    reply: Annotated[
        str | None, typer.Option("--reply", metavar="TEXT", help="Post this text in place of the draft.")
    ] = None,
    config: options.Config = None,
    json: options.Json = False,
) -> None:
    """Let it go ahead, exactly as it is listed."""
    from oracle.approval import deciding

    with opened_ledger(config) as ledger:
        _confirm(deciding.approve(ledger, id, _who(), reply), as_json=json)


@app.command()
def reject(id: Id, config: options.Config = None, json: options.Json = False) -> None:
    """Stop it for good."""
    from oracle.approval import deciding

    with opened_ledger(config) as ledger:
        _confirm(deciding.reject(ledger, id, _who()), as_json=json)


def _who() -> str:
    try:
        return f"{getpass.getuser()} (command line)"
    except (KeyError, OSError):
        # A container's user may have no name.
        return "the operator (command line)"


def _confirm(entry: "Pending", *, as_json: bool) -> None:
    from oracle.approval.wording import standing_of

    if as_json:
        emit(_as_json(entry))
        return
    say((f"{entry.kind.capitalize()} {entry.id}", "bold"), f": {standing_of(entry)}")
    if entry.closed_at is None:
        say("A running worker carries that out shortly. Otherwise the next `verifyme run` does.")


def _as_json(entry: "Pending") -> dict[str, Any]:
    times = {name: getattr(entry, name) for name in ("held_at", "deadline", "decided_at")}
    return {
        "id": entry.id,
        "kind": entry.kind,
        "state": entry.state,
        "claim": entry.claim,
        "answer": entry.answer,
        "reply": entry.final_reply,
        "edited": entry.edited_reply is not None,
        "effect": entry.effect,
        "details": {name: text for name, text in entry.details.items() if text},
        "record_hash": entry.record_hash,
        **{name: at and at.isoformat() for name, at in times.items()},
        "decided_by": entry.decided_by,
        "note": entry.note,
    }


def _print_entry(ledger: "Ledger", entry: "Pending") -> None:
    from oracle.approval.wording import facts_of, standing_of
    from oracle.core.approval import Standing

    is_waiting = entry.state is Standing.WAITING
    say((entry.id, "bold cyan"), f"  {entry.kind}: {entry.effect if is_waiting else standing_of(entry)}")
    print_field("Claim", entry.claim or "")
    print_field("Answer", entry.answer or "")
    for name, text in facts_of(ledger, entry) if is_waiting else ():
        print_field(f"{name} ", text)
    for number, line in enumerate((entry.final_reply or "").splitlines()):
        say(label("" if number else "Reply"), ("│ ", "cyan"), line)
    say()
