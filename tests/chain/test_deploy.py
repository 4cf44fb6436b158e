import json
from pathlib import Path

import pytest
from eth_account import Account

from oracle.chain.deployment import parse_deployment
from oracle.config.environment import Environment
from oracle.core.errors import ConfigError, NewerFormatError, VerifyMeError
from oracle.core.report import encode_report
from oracle.wiring.chain import load_account, open_chain, read_chain
from tests.chain.support import settings_for, vote
from tests.fakes import rpc
from tests.fakes.anvil import ADDRESSES, KEYS, Anvil

FILE = Path("deployments/local.json")


@pytest.fixture
def configured(proxy, monkeypatch):
    monkeypatch.setenv("VERIFYME_PRIVATE_KEY", KEYS[0])
    Path("verifyme.toml").write_text(f'[chain]\nrpc_url = "{proxy.url}"\ndeployment = "{FILE}"\n')
    return settings_for(proxy.url, deployment=FILE)


def test_deploy_writes_a_file_that_it_never_silently_overwrites(verifyme, configured, anvil):
    result = verifyme("deploy")
    first = FILE.read_text()
    written = json.loads(first)
    assert (result.code, written["format"], written["chain_id"]) == (0, 1, 31337)
    assert written["consumer"] in result.out
    assert written["committee"] in result.out

    again = verifyme("deploy")
    assert (again.code, FILE.read_text(), anvil.nonce()) == (2, first, 1)
    assert "--force" in again.err

    assert verifyme("deploy", "--force").code == 0
    assert json.loads(FILE.read_text())["consumer"] != written["consumer"]
    assert Path(f"{FILE}.1.old").read_text() == first


def test_every_option_reaches_the_contract(verifyme, configured, env):
    operators = [word for address in ADDRESSES[1:] for word in ("--operator", address.lower())]
    times = ["--voting-window", "10m", "--cooldown", "0", "--governance-delay", "1d"]
    [printed] = verifyme(
        "deploy", *operators, "--quorum", 4, "--owner", ADDRESSES[1], *times, "--json"
    ).json()
    assert (printed["operators"], printed["quorum"]) == (list(ADDRESSES[1:]), 4)
    contract = read_chain(configured, env).committee.contract
    values = [contract.read(name) for name in ("owner", "votingWindow", "cooldown", "governanceDelay")]
    assert values == [ADDRESSES[1], 600, 0, 86400]


@pytest.mark.parametrize(("size", "words"), [(3, "no operator may be down"), (4, "1 operator may be down")])
def test_deploy_says_how_many_operators_may_be_down(verifyme, configured, size, words):
    result = verifyme("deploy", *(word for address in ADDRESSES[:size] for word in ("--operator", address)))
    assert (words in result.out, result.err) == (True, "")


def test_on_a_public_chain_an_owner_that_is_an_operator_gets_a_warning(verifyme, monkeypatch):
    monkeypatch.setenv("VERIFYME_PRIVATE_KEY", KEYS[0])
    with Anvil("--chain-id", 11155111) as sepolia:
        Path("verifyme.toml").write_text(f'[chain]\nrpc_url = "{sepolia.url}"\nconfirmations = 1\n')
        assert "is also an operator" in verifyme("deploy", "--json").err
        cold = verifyme("deploy", "--force", "--owner", ADDRESSES[1])
        assert (cold.code, cold.err) == (0, "")


def test_a_nodes_gas_cap_is_not_taken_for_an_empty_wallet(verifyme, configured, proxy, anvil):
    proxy.on("eth_estimateGas", rpc.refuse("gas required exceeds allowance (30000000)"), times=None)
    assert "a server with a higher gas cap" in verifyme("deploy").err
    anvil.rpc("anvil_setBalance", ADDRESSES[0], "0x0")
    assert "Send it some ETH" in verifyme("deploy").err


def test_with_only_a_url_other_commands_find_the_deployment(verifyme, anvil, env, ledger, monkeypatch):
    monkeypatch.setenv("VERIFYME_PRIVATE_KEY", KEYS[0])
    with pytest.raises(ConfigError, match="Run `verifyme deploy`"):
        read_chain(settings_for(anvil.url), env)
    [printed] = verifyme("deploy", "--rpc-url", anvil.url, "--json").json()
    [settlement] = open_chain(settings_for(anvil.url), env, ledger).settle([vote()])
    assert settlement.consumer == printed["consumer"]


def test_a_deploy_that_was_cut_off_is_taken_up_and_not_paid_twice(verifyme, configured, proxy, anvil):
    proxy.on("eth_call", rpc.server_error, times=None)
    assert (verifyme("deploy").code, FILE.exists(), anvil.nonce()) == (75, False, 1)
    proxy.heal()
    assert (verifyme("deploy").code, FILE.exists(), anvil.nonce()) == (0, True, 1)


def test_a_file_that_cannot_be_written_costs_no_gas(verifyme, configured, anvil):
    FILE.parent.write_text("a file where the folder should be")
    assert (verifyme("deploy").code, anvil.nonce()) == (2, 0)


def test_a_chainlink_deployment_is_pinned_and_only_read(verifyme, configured, anvil, env, ledger):
    arguments = ["deploy", "--forwarder", ADDRESSES[1], "--workflow-owner", ADDRESSES[2], "--json"]
    assert "no contract at" in verifyme(*arguments).err
    anvil.rpc("anvil_setCode", ADDRESSES[1], "0x00")
    assert verifyme(*arguments).json()[0]["committee"] is None
    reader = read_chain(configured, env)
    assert [reader.consumer.read(name) for name in ("forwarder", "workflowOwner")] == list(ADDRESSES[1:3])
    with pytest.raises(ConfigError, match="can only read"):
        open_chain(configured, env, ledger)

    ours = vote()
    metadata = bytes(42) + bytes.fromhex(ADDRESSES[2][2:]) + bytes(2)
    for round in (None, 2):
        report = encode_report(ours.claim.query_hash, ours.verdict, round)
        data = "0x" + reader.consumer.call("onReport", metadata, report).data.hex()
        anvil.rpc(
            "eth_sendTransactionSync", {"from": ADDRESSES[1], "to": reader.consumer.address, "data": data}
        )
    settlement = reader.read(ours.claim.query_hash)
    assert (settlement.verdict, settlement.votes, settlement.round) == (ours.verdict, (), 2)


def test_on_the_embedded_chain_deploy_shows_the_one_deployment(verifyme):
    assert verifyme("deploy", "--json").json() == verifyme("deploy", "--json").json() != []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--operator", KEYS[1]], "not an address"),
        (["--operator", ADDRESSES[0].replace("f39F", "F39F")], "checksum"),
        (["--operator", ADDRESSES[0], "--operator", ADDRESSES[0].lower()], "listed twice"),
        (["--operator", ADDRESSES[0], "--operator", ADDRESSES[1], "--quorum", 1], "more than half"),
        (["--quorum", 2], "committee of 1"),
        (["--voting-window", "soon"], "--voting-window is not a duration"),
        (["--voting-window", "0s"], "under a second"),
        (["--forwarder", ADDRESSES[0]], "--workflow-owner"),
        (["--forwarder", ADDRESSES[0], "--workflow-owner", ADDRESSES[1], "--quorum", 1], "no committee"),
        (["--rpc-url", "localhost:8545"], "not a URL"),
        (["--operator", ADDRESSES[0]], "--rpc-url"),
    ],
)
def test_a_bad_argument_is_one_line_and_creates_nothing(verifyme, home, arguments, words):
    result = verifyme("deploy", *arguments)
    assert (result.code, result.out, result.err.count("\n"), home.exists()) == (2, "", 1, False)
    assert words in result.err
    assert KEYS[1][2:] not in result.err


def test_a_deployment_file_needs_only_its_three_fields():
    fields = {"chain_id": 1, "consumer": ADDRESSES[0].lower(), "committee": ADDRESSES[1], "note": "ours"}
    assert parse_deployment(json.dumps(fields), "file").consumer == ADDRESSES[0]
    with pytest.raises(NewerFormatError):
        parse_deployment(json.dumps({"format": 2}), "file")
    for text in ("", "[]", json.dumps(fields | {"chain_id": "1"}), json.dumps(fields | {"consumer": "0x1"})):
        with pytest.raises(VerifyMeError, match="file"):
            parse_deployment(text, "file")


def test_the_key_comes_from_the_environment_or_a_keystore(tmp_path):
    def address(keystore=None, **variables):
        chain = settings_for("http://127.0.0.1:1", keystore=keystore).chain
        return load_account(chain, Environment(variables)).address

    keystore = tmp_path / "keystore.json"
    keystore.write_text(
        json.dumps(Account.encrypt(KEYS[1], "open sesame", iterations=2)), encoding="utf-8-sig"
    )
    (tmp_path / "other.json").write_text("{}")
    assert address(VERIFYME_PRIVATE_KEY=f" {KEYS[0][2:].upper()}\n") == ADDRESSES[0]
    assert address(keystore, VERIFYME_KEYSTORE_PASSWORD="open sesame") == ADDRESSES[1]
    for arguments, words in [
        ({}, "no key to sign with"),
        ({"VERIFYME_PRIVATE_KEY": KEYS[0][:-1]}, "not a private key"),
        ({"VERIFYME_PRIVATE_KEY": "0" * 64}, "not a private key"),
        ({"keystore": keystore}, "needs its password"),
        ({"keystore": keystore, "VERIFYME_KEYSTORE_PASSWORD": "open barley"}, "does not open"),
        (
            {"keystore": "other.json", "VERIFYME_KEYSTORE_PASSWORD": "open barley"},
            "not an encrypted keystore",
        ),
    ]:
        with pytest.raises(ConfigError, match=words):
            address(**arguments)
