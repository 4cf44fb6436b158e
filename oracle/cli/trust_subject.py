"""What the `trust` commands share: the ledger, and the subject that a name stands for."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oracle.cli.opening import opened_ledger
from oracle.core.errors import InputError
from oracle.core.text import storable
from oracle.reputation.subjects import AGENT, AUTHOR, agent_subject, split_subject

if TYPE_CHECKING:
    from oracle.reputation.store import Reputation

_NAME_HELP = "An author's or agent's name. If it fits several, write author:NAME or agent:NAME@FOLDER."
Name = Annotated[str, typer.Argument(metavar="NAME", help=_NAME_HELP)]
OptionalName = Annotated[str | None, typer.Argument(metavar="[NAME]", help=_NAME_HELP)]
Project = Annotated[
    Path | None,
    typer.Option(
        "--project",
        metavar="FOLDER",
        help="The project whose agent is meant. Default: the one around this folder.",
    ),
]


@contextmanager
def opened(config: Path | None) -> Iterator["Reputation"]:
    from oracle.reputation.store import Reputation

    with opened_ledger(config) as ledger:
        yield Reputation(ledger)


def find_subject(reputation: "Reputation", name: str | None, project: Path | None) -> str:
    """With no name, the agent of this project. A name with no record is a new agent's."""
    if name is not None and not (name := storable(name).strip()):
        raise InputError("The name is empty. Give an author's or agent's name.")
    if name and name.startswith((f"{AGENT}:", f"{AUTHOR}:")):
        return name
    folder = (project or Path.cwd()).resolve()
    known = {subject: split_subject(subject)[2] for subject in reputation.scores(name=name)}
    around = [subject for subject, place in known.items() if place and folder.is_relative_to(place)]
    innermost = max((len(known[subject]) for subject in around), default=0)
    matches = [subject for subject in around if len(known[subject]) == innermost]
    if name and not project:
        matches = (
            matches + [subject for subject, place in known.items() if not place] if matches else list(known)
        )
    if len(matches) > 1:
        raise InputError(f"The name fits several: {', '.join(matches[:5])}. Name one of them in full.")
    return matches[0] if matches else agent_subject(name or "agent", storable(str(folder)))
