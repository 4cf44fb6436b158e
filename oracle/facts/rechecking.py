"""Working a record's facts again, from their operands as they stand in the passages."""

from collections.abc import Iterator, Sequence

from oracle.core.evidence import Passage
from oracle.core.reply import Answer
from oracle.core.worked import Operand, WorkedFact, Working
from oracle.facts.arithmetic import UnreadableError, answer_of, work
from oracle.facts.outline import keys_of


def faults_in(working: Working, passages: Sequence[Passage]) -> Iterator[tuple[str, str]]:
    """Each place in the record that does not follow, and why."""
    for number, fact in enumerate(working.facts):
        for key, fault in _faults_of(fact, passages):
            yield f"worked.facts[{number}].{key}", fault
    follows = answer_of(working.facts)
    if working.answer not in (None, Answer.UNVERIFIABLE, follows):
        yield "worked.answer", f"It is {working.answer}, but the worked facts give {follows}."


def _faults_of(fact: WorkedFact, passages: Sequence[Passage]) -> Iterator[tuple[str, str]]:
    for index, operand in enumerate(fact.operands):
        if not _stands(operand, passages):
            place = f"evidence.passages[{operand.passage}].text[{operand.start}:{operand.end}]"
            yield f"operands[{index}]", f"“{operand.written[:80]}” is not at {place}."
            return
    try:
        again = work(fact.operation, fact.operands, fact.claimed)
    except UnreadableError as error:
        yield "operands", f"The fact cannot be worked, as {error}."
        return
    for key in ("result", "holds", "text"):
        if getattr(fact, key) != getattr(again, key):
            yield key, f"Its {key} is not what the operands give: {again.text}"
            return


def _stands(operand: Operand, passages: Sequence[Passage]) -> bool:
    if not 0 <= operand.passage < len(passages):
        return False
    source = passages[operand.passage].text[operand.start : operand.end]
    return (
        operand.written in source
        and f" {' '.join(keys_of(operand.written))} " in f" {' '.join(keys_of(source))} "
    )
