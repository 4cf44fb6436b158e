"""A local judge's reply to a market's question, from what it makes of each outcome as a claim."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from oracle.core.claim import MAX_CLAIM_CHARACTERS, Claim
from oracle.core.evidence import Passage
from oracle.core.ports import Judge
from oracle.core.question import NO, TOO_EARLY, YES, Question
from oracle.core.reply import Answer, Opinion, Prompt, Reply, parse_opinion
from oracle.core.text import one_line
from oracle.judges.local.restating import claim_of_choice, claim_of_yes, rule_beyond_us
from oracle.language.dates import YEAR
from oracle.language.sentences import sentences
from oracle.language.stems import key_terms

Read = Callable[[str], Opinion]

_MAX_OUTCOMES_READ = 8
_PUT_OFF = re.compile(
    r"\b(?:postponed|rescheduled|delayed|suspended|put off|adjourned|not yet|yet to|under ?way"
    r"|(?:is|are) (?:scheduled|due|set) (?:to|for)|will (?:be (?:held|played|announced)|take place))\b",
    re.IGNORECASE,
)
# No model weighs a postponement, so this is a bare leaning, and below any sensible bar for a bond.
_PUT_OFF_CONFIDENCE = 60


def reply_by_claims(judge: Judge, question: Question, passages: Sequence[Passage], prompt: Prompt) -> Reply:
    started = time.monotonic()
    replies: dict[str, Reply] = {}

    def read(claim: str) -> Opinion:
        replies[claim] = judge.ask(Claim(claim[:MAX_CLAIM_CHARACTERS]), passages, prompt, float("inf"))
        return parse_opinion(replies[claim].text)

    opinion = opinion_on(question, passages, read)
    sent = {key: value for reply in replies.values() for key, value in reply.sent.items()}
    return Reply(
        judge.name,
        "local",
        getattr(judge, "model", judge.name),
        opinion.to_json(),
        sent=sent | {"claims": list(replies)},
        milliseconds=round(1000 * (time.monotonic() - started)),
    )


def opinion_on(question: Question, passages: Sequence[Passage], read: Read) -> Opinion:
    if not question.outcomes:
        return _abstention(f"The local judges cannot answer {question.type} questions. Hosted judges can.")
    if rule := rule_beyond_us(question):
        return _abstention(f"The local judges cannot follow this rule: “{one_line(rule, 200)}”")
    opinion = (
        _yes_or_no(question, passages, read) if question.is_yes_no else _choice(question, passages, read)
    )
    if opinion.answer is not Answer.TRUE and (put_off := _postponement(question, passages)):
        explanation = "The evidence says that the matter is not decided yet."
        return Opinion(
            Answer.UNVERIFIABLE, _PUT_OFF_CONFIDENCE, (), (put_off,), explanation, outcome=TOO_EARLY
        )
    return opinion


def _yes_or_no(question: Question, passages: Sequence[Passage], read: Read) -> Opinion:
    if (claim := claim_of_yes(question.text)) is None:
        return _abstention(_UNREAD)
    opinion = _on_this_occasion(read(claim), question, passages)
    if not opinion.answer.is_firm:
        return opinion
    explanation = f"Read as “{claim}” {opinion.explanation}"
    return replace(opinion, outcome=YES if opinion.answer is Answer.TRUE else NO, explanation=explanation)


def _choice(question: Question, passages: Sequence[Passage], read: Read) -> Opinion:
    """Only an outcome that is borne out wins, and never the one that is left when the others are refuted."""
    claims = {outcome: claim_of_choice(question.text, outcome) for outcome in question.outcomes}
    if not any(claims.values()):
        return _abstention(_UNREAD)
    mentioned = key_terms(" ".join(passage.text for passage in passages))
    named = {outcome: claim for outcome, claim in claims.items() if claim and key_terms(outcome) <= mentioned}
    if len(named) > _MAX_OUTCOMES_READ:
        return _abstention(f"The evidence names more than the {_MAX_OUTCOMES_READ} outcomes that we weigh.")
    opinions = {
        outcome: _on_this_occasion(read(claim), question, passages) for outcome, claim in named.items()
    }
    borne_out = [outcome for outcome, opinion in opinions.items() if opinion.answer is Answer.TRUE]
    if len(borne_out) != 1:
        return _abstention(f"The evidence bears out {' and '.join(borne_out) or 'none of the outcomes'}.")
    (outcome,) = borne_out
    explanation = f"Read as “{named[outcome]}” {opinions[outcome].explanation}"
    return replace(opinions[outcome], outcome=outcome, explanation=explanation)


_UNREAD = "The local judges cannot turn this wording into a claim. Ask one whole question."


def _on_this_occasion(opinion: Opinion, question: Question, passages: Sequence[Passage]) -> Opinion:
    """Small models take another year's or another contest's winner for a contradiction."""
    if not opinion.answer.is_firm:
        return opinion
    quoted = [passage for passage in passages if any(quote in passage.text for quote in opinion.quotes)]
    text = " ".join(f"{passage.title or ''} {passage.text}" for passage in quoted)
    # A deadline's year need not be that of the event.
    is_in_time = question.terms.deadline and opinion.answer is Answer.TRUE
    if not is_in_time and (absent := [year for year in YEAR.findall(question.text) if year not in text]):
        return _abstention(f"The evidence does not say that it is about {absent[0]}.")
    if opinion.answer is Answer.FALSE and not _is_about(question, text):
        return _abstention("The evidence is about something else.")
    return opinion


def _is_about(question: Question, text: str) -> bool:
    wanted = key_terms(question.text)
    return 2 * len(wanted & key_terms(text)) >= len(wanted)


def _postponement(question: Question, passages: Sequence[Passage]) -> str | None:
    on_topic = (passage.text for passage in passages if _is_about(question, passage.text))
    return next((part for text in on_topic for part in sentences(text) if _PUT_OFF.search(part)), None)


def _abstention(reason: str) -> Opinion:
    return Opinion(Answer.UNVERIFIABLE, 0, explanation=reason)
