"""`check` on a committee of several, and stored votes that can no longer be cast."""

import datetime

import pytest

from oracle.committee import governance
from oracle.core.job import Job, Judgement
from tests import samples
from tests.committee.network import WINDOW
from tests.fakes.models import Status, vote
from tests.pipeline.test_crashes import CrashError, Crashing
from tests.samples import CLAIM

CHECK = ("check", CLAIM.text)


def test_check_publishes_votes_and_a_later_run_gives_the_result_with_its_dissent(network, as_user):
    first = network.operators[0]
    first.judge.script = vote("FALSE", explanation="Our own view.")
    for _ in range(2):
        result = as_user(first, *CHECK, "--json")
        [waiting] = result.json()
        assert (result.code, waiting["pending"], waiting["request"]["status"]) == (75, True, "open")
    assert "published on" in result.err
    assert (network.read("requestCount"), len(first.claims_judged)) == (1, 1)

    network.serve(1, 2, 3)
    result = as_user(first, *CHECK, "--json")
    [verdict] = result.json()
    assert (result.code, verdict["answer"], verdict["explanation"]) == (0, "TRUE", "")
    assert [seat["choice"] for seat in verdict["settlement"]["tally"]["seats"]] == ["FALSE", *["TRUE"] * 3]
    shown = as_user(network.asker, "show", CLAIM.query_hash).out
    assert CLAIM.text in shown
    assert "3 TRUE, 1 FALSE of 4 operators, quorum 3" in shown


def test_again_waits_out_the_cooldown_and_its_repeat_collects_that_round(deploy, as_user):
    network = deploy(cooldown=600)
    first = network.operators[0]
    assert as_user(first, *CHECK).code == 75
    network.serve(1, 2)
    [waiting] = as_user(first, *CHECK, "--again", "--json").json()
    assert (waiting["answer"], waiting["request"]["status"], len(first.claims_judged)) == (None, "waiting", 1)
    network.wait(601)
    network.serve(1, 2, 3)
    result = as_user(first, *CHECK, "--again", "--json")
    assert (result.code, result.json()[0]["settlement"]["round"], network.read("requestCount")) == (0, 2, 2)


def test_a_deadlock_is_reported_once_and_then_the_claim_is_asked_anew(network, as_user):
    first = network.operators[0]
    for operator, answer in zip(network.operators, ("TRUE", "FALSE", "UNVERIFIABLE"), strict=False):
        operator.judge.script = vote(answer)
    as_user(first, *CHECK)
    network.serve(1, 2)
    assert "deadlocked" in as_user(network.asker, "show", CLAIM.text).out
    result = as_user(first, *CHECK, "--json")
    [ended] = result.json()
    assert (result.code, ended["pending"], ended["request"]["status"]) == (75, False, "deadlocked")
    assert first.open_polls == []
    assert as_user(first, *CHECK, "--json").json()[0]["request"]["request_id"] == 2


def test_operators_who_find_one_claim_share_one_request(network):
    outcomes = [operator.pipeline.check(Job(CLAIM, key="post")) for operator in network.operators]
    assert [outcome.pending for outcome in outcomes] == [True, True, False, False]
    assert network.read("requestCount") == 1


def test_an_outage_casts_no_vote_and_the_others_settle_without_us(network, as_user):
    first = network.operators[0]
    first.judge.script = Status(401)
    assert as_user(first, *CHECK, "--json").json()[0]["reason"] == "outage"
    network.serve(1, 2, 3)
    assert as_user(first, *CHECK, "--json").json()[0]["settlement"]["tally"]["seats"][0]["choice"] is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [((*CHECK, "--offline"), "publish the claim"), (("check", "Is it long?"), "is a question")],
)
def test_what_must_not_be_published_is_refused(network, as_user, arguments, cause):
    result = as_user(network.operators[0], *arguments)
    assert (result.code, network.read("requestCount")) == (2, 0)
    assert cause in result.err


def test_a_crash_after_publishing_makes_no_second_request_and_no_second_round(network):
    first = network.operators[0]
    for operator in network.operators:
        operator.judge.script = vote("UNVERIFIABLE")
    requests, job = first.chain.requests, Job(CLAIM, key="post")
    first.chain.requests = Crashing(requests, "ask", after=True)
    with pytest.raises(CrashError):
        first.pipeline.check(job)
    first.chain.requests = requests
    network.serve(1, 2, 3)
    assert [first.pipeline.check(job).settlement.round for _ in range(2)] == [1, 1]
    assert network.read("requestCount") == 1


def test_a_job_whose_poll_has_run_out_closes_the_request_itself(network):
    first = network.operators[0]
    first.pipeline.check(Job(CLAIM, key="post"))
    network.wait(WINDOW + 1)
    assert first.pipeline.check(Job(CLAIM, key="post")).request.status == "expired"
    assert first.chain.requests.pending_ids() == []


@pytest.mark.parametrize("change", ["an earlier round is gone", "it is days old", "the committee grew"])
def test_a_stored_vote_that_can_no_longer_be_cast_jams_nothing(deploy, change):
    network = deploy(1, governance_delay=0)
    [operator] = network.operators
    judged_at, round = datetime.datetime.now(datetime.UTC), 1
    if change == "an earlier round is gone":
        snapshot, round = network.anvil.rpc("evm_snapshot"), 2
        operator.pipeline.check(Job(CLAIM))
        network.anvil.rpc("evm_revert", snapshot)
    elif change == "it is days old":
        judged_at -= datetime.timedelta(days=4)
    else:
        governance.propose(operator.chain, [network.asker.chain.address], [], None)
        governance.send(operator.chain, "applyProposal")
    stale = Judgement(samples.record(("FALSE",) * 3, judged_at=judged_at), round)
    operator.pipeline.store.save(stale, scope=operator.chain.scope, job_key="post")

    outcome = operator.pipeline.check(Job(CLAIM, key="post"))
    assert outcome.verdict.answer == "TRUE"
    assert outcome.pending if change == "the committee grew" else outcome.settlement.round == 1
    assert operator.pipeline.store.open_vote(operator.chain.scope, CLAIM) is None
