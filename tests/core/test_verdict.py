import json
import math
from fractions import Fraction

import pytest
import rfc8785
from eth_utils import keccak
from hypothesis import given
from hypothesis import strategies as st

from oracle.core.ballot import Ballot, cast_ballot
from oracle.core.claim import Claim
from oracle.core.consensus import Reason, Rules, Verdict, decide, rejection, tally
from oracle.core.errors import InputError, NewerFormatError
from oracle.core.evidence import Evidence, Passage, Search
from oracle.core.record import parse_record
from oracle.core.reply import Answer
from oracle.core.report import encode_report
from tests import samples

TRUE, FALSE, UNSURE = (Ballot("judge", answer, 80) for answer in Answer)
DOWN = Ballot("judge", None, error="503", down=True)
GARBLED = Ballot("judge", None, error="no JSON")

answered = st.builds(Ballot, st.just("judge"), st.sampled_from(Answer), st.integers(0, 100))
panels = st.lists(answered | st.sampled_from([DOWN, GARBLED]), min_size=1, max_size=7)


@given(panels, st.randoms())
def test_the_order_of_ballots_does_not_matter(ballots, random):
    assert tally(random.sample(ballots, len(ballots))) == tally(ballots)


@given(panels)
def test_a_verdict_has_most_of_the_panel_behind_it_and_their_mean_confidence(ballots):
    verdict = tally(ballots)
    sides = {answer: [b.confidence for b in ballots if b.answer is answer] for answer in Answer}
    winners = [answer for answer, side in sides.items() if len(side) >= 2 and 2 * len(side) > len(ballots)]
    if winners:
        side = sides[winners[0]]
        assert verdict == Verdict(
            winners[0], math.floor(Fraction(sum(side), len(side)) + Fraction(1, 2)), len(side)
        )
    else:
        assert verdict == Verdict(Answer.UNVERIFIABLE, 0, 0, True, verdict.reason)


@given(panels)
def test_it_is_an_outage_exactly_when_the_missing_judges_could_have_made_a_majority(ballots):
    if tally(ballots).rejected:
        returns = ([back if ballot.down else ballot for ballot in ballots] for back in (TRUE, FALSE, UNSURE))
        assert (tally(ballots).reason is Reason.OUTAGE) == any(not tally(panel).rejected for panel in returns)


@pytest.mark.parametrize(
    ("ballots", "verdict"),
    [
        ([TRUE, Ballot("other", Answer.TRUE, 85), DOWN], Verdict(Answer.TRUE, 83, 2)),
        ([UNSURE, UNSURE, TRUE], Verdict(Answer.UNVERIFIABLE, 80, 2)),
        ([TRUE, FALSE, UNSURE], rejection(Reason.NO_MAJORITY)),
        ([TRUE, FALSE, GARBLED], rejection(Reason.NO_MAJORITY)),
        ([TRUE, FALSE, DOWN], rejection(Reason.OUTAGE)),
        ([GARBLED, GARBLED, DOWN], rejection(Reason.NO_MAJORITY)),
        ([TRUE], rejection(Reason.NO_MAJORITY)),
        ([TRUE, TRUE, FALSE, FALSE], rejection(Reason.NO_MAJORITY)),
    ],
)
def test_worked_tallies(ballots, verdict):
    assert tally(ballots) == verdict


def test_only_the_failure_of_every_search_is_an_outage():
    failed, empty = Search("a", "q", error="503"), Search("b", "q")
    assert decide([UNSURE] * 3, Evidence(searches=(failed,)), Rules()).reason is Reason.OUTAGE
    assert not decide([UNSURE] * 3, Evidence(searches=(failed, empty)), Rules()).rejected


@pytest.mark.parametrize(
    ("url", "firm"), [("https://www.example.org/b", False), ("https://example.com/", True)]
)
def test_two_origins_can_be_required(url, firm):
    second = Passage("Ten countries share the Danube.", url)
    evidence = Evidence((samples.PASSAGE, second))
    ballots = [
        cast_ballot(samples.reply(quote=q), evidence.passages) for q in (samples.SENTENCE, second.text)
    ]
    assert decide(ballots, evidence, Rules(min_origins=2)).answer.is_firm == firm


@given(
    st.binary(min_size=32, max_size=32),
    st.sampled_from(Answer),
    st.integers(0, 100),
    st.integers(0, 255),
    st.booleans(),
)
def test_a_report_is_the_five_fields_in_abi_order(query_hash, answer, confidence, count, rejected):
    verdict = Verdict(answer, confidence, count, rejected)
    report = encode_report("0x" + query_hash.hex(), verdict)
    numbers = b"".join(int(number).to_bytes(32) for number in (160, confidence, count, rejected, len(answer)))
    assert report == query_hash + numbers + answer.encode().ljust(32, b"\0")


@given(st.text(st.characters(categories=["L", "S", "P"]), min_size=1), st.text(st.characters()))
def test_a_record_is_canonical_json_that_reads_back_whole(claim, text):
    record = samples.record(claim=Claim(claim), passages=[samples.PASSAGE, Passage(text + "\ud800\0")])
    assert record.data == rfc8785.dumps(json.loads(record.data))
    assert record.record_hash == "0x" + keccak(record.data).hex()
    assert parse_record(record.data) == record


def test_a_newer_record_is_refused():
    with pytest.raises(NewerFormatError):
        parse_record(samples.record().data.replace(b'"format":2', b'"format":3'))


@pytest.mark.parametrize("data", [b"", b"[]", b"\xff", b'{"format":"1"}', b'{"format":1}'])
def test_a_damaged_record_is_bad_input(data):
    with pytest.raises(InputError):
        parse_record(data)
