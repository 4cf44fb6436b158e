"""What strangers can make an operator pay for."""

import pytest

from oracle.core.job import Job
from oracle.ledger.spend import Spend, spent_today
from tests.committee.network import WINDOW
from tests.committee.test_service import ETH, numbered
from tests.fakes.rpc import RpcProxy
from tests.samples import CLAIM

LEAST_FEE = "min_request_fee_eth = 0.001\n"


@pytest.fixture
def alone(deploy):
    return deploy(1)


def ask_with_callback(network, text=CLAIM.text, fee_wei=ETH):
    asker = network.asker.chain
    asker.sender.transact(asker.committee.contract.call("request", text, 0, 500_000, value_wei=fee_wei))


def sent_by(network, operator):
    return network.anvil.nonce(operator.chain.address)


@pytest.mark.parametrize("refund", ["standing verdict", "no claim", "expiry"])
def test_with_a_least_fee_a_fee_that_is_refunded_buys_no_gas(alone, as_user, refund):
    [operator] = alone.operators
    operator.configure(LEAST_FEE)
    if refund == "standing verdict":
        operator.pipeline.check(Job(CLAIM))
    ask_with_callback(alone, "Do rivers flow?" if refund == "no claim" else CLAIM.text)
    alone.wait(WINDOW + 1 if refund == "expiry" else 0)
    before, served = sent_by(alone, operator), operator.serve()
    assert sent_by(alone, operator) == before
    assert served.unpaid == [1]

    alone.wait(WINDOW + 1)
    assert as_user(alone.asker, "committee", "advance", 1, "--json").json() == [{"advanced": [1]}]
    assert alone.read("refundOf", alone.asker.chain.address) == ETH


def test_a_run_tells_of_the_requests_that_it_left_and_succeeds(alone, as_user):
    [operator] = alone.operators
    operator.configure(LEAST_FEE)
    alone.ask(fee_wei=1)
    result = as_user(operator, "run", "--once")
    assert (result.code, "earn too little were left: 1 in all" in result.out + result.err) == (0, True)


def test_a_fee_that_is_earned_buys_its_callback(alone):
    [operator] = alone.operators
    operator.configure(LEAST_FEE)
    ask_with_callback(alone, fee_wei=10**15)
    assert operator.serve().advanced == [1]
    assert alone.read("feesOf", 1, operator.chain.address) == 10**15


def test_unpaid_work_stops_at_the_allowance_through_restarts_and_paid_work_goes_on(alone):
    [operator] = alone.operators
    operator.pipeline.check(Job(CLAIM))
    for _ in range(16):
        ask_with_callback(alone)
    closed = operator.serve().advanced
    assert 0 < len(closed) < 16
    assert 5_000_000 < spent_today(operator.ledger, Spend.UNPAID_GWEI) <= 10_000_000

    ask_with_callback(alone)
    paid = alone.ask(numbered(1), fee_wei=ETH // 100)
    operator.chain.requests.publish(numbered(2))
    assert operator.serve().advanced == []
    assert [alone.request(number).status for number in (paid, paid + 1)] == ["settled", "settled"]


def test_a_fee_under_the_cost_of_its_gas_is_unpaid(alone):
    [operator] = alone.operators
    operator.configure("max_daily_unpaid_eth = 0\n")
    alone.ask(numbered(1), fee_wei=1)
    alone.ask(numbered(2), fee_wei=ETH // 100)
    assert (operator.serve().unpaid, operator.claims_judged) == ([1], [numbered(2).text])


@pytest.mark.parametrize("cap", ["max_daily_fees_eth = 0.02\n", "[worker]\ndaily_tokens = 2\n"])
def test_unpaid_work_leaves_most_of_a_daily_cap_and_goes_after_the_committees_own(alone, cap):
    [operator] = alone.operators
    operator.configure(cap)
    for number in range(6):
        alone.ask(numbered(number), fee_wei=1)
    operator.chain.requests.publish(CLAIM)
    assert operator.serve().unpaid
    assert operator.claims_judged[0] == CLAIM.text


def test_a_post_neither_rides_on_a_strangers_request_nor_pays_for_its_callback(deploy):
    network = deploy(2)
    for operator in network.operators:
        operator.configure(LEAST_FEE)
    first, second = network.operators
    ask_with_callback(network, fee_wei=0)
    first.pipeline.check(Job(CLAIM))
    second.serve()
    assert first.pipeline.check(Job(CLAIM)).settlement
    assert 1 in first.chain.requests.pending_ids()


def test_requests_that_were_left_are_not_read_again_until_the_terms_or_the_chain_change(alone):
    [operator] = alone.operators
    start = alone.anvil.rpc("evm_snapshot")
    for number in range(12):
        alone.ask(numbered(number), fee_wei=1, not_before=number % 2 * (alone.now() + 60))
    alone.wait(WINDOW + 1)
    with RpcProxy(alone.anvil.url) as proxy:
        config = operator.config.read_text().replace(alone.anvil.url, proxy.url)
        operator.config.write_text(config + LEAST_FEE)

        def reads_at_start():
            before = len(proxy.calls("eth_call"))
            operator.serve()
            return len(proxy.calls("eth_call")) - before

        assert reads_at_start() > 12
        assert reads_at_start() == 3
        operator.config.write_text(config + LEAST_FEE.replace("0.001", "0.002"))
        assert reads_at_start() > 12

        alone.anvil.rpc("evm_revert", start)
        assert alone.ask(fee_wei=ETH) == 1
        assert operator.serve().voted
