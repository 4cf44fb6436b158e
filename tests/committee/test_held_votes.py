"""A vote that waits for a person, against its poll's deadline."""

import datetime

from oracle.core.claim import Claim
from oracle.core.request import Status
from tests.committee.network import WINDOW
from tests.fakes.models import vote
from tests.samples import CLAIM


def test_a_held_vote_counts_once_approved_and_lapses_with_its_poll(network, as_user):
    holder, late = network.operators[0], Claim("The Danube has ten countries, late.")
    holder.configure("[approval]\nhold = 'all'\n")
    approved, lapsing = network.ask(), network.ask(late)
    network.serve(1, 2)
    for _ in range(2):
        result = as_user(holder, "run", "--once")
        assert (result.code, "2 votes wait for a decision" in result.out) == (0, True), result.out
    entries = {entry["claim"]: entry for entry in as_user(holder, "pending", "list", "--json").json()}
    deadline = datetime.datetime.fromisoformat(entries[CLAIM.text]["deadline"])
    assert (deadline.timestamp(), network.verdict()) == (network.request(approved).deadline, None)
    assert f"{deadline:%H:%M} UTC" in as_user(holder, "pending", "list").out

    holder.judge.script = vote("FALSE")
    as_user(holder, "pending", "approve", entries[CLAIM.text]["id"])
    as_user(holder, "run", "--once")
    assert network.verdict().tally.seats[0].record_hash == entries[CLAIM.text]["record_hash"]

    network.wait(WINDOW + 1)
    as_user(holder, "run", "--once")
    assert (network.request(lapsing).status, len(holder.claims_judged)) == (Status.EXPIRED, 2)
    refused = as_user(holder, "pending", "approve", entries[late.text]["id"])
    assert (refused.code, "It lapsed" in refused.err) == (2, True)
