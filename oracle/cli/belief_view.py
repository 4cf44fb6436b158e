"""What the `belief` commands share: their options, the store, and how a belief is shown."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oracle.cli.opening import opened_ledger
from oracle.cli.output import emit, note, say

if TYPE_CHECKING:
    from oracle.beliefs import Belief, Beliefs, Confidence, Guidance, Source

Name = Annotated[
    str, typer.Argument(metavar="TEXT", help="The belief's whole text, or the start of its hash.")
]
Context = Annotated[
    str | None,
    typer.Option("--context", "-c", metavar="TAG", help="A tag that groups beliefs, such as physics."),
]
Limit = Annotated[int, typer.Option("--limit", min=1, help="Show at most this many.")]
Keywords = Annotated[bool, typer.Option("--keywords", help="Find contradictions without loading the models.")]

_ADVICE_STYLES = {"PROCEED": "bold green", "CAUTION": "bold yellow", "HALT": "bold red"}


@contextmanager
def opened(config: Path | None, *, keywords: bool = False) -> Iterator["Beliefs"]:
    from oracle.wiring.beliefs import build_beliefs

    with opened_ledger(config) as ledger:
        yield build_beliefs(ledger, keywords=keywords)


def figures(confidence: "Confidence") -> str:
    return (
        f"value {confidence.value:.2f}, fragility {confidence.fragility:.2f}, "
        f"staleness {confidence.staleness_penalty:.2f}, diversity {confidence.source_diversity:.2f}; "
        f"origins: {confidence.support_count} for, {confidence.contra_count} against"
    )


def show_belief(belief: "Belief", as_json: bool) -> None:
    if as_json:
        emit(belief.to_json())
        return
    context = f" [{belief.context}]" if belief.context else ""
    say((belief.query_hash[:12] + " ", "dim"), (belief.text, "bold"), (context, "dim"))
    say(f"  {figures(belief.confidence)}")


def show_beliefs(beliefs: Sequence["Belief"], as_json: bool, limit: int | None = None) -> None:
    for belief in beliefs[:limit]:
        show_belief(belief, as_json)
    if not beliefs:
        note("No belief matches.")
    elif limit and len(beliefs) > limit:
        note(f"{len(beliefs) - limit:,} more match. Raise --limit to see them.")


def show_source(source: "Source", weight_now: float) -> None:
    say(
        (f"  {source.id} ", "dim"),
        f"{source.stance}: ",
        " ".join(filter(None, (source.citation, source.url))),
    )
    origins = ", ".join(source.origins) or "not named"
    facts = (
        f"{source.type}, {source.date}, weight {source.weight:.2f}, now {weight_now:.2f}; origin {origins}"
    )
    say((f"    {facts}", "dim"))


def show_guidance(guidance: "Guidance") -> None:
    text = guidance.belief.text if guidance.belief else ""
    say((guidance.verdict, _ADVICE_STYLES[guidance.verdict]), f" {text}".rstrip())
    if guidance.belief:
        say((f"  {figures(guidance.confidence)}", "dim"))
    for reason in guidance.reasons:
        say(f"  - {reason}")


def note_method(method: str, asked_for_keywords: bool) -> None:
    if method == "keywords":
        advice = (
            "" if asked_for_keywords else " `verifyme belief models` downloads the models that go by meaning."
        )
        note(f"Contradictions were looked for by keywords only.{advice}")
