"""Each bond is sent once, through crashes, reorganisations and nodes that fail."""

import itertools
import signal
import threading

from tests.fakes.rpc import after, answer, before, lose_answer, refuse
from tests.reality.world import LIAR, MILLI, NO, STRANGER, US, YES
from tests.worker.launcher import wait_until

WON = MILLI - MILLI // 40


def test_a_kill_before_each_write_doubles_no_bond_and_loses_no_winnings(world, launcher):
    world.run()
    for first_write in itertools.count(1):
        question = world.wrongly_answered()
        kills = [world.start(launcher, "run", "--once", die_at=first_write).wait().code]
        world.run()
        assert world.our_bonds(question) == [2 * MILLI]
        world.wait()
        kills.append(world.start(launcher, "run", "--once", die_at=first_write).wait().code)
        totals = world.run()["run"]["questions"]
        assert (totals["won_wei"], totals["at_risk_wei"]) == (first_write * WON, 0)
        if kills == [0, 0]:
            break
        assert set(kills) <= {0, -signal.SIGKILL}
    assert first_write > 8
    assert (world.held_by_contract(), world.anvil.nonce(US)) == (first_write * MILLI // 40, 2 * first_write)


def test_a_kill_as_the_bond_is_broadcast_leaves_one_transaction_to_wait_for(world, launcher):
    question, started = world.wrongly_answered(), []
    world.anvil.rpc("evm_setAutomine", False)
    world.node.on("eth_sendRawTransaction", after(lambda: started[0].signal(signal.SIGKILL)))
    started.append(world.start(launcher, "run", "--once"))
    assert started[0].wait().code == -signal.SIGKILL

    world.chain_keys = 'confirm_timeout = "0.1s"'
    assert world.run(code=75)["run"]["questions"]["at_risk_wei"] == 2 * MILLI
    world.anvil.mine()
    assert world.run()[question]["stage"] == "bonded"
    assert (world.our_bonds(question), world.anvil.nonce(US), world.researched) == ([2 * MILLI], 1, 1)


def test_a_bond_that_a_reorganisation_removes_goes_out_again_as_the_same_transaction(world):
    question = world.wrongly_answered()
    fork = world.anvil.rpc("evm_snapshot")
    world.node.on("eth_sendRawTransaction", lose_answer)
    bonds = world.run()[question]["bonds"]
    world.anvil.rpc("evm_revert", fork)
    world.anvil.mine(3)
    assert world.our_bonds(question) == []
    world.run()
    assert (world.our_bonds(question), world.shown(question)["bonds"]) == ([2 * MILLI], bonds)

    world.wait()
    fork = world.anvil.rpc("evm_snapshot")
    world.run()
    world.anvil.rpc("evm_revert", fork)
    world.anvil.mine(3)
    assert world.run()["run"]["questions"]["won_wei"] == WON
    assert world.held_by_contract() == MILLI // 40


def test_a_bond_whose_place_a_reorganisation_gave_to_another_no_longer_counts(world):
    question = world.wrongly_answered()
    fork = world.anvil.rpc("evm_snapshot")
    world.run()
    world.anvil.rpc("evm_revert", fork)
    world.answer(question, YES, 2 * MILLI, by=STRANGER)
    world.run(code=75)
    totals = world.run()["run"]["questions"]
    assert (totals["stages"], totals["at_risk_wei"], world.our_bonds(question)) == ({"agreed": 1}, 0, [])


def test_an_answer_that_gets_in_first_is_researched_before_we_bond(world):
    question, once = world.wrongly_answered(), threading.Lock()
    honest = world.judges[0].script

    def outbid_meanwhile(asked):
        if once.acquire(blocking=False):
            world.answer(question, NO, 2 * MILLI)
        return honest(asked)

    world.judges[0].script = outbid_meanwhile
    world.node.on("eth_estimateGas", before(lambda: world.answer(question, NO, 4 * MILLI)))
    world.run()
    assert (world.our_bonds(question), world.researched) == ([8 * MILLI], 3)


def test_winnings_are_collected_from_stored_logs_once_the_node_has_dropped_them(world):
    question = world.wrongly_answered()
    world.run()
    world.wait()
    world.node.on("eth_getLogs", answer([]), None)
    assert world.run()[question]["won_wei"] == WON


def test_a_log_that_the_node_hid_is_named_and_fetched_later(world):
    question = world.wrongly_answered()
    world.run()
    world.node.on("eth_getLogs", answer([]), None)
    world.answer(question, NO, 4 * MILLI)
    world.anvil.mine(40)
    world.run()
    assert world.standing(question) == (YES, 8 * MILLI)
    world.wait()
    assert "takes the log of every answer" in world.run(code=75)["run"]["errors"][0]
    world.node.heal()
    assert world.run()[question]["stage"] == "won"


def test_winnings_that_another_claimed_for_us_are_withdrawn(world):
    question = world.wrongly_answered()
    first_hash = world.reality.read("getHistoryHash(bytes32)", question).to_bytes(32)
    world.run()
    world.wait()
    history = ([first_hash, bytes(32)], [US, LIAR], [2 * MILLI, MILLI], [YES.to_bytes(32), bytes(32)])
    world.reality.send(
        STRANGER, "claimWinnings(bytes32,bytes32[],address[],uint256[],bytes32[])", question, *history
    )
    assert (world.run()[question]["won_wei"], world.held_by_contract()) == (WON, MILLI // 40)


def test_a_node_that_limits_its_searches_is_asked_in_parts_and_a_refusal_skips_nothing(world):
    world.anvil.mine(20)
    question = world.wrongly_answered()
    world.node.on("eth_getLogs", refuse("pruned"), None)
    assert "will not give reality.eth's logs" in world.run(code=75)["run"]["errors"][0]
    world.node.heal()

    def narrow(proxy, call):
        [wanted] = call["params"]
        is_wide = int(wanted["toBlock"], 16) - int(wanted["fromBlock"], 16) >= 10
        return refuse("block range is too wide")(proxy, call) if is_wide else proxy.forward(call)

    world.node.on("eth_getLogs", narrow, None)
    assert world.run()[question]["stage"] == "bonded"


def test_two_workers_on_postgres_bond_once_and_follow_the_dispute_as_it_goes(world, launcher, postgres_url):
    world.sections, world.chain_keys = f'[ledger]\nurl = "{postgres_url}"\n', 'poll = "0.2s"'
    workers = [world.start(launcher, "run") for _ in range(2)]
    question = world.wrongly_answered()
    wait_until(lambda: world.our_bonds(question), 60)
    world.answer(question, NO, 16 * MILLI)
    wait_until(lambda: world.alerts, 60)
    for worker in workers:
        worker.signal(signal.SIGTERM)
    assert [worker.wait().code for worker in workers] == [0, 0]
    assert (world.our_bonds(question), world.researched, len(world.alerts)) == ([2 * MILLI], 2, 1)
