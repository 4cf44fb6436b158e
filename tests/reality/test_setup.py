import pytest

from scripts.market_contracts import Deployed, published
from tests.reality.world import OWNER, STRANGER


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (None, "no reality.eth contract of version 3.0 or 3.2"),
        ("RealityETH-2.1", "no reality.eth contract of version 3.0 or 3.2"),
        ("RealityETH-4.0", "no reality.eth contract of version 3.0 or 3.2"),
        ("RealityETH_ERC20-3.2", "takes its bonds in a token"),
    ],
)
def test_another_contract_is_refused_at_the_start(world, name, message):
    other = Deployed.create(world.anvil.rpc, OWNER, published(name)).address if name else STRANGER
    world.settings["address"] = other
    assert message in world.command("run", "--once", code=2).err


def test_by_default_questions_are_followed_from_the_first_start(world):
    del world.settings["from_block"]
    earlier = world.wrongly_answered()
    world.run()
    later = world.wrongly_answered()
    assert set(world.run()) == {later, "run"}
    world.settings["from_block"] = 0
    assert set(world.run()) == {earlier, "run"}


def test_the_doctor_and_status_need_no_deployment(world):
    world.panel_says("TRUE")
    assert f"reality.eth at {world.reality.address}" in world.command("doctor").out
    assert world.command("status", "--json").json()[0]["wallet"]["balance_wei"] > 0
