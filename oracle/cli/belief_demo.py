"""`verifyme belief demo`."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from oracle.cli import options
from oracle.cli.belief_view import show_guidance
from oracle.cli.output import emit, say

if TYPE_CHECKING:
    from oracle.beliefs import Beliefs

_BACKUP = "The nightly backup is complete."
_MIGRATION = "The migration can be undone."


def demo(as_json: options.Json = False) -> None:
    """Take a tour, which leaves your own beliefs alone."""
    from oracle.beliefs import Beliefs
    from oracle.ledger import Ledger

    with tempfile.TemporaryDirectory() as folder, closing(Ledger(Path(folder))) as ledger:
        beliefs = Beliefs(ledger)
        for lesson, statement in _tour(beliefs):
            guidance = beliefs.guard(statement)
            if as_json:
                emit({"step": lesson, **guidance.to_json()})
            else:
                say((f"\n{lesson}", "cyan"))
                show_guidance(guidance)


def _tour(beliefs: "Beliefs") -> Iterator[tuple[str, str]]:
    """Change the store step by step, giving each lesson and the statement to guard."""
    from oracle.beliefs import Source

    beliefs.add(_BACKUP, Source.of("The job's log"))
    yield "One source is not enough to act on.", _BACKUP
    beliefs.add_source(_BACKUP, Source.of("The dashboard", upstream=["The job's log"]))
    yield "A dashboard that repeats the log adds nothing.", _BACKUP
    beliefs.add_source(_BACKUP, Source.of("A trial restore"))
    yield "An independent source does.", _BACKUP
    yield "Its negation is not mistaken for it.", "The nightly backup is not complete."

    stories = (Source.of(f"Story {number}", type="anecdotal", date="2018") for number in (1, 2))
    beliefs.add("The old cluster is reliable.", *stories)
    yield "Anecdotes fade.", "The old cluster is reliable."

    beliefs.add(_MIGRATION, Source.of("The code review"), Source.of("A rehearsal"))
    beliefs.link(_MIGRATION, _BACKUP, "deductive")
    yield "A conclusion rests on its premise.", _MIGRATION
    alarms = (
        Source.of(name, stance="contradicts", weight=0.9) for name in ("The checksums", "The disk alert")
    )
    beliefs.add_source(_BACKUP, *alarms)
    yield "When the premise falls, so does the conclusion.", _MIGRATION
