"""Puts a person's correction in force."""

from collections.abc import Sequence
from dataclasses import replace

from oracle.core.claim import Claim
from oracle.core.correction import MAX_PINNED_SOURCES, PINNED_FILES, Pin, checked_note, source_name
from oracle.core.errors import InputError
from oracle.core.evidence import Passage
from oracle.core.ports import Researcher
from oracle.core.reply import Answer
from oracle.ledger import Ledger
from oracle.ledger.schema import now
from oracle.ledger.verdicts import Verdicts


def pin_correction(
    ledger: Ledger,
    researcher: Researcher,
    claim: Claim,
    note: str,
    evidence: Sequence[Passage] = (),
    ruling: Answer | None = None,
) -> Pin:
    """It replaces the correction in force, whose evidence stays unless there is new evidence.

    The same correction again changes nothing, so a command that was cut short can be run again.
    """
    note, evidence = checked_note(note), [_fit_to_publish(passage) for passage in evidence]
    if (count := len(set(map(source_name, evidence)))) > MAX_PINNED_SOURCES:
        raise InputError(
            f"The evidence has {count:,} sources, and a correction publishes at most {MAX_PINNED_SOURCES}. "
            "Name the files that decide the claim."
        )
    passages = researcher.select(claim, evidence).passages if evidence else ()
    if evidence and not passages:
        raise InputError("The evidence has no passage for the judges to read. Name another source.")
    verdicts = Verdicts(ledger)
    with verdicts.working_on(claim):
        earlier = verdicts.pins.find(claim.query_hash)
        pin = Pin(claim, note, now(), ruling, passages or (earlier.passages if earlier else ()))
        if earlier and _substance(earlier) == _substance(pin):
            return earlier
        verdicts.pins.save(pin)
    return pin


def _fit_to_publish(passage: Passage) -> Passage:
    if not (url := passage.url or "").startswith("file:"):
        return passage
    path, mark, part = url.partition("#")
    return replace(passage, url=f"{PINNED_FILES}{path.rpartition('/')[2]}{mark}{part}")


def _substance(pin: Pin) -> object:
    return pin.note, pin.ruling, [(passage.text, passage.url) for passage in pin.passages]
