import datetime
import json

import pytest

from oracle.core.consensus import Rules
from oracle.core.evidence import Evidence, Passage
from oracle.core.record import build_record, parse_record
from oracle.core.reply import Prompt, Reply
from oracle.core.resolution import resolution_of
from oracle.markets.asking import question_from
from oracle.markets.resolving import claim_for

SENTENCE = "The office gave its final word on the matter."
NOW = datetime.datetime(2026, 7, 10, tzinfo=datetime.UTC)


def resolved(text, answers, *, quotes=(SENTENCE,), published=None, require_quotes=True, **details):
    replies = [
        Reply(f"j{at}", "custom", "m", json.dumps({"answer": answer, "confidence": 90, "quotes": quotes}))
        for at, answer in enumerate(answers)
    ]
    claim = claim_for(question_from(text, **details))
    evidence = Evidence((Passage(SENTENCE, published=published),))
    record = build_record(claim, evidence, Prompt("", ""), replies, Rules(require_quotes), NOW)
    assert parse_record(record.data) == record
    return resolution_of(record)


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["Spain", " spain.", "England"], ("resolved", "Spain", 2, False)),
        (["England"] * 3, ("resolved", "England", 3, True)),
        (["Spain", "England", "UNVERIFIABLE"], ("unresolved", None, 0, False)),
        (["France", "France", "Spain"], ("unresolved", None, 0, False)),
        (["TRUE", True, 0], ("unresolved", None, 0, False)),
        (["TOO_EARLY", "too early", "Spain"], ("too_early", None, 2, False)),
        (["INVALID"] * 3, ("invalid", None, 3, True)),
        (["INVALID", "TOO_EARLY", "UNVERIFIABLE"], ("unresolved", None, 0, False)),
    ],
)
def test_a_choice_goes_to_the_majority(answers, expected):
    result = resolved("Who won?", answers, outcomes=["Spain", "England"])
    assert (result.status, result.outcome, result.model_count, result.unanimous) == expected


def test_an_outcome_named_invalid_is_not_the_result_of_that_name():
    outcomes = ["Valid", "Invalid"]
    assert resolved("What did the court find?", ["Invalid"] * 3, outcomes=outcomes).outcome == "Invalid"
    assert resolved("What did the court find?", ["INVALID"] * 3, outcomes=outcomes).status == "invalid"


@pytest.mark.parametrize("quotes", [[], ["The office never said any such thing."]])
def test_an_outcome_needs_a_real_quote_even_where_claims_do_not(quotes):
    assert resolved("Did it pass?", ["No"] * 3, quotes=quotes, require_quotes=False).status == "unresolved"


@pytest.mark.parametrize(
    ("rules", "answers", "outcome", "count"),
    [
        ("", ["3.2%", 3.20, "3.2 percent"], "3.2", 3),
        ("", [3.1, 3.2, 3.3], None, 0),
        ("", [3.2, 3.24, 3.21], None, 0),
        ("", [100, 100, 400], "100", 2),
        ("Rounded to one decimal place.", [3.2, "3.24", "3.25"], "3.2", 2),
        ("To the nearest thousand.", ["12,400", "11.6k", 12_500], "12000", 2),
        ("", ["1.2 million", "1,200,000", "1.2e6"], "1200000", 3),
        ("In millions of dollars.", ["$1.5bn", "1500", "1,500 million USD"], "1500", 3),
        ("In billions, to the nearest million.", ["$1,234.4m", "1.234", "1.2 billion"], "1.234", 2),
        ("In metres.", ["5 km", "5,000 m", "5 miles"], "5000", 2),
        ("In km, to the nearest whole number.", ["5 miles", "8.4", "8 kg"], "8", 2),
        ("", ["5 km", "5000 m", "5 kg"], "5", 2),
        ("In basis points.", ["0.25%", "25 bps", -25], "25", 2),
        ("", ["$5", "€5", "5 kg"], None, 0),
        ("In dollars.", ["€5"] * 3, None, 0),
        ("", ["-0.50", "−0.5", 0.5], "-0.5", 2),
        ("", [0, "0.0", "-0"], "0", 3),
        *(("", [unclear] * 3, None, 0) for unclear in ("3,5", "3 to 5", "about 3", "3 or more", "3+", "NaN")),
    ],
)
def test_numbers_agree_only_when_equal_at_the_stated_precision_after_units(rules, answers, outcome, count):
    result = resolved("What was the figure?", answers, type="number", rules=rules)
    assert (result.outcome, result.model_count) == (outcome, count)


def test_dates_agree_only_on_the_day():
    assert resolved("When?", ["2026-03-01", "2026-03-01", "2026-03-02"], type="date").outcome == "2026-03-01"
    for unclear in ("03/01/2026", "2026-02-30", "2026-03"):
        assert resolved("When?", [unclear] * 3, type="date").status == "unresolved"


@pytest.mark.parametrize(
    ("text", "answer", "published", "status"),
    [
        ("Will it open by July 31, 2026?", "No", None, "too_early"),
        ("Will it open by July 31, 2026?", "Yes", None, "resolved"),
        ("Will it open by June 30, 2026?", "No", None, "resolved"),
        ("Will it open by June 30, 2026?", "No", "2026-06-30", "resolved"),
        ("Will it open by June 30, 2026?", "No", "2026-06-12", "unresolved"),
    ],
)
def test_no_waits_for_the_deadline_and_for_a_source_from_after_it(text, answer, published, status):
    assert resolved(text, [answer] * 3, published=published).status == status
