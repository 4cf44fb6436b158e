"""Operators answer the chain's requests."""

from dataclasses import replace

from eth_abi import encode

from oracle.chain.contract import ContractCall
from oracle.committee import governance
from oracle.core.claim import Claim
from oracle.core.errors import OutageError
from oracle.core.job import Job
from oracle.core.request import Status
from tests.committee.network import WINDOW
from tests.fakes.models import Status as Http
from tests.fakes.models import vote
from tests.fakes.search import Hit
from tests.samples import CLAIM

ETH = 10**18


def numbered(number):
    return Claim(f"The Danube flows through {number} countries.")


def test_each_operator_votes_once_and_a_quorum_shares_the_fee_with_all(network):
    first, *_, last = network.operators
    asked = network.ask(fee_wei=4 * ETH)
    network.serve(0, 0, 1)
    assert (network.request(asked).status, len(first.claims_judged)) == (Status.OPEN, 1)
    network.serve(2, 3)
    assert (network.request(asked).status, last.claims_judged) == (Status.SETTLED, [])
    assert network.read("feesOf", 1, last.chain.address) == ETH
    [outcome] = first.serve().settled
    assert outcome.record.record_hash == network.verdict().votes[0].record_hash
    assert first.open_polls == []


def test_a_vote_in_an_expired_poll_is_closed_and_the_next_poll_is_judged_anew(network):
    first = network.operators[0]
    expiring = network.ask(fee_wei=ETH)
    network.serve(0, 1)
    network.wait(WINDOW + 1)
    assert first.serve().lapsed == [(CLAIM, Status.EXPIRED)]
    assert (first.open_polls, network.read("refundOf", network.asker.chain.address)) == ([], ETH)

    again = network.ask()
    network.serve(2)
    assert str(network.request(again).tally) == "1 TRUE of 4 operators, quorum 3"
    network.serve(0, 3)
    assert [network.request(number).status for number in (expiring, again)] == ["expired", "settled"]
    assert len(first.claims_judged) == 2
    [old] = network.operators[1].serve().lapsed
    assert old == (CLAIM, Status.EXPIRED)


def test_a_request_is_researched_afresh_whatever_stands_or_is_cached(deploy):
    network = deploy(1)
    [operator] = network.operators
    operator.judge.script = lambda asked: vote("FALSE" if "nine" in asked.passages[0] else "TRUE")
    operator.search.hits = [Hit("The Danube flows through nine countries in all.")]
    assert operator.pipeline.check(Job(CLAIM)).verdict.answer == "FALSE"

    operator.search.hits = [Hit("The Danube now flows through ten countries.")]
    assert network.request(network.ask()).cause == "a standing verdict was fresh enough"
    friday = network.ask(not_before=network.now() + 4 * 86400)
    assert not operator.serve().voted
    network.wait(4 * 86400 + 1)
    operator.serve()
    assert (network.request(friday).round, network.verdict().verdict.answer) == (2, "TRUE")


def test_an_outage_casts_no_vote_and_is_not_tried_again_at_once(network):
    operator = network.operators[0]
    operator.config.write_text(operator.config.read_text().replace("'0.5s'", "'1h'"))
    operator.judge.script = Http(401)
    asked, service = network.ask(), operator.service()
    [error] = service.serve().errors
    assert "is down" in str(error)
    operator.judge.script = vote()
    assert not service.serve().voted
    assert network.request(asked).tally.awaits(operator.chain.address)
    assert operator.serve().voted


def test_the_best_paid_go_first_and_a_spent_budget_casts_no_vote(deploy):
    network = deploy(1)
    [operator] = network.operators
    free, small = network.ask(numbered(1)), network.ask(numbered(2), fee_wei=3)
    for _ in range(2):
        network.ask(numbered(3), fee_wei=2)

    def ensure_budget():
        if len(operator.claims_judged) == 1:
            network.ask(numbered(4), fee_wei=1)
        if len(operator.claims_judged) == 3:
            raise OutageError("The budget is spent.")

    served = operator.service(ensure_budget=ensure_budget).serve()
    assert operator.claims_judged == [numbered(number).text for number in (3, 2, 4)]
    assert [str(error) for error in served.errors] == ["The budget is spent."]
    assert [network.request(number).status for number in (free, small)] == ["open", "settled"]


def test_a_least_fee_shuts_out_strangers_but_not_fellow_operators(network):
    operator = network.operators[0]
    operator.configure("min_request_fee_eth = 0.001\n")
    network.ask(numbered(1), fee_wei=10**15 - 1)
    network.ask(numbered(2), fee_wei=10**15)
    network.operators[1].chain.requests.publish(numbered(3))
    operator.serve()
    assert operator.claims_judged == [numbered(2).text, numbered(3).text]


def test_text_that_is_no_claim_is_declined_with_its_cause_and_costs_no_judge(network):
    asker = network.asker.chain
    causes = {
        b"Rivers \xff flow.": "is not UTF-8",
        b"Rivers  flow.": "is not in canonical form",
        b"Do rivers flow?": "is a question",
        b"hello": "is not a whole statement",
        b"ab " * 700 + b"c": "has over 2,000 characters",
    }
    selector = asker.committee.contract.call("request", "", 0, 0).data[:4]
    for text in causes:
        data = selector + encode(["bytes", "uint64", "uint32"], [text, 0, 0])
        asker.sender.transact(ContractCall(asker.deployment.committee, data, value_wei=1))
    good = network.ask()
    network.serve(0, 1, 2)
    assert [network.request(n).cause for n in range(1, good)] == [f"the text {c}" for c in causes.values()]
    assert (network.read("refundOf", asker.address), network.request(good).status) == (5, "settled")
    assert network.operators[0].claims_judged == [CLAIM.text]


def test_a_stored_vote_is_cast_again_in_a_new_epoch_with_no_new_judging(deploy):
    network = deploy(governance_delay=0)
    owner, asked = network.operators[0], network.ask()
    network.serve(0, 1)
    governance.propose(owner.chain, [], [network.operators[1].chain.address], 2)
    governance.send(owner.chain, "applyProposal")
    assert str(network.request(asked).tally) == "no vote of 3 operators, quorum 2"
    assert "is not an operator" in str(network.operators[1].service().serve().errors)
    network.serve(0, 2)
    assert (network.verdict().tally.epoch, len(owner.claims_judged)) == (2, 1)


def test_a_claim_that_trips_a_bug_holds_up_no_other(deploy):
    network = deploy(1)
    [operator] = network.operators
    researcher = operator.pipeline.uncached

    class Brittle:
        def gather(self, claim, exclude):
            return researcher.gather(claim, exclude) if claim == CLAIM else 1 / 0

    operator.pipeline = replace(operator.pipeline, uncached=Brittle())
    network.ask(numbered(1), fee_wei=1)
    network.ask()
    served = operator.service().serve()
    assert [type(error) for error in served.errors] == [ZeroDivisionError]
    assert network.verdict()


def test_a_worker_opens_a_poll_when_it_is_due_and_makes_the_callback(deploy):
    network = deploy(1)
    asker = network.asker.chain
    committee = asker.committee.contract
    asker.sender.transact(committee.call("request", CLAIM.text, network.now() + 600, 500_000))
    service = network.operators[0].service()
    assert not service.serve().advanced
    network.wait(601)
    assert service.serve().advanced == [1, 1]
    logs = asker.node.logs(asker.node.block_number(), [committee.address], f"0x{1:064x}")
    assert [event.succeeded for event in committee.events("CallbackMade", logs)] == [True]
    assert (network.request(1).status, asker.requests.pending_ids()) == ("settled", [])
