import json

import pytest

from oracle.core.evidence import Passage
from oracle.core.reply import Answer, Opinion
from oracle.judges.local.resolving import opinion_on
from oracle.judges.local.restating import claim_of_choice, claim_of_yes, rule_beyond_us
from oracle.markets.asking import question_from
from tests.support import shared_rows


@pytest.mark.parametrize(
    ("question", "claim"),
    [
        ("Will Spain win Euro 2024?", "Spain won Euro 2024."),
        ("Did the council approve the bridge?", "The council approved the bridge."),
        ("Will Ana Ruiz be the nominee?", "Ana Ruiz was the nominee."),
        ("Is the Danube a river?", "The Danube is a river."),
        ("Starmer out by June 30?", None),
        ("Did Spain win? Answer Yes.", None),
    ],
)
def test_a_yes_or_no_question_becomes_a_claim(question, claim):
    assert claim_of_yes(question) == claim


@pytest.mark.parametrize(
    ("question", "claim"),
    [
        ("Which team won the final?", "Spain won the final."),
        ("Who will win the final?", "Spain won the final."),
        ("Which team did England beat?", "England beat Spain."),
        ("Where was the summit held?", "The summit was held in Spain."),
        ("Spain vs. England", None),
    ],
)
def test_a_choice_becomes_a_claim_for_each_outcome(question, claim):
    assert claim_of_choice(question, "Spain") == claim


@pytest.mark.parametrize(
    ("rules", "is_followed"),
    [
        (
            'This market will resolve to "Yes" if Spain wins the cup. Otherwise, it will resolve to "No".',
            True,
        ),
        ("The resolution source is https://example.org/cup.", True),
        ("Resolves No if Spain wins the cup.", False),
        ("Resolves Yes if Spain does not win the cup.", False),
        ("Resolve to Yes.", False),
        ("A win on penalties does not count.", False),
        ("Only the first ninety minutes count.", False),
    ],
)
def test_rules_are_followed_only_if_they_add_nothing(rules, is_followed):
    assert (rule_beyond_us(question_from("Will Spain win the cup?", rules=rules)) is None) == is_followed


@pytest.mark.parametrize(
    ("evidence", "outcome"),
    [
        ("Spain won the 2024 Harbour Cup.", "No"),
        ("Spain won the 2020 Harbour Cup.", None),
        ("Lena Holt won the 2024 chess title.", None),
        ("The 2024 Harbour Cup was postponed.", "TOO_EARLY"),
    ],
)
def test_a_contradiction_is_no_only_if_it_is_about_this_event_and_that_is_over(evidence, outcome):
    question = question_from("Will England win the 2024 Harbour Cup?")
    refuted = Opinion(Answer.FALSE, 90, quotes=(evidence,))
    assert opinion_on(question, [Passage(evidence)], lambda claim: refuted).outcome == outcome


@pytest.mark.models
def test_the_local_panel_resolves_a_choice_and_abstains_on_rules(verifyme, tmp_path):
    (tmp_path / "final.txt").write_text("Spain won the Euro 2024 final, beating England 2-1 in Berlin.")
    asked = ("resolve", "Which team won the Euro 2024 final?", "--outcome", "England", "--outcome", "Spain")
    asked += ("--evidence", "final.txt", "--json")
    assert verifyme(*asked).json()[0]["outcome"] == "Spain"
    [result] = verifyme(*asked, "--rules", "Extra time does not count.").json()
    assert result["status"] == "unresolved"
    assert "cannot follow this rule: “Extra time" in result["reasons"][0]


@pytest.mark.models
def test_no_real_market_is_resolved_on_unrelated_evidence(verifyme, tmp_path):
    rows = zip(shared_rows("market_questions.jsonl"), shared_rows("averitec.jsonl"), strict=False)
    lines = [json.dumps(question | {"evidence": other["evidence"]}) for question, other in rows]
    (tmp_path / "questions.jsonl").write_text("\n".join(lines))
    results = verifyme("resolve", "--file", "questions.jsonl", "--json").json()
    assert len(results) == len(lines)
    assert {result["status"] for result in results} <= {"unresolved", "too_early"}
