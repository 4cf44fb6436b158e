import datetime
from concurrent.futures import ThreadPoolExecutor

import pytest

from oracle.core.approval import HoldPolicy, Kind, Proposal, Standing
from oracle.core.consensus import Reason, Verdict, rejection
from oracle.core.reply import Answer
from oracle.ledger.pending import PendingList
from oracle.ledger.schema import now


def bond(key, **more):
    return Proposal(key=key, kind=Kind.BOND, effect="Approving stakes it.", claim="Will it rain?", **more)


def test_of_many_decisions_at_once_one_counts_and_is_carried_out_once(either_ledger):
    entries = PendingList(either_ledger)
    entry = entries.add(bond("a", details={"Z": "\0", "A": "first"}, data={"wei": 10**20}))
    assert entries.add(bond("a")) == entry
    assert (list(entry.details), entry.data) == (["Z", "A"], {"wei": 10**20})
    assert (entries.count_waiting(), entries.to_carry_out()) == ({Kind.BOND: 1}, [])

    states = [Standing.APPROVED, Standing.REJECTED] * 3
    with ThreadPoolExecutor(6) as pool:
        counted = list(pool.map(lambda n: entries.decide(entry.id, states[n], f"user {n}"), range(6)))
        [decided] = entries.to_carry_out(Kind.BOND)
        closed = list(pool.map(lambda _: entries.close("a", "Done."), range(6)))

    assert sum(counted) == sum(closed) == 1
    assert (decided.state, decided.decided_by) == (states[counted.index(True)], f"user {counted.index(True)}")
    assert [(past.state, past.note) for past in entries.past()] == [(decided.state, "Done.")]
    assert entries.waiting() == entries.to_carry_out() == []


def test_nothing_is_decided_after_its_deadline_or_once_it_is_withdrawn(either_ledger):
    entries, minute = PendingList(either_ledger), datetime.timedelta(minutes=1)
    late, moot = entries.add(bond("late", deadline=now() - minute)), entries.add(bond("moot"))
    timely = entries.add(bond("timely", deadline=now() + minute))
    entries.close("moot", "Another answered.")

    assert (entries.waiting(), entries.to_carry_out()) == ([timely], [late])
    assert not any(entries.decide(entry.id, Standing.APPROVED, "ann") for entry in (late, moot))
    entries.close("late", "Too late.")
    assert (entries.get(late.id).state, entries.get(moot.id).state) == ("lapsed", "withdrawn")


@pytest.mark.parametrize(
    ("narrowed", "held"),
    [
        ({}, "sure split unsure rejected ruling none"),
        ({"below_confidence": 80}, "unsure rejected"),
        ({"not_unanimous": True}, "split rejected"),
        ({"below_confidence": 80, "not_unanimous": True}, "split unsure rejected"),
    ],
)
def test_a_policy_can_hold_only_what_is_doubtful(narrowed, held):
    verdicts = {
        "sure": Verdict(Answer.TRUE, 80, 3),
        "split": Verdict(Answer.TRUE, 95, 2),
        "unsure": Verdict(Answer.TRUE, 79, 3),
        "rejected": rejection(Reason.NO_MAJORITY),
        "ruling": Verdict(Answer.FALSE, 100, 0),
        "none": None,
    }
    policy = HoldPolicy("replies", **narrowed)
    assert [name for name, verdict in verdicts.items() if policy.holds_reply(verdict, 3)] == held.split()
    assert not policy.holds_signing(verdicts["rejected"], 3)
    assert not HoldPolicy("none", **narrowed).holds_reply(verdicts["rejected"], 3)
