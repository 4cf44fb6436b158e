"""What the bonding policy needs to know of a resolution."""

from oracle.core.evidence import origin_of
from oracle.core.reality import INVALID_ANSWER, TOO_SOON_ANSWER, Citation, QuestionState, Research
from oracle.core.record import Record
from oracle.core.resolution import Resolution, ResolutionStatus
from oracle.core.text import one_line
from oracle.markets.reality.templates import Form

_MOST_CITATIONS = 5


def answer_of(form: Form, resolution: Resolution) -> int | None:
    if resolution.outcome is not None:
        return form.encoded(resolution.outcome)
    if resolution.status is ResolutionStatus.INVALID and form.allows_invalid:
        return INVALID_ANSWER
    return TOO_SOON_ANSWER if resolution.status is ResolutionStatus.TOO_EARLY else None


def research_of(form: Form, resolution: Resolution, state: QuestionState, now: int) -> Research:
    record = resolution.record
    assert record, "A question is researched only once it is open."
    answer = answer_of(form, resolution)
    named = {origin_of(url) for url in form.question.terms.sources}
    # An answer with no quote, such as that it is too early, rests on all that the judges saw.
    passages = [passage for _, passage in record.citations] or record.evidence.passages
    return Research(
        record.record_hash,
        state.position,
        now,
        was_answered=state.answer is not None,
        status=resolution.status,
        answer=answer,
        text=resolution.outcome or resolution.status.replace("_", " ").capitalize(),
        confidence=resolution.confidence,
        model_count=resolution.model_count,
        panel_size=len(record.ballots),
        reasons=(*resolution.reasons, *(f"Down: {one_line(why, 200)}" for why in record.failures)),
        citations=tuple(
            Citation(one_line(quote.text, 400), passage.url)
            for quote, passage in record.citations[:_MOST_CITATIONS]
        ),
        doubt=_doubt(form, resolution, record, answer),
        rests_on_named_sources=bool(passages) and all(passage.origin in named for passage in passages),
        is_public=record.is_public,
    )


def _doubt(form: Form, resolution: Resolution, record: Record, answer: int | None) -> str | None:
    terms = form.question.terms
    if answer is None:
        is_known = resolution.status is not ResolutionStatus.UNRESOLVED
        return "The question's template cannot hold our answer." if is_known else None
    if resolution.unit != terms.unit and resolution.outcome:
        return f'Our answer is in "{one_line(resolution.unit, 40)}", and the question names no such unit.'
    has_time_left = terms.deadline and terms.deadline > record.judged_at
    if answer == TOO_SOON_ANSWER and not (record.evidence.passages or has_time_left):
        return "The search found nothing, which does not show that it is too early."
    return None
