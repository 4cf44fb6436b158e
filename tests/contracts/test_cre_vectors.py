"""The CRE workflow's vectors under the Python rule. tests/peers/test_cre.py gives them to the workflow."""

import json

import pytest

from oracle.core.ballot import cast_ballot
from oracle.core.claim import Claim
from oracle.core.consensus import Reason, tally
from oracle.core.evidence import Passage
from oracle.core.reply import Reply
from oracle.core.report import encode_report
from tests.support import ROOT

VECTORS = json.loads((ROOT / "examples" / "cre" / "vectors.json").read_bytes())
PASSAGES = [Passage(text) for text in VECTORS["passages"]]


def ballot_of(reply):
    if isinstance(reply, int):
        return cast_ballot(Reply("judge", "openai", "model", error=f"HTTP {reply}", down=True), PASSAGES)
    text = reply if isinstance(reply, str) else json.dumps(reply)
    return cast_ballot(Reply("judge", "openai", "model", text), PASSAGES)


@pytest.mark.parametrize("case", VECTORS["cases"], ids=lambda case: case["name"])
def test_the_replies_give_the_verdict(case):
    verdict = tally([ballot_of(reply) for reply in case["replies"]])
    fields = {
        "answer": verdict.answer,
        "confidence": verdict.confidence,
        "modelCount": verdict.model_count,
        "rejected": verdict.rejected,
    }
    assert (None if verdict.reason is Reason.OUTAGE else fields) == case["verdict"]


def test_the_first_case_gives_the_report():
    verdict = tally([ballot_of(reply) for reply in VECTORS["cases"][0]["replies"]])
    report = encode_report(Claim(VECTORS["claim"]).query_hash, verdict, VECTORS["round"])
    assert "0x" + report.hex() == VECTORS["firstReport"]
