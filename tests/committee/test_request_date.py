"""Judges hear when a request was made, and its verdict serves later askers all the same."""

import datetime

from oracle.core.job import Job
from tests.samples import CLAIM


def test_a_request_reaches_the_judges_with_its_day(deploy):
    network = deploy(1)
    [operator] = network.operators
    network.wait(3 * 86400)
    network.ask()
    day = datetime.datetime.fromtimestamp(network.now(), datetime.UTC).date()
    operator.serve()
    assert f"requested on {day}." in operator.judge.asked[0].user

    standing = operator.pipeline.check(Job(CLAIM))
    assert (standing.reused, standing.record.claim.requested, standing.record.claim.date) == (True, day, None)
