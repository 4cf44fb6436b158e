"""The same job on a real node, with the three hosted adapters, read back with no code of ours."""

import socket
from pathlib import Path

import pytest
from eth_abi import decode
from eth_utils import keccak

from oracle.pipeline import runner
from tests.cli.test_check import CHECK, configure
from tests.fakes.anvil import ADDRESSES, Anvil
from tests.fakes.models import HANG, RUBBISH, vote
from tests.samples import CLAIM


@pytest.fixture
def anvil(verifyme, panel, monkeypatch):
    with Anvil() as node:
        monkeypatch.setenv("VERIFYME_PRIVATE_KEY", node.keys[0])
        configure(
            f'[panel]\ntimeout_seconds = 4\n[chain]\nrpc_url = "{node.url}"\ndeployment = "anvil.json"\n'
        )
        assert verifyme("deploy").code == 0
        yield node


def get_verdict(anvil, consumer):
    call = keccak(text="getVerdict(bytes32)")[:4] + keccak(text=CLAIM.text)
    answer = anvil.rpc("eth_call", {"to": consumer, "data": "0x" + call.hex()}, "latest")
    return decode(["uint8", "uint8", "uint8", "bool", "uint32", "uint64"], bytes.fromhex(answer[2:]))[:5]


@pytest.mark.parametrize(
    ("scripts", "on_chain", "reason"),
    [
        ((vote("TRUE", 90), vote("TRUE", 80), vote("TRUE", 70)), (1, 80, 3, False, 1), None),
        ((vote("FALSE", 90), HANG, vote("FALSE", 85)), (2, 88, 2, False, 1), None),
        ((RUBBISH, vote("TRUE", 60), vote("TRUE", 70)), (1, 65, 2, False, 1), None),
        ((vote("TRUE"), vote("FALSE"), vote("UNVERIFIABLE")), (3, 0, 0, True, 1), "no_majority"),
    ],
    ids=["all agree", "one hangs", "one talks rubbish", "three-way split"],
)
def test_the_majority_is_settled_in_one_transaction(verifyme, panel, anvil, scripts, on_chain, reason):
    for fake, script in zip(panel.fakes, scripts, strict=True):
        fake.script = script
    sent_before = anvil.nonce()
    result = verifyme(*CHECK, "--json")
    [verdict] = result.json()
    assert (result.code, verdict["reason"], anvil.nonce()) == (0, reason, sent_before + 1)
    assert get_verdict(anvil, verdict["settlement"]["consumer"]) == on_chain
    assert len({(fake.asked[0].system, fake.asked[0].user) for fake in panel.fakes}) == 1


def test_a_reader_needs_only_the_node_and_the_deployment(verifyme, anvil, monkeypatch, tmp_path):
    [verdict] = verifyme(*CHECK, "--json").json()
    monkeypatch.delenv("VERIFYME_PRIVATE_KEY")
    monkeypatch.setenv("VERIFYME_HOME", str(tmp_path / "reader"))
    [shown] = verifyme("show", CLAIM.text, "--json").json()
    for key in ("answer", "confidence", "report", "record_hash", "settlement"):
        assert shown[key] == verdict[key]


def test_a_dead_node_gets_one_line_before_any_judge_is_paid(verifyme, panel, anvil):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        dead = f"http://127.0.0.1:{silent.getsockname()[1]}/v3/0123456789abcdef0123456789abcdef"
        Path("verifyme.toml").write_text(Path("verifyme.toml").read_text().replace(anvil.url, dead))
        result = verifyme(*CHECK)
    assert (result.code, result.err.count("\n"), panel.openai.requests) == (75, 1, [])
    assert "rpc_url" in result.err
    assert "0123456789abcdef" not in result.err


def test_a_wallet_too_small_for_a_batch_settles_what_it_can(verifyme, panel, anvil, monkeypatch):
    monkeypatch.setattr(runner, "LINGER_SECONDS", 60)
    Path("claims.txt").write_text("".join(f"Claim {number}.\n" for number in range(10)))
    command = ("check", "--file", "claims.txt", "--evidence", "danube.txt", "--json")
    anvil.rpc("anvil_setBalance", ADDRESSES[0], hex(5 * 10**14))
    first = verifyme(*command)
    assert (first.code, "Send it some ETH" in first.err) == (75, True)
    assert 0 < len(first.json()) < 10
    anvil.rpc("anvil_setBalance", ADDRESSES[0], hex(10**18))
    sent_before = anvil.nonce()
    assert [row["settlement"]["round"] for row in verifyme(*command).json()] == [1] * 10
    assert (anvil.nonce() - sent_before, len(panel.openai.asked)) == (1, 10)
