import datetime
from dataclasses import replace

import pytest

from oracle.core.claim import Claim
from oracle.core.consensus import Rules
from oracle.core.correction import Correction
from oracle.core.evidence import Evidence, Passage
from oracle.core.job import Job, Judgement
from oracle.core.next_step import (
    AskCommittee,
    JudgeFor,
    OnChain,
    Resume,
    Reuse,
    SettleFirst,
    Stored,
    Void,
    next_step,
)
from oracle.core.post import Post
from oracle.core.record import build_record
from oracle.core.reply import Answer, Prompt
from oracle.core.request import Asked
from oracle.core.settlement import Settlement
from tests.samples import CLAIM, NOON, record

TRUE, UNSURE = record(("TRUE",) * 3), record(("UNVERIFIABLE",) * 3)
FIRST, SECOND, ANOTHERS = Judgement(TRUE, 1), Judgement(TRUE, 2), Judgement(UNSURE, 1)
FIRM, NOT_FIRM = (Settlement(1, "0x", CLAIM.query_hash, 1, r.verdict, NOON, 1, "0x") for r in (TRUE, UNSURE))

EMPTY = OnChain(votes_expire_before=NOON - datetime.timedelta(hours=1))
LATER = OnChain(votes_expire_before=NOON + datetime.timedelta(hours=1))
STANDS = replace(EMPTY, standing=FIRM, record=TRUE)
OTHERS_ROUND = replace(STANDS, record=None)
UNDECIDED = replace(EMPTY, standing=NOT_FIRM, record=UNSURE)
QUORUM = replace(EMPTY, needs_quorum=True)

PLAIN, AGAIN = Job(CLAIM), Job(CLAIM, again=True)
SAME_EVIDENCE = Job(CLAIM, TRUE.evidence.passages)
NEW_EVIDENCE = Job(CLAIM, (Passage("Something new."),))
DATED = Job(Claim(CLAIM.text, datetime.date(2020, 1, 1)))

RULE = Correction("The source was wrong.", NOON, Answer.UNVERIFIABLE)
PINNED = Correction("The source was wrong.", NOON, sources=(TRUE.evidence.passages[0].url,))
RULING = build_record(CLAIM, Evidence(), Prompt("", ""), (), Rules(), NOON, correction=RULE)
RETRACTED = replace(FIRM, verdict=RULING.verdict)
RULED = replace(EMPTY, standing=RETRACTED, record=RULING)
CORRECTED = replace(STANDS, record=replace(TRUE, correction=PINNED))
SIGNED = Judgement(RULING, 2)

CASES = {
    "a correction is not settled yet": (PLAIN, Stored(correction=RULE), STANDS, JudgeFor(2)),
    "a retraction stands": (PLAIN, Stored(correction=RULE), RULED, Reuse(RETRACTED)),
    "a ruling outlasts again": (AGAIN, Stored(correction=RULE), RULED, Reuse(RETRACTED)),
    "and other evidence": (NEW_EVIDENCE, Stored(correction=RULE), RULED, Reuse(RETRACTED)),
    "a committee can be asked again": (
        AGAIN,
        Stored(correction=RULE),
        replace(RULED, needs_quorum=True),
        AskCommittee(Asked(2)),
    ),
    "it stands on the pinned evidence": (PLAIN, Stored(correction=PINNED), CORRECTED, Reuse(FIRM)),
    "the correction was lifted": (PLAIN, Stored(), CORRECTED, JudgeFor(2)),
    "a vote from before the correction": (PLAIN, Stored(None, FIRST, None, RULE), EMPTY, Void(FIRST)),
    "a correction waits for signatures": (
        PLAIN,
        Stored(None, SIGNED, None, RULE),
        replace(STANDS, needs_quorum=True),
        Reuse(FIRM),
    ),
    "a new claim": (PLAIN, Stored(), EMPTY, JudgeFor(1)),
    "a firm verdict stands": (PLAIN, Stored(), STANDS, Reuse(FIRM)),
    "it stands on the same evidence": (SAME_EVIDENCE, Stored(), STANDS, Reuse(FIRM)),
    "it stands on other evidence": (NEW_EVIDENCE, Stored(), STANDS, JudgeFor(2)),
    "it stands for another date": (DATED, Stored(), STANDS, JudgeFor(2)),
    "a post's date is no news": (replace(DATED, post=Post("1")), Stored(), STANDS, Reuse(FIRM)),
    "others settled it": (PLAIN, Stored(), OTHERS_ROUND, Reuse(FIRM)),
    "others settled it on unknown evidence": (SAME_EVIDENCE, Stored(), OTHERS_ROUND, JudgeFor(2)),
    "again": (AGAIN, Stored(), STANDS, JudgeFor(2)),
    "an abstention is judged anew": (PLAIN, Stored(), UNDECIDED, JudgeFor(2)),
    "but not by the job that made it": (PLAIN, Stored(ANOTHERS), UNDECIDED, Resume(ANOTHERS)),
    "again holds once for a key": (AGAIN, Stored(FIRST), STANDS, Resume(FIRST)),
    "killed before the transaction": (PLAIN, Stored(FIRST, FIRST), EMPTY, Resume(FIRST)),
    "killed after the transaction": (PLAIN, Stored(FIRST, FIRST), STANDS, SettleFirst(FIRST)),
    "killed with no key": (AGAIN, Stored(open_vote=FIRST), EMPTY, Resume(FIRST)),
    "an open vote on other evidence": (NEW_EVIDENCE, Stored(open_vote=FIRST), EMPTY, SettleFirst(FIRST)),
    "another job's open vote": (PLAIN, Stored(FIRST, ANOTHERS), EMPTY, SettleFirst(ANOTHERS)),
    "an old vote": (PLAIN, Stored(FIRST, FIRST), LATER, Void(FIRST)),
    "an old vote that is settled": (AGAIN, Stored(FIRST), replace(LATER, standing=FIRM), Resume(FIRST)),
    "the round before is gone": (PLAIN, Stored(open_vote=SECOND), EMPTY, Void(SECOND)),
    "the committee grew": (PLAIN, Stored(FIRST, FIRST), QUORUM, Void(FIRST)),
    "it takes a quorum": (PLAIN, Stored(), QUORUM, AskCommittee(Asked(1))),
    "a quorum's verdict stands": (PLAIN, Stored(), replace(STANDS, needs_quorum=True), Reuse(FIRM)),
    "it has asked already": (PLAIN, Stored(asked=Asked(1, 7)), STANDS, AskCommittee(Asked(1, 7))),
}


@pytest.mark.parametrize(("job", "stored", "chain", "step"), CASES.values(), ids=CASES)
def test_the_next_step(job, stored, chain, step):
    given = None if job.given is None else Evidence(job.given)
    assert next_step(job, given, stored, chain) == step
