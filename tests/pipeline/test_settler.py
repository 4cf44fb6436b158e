from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from oracle.core.errors import InputError, OutageError, UnaffordableError
from oracle.pipeline.settler import Settler


class PickyChain:
    """Settles a vote as its name in capitals. The wallet covers `most` votes at once, and `funds` in all."""

    def __init__(self, most=100, funds=100, is_down=False):
        self.batches, self._most, self._funds, self._is_down = [], most, funds, is_down

    def settle(self, votes):
        names = [vote.claim.query_hash for vote in votes]
        self.batches.append(names)
        if self._is_down:
            raise OutageError("The node is down.")
        if "bad" in names:
            raise InputError("A bad vote.")
        if len(names) > min(self._most, self._funds):
            raise UnaffordableError("Too little.")
        self._funds -= len(names)
        return [name.upper() for name in names]


def vote(name):
    return SimpleNamespace(claim=SimpleNamespace(query_hash=name))


def settle_together(chain, names):
    settler = Settler(chain)
    with ExitStack() as expected:
        for name in names:
            expected.enter_context(settler.expecting(name, linger_seconds=200))
        results = [settler.submit(vote(name)) for name in names]
        return [type(result.exception()) if result.exception() else result.result() for result in results]


def test_votes_that_are_expected_go_together_and_each_caller_gets_its_own_result():
    chain = PickyChain()
    assert settle_together(chain, ["a", "b", "c"]) == ["A", "B", "C"]
    assert chain.batches == [["a", "b", "c"]]


def test_scarce_funds_go_to_the_job_that_began_first():
    settler = Settler(PickyChain(funds=1))
    with settler.expecting("first", 200), settler.expecting("second", 200):
        second, first = settler.submit(vote("second")), settler.submit(vote("first"))
        assert (first.result(), type(second.exception())) == ("FIRST", UnaffordableError)


def test_a_transaction_waits_no_longer_for_a_vote_that_will_not_come():
    settler = Settler(PickyChain())
    with settler.expecting("never", linger_seconds=10_000):
        result = settler.submit(vote("a"))
    assert result.result() == "A"


@pytest.mark.parametrize(
    ("chain", "names", "results", "tries"),
    [
        (PickyChain(), ["a", "bad", "c"], ["A", InputError, "C"], 5),
        (PickyChain(most=2), list("abcd"), list("ABCD"), 3),
        (PickyChain(funds=2), list("abcdefgh"), ["A", "B", *[UnaffordableError] * 6], 5),
        (PickyChain(is_down=True), list("abcd"), [OutageError] * 4, 1),
    ],
    ids=["one bad vote", "a small wallet", "a wallet that runs out", "an outage"],
)
def test_a_failed_batch_settles_all_that_can_be_settled(chain, names, results, tries):
    assert settle_together(chain, names) == results
    assert len(chain.batches) == tries
