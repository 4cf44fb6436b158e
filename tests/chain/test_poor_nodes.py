"""Nodes as they really are: flaky, lagging, and short of old logs."""

import itertools
import json
from contextlib import closing
from pathlib import Path

import pytest

from oracle.config.environment import Environment
from oracle.core.errors import OutageError
from oracle.pipeline.settler import Settler
from oracle.wiring.chain import read_chain
from tests.chain.support import settings_for, vote
from tests.fakes import rpc
from tests.fakes.anvil import KEYS
from tests.fakes.models import FakePanel
from tests.fakes.server import Response

CLAIM = "The Korlan dam was completed in 1961."
DROPPED = {
    "empty": rpc.answer([]),
    "403": lambda *_: Response("Archive requests require a personal token", 403),
    "pruned": rpc.refuse("pruned history unavailable", 4444),
}


@pytest.fixture
def checked(deployed, proxy, anvil, verifyme, monkeypatch, home):
    """What `check` printed for a claim that it settled some blocks ago."""
    with FakePanel() as panel:
        for name, value in (panel.env | {"VERIFYME_PRIVATE_KEY": KEYS[0]}).items():
            monkeypatch.setenv(name, value)
        Path("source.txt").write_text(CLAIM)
        chain = f'[chain]\nrpc_url = "{proxy.url}"\ndeployment = "{home}/deployments/31337.json"\n'
        Path("verifyme.toml").write_text(f'{panel.toml}[[search]]\nprovider = "folder"\npath = "."\n{chain}')
        [result] = verifyme("check", CLAIM, "--evidence", "source.txt", "--json").json()
        anvil.mine(10)
        yield result


def test_with_logs_dropped_the_verdict_comes_from_storage_and_the_rest_from_the_ledger(
    checked, proxy, verifyme, monkeypatch, tmp_path
):
    assert "drops old logs" not in verifyme("doctor").out
    proxy.on("eth_getLogs", DROPPED["403"], times=None)
    for command in (["show"], ["check", "--evidence", "source.txt"]):
        assert verifyme(*command, CLAIM, "--json").json()[0]["settlement"] == checked["settlement"]
    audit = verifyme("audit", CLAIM)
    assert (audit.code, "come from this machine's ledger" in audit.out) == (0, True)
    assert "drops old logs" in verifyme("doctor").out

    monkeypatch.setenv("VERIFYME_HOME", str(tmp_path / "stranger"))
    for command in (["show"], ["check"], ["show"]):
        [shown] = verifyme(*command, CLAIM, "--json").json()
        assert (shown["answer"], shown["settlement"]["tx_hash"]) == ("TRUE", None)
    audit = verifyme("audit", CLAIM, "--record", checked["record_path"])
    assert (audit.code, "The audit is incomplete." in audit.out) == (75, True)
    forged = json.loads(Path(checked["record_path"]).read_text())
    forged["verdict"]["answer"] = "FALSE"
    Path("forged.json").write_text(json.dumps(forged))
    assert verifyme("audit", CLAIM, "--record", "forged.json").code == 1


def test_a_transactions_hash_shows_its_verdicts(checked, connect, proxy, verifyme):
    tx_hash = checked["settlement"]["tx_hash"]
    assert verifyme("audit", tx_hash).code == 0
    batch = connect().settle([vote(1), vote(2)])
    shown = verifyme("show", batch[0].tx_hash, "--json").json()
    assert [row["query_hash"] for row in shown] == [settlement.query_hash for settlement in batch]
    proxy.on("eth_getTransactionReceipt", rpc.answer(None), times=None)
    assert verifyme("show", tx_hash, "--json").json()[0]["claim"] == CLAIM
    assert verifyme("show", "0x" + "12" * 32).code == 1


def test_logs_that_one_url_lacks_are_asked_of_the_next(connect, proxy, anvil, home):
    [settlement] = connect().settle([vote()])
    settings, env = settings_for([proxy.url, anvil.url]), Environment({"VERIFYME_HOME": str(home)})
    with closing(read_chain(settings, env)) as reader:
        for fault in DROPPED.values():
            proxy.on("eth_getLogs", fault)
            assert reader.read(settlement.query_hash) == settlement
    assert len(proxy.calls("eth_getLogs")) == len(DROPPED)


def test_a_round_that_cannot_be_read_back_fails_no_other_of_its_batch(connect, proxy):
    votes = [vote(number) for number in range(4)]

    def fail_one(proxy, call):
        is_wanted = proxy.calls("eth_sendRawTransaction") and votes[1].claim.query_hash[2:] in str(call)
        return (rpc.server_error if is_wanted else type(proxy).forward)(proxy, call)

    proxy.on("eth_call", fail_one, times=None)
    settler = Settler(connect())
    with settler.expecting(votes[-1].claim.query_hash, 60):
        results = [settler.submit(each) for each in votes]
    assert [isinstance(result.exception(), OutageError) for result in results] == [False, True, False, False]


def test_a_full_batch_is_read_back_though_a_third_of_all_calls_fail(connect, proxy, anvil):
    client = connect()
    client.ensure_ready()
    proxy.failure_rate = 0.3
    assert all(client.settle([vote(number) for number in range(100)]))
    assert (anvil.nonce(), proxy.faults_served > 30) == (2, True)


def test_a_lagging_node_costs_no_transaction_and_no_false_warning(connect, proxy, anvil, caplog):
    client, late = connect(), itertools.count(8, -1)

    def one_block_behind(proxy, call):
        is_late = proxy.calls("eth_sendRawTransaction") and next(late) > 0
        return proxy.forward(call | {"params": [call["params"][0], "0x1"]} if is_late else call)

    proxy.on("eth_call", one_block_behind, times=None)
    client.settle([vote(1)])
    proxy.on("eth_getTransactionCount", rpc.answer("0x1"))
    client.settle([vote(2)])
    assert len(proxy.calls("eth_sendRawTransaction")) == 2

    # The receipts lag as well: that of the last transaction, and then, for a while, that of the new one.
    proxy.on("eth_getTransactionCount", rpc.answer("0x2"))
    proxy.on("eth_getTransactionReceipt", rpc.answer(None))
    client.settle([vote(3)])
    proxy.on("eth_getTransactionReceipt", rpc.answer(None), times=22)
    client.settle([vote(4)])
    assert (anvil.nonce(), "Nonce" in caplog.text) == (5, False)
