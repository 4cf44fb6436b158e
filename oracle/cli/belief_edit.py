"""The `belief` commands that change the store."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from oracle.cli import options
from oracle.cli.belief_view import Context, Name, opened, show_belief
from oracle.cli.output import note, show
from oracle.core.errors import InputError

if TYPE_CHECKING:
    from oracle.beliefs import Source

_TYPES = "mathematical, theoretical, empirical (the default), authority, meta or anecdotal."
Type = Annotated[str | None, typer.Option("--type", metavar="TYPE", help=_TYPES)]
Weight = Annotated[float | None, typer.Option("--weight", "-w", help="Reliability, 0 to 1. Default: 0.7.")]
Date = Annotated[
    str | None, typer.Option("--date", "-d", metavar="DATE", help="Published on. Default: today.")
]
Stance = Annotated[
    str | None,
    typer.Option("--stance", metavar="STANCE", help="supports (the default), contradicts or qualifies."),
]
Contradicts = Annotated[bool, typer.Option("--contradicts", help="Short for --stance contradicts.")]
Independence = Annotated[
    float | None, typer.Option("--independence", "-i", help="Scales the weight, 0 to 1.")
]
Upstream = Annotated[
    list[str] | None,
    typer.Option(
        "--upstream", "-u", metavar="NAME", help="The URL, name or id of what it draws on. Repeatable."
    ),
]
Derivative = Annotated[
    bool, typer.Option("--derivative", help="It is second-hand, from an unnamed upstream.")
]
Premise = Annotated[str, typer.Option("--on", metavar="TEXT", help="The premise.")]


def add(
    text: Annotated[str, typer.Argument(help="One self-contained statement.")],
    context: Context = None,
    citations: Annotated[
        list[str] | None, typer.Option("--source", "-s", metavar="CITATION", help="A source. Repeatable.")
    ] = None,
    urls: Annotated[
        list[str] | None, typer.Option("--url", metavar="URL", help="A source. Repeatable.")
    ] = None,
    type: Type = None,
    weight: Weight = None,
    date: Date = None,
    stance: Stance = None,
    contradicts: Contradicts = False,
    independence: Independence = None,
    upstream: Upstream = None,
    derivative: Derivative = False,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Store a belief, with any sources."""
    citations, urls = citations or [], urls or []
    if citations and urls and len(citations) != len(urls):
        raise InputError("--source and --url go in pairs when both are given. Give as many of each.")
    count = max(len(citations), len(urls))
    named = list(zip(citations or [""] * count, urls or [""] * count, strict=True))
    facts = {"type": type, "weight": weight, "date": date, "independence": independence, "upstream": upstream}
    sources = _sources(named, stance, contradicts, derivative=derivative or None, **facts)
    with opened(config) as beliefs:
        show_belief(beliefs.add(text, *sources, context=context), as_json)


def source(
    name: Name,
    url: Annotated[
        str, typer.Option("--url", metavar="URL", help="Its address, which gives its origin.")
    ] = "",
    citation: Annotated[str, typer.Option("--citation", "-s", metavar="TEXT", help="What it is.")] = "",
    type: Type = None,
    weight: Weight = None,
    date: Date = None,
    stance: Stance = None,
    contradicts: Contradicts = False,
    independence: Independence = None,
    upstream: Upstream = None,
    derivative: Derivative = False,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Attach evidence for or against a belief."""
    facts = {"type": type, "weight": weight, "date": date, "independence": independence, "upstream": upstream}
    sources = _sources([(citation, url)], stance, contradicts, derivative=derivative or None, **facts)
    with opened(config) as beliefs:
        show_belief(beliefs.add_source(name, *sources), as_json)


def retract(
    name: Name,
    source_id: Annotated[str, typer.Argument(help="The source's id, as `trace` shows it.")],
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Remove one source from a belief."""
    with opened(config) as beliefs:
        beliefs.retract(name, source_id)
        show_belief(beliefs.get(name), as_json)


def depends(
    name: Name,
    premise: Premise,
    inference: Annotated[
        str, typer.Option(metavar="KIND", help="deductive, inductive or abductive.")
    ] = "inductive",
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Make a belief rest on another."""
    with opened(config) as beliefs:
        beliefs.link(name, premise, inference)
        show_belief(beliefs.get(name), as_json)


def unlink(
    name: Name, premise: Premise, as_json: options.Json = False, config: options.Config = None
) -> None:
    """Remove the link between a belief and a premise."""
    with opened(config) as beliefs:
        beliefs.unlink(name, premise)
        show_belief(beliefs.get(name), as_json)


def delete(
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Remove a belief with its sources and links. Verdicts stay."""
    with opened(config) as beliefs:
        belief, dependants = beliefs.get(name), beliefs.dependants(name)
        for text in dependants:
            note(f'"{text}" rests on it, and loses this premise.', "yellow")
        if not yes:
            note(f'Delete "{belief.text}" and its {len(belief.sources)} sources? [y/N]', "")
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise InputError("Nothing was deleted. Answer y, or give --yes.")
        beliefs.delete(belief.query_hash)
    facts = {"deleted": belief.text, "query_hash": belief.query_hash, "dependants": dependants}
    show(as_json, facts, f'Deleted "{belief.text}"')


def _sources(
    named: Sequence[tuple[str, str]], stance: str | None, contradicts: bool, **facts: Any
) -> list["Source"]:
    """One for each citation and URL. A fact that is None keeps its default."""
    from oracle.beliefs import Source

    if contradicts and (stance or "contradicts").strip().lower() != "contradicts":
        raise InputError(f"stance {stance!r} conflicts with --contradicts. Give only one of them.")
    facts["stance"] = "contradicts" if contradicts else stance
    given = {field: value for field, value in facts.items() if value is not None}
    if given and not named:
        raise InputError(
            f"--{next(iter(given))} describes a source, and none is given. Add --url or --source."
        )
    return [Source.of(citation, url=url, **given) for citation, url in named]
