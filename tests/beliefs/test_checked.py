import datetime
from dataclasses import replace

import pytest

from oracle.beliefs import Beliefs, Source
from oracle.beliefs.sources import today
from oracle.core.claim import Claim
from oracle.core.consensus import Rules
from oracle.core.evidence import Evidence, Passage
from oracle.core.job import Judgement
from oracle.core.record import build_record
from oracle.core.reply import Prompt
from oracle.ledger.schema import now
from oracle.ledger.verdicts import Verdicts
from tests import samples
from tests.beliefs.support import independent
from tests.reputation.support import settle

TEXT = samples.CLAIM.text
OTHER_WORDS = "Ten states lie along the Danube."


def judge(ledger, replies, passages=(samples.PASSAGE,), claim=samples.CLAIM):
    record = build_record(claim, Evidence(tuple(passages)), Prompt("", ""), replies, Rules(), now())
    Verdicts(ledger).save(Judgement(record))
    return record


def check(ledger, answer, round=1, **evidence):
    record = judge(ledger, [samples.reply(answer)] * 3, **evidence)
    settle(ledger, TEXT, answer, round=round, record=record)


def reasons_due(beliefs):
    return " ".join(reason for entry in beliefs.due() for reason in entry.reasons)


def test_a_checked_claim_is_a_belief_and_a_new_round_replaces_only_its_quotes(either_ledger):
    beliefs = Beliefs(either_ledger)
    check(either_ledger, "TRUE")
    [source] = beliefs.get(TEXT).sources
    assert (source.citation, source.url, source.stance) == (samples.SENTENCE, samples.PASSAGE.url, "supports")
    beliefs.add_source(TEXT, Source.of("An atlas", weight=0.1))
    check(either_ledger, "FALSE", round=2)
    stances = {source.citation: source.stance for source in beliefs.get(TEXT).sources}
    assert stances == {samples.SENTENCE: "contradicts", "An atlas": "supports"}
    assert beliefs.guard(TEXT).verdict == "HALT"
    assert beliefs.due() == []


@pytest.mark.parametrize(("words", "verdict"), [(OTHER_WORDS, "PROCEED"), (samples.SENTENCE, "CAUTION")])
def test_two_publishers_count_twice_unless_one_prints_the_others_words(ledger, words, verdict):
    passages = [samples.PASSAGE, Passage(f"{words} It is a long river.", "https://second.org")]
    second = OTHER_WORDS if words == OTHER_WORDS else "It is a long river."
    judge(ledger, [samples.reply(), samples.reply(quote=second)], passages)
    assert Beliefs(ledger).guard(TEXT).verdict == verdict


def test_an_outage_is_no_belief_and_an_unverifiable_claim_has_no_sources(ledger):
    judge(ledger, [replace(samples.reply(), error="timeout", down=True)] * 3)
    assert Beliefs(ledger).query() == []
    judge(ledger, [samples.reply("UNVERIFIABLE")] * 3)
    assert Beliefs(ledger).get(TEXT).sources == ()


def test_where_we_were_outvoted_the_chain_has_the_last_word(ledger):
    settle(ledger, TEXT, "FALSE", record=judge(ledger, [samples.reply("TRUE")] * 3))
    assert Beliefs(ledger).get(TEXT).confidence.value == pytest.approx(0.14)


def test_claims_that_differ_only_in_case_are_ambiguous_and_warn_of_each_other(ledger):
    for text, answer in (("Ice floats.", "TRUE"), ("ICE floats.", "FALSE")):
        judge(ledger, [samples.reply(answer)] * 3, claim=Claim(text))
    beliefs = Beliefs(ledger)
    beliefs.add_source("Ice floats.", *independent(3))
    assert "ambiguous" in beliefs.guard("ice floats").reasons[0]
    assert "also stored as" in beliefs.guard("Ice floats.").reasons[0]


@pytest.mark.parametrize("answer", ["TRUE", "FALSE"])
def test_a_verdict_falls_due_with_age_counted_from_its_round(ledger, answer):
    check(ledger, answer, passages=[replace(samples.PASSAGE, published=str(today().year - 3))])
    assert Beliefs(ledger).due() == []
    assert "stale" in reasons_due(Beliefs(ledger, clock=lambda: today() + datetime.timedelta(days=1200)))


def test_a_verdict_falls_due_on_a_contrary_source_until_its_next_round(either_ledger):
    beliefs = Beliefs(either_ledger)
    check(either_ledger, "TRUE")
    beliefs.add_source(TEXT, Source.of("A survey", stance="contradicts", date="2024"))
    assert "New sources speak against TRUE" in reasons_due(beliefs)
    check(either_ledger, "TRUE", round=2)
    assert beliefs.due() == []


def test_a_verdict_falls_due_on_a_later_check_that_was_not_settled(ledger):
    check(ledger, "TRUE")
    judge(ledger, [samples.reply("FALSE")] * 3)
    assert "New sources speak against TRUE" in reasons_due(Beliefs(ledger))


def test_a_verdict_falls_due_on_a_rival_or_a_fallen_premise(ledger):
    beliefs = Beliefs(ledger)
    check(ledger, "TRUE")
    rival = "The Danube does not flow through ten countries today."
    beliefs.add(rival)
    assert beliefs.due() == []
    beliefs.add_source(rival, *independent(1))
    assert rival in reasons_due(beliefs)
    beliefs.add("The map is right.", *independent(1, stance="contradicts"))
    beliefs.link(TEXT, "The map is right.", "deductive")
    assert "Its premises" in reasons_due(beliefs)
