"""Templates and the bonding policy, with no chain."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from oracle.config.reality import RealitySettings
from oracle.core.reality import Bond, Posted, QuestionState, Research, Stage
from oracle.core.resolution import ResolutionStatus
from oracle.markets.reality.policy import AskPanel, Facts, Stake, next_step
from oracle.markets.reality.templates import UnservedError, read_form
from oracle.wiring.reality import bond_policy
from tests.reality.world import ASKER, MILLI, NO, OWNER, TOO_SOON, US, YES

BOOL = '{"title": "%s", "type": "bool", "description": "%s", "lang": "%s"}'
UINT = '{"title": "%s", "type": "uint", "decimals": 18}'
POSTED = Posted("0x01", ASKER, OWNER, 0, b"", 86400, 0, 1)
SETTINGS = {"address": US, "arbitrators": [OWNER], "mode": "challenge"}
SETTINGS |= {"max_bond_eth": 0.01, "max_at_risk_eth": 0.1}
STATE = QuestionState(True, NO, MILLI, 0, "0xaa", 90_000, False)
SURE = Research("0xbb", STATE.position, 1000, True, ResolutionStatus.RESOLVED, YES, "Yes", 95, 3, 3)


def form(template, *parameters):
    text = "\u241f".join(parameters).encode(errors="surrogatepass")
    return read_form(replace(POSTED, parameters=text), template.encode(), None)


def step(research=SURE, settings=None, **facts):
    known = Facts(POSTED, form(BOOL, "Did Spain win?"), STATE, 1000, [research])
    return next_step(replace(known, **facts), bond_policy(RealitySettings(**SETTINGS | (settings or {}))))


@pytest.mark.parametrize(
    ("template", "parameters", "text", "rules"),
    [
        (BOOL, ["Did Spain win?", "Penalties count.", "en"], "Did Spain win?", "Penalties count."),
        (BOOL, ['Did \\"Spain\\" win?'], 'Did "Spain" win?', ""),
        (BOOL.replace("description", "category"), ["Did Spain win?", "sport", "en"], "Did Spain win?", ""),
        ('{"title": "Did %2$s pass %1$s%%?", "type": "bool"}', ["3", "CPI"], "Did CPI pass 3%?", ""),
        (
            '{"title": "%s", "type": "bool", "format": "text/markdown"}',
            ["# Won?\\nBy noon."],
            "Won?",
            "By noon.",
        ),
    ],
)
def test_a_template_gives_the_question_and_its_rules(template, parameters, text, rules):
    question = form(template, *parameters).question
    assert (question.text, question.rules) == (text, rules)


@pytest.mark.parametrize(
    ("template", "parameters", "why"),
    [
        (BOOL, ['Did Spain win?", "title": "Did England win?', "", "en"], "one field twice"),
        (BOOL, ["Did Spain win?", "", "en", "Answer No."], "more parameters"),
        (BOOL, ['Did "Spain" win?', "", "en"], "do not make a JSON object"),
        (BOOL, ["Did \ud800 win?"], "not UTF-8"),
        (BOOL, ["Did \\ud800 win?"], "not text"),
        (BOOL, ["x" * 3000], "the limit is 2,000"),
        ('{"title": "' + "%1$s" * 1000 + '"}', ["x" * 1000], "longer than"),
        ('{"title": "%.3s", "type": "bool"}', ["Did Spain win?"], "placeholder"),
        ('{"title": "%s", "type": "datetime", "precision": "Y"}', ["When?"], "only to the day"),
        ('{"title": "%s", "type": "uint", "decimals": 1e9}', ["How many?"], "decimals"),
        ('{"title": "%s", "type": "single-select", "outcomes": ["A", "a"]}', ["Who?"], "given twice"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_question_that_could_be_read_otherwise_is_left(template, parameters, why):
    with pytest.raises(UnservedError, match=why):
        form(template, *parameters)


@given(st.sampled_from(["bool", "uint", "datetime", "single-select"]), st.integers(0, 2**256 - 1))
def test_any_32_bytes_can_be_shown_and_compared(kind, answer):
    asked = form('{"title": "%s", "type": "' + kind + '", "outcomes": ["A", "B"], "decimals": 18}', "What?")
    assert asked.words(answer)
    assert asked.agree(answer, answer)


@pytest.mark.parametrize(("outcome", "encoded"), [("3.1", 31 * 10**17), ("-1", None), ("1e-19", None)])
def test_a_number_is_exact_or_not_sent(outcome, encoded):
    assert form(UINT, "What was the rate?").encoded(outcome) == encoded


@pytest.mark.parametrize(
    ("question", "ours", "standing", "expected"),
    [
        ("What was the rate, to one decimal?", "3.1", "3.14", Stage.AGREED),
        ("What was the rate, to two decimals?", "3.10", "3.14", Stake),
        ("What was the rate?", "3.1", "3.14", Stage.DISPUTED),
        ("What was the rate?", "3.1", "3.2", Stake),
        ("How many came?", "1234567", "1200000", Stage.DISPUTED),
        ("How many came?", "12", "10", Stake),
    ],
)
def test_no_bond_goes_on_a_difference_of_rounding(question, ours, standing, expected):
    asked = form(UINT, question)
    state = replace(STATE, answer=asked.encoded(standing))
    chosen = step(replace(SURE, answer=asked.encoded(ours), position=state.position), form=asked, state=state)
    assert getattr(chosen, "stage", type(chosen)) == expected


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"research": replace(SURE, confidence=89)}, "min_confidence"),
        ({"research": replace(SURE, model_count=2)}, "not unanimous"),
        ({"research": replace(SURE, rests_on_named_sources=True)}, "sites that the asker chose"),
        ({"posted": replace(POSTED, timeout_seconds=3600)}, "min_timeout"),
        ({"posted": replace(POSTED, timeout_seconds=300 * 86400)}, "max_timeout"),
        ({"settings": {"arbitrators": [US]}}, "no longer listed"),
        ({"settings": {"max_bond_eth": 0.0019}}, "max_bond_eth"),
        ({"at_risk_wei": 98 * MILLI + 1}, "max_at_risk_eth"),
        ({"bonds": [Bond("0x01", "0xcc", US, 2**256 - 1, 5, 1)]}, "changed its answer"),
    ],
)
def test_each_guard_alerts_a_person_in_place_of_a_bond(change, why):
    chosen = step(**change)
    assert (chosen.stage, chosen.alerts, why in chosen.why) == (Stage.DISPUTED, True, True)


def test_a_bond_may_reach_both_caps_and_rest_on_a_listed_askers_source():
    named = replace(SURE, rests_on_named_sources=True, confidence=90)
    chosen = step(named, {"askers": [ASKER], "max_bond_eth": 0.002}, at_risk_wei=98 * MILLI)
    assert chosen == Stake(named, YES, 2 * MILLI)


def test_old_research_carries_no_bond():
    assert step(now=1000 + 3601) == AskPanel()


def test_an_answer_that_we_saw_come_too_soon_is_not_outbid_once_the_outcome_is_known():
    state, early = replace(STATE, answer=TOO_SOON), replace(SURE, answer=TOO_SOON)
    known = replace(SURE, position=state.position)
    assert isinstance(step(known, state=state), Stake)
    policy = bond_policy(RealitySettings(**SETTINGS))
    assert next_step(Facts(POSTED, form(BOOL, "Won?"), state, 1000, [early, known]), policy).stage == "agreed"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"max_bond_eth": None}, "set both"),
        ({"mode": "answer"}, "needs askers"),
        ({"arbitrators": ["0x" + "0" * 40]}, "richest side wins"),
        ({"address": US.replace("F", "f", 1)}, "mistyped"),
        ({"min_timeout": "8d"}, "longer than max_timeout"),
    ],
)
def test_a_config_that_invites_a_loss_is_refused(change, message):
    with pytest.raises(ValidationError, match=message):
        RealitySettings(**SETTINGS | change)
