"""A judge's reply, through to its ballot and the record. After a NUL comes a passage to quote from."""

import datetime
import json
import unicodedata

from oracle.core.claim import Claim
from oracle.core.consensus import Rules
from oracle.core.evidence import Evidence, Passage
from oracle.core.record import build_record, parse_record
from oracle.core.reply import GarbledReplyError, Prompt, Reply, parse_opinion

TEXT = "Rivers\nThe Danube flows through ten countries. It’s “long”, at 2,850 km. Ice melts.\n雪は白い。"
WORDS = [
    *('"answer":', '"confidence":', '"quotes":', '"keyFacts":', '"explanation":', '"TRUE"', '"false"'),
    *("<think>", "</think>", "```json\n", "\\ud83d", "\\u0000", "NaN", "1e999", "0.9", "ß", "İ", "\u0301"),
    *("\u200b", "Ice melts", "Danube flows through ten", '{"answer": "FALSE", "confidence": 5}'),
]


def seeds():
    quotes = ["flows through TEN countries", "Ice melts.", "Rivers", "雪は白い", "Made up."]
    full = json.dumps({"answer": "TRUE", "confidence": 80, "quotes": quotes, "keyFacts": ["a"]})
    bare = '{"answer": " unverifiable", "confidence": "12.5", "explanation": ["No", "source."]}'
    own = '{"answer": "FALSE", "confidence": 1, "quotes": ["Straße frei", "é b c d"]}\0STRASSE frei. É b c d'
    texts = (full, bare, own, f"Sure:\n```json\n{full}\n```", f"<think>{bare}</think>{full}", full + bare)
    return [text.encode() for text in texts]


def check(data):
    text, _, source = data.decode(errors="surrogateescape").partition("\0")
    passages = (Passage(source or TEXT),)
    reply = Reply("judge", "openai", "model", text)
    moment = datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC)
    record = build_record(Claim("A claim."), Evidence(passages), Prompt("", ""), [reply], Rules(), moment)
    (ballot,) = record.ballots

    assert parse_record(record.data).ballots == record.ballots, "an auditor reads another ballot"
    assert (ballot.answer is None) == (ballot.error is not None)
    if ballot.answer is None:
        return
    assert 0 <= ballot.confidence <= 100
    assert ballot.quotes or not ballot.answer.is_firm, "a firm answer has no quote"
    opinion = parse_opinion(reply.text)
    for quote in ballot.quotes:
        assert passages[0].text[quote.start : quote.end] == quote.text
        given = (_letters(text).lstrip("0123456789") for text in opinion.quotes)
        assert any(letters in _letters(quote.text) for letters in given), "no judge gave it"
    assert parse_opinion(opinion.to_json()) == opinion
    assert parse_opinion(f"{reply.text}\n\nI hope that helps.") == opinion
    other = json.dumps({"answer": "FALSE" if opinion.answer == "TRUE" else "TRUE", "confidence": 50})
    try:
        parse_opinion(f"{reply.text}\n{other}")
    except GarbledReplyError:
        return
    raise AssertionError("a conflicting answer was passed over")


def _letters(text):
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
