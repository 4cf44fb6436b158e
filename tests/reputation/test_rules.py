import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracle.reputation.gate import Policy, gate
from oracle.reputation.score import HALF_LIFE_SECONDS, Score, Totals, score_of, tier_of

NOW = 10.0 * HALF_LIFE_SECONDS
outcomes = st.lists(st.tuples(st.booleans(), st.floats(0, 10), st.floats(0, NOW), st.booleans()), max_size=12)


def totals_of(record, totals=None, count=1):
    totals = totals or Totals()
    for verified, weight, time, easy in record:
        totals = totals.plus(verified, weight, time, easy=easy, count=count)
    return totals.at(NOW)


@given(outcomes, outcomes)
def test_totals_ignore_order_and_forget_what_is_taken_out(kept, withdrawn):
    totals = totals_of(withdrawn, totals_of(withdrawn + kept[::-1]), count=-1)
    assert totals == pytest.approx(totals_of(kept), abs=1e-9)


@given(outcomes, st.floats(0, 10))
def test_a_truth_never_costs_a_lie_never_earns_and_an_easy_truth_keeps_the_tier(record, weight):
    def after(verified, easy):
        return score_of(totals_of([*record, (verified, weight, NOW, easy)]), NOW)

    before = score_of(totals_of(record), NOW)
    assert after(False, False).points <= before.points <= after(True, False).points
    assert after(True, True).tier == before.tier
    assert 0 <= before.low <= before.points <= before.high <= 1000


def test_the_interval_narrows_as_the_record_grows():
    scores = [score_of(Totals(credit=2 * n, debit=n), 0) for n in (0, 1, 100)]
    assert [(score.low, score.points, score.high) for score in scores] == [
        (0, 500, 1000),
        (125, 500, 875),
        (444, 500, 556),
    ]


def test_each_tier_starts_at_its_floor():
    floors = [0, 199, 200, 399, 400, 699, 700, 849, 850, 1000]
    names = ["unranked", "bronze", "silver", "gold", "diamond"]
    assert [tier_of(points) for points in floors] == [name for name in names for _ in range(2)]


def test_a_newcomer_works_with_no_warning():
    decision = gate("Bash", score_of(Totals(), NOW), Policy())
    assert (decision.allowed, decision.warning) == (True, False)


@pytest.mark.parametrize(
    ("points", "allowed", "warning"),
    [(299, False, False), (300, True, True), (699, True, True), (700, True, False)],
)
def test_an_agent_at_fault_is_warned_and_then_blocked_but_may_read(points, allowed, warning):
    decision = gate("Bash", Score(points, at_fault=True), Policy())
    assert (decision.allowed, decision.warning) == (allowed, warning)
    assert gate("Read", Score(points, at_fault=True), Policy()).allowed


@pytest.mark.parametrize(
    ("tool", "needed"),
    [
        *((tool, 700) for tool in ("shell", "exec", "Bash", "exec_command", "mcp__box__runShell")),
        *((tool, 400) for tool in ("Write", "MultiEdit", "apply_patch")),
        ("WebFetch", 500),
        ("web_search", 250),
        ("mcp__bank__pay", 900),
        ("mcp__bank__balance", 300),
        ("TodoWrite", 200),
        ("Read", 200),
    ],
)
def test_a_refusal_names_the_tool_and_both_scores_and_an_equal_score_passes(tool, needed):
    tools = {"shell": 700, "HTTP": 500, "write": 400, "web_search": 250}
    policy = Policy(200, tools | {"mcp__bank__*": 900, "mcp__bank__balance": 300})
    refusal = gate(tool, Score(needed - 1), policy)
    assert not refusal.allowed
    assert all(str(part) in refusal.reason for part in (tool, needed, needed - 1))
    assert gate(tool, Score(needed), policy).allowed


def test_the_allowlist_opens_only_tools_that_it_surely_means():
    policy = Policy(
        **json.loads(json.dumps(Policy(allowlist=("write", "mcp__docs__*"), fail_closed=True)._asdict()))
    )
    tools = ("Edit", "mcp__docs__search", "mcp__bank__write_cheque", "Bash")
    assert [gate(tool, None, policy).allowed for tool in tools] == [True, True, False, False]
