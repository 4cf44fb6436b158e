"""Writes to the ledger what the main job and the worker write."""

import datetime

from oracle.core.claim import Claim
from oracle.core.consensus import Verdict
from oracle.core.reply import Answer
from oracle.core.settlement import Settlement
from oracle.ledger.assertions import add_assertion
from oracle.ledger.schema import now
from oracle.ledger.verdicts import Verdicts


def days_ago(days):
    return now() - datetime.timedelta(days=days)


def settle(ledger, text, answer, *, round=1, confidence=90, rejected=False, at=None, record=None):
    claim = Claim(text)
    verdict = Verdict(Answer(answer), confidence, 3, rejected)
    settlement = Settlement(31337, "0xc0", claim.query_hash, round, verdict, at or now(), round, "0x7a")
    Verdicts(ledger).remember("chain", claim, settlement, record)


def post(ledger, source, author, text, at=None):
    with ledger.write() as connection:
        add_assertion(connection, source, author, Claim(text).query_hash, at or now())
