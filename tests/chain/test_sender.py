"""On Anvil. Deploying took one nonce, so a nonce of 2 means that exactly one more transaction was mined."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from eth_account import Account
from hypothesis import given
from hypothesis import strategies as st

from oracle.chain.contract import ContractCall
from oracle.chain.fees import Fees, GasPrices, first_offer, raised_offer
from oracle.core.claim import keccak_hex
from oracle.core.errors import OutageError
from oracle.ledger import Ledger
from oracle.ledger.spend import Spend, spent_today
from oracle.wiring.chain import open_chain
from tests.chain.support import GWEI, settings_for, start_settler, vote
from tests.fakes import rpc
from tests.fakes.anvil import ADDRESSES, KEYS
from tests.fakes.postgres import postgres_server

SEND = "eth_sendRawTransaction"
PAYMENT = ContractCall(ADDRESSES[4], value_wei=1)


def sent_hashes(proxy):
    return list(dict.fromkeys(keccak_hex(bytes.fromhex(raw[2:])) for [raw] in proxy.calls(SEND)))


def hold_first_send(anvil, proxy, then):
    """The first transaction stays in the pool, where `then` can get at it."""
    anvil.rpc("evm_setAutomine", False)
    proxy.on(SEND, rpc.after(then))


def mine_from_now_on(anvil):
    return rpc.after(lambda: (anvil.mine(), anvil.rpc("evm_setAutomine", True)))


def spike(anvil, gwei):
    anvil.rpc("anvil_setNextBlockBaseFeePerGas", hex(gwei * GWEI))
    anvil.mine()


def send_as_stranger(anvil, nonce):
    fields = {"to": ADDRESSES[3], "gas": 21000, "gasPrice": 50 * GWEI, "nonce": nonce, "chainId": 31337}
    anvil.rpc(SEND, Account.sign_transaction(fields, KEYS[0]).raw_transaction.to_0x_hex())


def test_signed_bytes_are_stored_before_they_are_sent_and_the_cost_is_counted_once(
    connect, proxy, anvil, ledger
):
    client, stored = connect(), []
    gas_before, fees_before = spent_today(ledger, Spend.GAS), spent_today(ledger, Spend.FEES_GWEI)
    proxy.on(SEND, rpc.before(lambda: stored.extend(client.sender.wallet.journal.pending())))
    [settlement] = client.settle([vote()])
    client.settle([vote()])
    assert proxy.calls(SEND) == [["0x" + attempt.raw.hex()] for [attempt] in stored]
    receipt = client.node.receipt(settlement.tx_hash)
    assert spent_today(ledger, Spend.GAS) - gas_before == receipt.gas_used
    assert spent_today(ledger, Spend.FEES_GWEI) - fees_before == pytest.approx(receipt.fee_wei / GWEI, abs=1)
    assert not client.sender.wallet.journal.pending()


def test_a_dropped_transaction_is_sent_again(connect, proxy, anvil):
    hold_first_send(anvil, proxy, lambda: anvil.rpc("anvil_dropAllTransactions"))
    proxy.on(SEND, mine_from_now_on(anvil))
    [settlement] = connect(replace_after="1h").settle([vote()])
    assert (sent_hashes(proxy), len(proxy.calls(SEND)), anvil.nonce()) == ([settlement.tx_hash], 2, 2)


def test_a_fee_spike_is_met_with_a_replacement(connect, proxy, anvil):
    hold_first_send(anvil, proxy, lambda: spike(anvil, 60))
    proxy.on(SEND, mine_from_now_on(anvil))
    [settlement] = connect(replace_after="1h").settle([vote()])
    assert (sent_hashes(proxy)[1:], anvil.nonce()) == ([settlement.tx_hash], 2)


def test_a_spike_over_the_cap_is_waited_out(connect, proxy, anvil):
    hold_first_send(anvil, proxy, lambda: spike(anvil, 60))
    with pytest.raises(OutageError, match=r"over the cap of 20 gwei.*chain\.max_fee_gwei"):
        connect(max_fee_gwei=20, confirm_timeout="2s").settle([vote()])
    with pytest.raises(OutageError, match="over the cap"):
        connect(max_fee_gwei=20).settle([vote(1)])
    anvil.rpc("evm_setAutomine", True)
    spike(anvil, 1)
    [settlement] = connect(max_fee_gwei=20, replace_after="1h").settle([vote()])
    assert (sent_hashes(proxy), anvil.nonce()) == ([settlement.tx_hash], 2)


def test_the_first_hash_is_still_watched_after_a_replacement(connect, proxy, anvil):
    def mine_the_first_instead(proxy, call):
        anvil.mine()
        return proxy.forward(call)

    hold_first_send(anvil, proxy, lambda: None)
    proxy.on(SEND, mine_the_first_instead)
    receipt = connect(replace_after="10ms").sender.transact(PAYMENT)
    first, _replacement = sent_hashes(proxy)
    assert (receipt.tx_hash, anvil.nonce()) == (first, 2)


def test_a_stuck_call_that_would_now_revert_gives_up_its_nonce(connect, proxy, anvil):
    hold_first_send(anvil, proxy, lambda: proxy.on("eth_estimateGas", rpc.refuse("execution reverted", 3)))
    proxy.on(SEND, mine_from_now_on(anvil))
    receipt = connect(replace_after="10ms").sender.transact(PAYMENT)
    _, cancellation, payment = sent_hashes(proxy)
    assert anvil.rpc("eth_getTransactionByHash", cancellation)["to"] == ADDRESSES[0].lower()
    assert (receipt.tx_hash, anvil.nonce()) == (payment, 3)


def test_a_reorganised_verdict_is_sent_again_and_confirmed(connect, proxy, anvil):
    snapshot = anvil.rpc("evm_snapshot")
    # The client asks for the head once it has a receipt, to count confirmations.
    proxy.on("eth_blockNumber", rpc.after(lambda: (anvil.rpc("evm_revert", snapshot), anvil.mine(3))))
    proxy.on("eth_blockNumber", rpc.after(anvil.mine), times=2)
    [settlement] = connect(confirmations=3).settle([vote()])
    assert (settlement.block_number, len(proxy.calls(SEND)), anvil.nonce()) == (5, 2, 2)
    assert int(anvil.rpc("eth_blockNumber"), 16) == 7


def test_a_verdict_reorganised_after_its_receipt_is_noticed_in_the_read_back(connect, proxy, anvil):
    snapshot = anvil.rpc("evm_snapshot")

    def undo_once_mined(proxy, call):
        response = proxy.forward(call)
        if response.body["result"]:
            proxy.heal()
            anvil.rpc("evm_revert", snapshot)
        return response

    proxy.on("eth_getTransactionReceipt", undo_once_mined, times=None)
    client = connect()
    [settlement] = client.settle([vote()])
    assert (client.read(settlement.query_hash), len(proxy.calls(SEND)), anvil.nonce()) == (settlement, 2, 2)


def test_a_nonce_used_by_someone_else_is_left_for_the_next(connect, proxy, anvil):
    proxy.on(SEND, rpc.before(lambda: send_as_stranger(anvil, 1)))
    [settlement] = connect().settle([vote()])
    assert anvil.rpc("eth_getTransactionByHash", settlement.tx_hash)["nonce"] == "0x2"
    assert anvil.nonce() == 3


def test_a_gap_left_by_someone_elses_dropped_transaction_is_filled(connect, proxy, anvil):
    proxy.on("eth_getTransactionCount", rpc.answer("0x2"))
    [settlement] = connect(replace_after="10ms", max_fee_gwei=2).settle([vote()])
    assert anvil.rpc("eth_getTransactionByHash", settlement.tx_hash)["nonce"] == "0x2"


@pytest.mark.parametrize(
    ("fault", "times"),
    [(rpc.lose_answer, 1), (rpc.server_error, 4), (rpc.refuse("txpool is full"), 2)],
    ids=["answer lost", "never arrives", "pool full"],
)
def test_a_send_that_goes_wrong_gives_one_transaction(connect, proxy, anvil, fault, times):
    proxy.on(SEND, fault, times)
    [settlement] = connect(replace_after="1h").settle([vote()])
    assert (sent_hashes(proxy), anvil.nonce()) == ([settlement.tx_hash], 2)


def test_a_transaction_refused_outright_holds_no_nonce(connect, proxy, anvil):
    proxy.on(SEND, rpc.refuse("tx fee (1.20 ether) exceeds the configured cap (1.00 ether)"))
    client = connect()
    with pytest.raises(OutageError, match="configured cap"):
        client.settle([vote()])
    client.settle([vote(1)])
    assert (client.read(vote().claim.query_hash), anvil.nonce()) == (None, 2)


@pytest.mark.parametrize("arrives", [True, False], ids=["after the send", "before the send"])
def test_kill_9_around_the_send_gives_no_second_transaction(connect, proxy, anvil, tmp_path, arrives):
    def kill(proxy, call):
        if arrives:
            proxy.forward(call)
        process.kill()
        process.wait()

    config = tmp_path / "verifyme.toml"
    config.write_text(f'[chain]\nrpc_url = "{proxy.url}"\n')
    anvil.rpc("evm_setAutomine", False)
    proxy.on(SEND, kill)
    variables = {**os.environ, "VERIFYME_CONFIG": str(config), "VERIFYME_PRIVATE_KEY": KEYS[0]}
    with start_settler(0, env=variables) as process:
        assert process.wait() == -9

    # The chain does not show the vote yet. It comes again alone, and then in a different batch.
    with pytest.raises(OutageError, match="not confirmed"):
        connect(confirm_timeout="0s").settle([vote(0)])
    assert len(proxy.calls(SEND)) == 1
    proxy.on("eth_getTransactionReceipt", rpc.before(anvil.mine), times=None)
    first, second = connect(replace_after="1h").settle([vote(0), vote(1)])
    assert set(sent_hashes(proxy)) == {first.tx_hash, second.tx_hash}
    assert first.query_hash[2:] not in anvil.rpc("eth_getTransactionByHash", second.tx_hash)["input"]
    assert anvil.nonce() == 3


def test_a_call_with_a_key_is_sent_once_until_the_key_is_forgotten(connect, anvil):
    sender, snapshot = connect().sender, anvil.rpc("evm_snapshot")
    receipt = sender.transact(PAYMENT, "rent")
    assert connect().sender.transact(PAYMENT, "rent") == receipt
    anvil.rpc("evm_revert", snapshot)
    assert (sender.transact(PAYMENT, "rent").tx_hash, anvil.nonce()) == (receipt.tx_hash, 2)
    sender.forget("rent")
    assert sender.transact(PAYMENT, "rent").tx_hash != receipt.tx_hash


def test_senders_do_not_wait_for_each_others_blocks(connect, proxy, anvil):
    anvil.rpc("evm_setAutomine", False)
    proxy.on(SEND, rpc.after(lambda: None), times=3)
    proxy.on(SEND, mine_from_now_on(anvil))
    clients = [connect(replace_after="1h") for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        settled = list(pool.map(lambda number: clients[number].settle([vote(number)])[0], range(4)))
    assert ({settlement.block_number for settlement in settled}, anvil.nonce()) == ({2}, 5)


def test_senders_on_one_postgres_ledger_share_the_key(deployed, anvil, env):
    with postgres_server() as new_database, closing(Ledger(env.home, new_database())) as ledger:
        clients = [open_chain(settings_for(anvil.url), env, ledger) for _ in range(3)]
        with ThreadPoolExecutor(3) as pool:
            results = list(pool.map(lambda client: [client.settle([vote(n)])[0] for n in range(4)], clients))
        assert results[0] == results[1] == results[2]
        assert anvil.nonce() == 5
        gas = sum(deployed.node.receipt(settlement.tx_hash).gas_used for settlement in results[0])
        assert spent_today(ledger, Spend.GAS) == gas


@pytest.mark.parametrize(("passes", "stored"), [(0, 0), (1, 0), (2, 1)])
def test_a_lost_lease_sends_nothing_and_the_next_worker_finishes(connect, proxy, anvil, passes, stored):
    client, lease = connect(), threading.Semaphore(passes)

    def guard():
        if not lease.acquire(blocking=False):
            raise OutageError("lease lost")

    client.guard = guard
    with pytest.raises(OutageError, match="lease lost"):
        client.settle([vote()])
    assert (proxy.calls(SEND), len(client.sender.wallet.journal.pending())) == ([], stored)
    connect().settle([vote()])
    assert anvil.nonce() == 2


def test_the_daily_cap_counts_what_is_spent_and_what_is_on_its_way(connect, proxy, anvil, ledger):
    spent = spent_today(ledger, Spend.FEES_GWEI) / GWEI
    with pytest.raises(OutageError, match="daily cap"):
        connect(max_daily_fees_eth=spent).ensure_ready()
    anvil.rpc("evm_setAutomine", False)
    client = connect(max_daily_fees_eth=spent + 0.0004, confirm_timeout="0s", replace_after="1ms")
    with pytest.raises(OutageError, match="not confirmed"):
        client.settle([vote(0)])
    with pytest.raises(OutageError, match=r"chain\.max_daily_fees_eth"):
        client.settle([vote(1)])
    assert len(proxy.calls(SEND)) == 1

    # Nobody waits for the first any more, yet its real, lower cost is booked and makes room.
    anvil.mine()
    with pytest.raises(OutageError, match="not confirmed"):
        client.settle([vote(1)])
    assert spent_today(ledger, Spend.FEES_GWEI) / GWEI > spent


def test_a_tenth_of_all_calls_failing_loses_nothing_and_doubles_nothing(connect, proxy, anvil):
    client = connect(replace_after="1h")
    proxy.failure_rate = 0.1
    waiting = list(range(8))
    for _ in range(40):
        try:
            while waiting:
                client.settle([vote(waiting[-1])])
                waiting.pop()
        except OutageError:
            continue
    assert (waiting, anvil.nonce()) == ([], 9)
    assert proxy.faults_served > 5


wei = st.integers(0, 300 * GWEI)


@given(first=st.builds(GasPrices, wei, wei), later=st.builds(GasPrices, wei, wei), cap=wei)
def test_offers_stay_under_the_cap_and_replacements_raise_both_fees(first, later, cap):
    def offered(make):
        try:
            fees = make()
        except OutageError:
            return None
        assert fees.tip_wei <= fees.max_fee_wei <= cap
        assert Fees.of(fees.as_fields()) == fees
        return fees

    old = offered(lambda: first_offer(first, cap))
    assert (old is None) == (first.base_fee_wei > cap)
    if old and (new := offered(lambda: raised_offer(old, later, cap))):
        assert new.max_fee_wei >= later.base_fee_wei
        assert 10 * new.max_fee_wei > 11 * old.max_fee_wei
        assert 10 * new.tip_wei > 11 * old.tip_wei
