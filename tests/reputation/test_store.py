import datetime
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import sqlalchemy as sa

from oracle.core.consensus import Rules
from oracle.core.errors import InputError, OutageError
from oracle.core.job import Judgement
from oracle.core.record import build_record
from oracle.ledger.backlog import backlog
from oracle.ledger.track_records import TrackRecord, track_records
from oracle.ledger.verdicts import Verdicts
from oracle.reputation.gate import Policy, gate
from oracle.reputation.quick import read_score
from oracle.reputation.store import Reputation
from oracle.reputation.subjects import agent_subject, author_subject, split_subject
from tests import samples
from tests.reputation.support import days_ago, post, settle

AGENT = agent_subject("main", "/src/shop")
ADA = author_subject("ada")


def test_an_outcome_counts_once_and_can_be_corrected_and_withdrawn(either_ledger):
    reputation = Reputation(either_ledger)
    points = []
    for status in ("contradicted", "contradicted", "verified", "unverified"):
        reputation.record(AGENT, "turn-1", status, weight=2)
        points.append(reputation.score(AGENT).points)
    assert points == [300, 300, 625, 500]
    assert reputation.history(AGENT) == []


def test_writers_at_the_same_time_lose_no_outcome(either_ledger):
    reputation = Reputation(either_ledger)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: reputation.record(AGENT, f"turn-{n % 12}", "verified"), range(24)))
    assert reputation.score(AGENT).verified == 12


def test_a_blocked_agent_gets_back_by_time_by_good_work_or_by_a_reset(ledger):
    reputation = Reputation(ledger)

    def lie():
        for turn in "ab":
            reputation.record(AGENT, turn, "contradicted", weight=2)

    def may_work(**when):
        return gate("Bash", reputation.score(AGENT, **when), Policy()).allowed

    lie()
    assert not may_work()
    assert reputation.score(agent_subject("main", "/src/other")).points == 500
    assert may_work(at=days_ago(-61))
    reputation.record(AGENT, "c", "verified", weight=2)
    assert may_work()
    reputation.reset(AGENT)
    lie()
    assert reputation.score(AGENT).points == 500
    points = [step.score.points for step in reputation.history(AGENT)]
    assert points == pytest.approx([300, 214, 312.5, 500], abs=0.5)


def test_an_agent_that_repeats_itself_or_states_trifles_gains_no_tier(ledger):
    reputation = Reputation(ledger)
    for turn in range(20):
        reputation.record(AGENT, f"tests-{turn}", "verified", weight=2, text="The tests pass.")
        reputation.record(AGENT, f"ran-{turn}", "verified", weight=0.5, text=f"I ran step {turn}.")
    assert reputation.score(AGENT).tier == "silver"


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"weight": float("nan")}, "weight"),
        ({"weight": -1}, "weight"),
        ({"status": "maybe"}, "status"),
        ({"source": ""}, "source"),
        ({"subject": "main"}, "subject"),
    ],
)
def test_a_bad_outcome_names_its_field_and_saves_nothing(ledger, change, field):
    with pytest.raises(InputError, match=f"^{field} "):
        Reputation(ledger).record(**{"subject": AGENT, "source": "a", "status": "verified", **change})
    assert Reputation(ledger).scores() == {}


def test_an_outcome_from_the_future_does_not_outlast_a_reset(ledger):
    reputation = Reputation(ledger)
    reputation.record(AGENT, "a", "contradicted", at=days_ago(-400))
    reputation.reset(AGENT)
    assert reputation.history(AGENT)[-1].outcome is None


def test_a_subject_keeps_an_odd_name_apart_from_its_project():
    assert split_subject(agent_subject("a@b%40", "/x@y")) == ("agent", "a@b%40", "/x@y")


def test_a_corrected_verdict_corrects_the_author(either_ledger):
    reputation = Reputation(either_ledger)
    post(either_ledger, "post-1", "ada", "Ice floats.")
    points = [reputation.score(ADA).points]
    rounds = [("FALSE", False), ("TRUE", False), ("UNVERIFIABLE", True), ("UNVERIFIABLE", False)]
    for number, (answer, rejected) in enumerate(rounds, 1):
        settle(either_ledger, "Ice floats.", answer, round=number, rejected=rejected)
        points.append(reputation.score(ADA).points)
    assert points == [500, 385, 565, 565, 500]


def test_a_round_that_the_chain_rewrote_corrects_the_author_and_one_read_again_is_no_news(either_ledger):
    post(either_ledger, "post-1", "ada", "Ice floats.")
    for answer, points in (("FALSE", 385), ("TRUE", 565)):
        settle(either_ledger, "Ice floats.", answer)
        assert Reputation(either_ledger).score(ADA).points == points
    settle(either_ledger, "Ice floats.", "TRUE")
    with either_ledger.read() as connection:
        assert not connection.execute(sa.select(backlog).filter_by(reader="scores")).all()


def test_a_liar_falls_to_the_bottom_and_easy_truths_buy_no_tier(ledger):
    settle(ledger, "The Moon is cheese.", "FALSE")
    for n in range(8):
        settle(ledger, f"Known {n}.", "TRUE", at=days_ago(2))
        settle(ledger, f"Obvious {n}.", "TRUE", confidence=100)
        settle(ledger, f"News {n}.", "TRUE")
        post(ledger, f"a{n}", "liar", "The Moon is cheese.", at=days_ago(300))
        post(ledger, f"b{n}", "copier", f"Known {n}.")
        post(ledger, f"c{n}", "bore", f"Obvious {n}.")
        post(ledger, f"d{n}", "reporter", f"News {n}.")
        post(ledger, f"e{n}", "parrot", "News 0.")
    tiers = {split_subject(key)[1]: score.tier for key, score in Reputation(ledger).scores().items()}
    assert tiers == {"reporter": "gold", "liar": "unranked"} | dict.fromkeys(
        ("copier", "bore", "parrot"), "silver"
    )
    assert Reputation(ledger).score(author_subject("parrot")).verified == 1


def test_judges_are_counted_once_for_each_record(either_ledger):
    first = samples.record()
    replies = [
        samples.reply(judge="judge-1"),
        samples.reply(judge="judge-2", quote="Nobody ever wrote these words."),
        replace(samples.reply(judge="judge-3"), error="timeout", down=True),
    ]
    later = first.judged_at + datetime.timedelta(hours=1)
    second = build_record(first.claim, first.evidence, first.prompt, replies, Rules(), later)
    for record in (first, second, first):
        Verdicts(either_ledger).save(Judgement(record))
        found = track_records(either_ledger)
    assert found == [
        TrackRecord("judge-1", 2, 0, 0, 1, 1, 2, 0),
        TrackRecord("judge-2", 2, 0, 0, 1, 1, 2, 1),
        TrackRecord("judge-3", 2, 1, 1, 1, 0, 1, 0),
    ]


def test_the_quick_read_agrees_with_the_ledger(ledger, home):
    Reputation(ledger).record(AGENT, "a", "contradicted", at=days_ago(60))
    assert read_score(home / "ledger.db", AGENT, time.time()) == Reputation(ledger).score(AGENT)
    assert read_score(home / "ledger.db", AGENT, time.time()).points == 429


def test_the_quick_read_tells_a_missing_ledger_from_a_damaged_one(tmp_path):
    path = tmp_path / "ledger.db"
    assert read_score(path, AGENT, time.time()).points == 500
    assert not path.exists()
    path.write_text("not a database, " * 100)
    with pytest.raises(OutageError, match="Cannot read the ledger"):
        read_score(path, AGENT, time.time())


def test_what_a_hook_needs_imports_only_the_standard_library():
    script = (
        "import sys; before = set(sys.modules)\n"
        "from oracle.reputation import gate, quick, subjects\n"
        "print({name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "{'oracle'}\n"
