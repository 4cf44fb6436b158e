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

_TYPES = (
    "The kind of source, which sets how soon its weight halves: theoretical (140 years), "
    "empirical (10, the default), authority (6), meta (4), anecdotal (2) or mathematical (never)."
)
Type = Annotated[str | None, typer.Option("--type", metavar="TYPE", help=_TYPES)]
Weight = Annotated[
    float | None,
    typer.Option(
        "--weight",
        "-w",
        help="How reliable the source is, from 0 to 1. Alone and fresh, it gives the belief the "
        "value 0.5 + weight / 2. Default: 0.7.",
    ),
]
Date = Annotated[
    str | None,
    typer.Option(
        "--date",
        "-d",
        metavar="DATE",
        help="When the source was published, as 2024-03-31, 2024-03 or 2024. Default: today.",
    ),
]
Stance = Annotated[
    str | None,
    typer.Option(
        "--stance",
        metavar="STANCE",
        help="Whether the source supports (the default), contradicts or qualifies the belief. One "
        "that qualifies it leaves the value alone, and makes the guard say CAUTION.",
    ),
]
Contradicts = Annotated[bool, typer.Option("--contradicts", help="Short for --stance contradicts.")]
Independence = Annotated[
    float | None,
    typer.Option("--independence", "-i", help="Multiply the weight by this number, from 0 to 1."),
]
Upstream = Annotated[
    list[str] | None,
    typer.Option(
        "--upstream",
        "-u",
        metavar="NAME",
        help="The URL, name or id of a source that this one draws on. It then counts under that "
        "source's origin. Repeat it for several.",
    ),
]
Derivative = Annotated[
    bool,
    typer.Option(
        "--derivative",
        help="Mark the source as second-hand, from an unknown upstream. It then counts only if it "
        "is stronger than all the others together, and in their place.",
    ),
]
Premise = Annotated[str, typer.Option("--on", metavar="TEXT", help="The belief that serves as the premise.")]


def add(
    text: Annotated[str, typer.Argument(help="One self-contained statement.")],
    context: Context = None,
    citations: Annotated[
        list[str] | None,
        typer.Option("--source", "-s", metavar="CITATION", help="Name a source. Repeat it for several."),
    ] = None,
    urls: Annotated[
        list[str] | None,
        typer.Option("--url", metavar="URL", help="Give a source's address. Repeat it for several."),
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
        str,
        typer.Option(
            "--url", metavar="URL", help="The source's address. Its registered domain is the source's origin."
        ),
    ] = "",
    citation: Annotated[
        str, typer.Option("--citation", "-s", metavar="TEXT", help="A name or description of the source.")
    ] = "",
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
    """Attach evidence for or against a belief.

    A source's origin is fixed when you add it. So add an original report before the reports that draw
    on it, and give a copy the original's date. To correct a source, retract it and add it again.
    """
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
        str,
        typer.Option(
            metavar="KIND",
            help='With "deductive", the belief is never stronger than the premise. With "inductive", a '
            "premise under 0.5 takes away half of its shortfall, and one over 0.5 adds 0.15 of "
            'its excess. "abductive" has half of that effect.',
        ),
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
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask for confirmation.")] = False,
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
