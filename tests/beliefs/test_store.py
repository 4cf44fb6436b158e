import datetime
from concurrent.futures import ThreadPoolExecutor

import pytest

from oracle.beliefs import Beliefs, Source
from oracle.beliefs.rows import belief_row
from oracle.core.claim import Claim
from oracle.core.errors import InputError
from oracle.language.wording import Wording
from oracle.ledger import beliefs as tables
from tests.beliefs.support import independent

SAFE = "The backup is safe."


@pytest.fixture
def beliefs(ledger):
    return Beliefs(ledger)


def add_chain(beliefs, texts, inference="deductive"):
    """Each rests on the one before."""
    for number, text in enumerate(texts):
        beliefs.add(text, *independent(3))
        if number:
            beliefs.link(text, texts[number - 1], inference)


def test_a_change_at_the_bottom_shows_at_the_top_and_can_be_undone(either_ledger):
    beliefs = Beliefs(either_ledger)
    add_chain(beliefs, ["Bottom", "Middle", "Top"], "DEDUCTIVE")
    assert beliefs.guard("Top").verdict == "PROCEED"
    beliefs.add_source("Bottom", *independent(5, "critic", stance="contradicts"))
    guidance = beliefs.guard("Top")
    assert guidance.verdict == "HALT"
    assert any('"Bottom"' in reason for reason in guidance.reasons)
    assert [belief.text for belief in beliefs.query(low=True)] == ["Bottom", "Middle", "Top"]
    beliefs.delete("Bottom")
    assert beliefs.guard("Top").verdict == "PROCEED"
    assert beliefs.fingerprint().links == 1


def test_a_cycle_is_refused_and_named(either_ledger):
    beliefs = Beliefs(either_ledger)
    add_chain(beliefs, ["A", "B", "C"])
    with pytest.raises(InputError, match='"A" -> "C" -> "B" -> "A"'):
        beliefs.link("A", "C")
    with pytest.raises(InputError, match='"C" -> "C"'):
        beliefs.link("C", "C")
    assert beliefs.get("A").links == ()


def test_two_writers_cannot_make_a_cycle_between_them(either_ledger):
    beliefs = Beliefs(either_ledger)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(beliefs.add, "AABB"))
        attempts = [pool.submit(beliefs.link, *ends) for ends in ("AB", "BA")]
    assert sorted(isinstance(attempt.exception(), InputError) for attempt in attempts) == [False, True]
    assert len(beliefs.query()) == 2


def test_a_chain_5000_deep_resolves_and_its_cycle_is_named_briefly(either_ledger):
    texts = {number: f"Step {number}" for number in range(1, 5002)}
    rows = [{"id": n, **belief_row(Claim(text), Wording.of(text), None)} for n, text in texts.items()]
    links = [{"belief": n + 1, "premise": n, "inference": "deductive"} for n in range(1, 5001)]
    with either_ledger.write() as connection:
        connection.execute(tables.beliefs.insert(), rows)
        connection.execute(tables.belief_links.insert(), links)
    beliefs = Beliefs(either_ledger)
    beliefs.add_source("Step 1", Source.of("A counterexample", stance="contradicts"))
    assert beliefs.guard("Step 5001").confidence.value == pytest.approx(0.15)
    with pytest.raises(InputError, match=r'"Step 4998" -> \(4,992 more\) -> "Step 5"'):
        beliefs.link("Step 1", "Step 5001")


def test_a_password_in_an_address_is_not_kept():
    assert Source.of(url="https://me:hunter2@ci.org/a@b").url == "https://ci.org/a@b"


def test_a_shared_premise_is_opened_once(beliefs):
    add_chain(beliefs, ["Root", "Base", "Left", "Top"])
    add_chain(beliefs, ["Base", "Right", "Top"])
    tree = [(step.belief.text, step.depth, step.is_repeat) for step in beliefs.chain("Top")]
    assert [text for text, _, _ in tree] == ["Top", "Left", "Base", "Root", "Right", "Base"]
    assert tree[-1] == ("Base", 2, True)


def test_echoes_of_echoes_and_a_page_entered_again_add_nothing(beliefs):
    value = beliefs.add(SAFE, Source.of(url="https://wire.org/1")).confidence.value
    echoes = [
        Source.of(url="https://paper.org/2", upstream=["wire.org"]),
        Source.of(url="https://blog.org/3", upstream=["https://paper.org/2"]),
        Source.of(url="https://paper.org/2"),
        Source.of(url="https://wire.org/1", upstream=["elsewhere"]),
    ]
    assert [beliefs.add_source(SAFE, echo).confidence.value for echo in echoes] == [value] * 4


@pytest.mark.parametrize(
    ("sources", "verdict", "reason"),
    [
        ([], "CAUTION", "No source"),
        (independent(1), "CAUTION", "one origin"),
        ([Source.of("A review", weight=0.95, upstream=list("abcd"))], "CAUTION", "one origin"),
        (independent(2), "PROCEED", "2 independent origins"),
        (independent(2, type="anecdotal", date="2015"), "CAUTION", "stale"),
        (independent(2, type="mathematical", date="1700"), "PROCEED", "2 independent origins"),
        (independent(3) + independent(2, "critic", stance="contradicts"), "CAUTION", "fragile"),
        (independent(2) + independent(2, "critic", stance="contradicts"), "CAUTION", "under 0.55"),
        (independent(1, stance="contradicts"), "HALT", "under 0.30"),
        ([*independent(3), Source.of("Only on weekdays", stance="qualifies")], "CAUTION", "weekdays"),
    ],
)
def test_the_guard_gives_its_reason_and_a_strong_premise_hides_none(beliefs, sources, verdict, reason):
    beliefs.add(SAFE, *sources)
    beliefs.add("Disks spin.", *independent(5))
    alone = beliefs.guard(SAFE)
    beliefs.link(SAFE, "Disks spin.")
    for guidance in (alone, beliefs.guard(SAFE)):
        assert guidance.verdict == verdict
        assert reason in " ".join(guidance.reasons)


def test_a_premise_that_is_stale_or_contradicted_warns_at_the_top(beliefs):
    add_chain(beliefs, [SAFE, "Middle", "Top"], "abductive")
    beliefs.add("The backup isn't safe.", *independent(1))
    assert "contradicted by" in beliefs.guard("Top").reasons[0]
    beliefs.add("Old", *independent(2, type="anecdotal", date="2015"))
    beliefs.link("Middle", "Old", "deductive")
    assert {belief.text for belief in beliefs.stale()} == {"Old", "Middle"}


def test_only_the_whole_statement_matches(beliefs):
    beliefs.add("It is false that the backup is safe", *independent(3))
    beliefs.add("The laser gives 5 mW.", *independent(3))
    for unknown in ("backup", "%", "_", "0x000000", "The laser gives 5 MW.", "The laser gives 5 mW?"):
        assert beliefs.guard(unknown).verdict == "CAUTION"
    assert beliefs.guard("the backup is safe").verdict == "HALT"
    assert beliefs.guard(" the  LASER gives 5 mW").verdict == "PROCEED"
    assert beliefs.get(beliefs.query()[1].query_hash[:10]).text == "The laser gives 5 mW."


def test_a_statement_and_its_negation_cannot_both_proceed_whatever_the_probe(either_ledger):
    beliefs = Beliefs(either_ledger)
    texts = (SAFE, "The backup is not safe.")
    for text in texts:
        beliefs.add(text, *independent(3))
    assert [beliefs.guard(text, probe=1).verdict for text in texts] == ["CAUTION", "CAUTION"]
    beliefs.add_source(texts[1], *independent(5, "critic", stance="contradicts"))
    assert [beliefs.guard(text, probe=1).verdict for text in texts] == ["PROCEED", "HALT"]


def test_a_probe_settles_a_doubt_either_way_but_not_an_unknown_belief(beliefs):
    beliefs.add(SAFE, *independent(1))
    assert [beliefs.guard(SAFE, probe=it).verdict for it in (0.2, 0.5, 0.7)] == ["HALT", "CAUTION", "PROCEED"]
    assert beliefs.guard("Pigs fly.", probe=1).verdict == "CAUTION"


def test_the_guard_finds_an_old_rival_among_many_newer_beliefs(beliefs, monkeypatch):
    monkeypatch.setattr("oracle.beliefs.rivals._NEWEST", 2)
    monkeypatch.setattr("oracle.beliefs.rivals._READ_FOR_EACH_WORD", 3)
    beliefs.add("The Oslo backup is unsafe.", *independent(1))
    for number in range(5):
        beliefs.add(f"The backup of disk {number} is safe.")
    assert [rival.belief.text for rival in beliefs.guard("The Oslo backup is safe.").rivals] == [
        "The Oslo backup is unsafe."
    ]


def test_a_failure_half_way_saves_nothing(beliefs):
    broken = Source.of("A log")
    object.__setattr__(broken, "date", "no day")
    with pytest.raises(Exception, match="date"):
        beliefs.add(SAFE, Source.of("A good one"), broken)
    assert beliefs.query() == []


def test_a_fingerprint_counts_origins_and_shares(ledger):
    beliefs = Beliefs(ledger, clock=lambda: datetime.date(2020, 1, 1))
    beliefs.add("A", *independent(3, date="2020"), context="Lab")
    beliefs.add(
        "B", *(Source.of(url=f"x.org/{n}", type="meta", date="2020") for n in range(3)), context="lab"
    )
    beliefs.add("C", context="other")
    profile = beliefs.fingerprint("LAB")
    assert (profile.beliefs, profile.sources, profile.mean_origins) == (2, 6, 2)
    assert profile.source_types == {"empirical": 0.5, "meta": 0.5}
    assert (profile.single_origin, profile.overconfident, profile.calibration) == (0.5, 0.5, 0)
    assert profile.rigor == pytest.approx((2 / 3 + 1 + 1 / 2) / 3, abs=1e-3)
