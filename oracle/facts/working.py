"""From a claim and its passages to what their figures say."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

from oracle.core.evidence import Passage
from oracle.core.reply import Answer
from oracle.core.worked import Working
from oracle.facts.absent import absent_side
from oracle.facts.arithmetic import UnreadableError
from oracle.facts.clauses import Prose, Sentence, amounts_in, content_terms, dates_in
from oracle.facts.from_prose import ProseClaim
from oracle.facts.from_tables import table_working
from oracle.facts.from_times import TimeClaim
from oracle.facts.relating import PointsError, missing
from oracle.facts.table_claim import TableClaim
from oracle.facts.tables import tables_in
from oracle.language.events import UNASSERTED


def work_out(claim: str, passages: Sequence[Passage]) -> Working:
    """The worked facts for a claim, and what they say of it. Empty wherever the reading is unsure."""
    return _work_out(claim, tuple(passages))


# The prompt, each local judge and the record all ask for the same one.
@functools.lru_cache(maxsize=32)
def _work_out(claim: str, passages: tuple[Passage, ...]) -> Working:
    if not passages or UNASSERTED.search(claim.replace("claimed", "")):
        return Working()
    on_tables = [TableClaim(claim, table, passages) for table in tables_in(passages)]
    prose = Prose(passages)
    readers: list[Callable[[], Working | None]] = [functools.partial(table_working, one) for one in on_tables]
    readers += [TimeClaim(claim, prose).working, ProseClaim(claim, prose).working]
    found = [working for read in readers if (working := tried(read))]
    if not any(working.decides for working in found):
        if side := absent_side(claim, passages, names_a_column=any(one.measures for one in on_tables)):
            return missing(f"The evidence gives no figure for {side}.")
        if not found:
            return Working()
    worked = [working for working in found if working.facts] or found
    if len({working.answer for working in worked}) > 1:
        return Working()
    best = max(worked, key=lambda working: working.decides)
    if best.answer is not Answer.UNVERIFIABLE and any(
        _has_a_say(one, best, claim) for one in prose.sentences
    ):
        return replace(best, decides=False)
    return best


def tried(read: Callable[[], Working | None]) -> Working | None:
    try:
        return read()
    except PointsError as error:
        return error.working
    except UnreadableError:
        return None


def _has_a_say(sentence: Sentence, working: Working, claim: str) -> bool:
    """Whether a sentence that gave no operand speaks of the same thing, and may correct or dispute it."""
    operands = [operand for fact in working.facts for operand in fact.operands[:2]]
    if sentence.is_row or any(
        (one.passage, one.start) == (sentence.passage, sentence.start) for one in operands
    ):
        return False
    terms, wanted = content_terms(sentence.text) | sentence.borrowed, content_terms(claim)
    if not sentence.names & wanted:
        return False
    amounts = amounts_in(sentence.text)
    if any(figure.admits(other) for figure in amounts_in(claim) for other in amounts):
        return working.answer is Answer.FALSE
    years = {date.day.year for date in dates_in(claim)}
    if (
        years
        and years.isdisjoint(date.day.year for date in dates_in(sentence.text))
        and dates_in(sentence.text)
    ):
        return False
    measures = content_terms(" ".join(operand.measure for operand in operands))
    return bool(terms & measures) and (bool(amounts) or not sentence.is_asserted) and sentence.names <= wanted
