import shutil
from pathlib import Path

import pytest

from oracle.ledger.verdicts import record_path
from tests.fakes.rpc import answer
from tests.reality.world import LIAR, MILLI, NO, YES


@pytest.fixture
def bond(world, home):
    question = world.wrongly_answered()
    [sent] = world.run()[question]["bonds"]
    shutil.copy(record_path(home, sent["record_hash"]), "record.json")
    return sent


def test_a_bond_is_audited_by_its_transaction_with_no_key_or_ledger(world, bond, monkeypatch, tmp_path):
    assert "The bond is on “Yes”" in world.command("audit", bond["tx_hash"]).out
    world.node.on("eth_getLogs", answer([]), None)
    world.command("audit", bond["tx_hash"])

    monkeypatch.setenv("VERIFYME_HOME", str(tmp_path / "stranger"))
    monkeypatch.delenv("VERIFYME_PRIVATE_KEY")
    assert bond["record_hash"] in world.command("audit", bond["tx_hash"], code=2).err
    auditing = ("audit", bond["tx_hash"], "--record", "record.json")
    assert "could not see the question" in world.command(*auditing, code=75).out
    world.node.heal()
    assert "The audit passed." in world.command(*auditing).out
    Path("record.json").write_bytes(Path("record.json").read_bytes().replace(b"Sunday", b"Monday"))
    assert "The audit failed" in world.command(*auditing, code=1).out


def test_a_true_record_does_not_vouch_for_another_answer_or_question(world, bond):
    def audited(question, given, appended, code):
        data = f"0x77f325df{question.hex()}{given:064x}{0:064x}{appended}"
        sent = {"from": LIAR, "to": world.reality.address, "data": data, "value": hex(MILLI)}
        tx_hash = world.anvil.rpc("eth_sendTransaction", sent)
        world.anvil.mine()
        done = world.command("audit", tx_hash, code=code)
        return done.out + done.err

    record = bond["record_hash"][2:]
    assert "which the record does not conclude" in audited(world.ask(), NO, record, 1)
    assert "The chain asks otherwise" in audited(world.ask("Did England win?", "", "en"), YES, record, 1)
    assert "carries no record's hash" in audited(world.ask(), YES, "", 2)
