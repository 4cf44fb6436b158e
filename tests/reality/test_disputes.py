"""Whole disputes, against reality.eth's published bytecode."""

import pytest
from eth_utils import keccak

from tests.fakes.models import Status, vote
from tests.reality.world import ASKER, FACT, INVALID, LIAR, MILLI, NO, STRANGER, TOO_SOON, US, YES

BURNT = MILLI // 40


@pytest.mark.parametrize("world", ["3.0", "3.2"], indirect=True)
def test_a_wrong_answer_is_outbid_and_the_bond_is_won(world):
    question = world.wrongly_answered()
    told = world.run()
    assert (told[question]["stage"], told["run"]["questions"]["at_risk_wei"]) == ("bonded", 2 * MILLI)
    assert world.standing(question) == (YES, 2 * MILLI)
    [bond] = told[question]["bonds"]
    calldata = bytes.fromhex(world.anvil.rpc("eth_getTransactionByHash", bond["tx_hash"])["input"][2:])
    assert (int.from_bytes(calldata[68:100]), f"0x{calldata[100:].hex()}") == (MILLI, bond["record_hash"])
    assert question not in world.run()

    world.wait()
    won = world.run()[question]
    assert (won["stage"], won["won_wei"], won["at_risk_wei"]) == ("won", MILLI - BURNT, 0)
    assert (world.held_by_contract(), world.researched, world.alerts) == (BURNT, 1, [])
    assert "0.000975 ETH won" in world.telegram.messages[-1]


def test_a_rich_liar_drives_us_to_the_cap_and_a_person_is_told_in_time(world):
    question = world.wrongly_answered()
    for liars_bond in (4, 16):
        world.run()
        world.answer(question, NO, liars_bond * MILLI)
    told = world.run()
    assert (world.our_bonds(question), world.researched) == ([2 * MILLI, 8 * MILLI], 3)
    assert (told[question]["stage"], told["run"]["status"]) == ("disputed", "ok")
    [alert] = world.alerts
    deadline = told[question]["deadline"][:16].replace("T", " ")
    for part in ("reality.max_bond_eth", deadline, FACT, "answer with 0.032 ETH", world.arbitrator.address):
        assert part in alert

    assert world.run()["run"]["questions"]["stages"] == {"disputed": 1}
    assert len(world.alerts) == 1
    world.wait(19 * 3600)
    world.run()
    assert "Last call" in world.alerts[1]

    world.settings["max_bond_eth"] = 0.05
    world.run()
    assert (world.standing(question), world.researched) == ((YES, 32 * MILLI), 4)


def test_an_arbitrator_rules_against_us_and_the_loss_counts_until_it_is_cleared(world):
    world.settings["max_at_risk_eth"] = 0.003
    question = world.wrongly_answered()
    world.run()
    world.request_arbitration(question)
    world.wait()
    assert world.run()[question]["stage"] == "arbitration"
    world.rule(question, NO)
    lost = world.run()[question]
    assert (lost["stage"], lost["lost_wei"], lost["standing_answer"]) == ("lost", 2 * MILLI, "No")
    assert ["gone to arbitration" in world.alerts[0], "We lost a bond" in world.alerts[1]] == [True, True]
    assert "0.002 ETH lost" in world.command("status").out

    second = world.wrongly_answered()
    assert "reality.max_at_risk_eth" in world.run()[second]["why"]
    assert "Nothing is lost" in world.command("questions", "clear", second.hex(), code=2).err
    world.command("questions", "clear", f"0x{question.hex()[:10]}")
    assert world.run()["run"]["questions"]["lost_wei"] == 2 * MILLI
    assert world.our_bonds(second) == [2 * MILLI]


def test_a_question_is_answered_too_soon_and_reopened(world):
    world.settings |= {"mode": "answer", "askers": [ASKER]}
    world.panel_says("TOO_EARLY")
    question = world.ask(bounty=5 * MILLI)
    assert (world.run()[question]["stage"], world.our_bonds(question)) == ("undecided", [])
    world.answer(question, YES)
    world.run()
    assert world.standing(question) == (TOO_SOON, 2 * MILLI)
    world.wait()
    assert world.run()[question]["won_wei"] == MILLI - BURNT

    world.panel_says("Yes")
    reopened = world.reopen(question)
    assert world.run()[reopened]["reopens"] == f"0x{question.hex()}"
    world.wait()
    assert world.run()[reopened]["won_wei"] == 5 * MILLI
    assert world.reality.read("resultForOnceSettled(bytes32)", question) == YES


def test_watch_mode_alerts_with_the_deadline_and_the_evidence_and_signs_nothing(world):
    world.settings = {name: world.settings[name] for name in ("address", "from_block", "arbitrators")}
    wrong, right, unanswered = world.wrongly_answered(), world.answer(world.ask(), YES), world.ask()
    nonce, told = world.anvil.nonce(US), world.run()
    assert [told[one]["stage"] for one in (wrong, right, unanswered)] == ["disputed", "agreed", "unanswered"]
    [alert] = world.alerts
    assert all(part in alert for part in (wrong.hex(), "Standing: No", "Ours: Yes", "Deadline: ", FACT))
    assert world.anvil.nonce(US) == nonce


def test_a_question_is_researched_when_it_opens_and_answered_with_the_least_bond(world):
    world.settings |= {"mode": "answer", "askers": [ASKER]}
    question = world.ask(opens_at=world.now() + 3600, min_bond=3 * MILLI)
    dear = world.ask(min_bond=20 * MILLI)
    world.ask(asker=STRANGER), world.wrongly_answered(arbitrator=STRANGER)
    told = world.run()
    assert (told[question]["stage"], told[dear]["stage"], world.researched) == ("not_open", "over_cap", 1)
    assert (len(told), told["run"]["questions"]["left_alone"]) == (3, 2)
    world.wait(3600)
    world.run()
    assert world.standing(question) == (YES, 3 * MILLI)


def test_when_outbid_it_researches_afresh_and_gives_way_if_the_panel_does(world):
    question = world.wrongly_answered()
    world.run()
    world.answer(question, NO, 4 * MILLI)
    world.panel_says("No")
    assert (world.run()[question]["stage"], world.our_bonds(question)) == ("agreed", [2 * MILLI])
    assert "about to be lost" in world.alerts[0]


def test_a_split_panel_bonds_nothing_until_a_later_look_is_unanimous(world):
    world.judges[2].script = vote("No", 95)
    question = world.wrongly_answered()
    assert world.run()[question]["why"] == "The panel is not unanimous."
    world.panel_says("Yes")
    world.run()
    assert (world.our_bonds(question), world.researched) == ([], 1)
    world.wait(601)
    world.run()
    assert world.our_bonds(question) == [2 * MILLI]


def test_an_outage_is_no_answer_and_is_told_where_a_bond_hangs_on_it(world):
    question = world.wrongly_answered()
    world.run()
    world.answer(question, NO, 4 * MILLI)
    for judge in world.judges:
        judge.script = Status(401)
    assert world.run(code=75)[question]["stage"] == "disputed"
    assert "were down" in world.alerts[0]
    world.panel_says("Yes")
    world.run()
    assert world.our_bonds(question) == [2 * MILLI, 8 * MILLI]


def test_an_empty_wallet_is_told_to_a_person(world):
    world.anvil.rpc("anvil_setBalance", US, hex(MILLI))
    question = world.wrongly_answered()
    told = world.run(code=75)
    assert (told[question]["stage"], told[question]["bonds"]) == ("disputed", [])
    assert any("Send it some ETH" in alert and "Deadline" in alert for alert in world.alerts)


def test_commitments_are_part_of_the_history_that_collects_the_winnings(world):
    question = world.wrongly_answered()
    world.run()
    commit = "submitAnswerCommitment(bytes32,bytes32,uint256,address)"
    world.reality.send(STRANGER, commit, question, keccak(b"never revealed"), 0, STRANGER, wei=4 * MILLI)
    world.reality.send(LIAR, commit, question, keccak(bytes(32) + (7).to_bytes(32)), 0, LIAR, wei=8 * MILLI)
    world.settings["max_bond_eth"] = 0.1
    assert (world.run()[question]["stage"], world.researched) == ("bonded", 1)
    reveal = "submitAnswerReveal(bytes32,bytes32,uint256,uint256)"
    world.reality.send(LIAR, reveal, question, bytes(32), 7, 8 * MILLI)
    world.run()
    world.wait()
    assert world.run()[question]["won_wei"] == 13 * MILLI - 15 * BURNT
    assert world.held_by_contract() == 15 * BURNT


def test_every_served_type_is_answered_and_the_others_are_reported(world):
    custom = world.new_template('{"title": "Did %s win the Harbour Cup?", "type": "bool", "terms": "%s"}')
    world.settings |= {"mode": "answer", "askers": [ASKER]}
    cases = [
        (2, ("Who won the Harbour Cup final?", '"England","Spain"', "", "en"), "Spain", 1),
        (1, ("How many goals had the Harbour Cup final?", "", "en"), "2.5", 25 * 10**17),
        (4, ("When was the Harbour Cup final?", "", "en"), "2024-07-14", 1720915200),
        (0, ("Was the Harbour Cup final beautiful?", "", "en"), "INVALID", INVALID),
        (custom, ("England", "Penalties count."), "No", NO),
    ]
    said = {parameters[0]: answer for _, parameters, answer, _ in cases}
    for judge in world.judges:
        judge.script = lambda asked: vote(said.get(asked.blocks("question")[0], "No"), 95)(asked)
    questions = [world.ask(*parameters, template=template) for template, parameters, *_ in cases]
    several = world.ask("Who played?", '"England","Spain"', "", "en", template=3)
    told = world.run()
    assert [world.standing(question) for question in questions] == [(case[3], 1) for case in cases]
    assert ["terms: Penalties count."] in [asked.blocks("rules") for asked in world.judges[0].asked]
    assert (told[several]["stage"], "multiple-select" in told[several]["why"]) == ("unserved", True)


def test_spam_uses_up_only_the_days_research_and_the_largest_bond_comes_first(world):
    world.settings["max_daily_research"] = 1
    small, large = world.answer(world.ask(), NO, 1), world.wrongly_answered()
    told = world.run()
    assert (told[small]["stage"], told[large]["stage"]) == ("waiting", "bonded")
    assert "go unchecked" in world.alerts[0]
    world.answer(large, NO, 4 * MILLI)
    world.run()
    assert world.standing(large) == (YES, 8 * MILLI)
