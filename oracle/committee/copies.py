"""Holds a site's copy of a round against the chain. Pure."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

from oracle.committee.checks import describe
from oracle.committee.findings import Check, Finding, failed, passed
from oracle.core.claim import keccak_hex
from oracle.core.settlement import Settlement

_FROM_LOGS = ("tx_hash", "votes", "tally")
_WORDS: dict[str, tuple[str, Callable[[Any], str] | None]] = {
    "chain_id": ("chain", str),
    "consumer": ("contract", str),
    "verdict": ("verdict", describe),
    "settled_at": ("time", lambda at: f"{at:%Y-%m-%d %H:%M:%S} UTC"),
    "block_number": ("block", str),
    "tx_hash": ("transaction", str),
    "votes": ("list of counted votes", None),
    "tally": ("table of votes", None),
}


def check_claim_text(text: str, query_hash: str) -> Finding:
    """The chain knows a claim only by the hash of its text."""
    if keccak_hex(text.encode(errors="replace")) == query_hash:
        return passed(Check.CLAIM, "The claim's text has the hash that the verdict is settled under.")
    return failed(Check.CLAIM, "The site's text of the claim is not the one that was settled.")


def differences(copy: Settlement, on_chain: Settlement) -> list[Finding]:
    """One failure for each field that differs. What stands only in logs is compared where both have it."""
    findings = []
    for name in (field.name for field in fields(Settlement) if field.compare):
        ours, theirs = getattr(copy, name), getattr(on_chain, name)
        if ours == theirs or (name in _FROM_LOGS and (on_chain.lacks_logs or not ours)):
            continue
        what, show = _WORDS.get(name, (name, str))
        how = f"is {show(ours)}, but the chain has {show(theirs)}" if show else "is not the chain's"
        findings.append(failed(Check.SETTLEMENT, f"The site's {what} for round {on_chain.round} {how}."))
    return findings


def may_have_come_late(settlement: Settlement) -> bool:
    """Whether a record that is in no vote can be that of an operator who voted after the quorum."""
    return settlement.tally is not None and any(seat.choice is None for seat in settlement.tally.seats)
