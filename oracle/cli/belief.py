"""`verifyme belief`: the group, and the commands that ask about beliefs."""

from typing import Annotated

import typer

from oracle.cli import belief_demo, belief_edit, belief_profile, options
from oracle.cli.belief_view import (
    Context,
    Keywords,
    Limit,
    Name,
    note_method,
    opened,
    show_belief,
    show_beliefs,
    show_guidance,
    show_source,
)
from oracle.cli.output import emit, note, say

app = typer.Typer(
    no_args_is_help=True, help="Track how well statements are known, and whether to act on them."
)

_DEEPEST_INDENT = 20


def guard(
    name: Name,
    probe: Annotated[
        float | None,
        typer.Option(
            help="Give the result of your own live check, from 0 to 1. Under 0.3 it means HALT, and "
            "under 0.7 CAUTION. From 0.7 it lifts CAUTION to PROCEED, unless the belief is "
            "unknown or another contradicts it."
        ),
    ] = None,
    caution_code: Annotated[int, typer.Option(min=0, max=125, help="The exit code for CAUTION.")] = 1,
    keywords: Keywords = False,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Say whether to act on a belief, and why.

    The answer is PROCEED (exit 0), CAUTION or HALT (exit 1).

    It is HALT if the belief's value is under 0.30, with or without its premises. It is also HALT if
    the statement is unknown and plainly negates a belief held at 0.70 or more.

    It is CAUTION if the statement is unknown or ambiguous, has a value under 0.55, or has fewer than
    two origins. It is also CAUTION if fragility is over 0.25, staleness is over 0.08, a source
    qualifies the belief, or a contradicting belief is held at 0.45 or more. A warning on any premise,
    however far down, counts as a warning on the belief.
    """
    with opened(config, keywords=keywords) as beliefs:
        guidance = beliefs.guard(name, probe=probe)
    if as_json:
        emit(guidance.to_json())
    else:
        show_guidance(guidance)
    note_method(guidance.method, keywords)
    raise typer.Exit({"PROCEED": 0, "CAUTION": caution_code, "HALT": 1}[guidance.verdict])


def challenge(
    name: Name, keywords: Keywords = False, as_json: options.Json = False, config: options.Config = None
) -> None:
    """Search all beliefs for those that contradict a statement."""
    with opened(config, keywords=keywords) as beliefs:
        found = [rival.belief for rival in beliefs.challenge(name)]
    if as_json:
        emit({"contradictions": [rival.to_json() for rival in found], "contradictions_by": beliefs.method})
    elif found:
        show_beliefs(found, as_json)
    else:
        say("No belief contradicts it.")
    note_method(beliefs.method, keywords)


def trace(name: Name, as_json: options.Json = False, config: options.Config = None) -> None:
    """Show a belief's sources, premises and figures."""
    from dataclasses import asdict

    from oracle.beliefs.sources import today

    with opened(config) as beliefs:
        steps = beliefs.chain(name)
    belief, premises = steps[0].belief, [step for step in steps if step.depth == 1]
    weighed = sorted(
        ((source, source.weight_on(today())) for source in belief.sources), key=lambda it: -it[1]
    )
    if as_json:
        sources = [asdict(source) | {"date": str(source.date), "weight_now": now} for source, now in weighed]
        links = [{**step.belief.to_json(), "inference": step.inference} for step in premises]
        emit({**belief.to_json(), "own_value": belief.own.value, "sources": sources, "premises": links})
        return
    show_belief(belief, as_json)
    for source, weight_now in weighed:
        show_source(source, weight_now)
    for step in premises:
        say(f"  rests on ({step.inference}, {step.belief.confidence.value:.2f}): {step.belief.text}")
    if premises:
        say(f"  Its sources alone give {belief.own.value:.2f}.")


def chain(name: Name, as_json: options.Json = False, config: options.Config = None) -> None:
    """Show the tree of premises under a belief."""
    with opened(config) as beliefs:
        steps = beliefs.chain(name)
    lines = []
    for step in steps:
        if as_json:
            place = {"depth": step.depth, "premise_of": step.conclusion, "inference": step.inference}
            emit({**step.belief.to_json(), **place})
            continue
        indent = "  " * min(step.depth, _DEEPEST_INDENT) + f"[{step.depth}] " * (step.depth > _DEEPEST_INDENT)
        notes = ", ".join(filter(None, (step.inference, "as above" * step.is_repeat)))
        lines.append(
            f"{indent}{step.belief.confidence.value:.2f} {step.belief.text}" + f" ({notes})" * bool(notes)
        )
    if lines:
        say("\n".join(lines))


def query(
    fragile: Annotated[
        bool, typer.Option("--fragile", help="List only beliefs whose fragility reaches the threshold.")
    ] = False,
    threshold: Annotated[float, typer.Option(help="The threshold for --fragile.")] = 0.3,
    low: Annotated[bool, typer.Option("--low", help="List only beliefs whose value is under 0.5.")] = False,
    unsourced: Annotated[
        bool, typer.Option("--unsourced", help="List only beliefs that have no source.")
    ] = False,
    context: Context = None,
    limit: Limit = 50,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """List the beliefs that pass every filter."""
    with opened(config) as beliefs:
        found = beliefs.query(
            context=context, fragility_from=threshold * fragile, low=low, unsourced=unsourced
        )
    show_beliefs(found, as_json, limit)


def weakest(
    context: Context = None, limit: Limit = 5, as_json: options.Json = False, config: options.Config = None
) -> None:
    """List the most fragile beliefs."""
    with opened(config) as beliefs:
        show_beliefs(beliefs.weakest(limit, context=context), as_json)


def stale(
    threshold: Annotated[
        float, typer.Option(help="List beliefs that have lost at least this much value.")
    ] = 0.05,
    context: Context = None,
    limit: Limit = 50,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """List the beliefs that age has weakened."""
    with opened(config) as beliefs:
        show_beliefs(beliefs.stale(threshold, context=context), as_json, limit)


def due(keywords: Keywords = False, as_json: options.Json = False, config: options.Config = None) -> None:
    """List the verdicts on chain that need a new round.

    A TRUE or FALSE is due when age has moved its value by 0.05, or new sources speak against it. A
    TRUE is also due when its premises pull it under 0.5, or a contradicting belief is held over 0.5.
    Start the new round with `verifyme check --again CLAIM`.
    """
    with opened(config, keywords=keywords) as beliefs:
        found = beliefs.due()
    for entry in found:
        if as_json:
            emit({**entry.to_json(), "contradictions_by": beliefs.method})
            continue
        say(
            (entry.belief.text, "bold"),
            f" ({entry.answer}, round {entry.round}, {entry.settled_at:%Y-%m-%d})",
        )
        for reason in entry.reasons:
            say(f"  - {reason}")
    note("`verifyme check --again CLAIM` starts a new round." if found else "No verdict is due.")
    note_method(beliefs.method, keywords)


def models() -> None:
    """Download the two models that find contradictions by meaning (470 MB)."""
    from oracle.wiring.beliefs import download_models

    download_models()
    note("Contradictions are now found by meaning.")


for command in (
    *(belief_edit.add, belief_edit.source, belief_edit.retract),
    *(belief_edit.depends, belief_edit.unlink, belief_edit.delete),
    *(guard, challenge, trace, chain, query, weakest, stale, due),
    *(belief_profile.report, belief_profile.fingerprint, belief_profile.compare, belief_demo.demo, models),
):
    app.command()(command)
app.command("check", hidden=True)(guard)
