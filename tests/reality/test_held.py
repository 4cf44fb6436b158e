"""Bonds under `[approval] hold = "all"`."""

import pytest

from tests.reality.world import MILLI, NO, YES


@pytest.fixture
def held(world):
    world.sections = '[approval]\nhold = "all"\n'
    question = world.wrongly_answered()
    assert world.run()[question]["stage"] == "held"
    return question


def entries(world, *flags):
    return world.command("pending", "list", "--json", *flags).json()


def test_what_was_approved_is_exactly_what_is_sent(world, held):
    [entry], shown = entries(world), world.shown(held)
    assert (entry["answer"], entry["deadline"], world.our_bonds(held)) == ("Yes", shown["deadline"], [])
    assert "0.002 ETH" in world.command("pending", "list").out
    world.panel_says("No")
    world.wait(7200)
    world.command("pending", "approve", entry["id"])
    [bond] = world.run()[held]["bonds"]
    assert (world.standing(held), bond["record_hash"]) == ((YES, 2 * MILLI), shown["ours"]["record_hash"])
    assert bond["tx_hash"] in entries(world, "--past")[0]["note"]


def test_an_approval_does_not_cover_a_larger_bond(world, held):
    [first] = entries(world)
    world.command("pending", "approve", first["id"])
    world.answer(held, NO, 2 * MILLI)
    world.run()
    [second] = entries(world)
    assert (second["id"] != first["id"], world.our_bonds(held)) == (True, [])

    world.command("pending", "reject", second["id"])
    assert world.run()[held]["stage"] == "declined"
    world.sections = ""
    world.wait(7200)
    world.run()
    assert (world.our_bonds(held), entries(world)) == ([], [])


def test_a_held_bond_lapses_when_the_answer_becomes_final(world, held):
    [entry] = entries(world)
    world.wait()
    assert world.run()[held]["stage"] == "closed"
    assert entries(world, "--past")[0]["state"] == "lapsed"
    world.command("pending", "approve", entry["id"], code=2)
