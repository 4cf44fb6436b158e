"""A correction that three of four operators sign, and a stranger relays within the cooldown."""

import json
from pathlib import Path

from tests.committee.network import WINDOW, Network
from tests.samples import CLAIM


def test_three_of_four_correct_a_verdict_without_waiting_for_the_cooldown(tmp_path, as_user):
    with Network(tmp_path, 4, cooldown=10 * WINDOW) as network:
        network.ask()
        network.serve(0, 1, 2, 0)

        def sign(seat, answer="FALSE"):
            arguments = ("correct", CLAIM.text, "--answer", answer, "--note", "It is nine.", "--json")
            return as_user(network.operators[seat], *arguments).json()[0]["signature_path"]

        def refusal(*files):
            result = as_user(network.asker, "committee", "relay", *files)
            assert (result.code, network.verdict().round) == (2, 1)
            return result.err

        stale, dissent = sign(3), sign(1, "UNVERIFIABLE")
        network.wait(WINDOW + 60)
        network.anvil.mine()
        assert "older than the voting window" in refusal(stale)
        first, second, dissent = sign(0), sign(2), sign(1, "UNVERIFIABLE")
        assert "have 2 for FALSE, 1 for UNVERIFIABLE" in refusal(first, second, second, dissent)
        fields = json.loads(Path(dissent).read_text())
        for change, why in (
            ({"choice": 2}, "changed after it was signed"),
            ({"signature": "0x" + "ff" * 64 + "1b"}, "changed after it was signed"),
            ({"round": 3}, "different claims, rounds or chains"),
            ({"round": "soon"}, "not a signed correction"),
            ({"format": 2}, "Upgrade VerifyMe"),
        ):
            Path("altered.json").write_text(json.dumps(fields | change))
            assert why in refusal(first, second, "altered.json")

        files = (first, second, dissent, sign(3))
        for _ in range(2):
            relayed = as_user(network.asker, "committee", "relay", *files)
            assert (relayed.code, "a ruling by 3 operators" in relayed.out) == (0, True), relayed.err
        verdict = network.verdict()
        assert (verdict.round, verdict.verdict.answer, verdict.is_ruling) == (2, "FALSE", True)
        assert [len(network.operators[0].serve().settled) for _ in range(2)] == [1, 0]
        assert as_user(network.operators[0], "audit", CLAIM.text).code == 0
        assert [len(operator.claims_judged) for operator in network.operators] == [1, 1, 1, 0]
