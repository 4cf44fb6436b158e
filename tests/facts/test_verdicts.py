"""Worked facts on the way from evidence to an audited record."""

import json

import pytest

from oracle.committee.checks import check_record
from oracle.committee.findings import Check, Result
from oracle.core.claim import Claim
from oracle.core.consensus import Rules
from oracle.core.evidence import Evidence, Passage
from oracle.core.record import parse_record
from oracle.core.reply import Answer, Opinion, Reply
from oracle.evidence.admission import Domains
from oracle.evidence.pieces import cut
from oracle.evidence.selection import Budget, best_found, best_given
from oracle.facts import excerpts, figure_mismatch
from oracle.judges.panel import JudgePanel
from oracle.pipeline.checking import judge_claim
from tests.facts.support import outcome, table

TOWNS = table("Town,Population\nAldby,1200\nBrennick,1840\nCorve,950")
ALDBY = "Town: Aldby; Population: 1200."
LONG = table(
    "Item,Maker,Stock\n" + "\n".join(f"Part P{n},Works {n % 7},{(n * 37) % 601 + 1}" for n in range(601))
)


class Stubborn:
    """A judge from outside the product, which always gives one answer."""

    name, host = "stubborn", "models.example"

    def __init__(self, answer, quote):
        self.opinion = Opinion(answer, 90, quotes=(quote,), explanation="I added it up.")

    def ask(self, claim, passages, prompt, deadline):
        return Reply(self.name, "scripted", "model", self.opinion.to_json())


def judged(claim, answer, passages=(TOWNS,), quote=ALDBY):
    panel = JudgePanel([Stubborn(answer, quote)] * 3)
    return judge_claim(Claim(claim), Evidence(tuple(passages)), panel, Rules())


@pytest.mark.parametrize(
    ("claim", "said", "verdict"),
    [
        ("Aldby has 250 more residents than Corve.", Answer.TRUE, Answer.TRUE),
        ("Aldby has 250 more residents than Corve.", Answer.FALSE, Answer.UNVERIFIABLE),
        ("Aldby has 251 more residents than Corve.", Answer.TRUE, Answer.UNVERIFIABLE),
        ("Aldby has more residents than Dunmow.", Answer.TRUE, Answer.UNVERIFIABLE),
        ("Aldby has more residents than Dunmow.", Answer.FALSE, Answer.UNVERIFIABLE),
        ("Aldby has 1200 residents and is on the coast.", Answer.FALSE, Answer.FALSE),
        ("Aldby has 1300 residents and is on the coast.", Answer.TRUE, Answer.UNVERIFIABLE),
    ],
)
def test_no_firm_ballot_stands_against_the_figures(claim, said, verdict):
    record = judged(claim, said)
    assert record.verdict.answer is verdict
    assert {finding.result for finding in check_record(parse_record(record.data), record.query_hash)} == {
        Result.PASSED
    }


def test_judges_see_the_worked_fact_and_the_reason_gives_the_values():
    record = judged("Aldby and Corve have 2,160 residents in total.", Answer.FALSE)
    fact = "In Population, Aldby (1200) and Corve (950) add up to 2,150."
    assert fact in record.prompt.user
    assert record.explanation == f"The source gives 2,150, not 2,160. {fact}"


def test_our_own_sentence_is_no_quote():
    claim = "Aldby has more residents than Corve."
    fact = judged(claim, Answer.TRUE).worked.facts[0].text
    assert judged(claim, Answer.TRUE, quote=fact).verdict.answer is Answer.UNVERIFIABLE


@pytest.mark.parametrize(
    ("forge", "place"),
    [
        (lambda worked: worked["facts"][0].update(result=251), "facts[0].result"),
        (lambda worked: worked["facts"][0].update(text="Aldby has 251 more."), "facts[0].text"),
        (lambda worked: worked["facts"][0]["operands"][0].update(written="120"), "facts[0].operands[0]"),
        (lambda worked: worked["facts"][0]["operands"][1].update(passage=7), "facts[0].operands[1]"),
        (lambda worked: worked["facts"][0]["operands"].pop(), "facts[0].operands"),
        (lambda worked: worked["facts"][0]["claimed"].update(low=300, high=301), "facts[0].holds"),
        (lambda worked: worked.update(answer="FALSE"), "answer"),
    ],
)
def test_the_audit_works_each_fact_again(forge, place):
    record = judged("Aldby has 250 more residents than Corve.", Answer.TRUE)
    fields = json.loads(record.data)
    forge(fields["worked"])
    findings = check_record(parse_record(json.dumps(fields).encode()), record.query_hash)
    failures = [one.where for one in findings if one.check is Check.FACTS and one.result is Result.FAILED]
    assert f"worked.{place}" in failures


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Part P599 has a stock of 528.", "T"),
        ("Part P599 has 490 more stock than Part P1.", "T"),
        ("Part P536 has the most stock.", "T"),
        ("Part P599 has the most stock.", "F"),
        ("The total stock is 180,901.", "T"),
        ("The total stock is 180,902.", "F"),
        ("Part P777 has a stock of 528.", "U"),
    ],
)
def test_what_a_claim_needs_of_a_long_table_survives_selection(claim, expected):
    assert outcome(claim, *best_given(Claim(claim), [LONG], Budget())) == expected


def test_a_page_that_a_search_found_keeps_its_column_too():
    claim, page = "Part P536 has the most stock.", Passage(LONG.text, "https://example.org/stock")
    assert outcome(claim, *best_found(Claim(claim), [page], Budget(), Domains())) == "T"


def test_a_column_past_the_limit_still_gives_a_leader_but_no_total(monkeypatch):
    monkeypatch.setattr(excerpts, "MAX_COLUMN_ROWS", 50)
    for claim, expected in [("Part P536 has the most stock.", "T"), ("The total stock is 180,901.", "U")]:
        chosen = best_given(Claim(claim), [LONG], Budget())
        assert outcome(claim, *chosen) == expected
        assert chosen[0].text.count("\n") <= 50


def test_the_highest_in_a_piece_of_a_table_is_not_the_highest():
    assert (
        outcome("Part P16 has the most stock.", next(one for one in cut(LONG) if "P16;" in one.text)) == "U"
    )


def test_a_whole_column_is_in_the_record_and_not_in_the_prompt():
    claim = "Part P536 has the most stock."
    record = judged(
        claim, Answer.TRUE, best_given(Claim(claim), [LONG], Budget()), "Item: Part P536; Stock: 601."
    )
    assert len(record.worked.facts[0].operands) == 601
    assert "Part P536; Stock" in record.prompt.user
    assert record.prompt.user.count("Item: ") <= 100


@pytest.mark.parametrize(
    ("claim", "sentence", "values"),
    [
        ("It earned $62.2 billion.", "In 2024 it earned $26.2 billion.", "$26.2 billion, not $62.2 billion"),
        ("It earned $575 billion.", "It earned $575B.", None),
        ("It is 5 miles long.", "It is 8.05 km long.", None),
        ("It rose 2 percent.", "It rose 2 percentage points.", "2 percentage points, not 2 percent"),
        ("It opened in 1987.", "It opened on 3 May 1985.", "3 May 1985, not 1987"),
        ("It opened in 1985.", "It opened on 3 May 1985.", None),
        ("It has 40 rooms.", "It has 30 rooms and 50 rooms.", None),
    ],
)
def test_a_mismatch_names_both_values(claim, sentence, values):
    assert figure_mismatch(claim, sentence) == (values and f"The source gives {values}.")
