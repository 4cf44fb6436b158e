import json
from contextlib import closing
from dataclasses import replace

import pytest
from eth_account import Account

from oracle.chain.committee import WireVote
from oracle.chain.contract import RevertedError
from oracle.chain.plans import CommitteePlan
from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.consensus import Verdict
from oracle.core.errors import ConfigError, OutageError
from oracle.core.reply import Answer
from oracle.core.settlement import CountedVote
from oracle.wiring.chain import deploy_contracts, open_chain, read_chain
from tests.chain.support import settings_for, vote
from tests.fakes import rpc
from tests.fakes.anvil import ADDRESSES, KEYS, Anvil

FALSE = Verdict(Answer.FALSE, 100, 2)
REJECTED = Verdict(Answer.UNVERIFIABLE, 0, 0, rejected=True)


@pytest.fixture(params=["embedded", "anvil"])
def client(request, env, ledger):
    if request.param == "anvil":
        yield request.getfixturevalue("connect")()
        return
    with closing(open_chain(Settings(), env, ledger)) as client:
        yield client


def test_many_votes_settle_in_one_transaction_and_a_repeat_sends_none(client):
    verdicts = [FALSE, REJECTED, Verdict(Answer.UNVERIFIABLE, 40, 3)]
    votes = [vote(), *(vote(number, verdict=verdict) for number, verdict in enumerate(verdicts, 1))]
    settled = client.settle([*votes, votes[0]])
    for ours, settlement in zip(votes, settled, strict=False):
        assert (settlement.verdict, settlement.round) == (ours.verdict, 1)
        assert settlement.votes == (CountedVote(client.address, ours.record_hash),)
        assert client.read(ours.claim.query_hash) == settlement
    assert len({settlement.tx_hash for settlement in settled}) == 1
    assert client.settle([*votes, votes[0]]) == settled
    assert client.node.nonce(client.address) == 2


def test_a_correction_is_a_new_round_and_the_old_one_stays(client):
    query_hash = vote().claim.query_hash
    [first] = client.settle([vote()])
    assert client.settle([vote(verdict=FALSE)]) == [first]
    third, second = client.settle([vote(round=3, verdict=REJECTED), vote(round=2, verdict=FALSE)])
    assert [client.read(query_hash, round) for round in range(5)] == [None, first, second, third, None]
    assert client.read(query_hash) == third
    assert second.votes[0].record_hash == vote(round=2).record_hash


def test_a_vote_for_a_round_out_of_turn_costs_nothing_and_spoils_no_other(client):
    with pytest.raises(OutageError, match="Round 3"):
        client.settle([vote(1, round=3), vote(2)])
    assert client.read(vote(2).claim.query_hash).round == 1
    assert client.node.nonce(client.address) == 2


def test_a_call_that_would_revert_is_named_and_not_sent(client):
    with pytest.raises(RevertedError, match=r"CannotCancel\(7\)") as refusal:
        client.sender.transact(client.committee.contract.call("cancel", 7))
    assert refusal.value.name == "CannotCancel"
    assert client.node.nonce(client.address, pending=True) == 1


def test_a_vote_that_the_contract_would_skip_is_not_sent(connect, proxy):
    with pytest.raises(OutageError):
        connect().settle([vote(verdict=Verdict(Answer.TRUE, 101, 3))])
    assert not proxy.calls("eth_sendRawTransaction")


def test_each_further_vote_of_a_batch_costs_one_more_question_to_the_node(connect, proxy):
    client = connect()

    def questions(numbers):
        proxy.requests.clear()
        assert all(client.settle([vote(number) for number in numbers]))
        return len(proxy.calls("eth_call") + proxy.calls("eth_getLogs"))

    questions([1])
    assert questions(range(2, 4)) + 10 == questions(range(4, 16))


def test_more_votes_than_one_transaction_holds_go_in_several(connect, monkeypatch):
    monkeypatch.setattr("oracle.chain.client.MAX_VOTES_PER_TRANSACTION", 2)
    settled = connect().settle([vote(number) for number in range(5)])
    assert [settlement.block_number for settlement in settled] == [2, 2, 3, 3, 4]


def test_votes_count_when_chain_time_runs_ahead_of_the_clock(connect, anvil):
    anvil.rpc("evm_increaseTime", 30 * 86400)
    anvil.mine()
    connect().settle([vote()])
    assert anvil.nonce() == 2


def test_a_vote_that_is_mined_after_its_deadline_is_signed_again(connect, anvil, proxy):
    proxy.on("eth_sendRawTransaction", rpc.before(lambda: anvil.rpc("evm_increaseTime", 86400)))
    assert connect().settle([vote()])[0].block_number == 3


def test_reading_needs_no_key_and_asks_for_one_block_of_logs(connect, proxy, home, anvil):
    [settlement] = connect(anvil.url).settle([vote()])
    anvil.mine(5)
    with closing(read_chain(settings_for(proxy.url), Environment({"VERIFYME_HOME": str(home)}))) as reader:
        assert reader.read(settlement.query_hash) == settlement
        [[wanted]] = proxy.calls("eth_getLogs")
        assert wanted["fromBlock"] == wanted["toBlock"] == hex(settlement.block_number)
        proxy.on("eth_getLogs", rpc.answer([]))
        assert reader.read(settlement.query_hash) == replace(settlement, tx_hash=None, votes=(), tally=None)


def test_a_round_from_a_poll_is_read_with_its_agreeing_votes_from_every_block(anvil, env, ledger):
    settings = settings_for(anvil.url)
    deploy_contracts(settings, env, ledger, CommitteePlan(ADDRESSES[:3], quorum=2))
    client = open_chain(settings, env, ledger)
    committee, claim = client.committee, vote().claim
    client.sender.transact(committee.contract.call("request", claim.text, 0, 0))
    deadline = committee.contract.read("getRequest", 1).deadline
    for key, verdict in zip(KEYS, [FALSE, REJECTED, FALSE], strict=False):
        signed = committee.sign(
            Account.from_key(key), 1, deadline, [WireVote.of(vote(0, 1, verdict), poll=1)]
        )
        client.sender.transact(committee.submission([signed]))
    settlement = client.read(claim.query_hash)
    assert settlement.verdict == FALSE
    assert [counted.operator for counted in settlement.votes] == [ADDRESSES[0], ADDRESSES[2]]


def test_a_reset_chain_is_reported_and_its_new_deployment_has_another_scope(connect, anvil, env, ledger):
    before = connect()
    scope = before.scope
    anvil.rpc("anvil_reset")
    with pytest.raises(ConfigError, match="no Committee contract"):
        connect().ensure_ready()
    deploy_contracts(settings_for(anvil.url), env, ledger, CommitteePlan(), force=True)
    after = connect()
    assert after.deployment.consumer == before.deployment.consumer
    assert after.scope != scope


def test_ensure_ready_refuses_a_stranger_an_empty_wallet_and_a_mixed_up_file(connect, anvil, home, ledger):
    client = connect()
    client.ensure_ready()
    stranger = Environment({"VERIFYME_HOME": str(home), "VERIFYME_PRIVATE_KEY": KEYS[1]})
    with pytest.raises(ConfigError, match=f"{ADDRESSES[1]} is not an operator"):
        open_chain(settings_for(anvil.url), stranger, ledger).ensure_ready()

    anvil.rpc("anvil_setBalance", client.address, "0x0")
    for action in (client.ensure_ready, lambda: client.settle([vote()])):
        with pytest.raises(OutageError, match=f"{client.address} holds 0 ETH"):
            action()

    mixed = home / "mixed.json"
    mixed.write_text(json.dumps(replace(client.deployment, consumer=ADDRESSES[2]).as_json()))
    with pytest.raises(ConfigError, match="does not write to"):
        connect(deployment=mixed).ensure_ready()


def test_sepolia_takes_the_same_path_with_two_confirmations_and_etherscan_links(env, ledger):
    with Anvil("--chain-id", 11155111) as anvil:
        deploy_contracts(settings_for(anvil.url, confirmations=1), env, ledger, CommitteePlan())
        with rpc.RpcProxy(anvil.url) as proxy:
            proxy.on("eth_blockNumber", rpc.after(anvil.mine))
            client = open_chain(settings_for(proxy.url), env, ledger)
            [settlement] = client.settle([vote()])
        assert int(anvil.rpc("eth_blockNumber"), 16) == settlement.block_number + 1
    assert (client.name, client.is_development) == ("Sepolia", False)
    assert client.tx_url("0xab") == "https://sepolia.etherscan.io/tx/0xab"
    elsewhere = settings_for(
        anvil.url, deployment=env.home / "deployments" / "11155111.json", explorer_url=proxy.url
    )
    assert read_chain(elsewhere, env).tx_url("0xab") == f"{proxy.url}/tx/0xab"


def test_a_chain_without_eip_1559_gets_a_plain_gas_price(connect, proxy, anvil):
    def without_base_fee(proxy, call):
        response = proxy.forward(call)
        del response.body["result"]["baseFeePerGas"]
        response.body["result"]["extraData"] = "0x" + "ab" * 97  # As proof-of-authority chains have.
        return response

    proxy.on("eth_getBlockByNumber", without_base_fee, times=None)
    [settlement] = connect().settle([vote()])
    assert anvil.rpc("eth_getTransactionByHash", settlement.tx_hash)["type"] == "0x0"
