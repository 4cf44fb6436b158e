"""The real client under Sepolia's Amsterdam gas rules, and Prague's, on @ethereumjs/vm.

`pytest -s` prints the figures of docs/contracts.md.
"""

import json
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from eth_abi import decode, encode
from eth_utils import function_signature_to_4byte_selector as selector

from oracle.chain.client import MAX_VOTES_PER_TRANSACTION
from oracle.chain.contract import ContractCall
from oracle.chain.gas import POLL_VOTE_GAS, advance_gas, verdict_gas
from oracle.core.claim import Claim
from oracle.core.errors import UnaffordableError
from tests.chain.support import GWEI, vote
from tests.committee.network import WINDOW, Network
from tests.fakes.anvil import ADDRESSES, Anvil
from tests.fakes.rpc import RpcProxy, answer, before
from tests.peers.install import npm_packages
from tests.support import ROOT

PACKAGES = [f"@ethereumjs/{name}@10.1.3" for name in ("vm", "common", "tx", "block", "util")]
CLAIM = Claim("The Eiffel Tower was completed in 1889 for the World's Fair in Paris.")
ETH = 10**18

both_rules = pytest.mark.parametrize("rules", ["prague", "amsterdam"])


class EthereumJs(Anvil):
    """The default `gas_cap` is geth's."""

    def __init__(self, rules, gas_cap=50_000_000):
        self.rules = rules
        self._arguments = [rules, str(gas_cap), *ADDRESSES]

    def __enter__(self):
        # Node looks for packages beside the script.
        script = shutil.copy(
            Path(__file__).with_name("ethereumjs_node.mjs"), npm_packages("ethereumjs", *PACKAGES)
        )
        self._process = subprocess.Popen(
            ["node", script, *self._arguments], stdout=subprocess.PIPE, text=True
        )
        self.url = self._process.stdout.readline().strip()
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.communicate()

    def gas_of(self, label):
        """Of the last transaction, which must have succeeded."""
        receipt = self.rpc("test_lastReceipt")
        assert receipt["status"] == "0x1"
        print(f"\n{self.rules}, {label}: {int(receipt['gasUsed'], 16):,} gas", end="")
        return int(receipt["gasUsed"], 16)


@pytest.fixture
def deploy(tmp_path):
    with ExitStack() as stack:
        yield lambda size, *node: stack.enter_context(Network(tmp_path, size, node=EthereumJs(*node)))


def through_proxy(network, member):
    """Call it before the member's chain is opened."""
    proxy = network.enter_context(RpcProxy(network.anvil.url))
    member.config.write_text(member.config.read_text().replace(network.anvil.url, proxy.url))
    return proxy


def create_example(network, name, *arguments):
    """`arguments` are pairs of a type and a value, after those that both escrows take."""
    source = f"contracts/examples/{name}.sol"
    subprocess.run([ROOT / ".tools/bin/forge", "build", "--quiet", source], cwd=ROOT, check=True)
    code = json.loads((ROOT / "out" / f"{name}.sol" / f"{name}.json").read_text())["bytecode"]["object"]
    payer = network.asker.chain
    terms = [
        ("address", payer.deployment.committee),
        ("address", ADDRESSES[1]),
        ("string", CLAIM.text),
        ("uint64", network.now() + 600),
        ("uint256", ETH // 100),
        *arguments,
    ]
    data = bytes.fromhex(code[2:]) + encode(*zip(*terms, strict=True))
    address = payer.sender.transact(ContractCall(None, data, ETH)).contract_address
    network.anvil.gas_of(f"deploying {name}")
    network.wait(601)
    return address


@both_rules
def test_a_committee_of_one_deploys_and_settles_a_verdict_and_the_largest_batch(deploy, rules):
    network = deploy(1, rules)
    node, chain = network.anvil, network.operators[0].chain
    assert (node.gas_of("deployment") > 40_000_000) == (rules == "amsterdam")
    assert all(chain.settle([vote()]))
    assert node.gas_of("a verdict") <= verdict_gas()
    assert all(chain.settle([vote(number) for number in range(1, 1 + MAX_VOTES_PER_TRANSACTION)]))
    node.gas_of(f"a batch of {MAX_VOTES_PER_TRANSACTION}")
    assert node.nonce() == 3


def test_a_gas_cap_under_the_deployment_is_named(deploy):
    with pytest.raises(UnaffordableError, match="a higher gas cap"):
        deploy(1, "amsterdam", 30_000_000)


def test_a_wallet_that_passes_the_funds_check_can_pay_for_the_verdict(deploy):
    network = deploy(1, "amsterdam")
    proxy = through_proxy(network, network.operators[0])
    chain = network.operators[0].chain
    for gas in range(80_000, 1_000_000, 20_000):
        proxy.heal()
        proxy.on("eth_getBalance", answer(hex(gas * GWEI)), times=None)
        try:
            chain.ensure_ready()
        except UnaffordableError:
            continue
        break
    assert gas < 500_000
    assert all(chain.settle([vote()]))


@both_rules
def test_four_operators_settle_a_poll(deploy, rules):
    network = deploy(4, rules)
    network.ask(Claim("An earlier request stays waiting."), not_before=network.now() + 10**6)
    asked = network.ask(CLAIM, fee_wei=ETH)
    network.anvil.gas_of("a first request")
    for seat in range(3):
        network.serve(seat)
        assert network.anvil.gas_of(f"vote {seat + 1} of 3") <= POLL_VOTE_GAS
    assert network.request(asked).status == "settled"


def test_a_vote_that_becomes_the_settling_one_after_its_estimate_has_the_gas(deploy):
    network = deploy(4, "amsterdam")
    asked = network.ask(CLAIM, fee_wei=ETH)
    network.serve(0)
    through_proxy(network, network.operators[2]).on(
        "eth_sendRawTransaction", before(lambda: network.serve(1))
    )
    network.serve(2)
    assert (network.request(asked).status, network.anvil.nonce(ADDRESSES[2])) == ("settled", 1)


def test_the_longest_claim_can_be_requested_though_it_takes_over_the_old_gas_limit(deploy):
    network = deploy(1, "amsterdam")
    network.ask(Claim("\U00020000" * 2000))
    assert network.anvil.gas_of("a request of 8,000 bytes") > 2**24


@both_rules
def test_opening_a_poll_and_refunding_its_request_are_within_their_gas(deploy, rules):
    network = deploy(1, rules)
    requests = network.operators[0].chain.requests
    asked = network.ask(CLAIM, fee_wei=ETH, not_before=network.now() + 600)
    for seconds, step in ((601, "opening a poll"), (WINDOW + 1, "closing with a first refund")):
        network.wait(seconds)
        assert requests.advance(requests.each([asked])) == [asked]
        assert network.anvil.gas_of(step) <= advance_gas()


@both_rules
def test_the_plain_escrows_callback_names_the_winner(deploy, rules):
    network = deploy(1, rules)
    escrow = create_example(network, "Escrow")
    network.serve(0)
    network.anvil.gas_of("closing with the escrow's callback")
    winner = network.asker.chain.node.call(ContractCall(escrow, selector("winner()")))
    assert decode(["address"], winner) == (ADDRESSES[1].lower(),)


@both_rules
def test_the_challenge_escrow_pays_after_its_period(deploy, rules):
    network = deploy(2, rules)
    escrow = create_example(network, "ChallengeEscrow", ("uint32", 86_400))
    network.serve(0, 1)
    network.wait(86_400)
    payee = network.operators[1].chain
    payee.sender.transact(
        ContractCall(escrow, selector("withdraw(address)") + encode(["address"], [ADDRESSES[3]]))
    )
    network.anvil.gas_of("withdrawing from ChallengeEscrow")
    assert payee.node.balance_wei(ADDRESSES[3]) == 10**22 + ETH - ETH // 100


def test_a_callback_that_fills_storage_costs_no_more_than_its_callback_gas(deploy):
    """Above 2^24 gas, Amsterdam lets a call pay for new slots outside the gas that it was given."""
    network = deploy(1, "amsterdam")
    asker, committee = network.asker.chain, network.asker.chain.committee.contract
    # With a value, pass the call on to the committee. With none, as in the callback, fill 30 new slots.
    fill = b"".join(bytes([0x60, 1, 0x60, slot, 0x55]) for slot in range(30)) + b"\x00"
    forward = bytes.fromhex(f"5b365f5f375f5f365f3473{committee.address[2:]}5af1155f5700")
    code = bytes([0x34, 0x60, 4 + len(fill), 0x57]) + fill + forward
    creation = bytes([0x60, len(code), 0x80, 0x60, 9, 0x5F, 0x39, 0x5F, 0xF3]) + code
    # Six of them make the estimate pass 2^24, if each fills slots of its own.
    for _ in range(6):
        hoarder = asker.sender.transact(ContractCall(None, creation)).contract_address
        request = committee.call("request", CLAIM.text, 0, 500_000)
        asker.sender.transact(ContractCall(hoarder, request.data, ETH))

    assert len(network.operators[0].serve().advanced) == 6
    assert network.anvil.gas_of("closing with six greedy callbacks") <= 6 * advance_gas(500_000)
