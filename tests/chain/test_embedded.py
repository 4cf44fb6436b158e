import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from web3 import Web3
from web3.exceptions import Web3RPCError

from oracle.chain.committee import WireVote
from oracle.chain.embedded import EmbeddedProvider
from oracle.chain.store import BlockStore
from oracle.config.settings import Settings
from oracle.core.errors import ConfigError, NewerFormatError, OutageError
from oracle.ledger.spend import Spend, spent_today
from oracle.wiring.chain import open_chain, read_chain
from tests.chain.support import settings_for, start_settler, vote
from tests.fakes.anvil import ADDRESSES


@pytest.fixture
def client(env, ledger):
    with closing(open_chain(Settings(), env, ledger)) as client:
        yield client


def test_reading_a_fresh_chain_finds_nothing_and_creates_nothing(env, home):
    chain = read_chain(Settings(), env)
    assert chain.read(vote().claim.query_hash) is None
    assert (chain.host, chain.name, chain.tx_url("0x1")) == (None, "the embedded chain", None)
    assert not home.exists()


def test_it_signs_with_its_own_key_in_a_private_file_and_spends_no_real_fees(client, home, ledger):
    client.ensure_ready()
    assert client.address != ADDRESSES[0]
    assert (home / "chain" / "chain.db").stat().st_mode & 0o077 == 0
    assert spent_today(ledger, Spend.GAS) > 0
    assert spent_today(ledger, Spend.FEES_GWEI) == 0


def test_processes_that_start_together_share_one_key_and_one_deployment(env):
    processes = [start_settler(0, own, own + 1) for own in (10, 20)]
    rows = [line.split() for process in processes for line in process.communicate()[0].splitlines()]
    assert [process.returncode for process in processes] == [0, 0]
    assert len({(consumer, address) for _, consumer, address, _ in rows}) == 1
    with closing(read_chain(Settings(), env)) as chain:
        for number, _, _, tx_hash in rows:
            assert chain.read(vote(int(number)).claim.query_hash).tx_hash == tx_hash
        assert chain.node.block_number() == 1 + 5


def test_threads_share_one_client_and_blocks_do_not_run_ahead_of_the_clock(client):
    with ThreadPoolExecutor(4) as pool:
        settled = list(pool.map(lambda number: client.settle([vote(number % 6)])[0], range(12)))
    assert settled[:6] == settled[6:]
    assert client.node.block_number() == 1 + 6
    assert client.node.header().timestamp <= time.time()


def test_kill_9_loses_no_verdict_and_doubles_none(env, ledger):
    with start_settler(*range(1000)) as process:
        seen = [process.stdout.readline().split() for _ in range(3)]
        process.kill()
    with closing(open_chain(Settings(), env, ledger)) as client:
        count = client.node.block_number() + 1
        settled = [client.settle([vote(number)])[0] for number in range(count)]
        assert [settlement.tx_hash for settlement in settled[:3]] == [row[3] for row in seen]
        assert client.node.block_number() == 1 + count


def test_opening_reads_no_more_as_the_chain_grows(client, env, ledger, monkeypatch):
    statements, connect = [], sqlite3.connect

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(statements.append)
        return connection

    def cost_of_opening():
        statements.clear()
        open_chain(Settings(), env, ledger).close()
        return len(statements)

    monkeypatch.setattr(sqlite3, "connect", traced)
    before = cost_of_opening()
    for number in range(3):
        client.settle([vote(number)])
    assert cost_of_opening() == before > 0


def test_a_full_disk_is_one_error_and_the_vote_settles_once_there_is_room(client):
    database = client.node._provider.store._db
    database.execute("PRAGMA max_page_count = 1")  # SQLite raises this to the present size.
    votes = [vote(number) for number in range(10)]
    with pytest.raises(OutageError, match="disk is full"):
        client.settle(votes)
    assert client.node.block_number() == 1
    assert client.read(votes[0].claim.query_hash) is None
    database.execute("PRAGMA max_page_count = 1000000")
    assert {settlement.block_number for settlement in client.settle(votes)} == {2}


def test_a_chain_started_afresh_has_another_scope(env, ledger, home):
    with closing(open_chain(Settings(), env, ledger)) as first:
        scope = first.scope
    with closing(read_chain(Settings(), env)) as reader:
        assert reader.scope == scope
    shutil.rmtree(home / "chain")
    with closing(open_chain(Settings(), env, ledger)) as second:
        assert second.scope != scope


def test_a_newer_or_damaged_file_is_refused_and_left_alone(tmp_path):
    newer, damaged = tmp_path / "newer.db", tmp_path / "damaged.db"
    with closing(sqlite3.connect(newer)) as connection:
        connection.execute("PRAGMA user_version = 2")
    damaged.write_bytes(b"not a database" * 100)
    with pytest.raises(NewerFormatError):
        BlockStore(newer)
    with pytest.raises(ConfigError, match="damaged"):
        BlockStore(damaged)
    assert damaged.read_bytes() == b"not a database" * 100


def test_a_deployment_with_no_rpc_url_is_not_taken_for_the_embedded_chain(env):
    with pytest.raises(ConfigError, match="rpc_url is not"):
        read_chain(settings_for(None, deployment="sepolia.json"), env)


def test_plain_web3_can_use_the_provider_which_checks_transactions_as_a_node_does(tmp_path):
    with closing(EmbeddedProvider(tmp_path / "chain.db")) as provider:
        eth = Web3(provider).eth
        transfer = {"to": ADDRESSES[1], "value": 5, "gas": 21000, "gasPrice": eth.gas_price, "nonce": 0}

        def send(**changes):
            signed = provider.account.sign_transaction({**transfer, "chainId": eth.chain_id, **changes})
            return eth.send_raw_transaction(signed.raw_transaction)

        for changes, message in [
            ({"chainId": 1}, "another chain"),
            ({"nonce": 1}, "nonce too high"),
            ({"value": 10**30}, "insufficient funds"),
            ({"gas": 20000}, "intrinsic gas"),
            ({"gasPrice": 1}, "base fee"),
        ]:
            with pytest.raises(Web3RPCError, match=message):
                send(**changes)
        assert eth.wait_for_transaction_receipt(send()).gasUsed == 21000
        with pytest.raises(Web3RPCError, match="nonce too low"):
            send()
        assert (eth.get_balance(ADDRESSES[1]), eth.get_balance(ADDRESSES[1], 0)) == (5, 0)


def test_a_simulated_call_leaves_nothing_behind_for_the_next(client, monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)  # Calls within one second share a machine.
    committee, query_hash = client.committee, vote().claim.query_hash
    deadline = committee.deadline_with_no_poll()
    for votes in ([vote()], [vote(), vote(1)]):
        signed = committee.sign(client.sender.wallet.account, 1, deadline, list(map(WireVote.of, votes)))
        assert (committee.would_count([signed]), client.latest_round(query_hash)) == (len(votes), 0)
    client.settle([vote()])
    assert client.latest_round(query_hash) == 1
