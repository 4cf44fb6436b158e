"""Whole-transaction gas, from receipts on Anvil. `pytest -s` prints the figures of docs/contracts.md."""

import re
import subprocess
import threading

import pytest
from web3 import Web3

from tests.contracts.deployed import Deployed, vote
from tests.support import ROOT, missing_tool

CLAIM = "The Eiffel Tower was completed in 1889 for the World's Fair in Paris."


@pytest.fixture(scope="module")
def web3():
    anvil = ROOT / ".tools" / "bin" / "anvil"
    if not anvil.exists():
        missing_tool("anvil")
    command = [anvil, "--port", "0", "--hardfork", "prague", "--steps-tracing"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as node:
        try:
            address = next(
                found[1] for line in node.stdout if (found := re.match(r"Listening on (\S+)", line))
            )
            # Anvil stalls once nobody reads its log.
            drain = threading.Thread(target=node.stdout.read)
            drain.start()
            yield Web3(Web3.HTTPProvider(f"http://{address}"))
        finally:
            node.kill()
        drain.join()


def new_slots(web3, receipt):
    """How many storage slots the transaction took from zero."""
    options = {"tracer": "prestateTracer", "tracerConfig": {"diffMode": True}}
    diff = web3.manager.request_blocking(
        "debug_traceTransaction", [receipt.transactionHash.to_0x_hex(), options]
    )
    return sum(
        int(diff["pre"].get(address, {}).get("storage", {}).get(slot, "0"), 16) == 0
        for address, account in diff["post"].items()
        for slot in account.get("storage", {})
    )


def measure(web3, label, receipt):
    slots = new_slots(web3, receipt)
    print(f"\n{label}: {receipt.gasUsed:,} gas, {slots} new slots", end="")
    return receipt.gasUsed, slots


@pytest.mark.parametrize("signatures", [1, 2])
def test_a_verdict_with_one_or_two_signatures_takes_one_slot_and_at_most_76000_gas(web3, signatures):
    chain = Deployed(web3, signatures)
    settle = chain.settle if signatures > 1 else lambda operators, agreed: chain.submit(operators, [agreed])
    first = measure(web3, f"{signatures} signatures", settle(chain.operators, vote(CLAIM)))
    correction = measure(web3, "its correction", settle(chain.operators, vote(CLAIM, 2)))
    assert chain.rounds(CLAIM) == 2
    assert (first[1], correction[1]) == (1, 1)
    assert first[0] <= 76_000
    # A correction also reads the round before it.
    assert correction[0] <= first[0] + 2_500


def test_a_verdict_in_a_batch_of_fifty_takes_at_most_35000_gas(web3):
    chain = Deployed(web3, 1)
    measure(web3, "deployment", chain.deployment)
    claims = [f"{CLAIM} {number}" for number in range(50)]
    gas, slots = measure(
        web3, "batch of 50", chain.submit(chain.operators, [vote(claim) for claim in claims])
    )
    assert [chain.rounds(claim) for claim in claims] == [1] * 50
    assert slots == 50
    assert gas <= 50 * 35_000


def test_three_separate_votes_take_one_slot_beside_the_request_and_the_verdict(web3):
    chain = Deployed(web3, 4)
    chain.send(chain.committee.request("An earlier request, which stays open.", 0, 0))
    measure(web3, "request", chain.send(chain.committee.request(CLAIM, 0, 0)))
    slots = []
    for number, operator in enumerate(chain.operators[:3], 1):
        assert chain.rounds(CLAIM) == 0
        slots.append(measure(web3, f"vote {number} of 3", chain.submit([operator], [vote(CLAIM, poll=1)]))[1])
    assert chain.rounds(CLAIM) == 1
    assert slots == [1, 0, 1]


def test_a_quorum_in_one_call_takes_only_the_slot_of_the_verdict(web3):
    chain = Deployed(web3, 4)
    chain.send(chain.committee.request(CLAIM, 0, 0))
    _, slots = measure(web3, "3 votes in one call", chain.settle(chain.operators[:3], vote(CLAIM, poll=1)))
    assert chain.rounds(CLAIM) == 1
    assert slots == 1


def test_the_settling_vote_of_the_largest_committee_is_within_the_documented_headroom(web3):
    chain = Deployed(web3, 31)
    chain.send(chain.committee.request(CLAIM, 0, 0), value=10**15)
    first, _ = measure(web3, "vote 1 of 21", chain.submit(chain.operators[:1], [vote(CLAIM, poll=1)]))
    chain.submit(chain.operators[1:20], [vote(CLAIM, poll=1)])
    last, _ = measure(web3, "vote 21 of 21", chain.submit(chain.operators[20:21], [vote(CLAIM, poll=1)]))
    assert chain.rounds(CLAIM) == 1
    assert last - first <= 200_000
