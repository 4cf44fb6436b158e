"""Why a verdict is UNVERIFIABLE: which part is open, and what would settle it."""

from dataclasses import dataclass
from enum import StrEnum

from oracle.core.ballot import Ballot
from oracle.core.consensus import Reason
from oracle.core.record import Record
from oracle.core.reply import Answer
from oracle.core.text import one_line
from oracle.language.coverage import absent_words

_MOST_WORDS = 6
_MAX_JUDGE_CHARACTERS = 400


class MissingKind(StrEnum):
    NO_SOURCE = "no_source"
    NOT_COVERED = "not_covered"
    CONFLICTING_SOURCES = "conflicting_sources"
    INVENTED_QUOTES = "invented_quotes"
    TOO_FEW_ORIGINS = "too_few_origins"
    JUDGES_DISAGREE = "judges_disagree"
    JUDGES_FAILED = "judges_failed"
    OUTAGE = "outage"


@dataclass(frozen=True, slots=True)
class Missing:
    """`text` may hold a judge's words, so it is outside text."""

    kind: MissingKind
    text: str


def what_is_missing(record: Record | None) -> Missing | None:
    """None for TRUE, FALSE and a ruling. It is worked out from the record, so it serves every format."""
    if record is None or record.verdict.answer.is_firm or record.is_ruling:
        return None
    if record.verdict.reason is Reason.OUTAGE:
        return Missing(MissingKind.OUTAGE, "Judges or searches were down. Another try may settle it.")
    if record.verdict.reason is Reason.TOO_FEW_ORIGINS:
        return Missing(
            MissingKind.TOO_FEW_ORIGINS,
            f"The judges agree, but quote fewer than {record.rules.min_origins} independent sources. "
            "A source from another publisher would settle it.",
        )
    return _conflict(record) or _uncounted(record) or _open_part(record)


def _conflict(record: Record) -> Missing | None:
    pro, contra = (
        {quote.text for ballot in record.ballots if ballot.answer is answer for quote in ballot.quotes}
        for answer in (Answer.TRUE, Answer.FALSE)
    )
    abstaining = [ballot for ballot in record.ballots if ballot.abstains]
    seeing_one = [ballot for ballot in abstaining if ballot.conflict]
    # Judges who read one sentence in two ways disagree, and the sources do not.
    if pro - contra and contra - pro:
        said = "judges quote one for the claim and another against it."
    elif seeing_one and 2 * len(seeing_one) >= len(abstaining):
        said = "they say different things about the claim."
    else:
        return None
    remedy = _judges_word(seeing_one) or "A primary source that says which is right would settle it."
    return Missing(MissingKind.CONFLICTING_SOURCES, f"The sources conflict: {said} {remedy}")


def _uncounted(record: Record) -> Missing | None:
    """Where more ballots were lost than abstained, the fault is the panel's and not the evidence's."""
    ballots = record.ballots
    unquoted = [ballot for ballot in ballots if ballot.unquoted_answer]
    failed = sum(ballot.answer is None for ballot in ballots)
    if not record.evidence.passages or len(unquoted) + failed <= sum(ballot.abstains for ballot in ballots):
        return None
    if len(unquoted) < failed:
        return Missing(
            MissingKind.JUDGES_FAILED,
            f"{failed} of {len(ballots)} judges gave no usable answer. Another try may settle it.",
        )
    answers = " or ".join(dict.fromkeys(str(ballot.unquoted_answer) for ballot in unquoted))
    how = "invented quotes" if any(ballot.invented_quotes for ballot in unquoted) else "no quote"
    return Missing(
        MissingKind.INVENTED_QUOTES,
        f"{len(unquoted)} of {len(ballots)} judges answered {answers} with {how}, which does not count. "
        "A real sentence from a source that states or denies the claim would settle it.",
    )


def _open_part(record: Record) -> Missing:
    claim, passages = record.claim.text, record.evidence.passages
    absent = absent_words(claim, (f"{passage.title or ''} {passage.text}" for passage in passages))
    remedy = "A source that states or denies it would settle it."
    if not passages or (absent and absent == absent_words(claim, ())):
        kind, opening = MissingKind.NO_SOURCE, "No source on the claim was found."
    else:
        kind, opening = MissingKind.NOT_COVERED, "The sources do not settle the claim."
        if absent:
            listed = ", ".join(f"“{one_line(word, 40)}”" for word in absent[:_MOST_WORDS])
            remedy = f"None of them mentions {listed}. A source on that part would settle it."
    if record.verdict.rejected and any(ballot.answer and ballot.answer.is_firm for ballot in record.ballots):
        kind, opening = MissingKind.JUDGES_DISAGREE, "The judges read the same sources in different ways."
    return Missing(kind, f"{opening} {_judges_word(list(record.ballots)) or remedy}")


def _judges_word(ballots: list[Ballot]) -> str:
    surest_first = sorted(ballots, key=lambda ballot: -ballot.confidence)
    return one_line(next((one.missing for one in surest_first if one.missing), ""), _MAX_JUDGE_CHARACTERS)
