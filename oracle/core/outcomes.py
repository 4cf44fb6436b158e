"""What a judge's answer to a question counts as. These rules are part of the record's format.

A ballot that names an outcome is firm: FALSE for No, and TRUE for any other. One that says TOO_EARLY or
INVALID is UNVERIFIABLE, with that word as its outcome. The quote check and the majority are a claim's.
"""

import datetime
import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from oracle.core.ballot import Ballot, cast_ballot
from oracle.core.consensus import Reason, Rules, Verdict, decide, rejection
from oracle.core.evidence import Evidence, Passage
from oracle.core.quantities import Measure, Quantity, parse_measure, parse_quantity, written
from oracle.core.question import NO_OUTCOME, TOO_EARLY, Question, QuestionType, folded
from oracle.core.reply import Answer, GarbledReplyError, Reply
from oracle.core.text import one_line, storable

_EXPECTED = {QuestionType.NUMBER: "one exact number", QuestionType.DATE: "a date as YYYY-MM-DD"}


def read_outcome(question: Question, value: object) -> tuple[Answer, str | None]:
    """A reply's `answer` as a ballot's answer and outcome. A number is still as the judge wrote it."""
    is_plain = isinstance(value, str | int | float) and not isinstance(value, bool)
    text = one_line(storable(str(value)), 300) if is_plain else ""
    if text not in NO_OUTCOME and (outcome := _outcome(question, text)):
        return Answer.FALSE if question.is_yes_no and folded(outcome) == "no" else Answer.TRUE, outcome
    if (word := text.upper().replace(" ", "_")) in NO_OUTCOME:
        return Answer.UNVERIFIABLE, None if word == Answer.UNVERIFIABLE else word
    expected = _EXPECTED.get(question.type, "one of the outcomes")
    raise GarbledReplyError(f"the answer {one_line(json.dumps(value), 40)} is not {expected}")


def _outcome(question: Question, text: str) -> str | None:
    if question.type is QuestionType.NUMBER:
        return text if parse_quantity(text) else None
    if question.type is QuestionType.DATE:
        return text if _day(text) else None
    return next((outcome for outcome in question.outcomes if folded(outcome) == folded(text)), None)


def _day(text: str) -> datetime.date | None:
    with suppress(ValueError):
        return datetime.date.fromisoformat(text) if re.fullmatch(r"\d{4}-\d\d-\d\d", text) else None
    return None


def decide_question(
    question: Question,
    replies: Sequence[Reply],
    evidence: Evidence,
    rules: Rules,
    judged_at: datetime.datetime,
) -> tuple[tuple[Ballot, ...], Verdict]:
    """An outcome needs a real quote whatever the `rules`, or an empty search could pass for No."""
    read = partial(read_outcome, question)
    cast = [cast_ballot(reply, evidence.passages, read_answer=read) for reply in replies]
    ballots = _held_to_terms(cast, question, evidence.passages, judged_at)
    if any(search.error and search.query in question.terms.binding for search in evidence.searches):
        return ballots, rejection(Reason.SOURCE_UNREAD)
    return ballots, decide(ballots, evidence, rules)


def _held_to_terms(
    ballots: Sequence[Ballot], question: Question, passages: Sequence[Passage], judged_at: datetime.datetime
) -> tuple[Ballot, ...]:
    """Numbers in one unit and at the stated precision, and no No that the deadline rules out."""
    if question.type is QuestionType.NUMBER:
        return _in_one_unit(ballots, question)
    if (deadline := question.terms.deadline) is None:
        return tuple(ballots)
    return tuple(
        _no_by(deadline, ballot, passages, judged_at) if ballot.answer is Answer.FALSE else ballot
        for ballot in ballots
    )


def _no_by(
    deadline: datetime.datetime, ballot: Ballot, passages: Sequence[Passage], judged_at: datetime.datetime
) -> Ballot:
    if judged_at.timestamp() < deadline.timestamp():
        reason = f"Answered No, but there is time until {deadline:%Y-%m-%d %H:%M} UTC."
        return replace(ballot, answer=Answer.UNVERIFIABLE, outcome=TOO_EARLY, explanation=reason)
    days = [_day((passages[quote.passage].published or "")[:10]) for quote in ballot.quotes]
    if all(day and (deadline.date() - day).days > 1 for day in days):
        reason = "Answered No from sources that were published while there was still time."
        missing = "A source from after the deadline would settle it."
        return Ballot(ballot.judge, Answer.UNVERIFIABLE, explanation=reason, missing=missing)
    return ballot


def _in_one_unit(ballots: Sequence[Ballot], question: Question) -> tuple[Ballot, ...]:
    """The question's own unit, or else the first of the kind that most judges use."""
    quantities = [parse_quantity(ballot.outcome or "") for ballot in ballots]
    wanted, name = parse_measure(question.terms.unit), question.terms.unit
    if not wanted.unit and (used := [one.measure for one in quantities if one and one.measure.unit]):
        votes = Counter(measure.dimension for measure in used)
        wanted = Measure(wanted.scale, max(used, key=lambda measure: votes[measure.dimension]).unit)
        name = f"{name} {wanted.unit}".strip()

    def converted(ballot: Ballot, quantity: Quantity) -> Ballot:
        if (number := quantity.in_terms_of(wanted)) is None:
            return Ballot(ballot.judge, None, error=f"the answer {ballot.outcome} cannot be given in {name}")
        return replace(ballot, outcome=written(number, question.terms.decimals), unit=name)

    return tuple(
        converted(ballot, quantity) if quantity else ballot
        for ballot, quantity in zip(ballots, quantities, strict=True)
    )
