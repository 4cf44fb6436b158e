"""Small values for tests to build on."""

import datetime

from oracle.core.claim import Claim
from oracle.core.consensus import Rules
from oracle.core.evidence import Evidence, Passage
from oracle.core.record import build_record
from oracle.core.reply import Answer, Opinion, Prompt, Reply

CLAIM = Claim("The Danube flows through ten countries.")
SENTENCE = "The Danube passes through ten countries on its way to the Black Sea."
PASSAGE = Passage(f"It is Europe's second-longest river. {SENTENCE}", "https://example.org/danube", "Danube")
NOON = datetime.datetime(2026, 3, 1, 12, tzinfo=datetime.UTC)


def reply(answer="TRUE", confidence=90, quote=SENTENCE, judge="judge"):
    opinion = Opinion(Answer(answer), confidence, quotes=(quote,), explanation="The source says so.")
    return Reply(judge, "openai", "model", opinion.to_json(), input_tokens=90, output_tokens=10)


def record(
    answers=("TRUE", "TRUE", "FALSE"), claim=CLAIM, passages=(PASSAGE,), judged_at=NOON, quote=SENTENCE
):
    replies = [reply(answer, quote=quote, judge=f"judge-{n}") for n, answer in enumerate(answers, 1)]
    return build_record(
        claim, Evidence(tuple(passages)), Prompt("system", "user"), replies, Rules(), judged_at
    )
