import datetime
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracle.beliefs import Confidence, Inference, Source, SourceType, Stance
from oracle.beliefs.confidence import rest_on, weigh
from oracle.beliefs.sources import today
from tests.beliefs.support import independent

ROUNDING = 1e-12
urls = st.builds("https://{}.org/{}".format, st.sampled_from("abcde"), st.integers(0, 2))
days = st.dates(datetime.date(1800, 1, 1), datetime.date(2026, 1, 1))
sources = st.builds(
    Source.of,
    url=urls,
    stance=st.sampled_from(Stance),
    type=st.sampled_from(SourceType),
    weight=st.floats(0, 1),
    independence=st.floats(0, 1),
    date=days,
    upstream=st.lists(urls, max_size=2),
    derivative=st.booleans(),
)
evidence = st.lists(sources, max_size=6)
vectors = st.lists(sources, max_size=2).map(lambda found: weigh(found, today()))
premises = st.lists(st.tuples(st.sampled_from(Inference), vectors), max_size=3)


def value(found):
    return weigh(found, today()).value


@given(evidence, sources)
def test_a_supporting_source_never_lowers_the_value_nor_a_contrary_one_raises_it(found, source):
    assert value([*found, replace(source, stance=Stance.SUPPORTS)]) >= value(found) - ROUNDING
    assert value([*found, replace(source, stance=Stance.CONTRADICTS)]) <= value(found) + ROUNDING


@given(evidence, sources, st.floats(0, 1))
def test_a_copy_never_changes_the_value(found, original, share):
    facts = {name: getattr(original, name) for name in ("stance", "type", "independence", "date")}
    facts |= {"weight": original.weight * share, "url": "https://mirror.net"}
    echo = Source.of(upstream=original.origins, derivative=True, **facts)
    hearsay = Source.of(derivative=True, **facts)
    assert value([*found, original, original, echo, hearsay]) == pytest.approx(
        value([*found, original]), abs=1e-9
    )


@given(evidence, premises, st.randoms())
def test_order_does_not_matter(found, links, random):
    expected = rest_on(weigh(found, today()), links)
    random.shuffle(found)
    random.shuffle(links)
    assert rest_on(weigh(found, today()), links) == expected


@given(vectors, vectors, premises)
def test_a_deductive_child_never_exceeds_its_parent_and_keeps_its_staleness(own, parent, others):
    child = rest_on(own, [(Inference.DEDUCTIVE, parent), *others])
    assert 0 <= child.value <= parent.value
    assert child.staleness_penalty >= own.staleness_penalty


@given(evidence, days, days)
def test_ageing_never_strengthens_evidence(found, one, other):
    earlier, later = sorted((one, other))
    assert all(source.weight_on(later) <= source.weight_on(earlier) for source in found)
    for stance in (Stance.SUPPORTS, Stance.CONTRADICTS):
        side = [replace(source, stance=stance) for source in found]
        assert abs(weigh(side, later).value - 0.5) <= abs(weigh(side, earlier).value - 0.5) + ROUNDING


@given(evidence)
def test_fragility_is_the_worst_drop_from_losing_one_origin(found):
    direct = [replace(source, origins=(source.url[8:13],)) for source in found]

    def without(origin):
        return [it for it in direct if it.origins != origin or it.stance is not Stance.SUPPORTS]

    worst = max((value(direct) - value(without(source.origins)) for source in direct), default=0)
    assert weigh(direct, today()).fragility == pytest.approx(worst, abs=1e-9)


@pytest.mark.parametrize(("weight", "against"), [(0.2, 0.2), (0.7, 0.7), (0.7, 1), (1, 1)])
def test_seven_fresh_sources_outweigh_one(weight, against):
    assert (
        value(independent(7, weight=weight) + independent(1, "x", weight=against, stance="contradicts"))
        > 0.85
    )


def test_evidence_ages_by_its_type_and_a_theorem_does_not():
    weights = {kind: Source.of("A", type=kind.upper(), weight=1, date="2000") for kind in SourceType}
    kept = {kind: round(source.weight_on(datetime.date(2010, 1, 1)), 2) for kind, source in weights.items()}
    assert list(kept.values()) == [1, 0.95, 0.5, 0.31, 0.18, 0.1]


@pytest.mark.parametrize(
    ("inference", "low", "high"),
    [("deductive", 0.1, 0.7), ("inductive", 0.5, 0.76), ("abductive", 0.6, 0.73)],
)
def test_a_premise_pulls_by_the_kind_of_link(inference, low, high):
    values = [rest_on(Confidence(0.7), [(Inference(inference), Confidence(it))]).value for it in (0.1, 0.9)]
    assert values == pytest.approx([low, high])


@pytest.mark.parametrize(
    ("one", "other", "origins"),
    [
        ("https://www.bbc.co.uk/a", "news.bbc.co.uk/b", 1),
        ("https://web.archive.org/web/2020/https://bbc.co.uk/a", "https://bbc.co.uk/c", 1),
        ("Smith  2019.", "smith 2019", 1),
        ("https://doi.org/10.1000/A1", "doi:10.1000/a1", 1),
        ("https://doi.org/10.1000/a1", "https://doi.org/10.1000/a2", 2),
        ("Smith 2019", "Smith 2020", 2),
        ("logs/a.txt", "logs/b.txt", 2),
    ],
)
def test_origins_are_told_apart(one, other, origins):
    assert weigh([Source.of(one), Source.of(other)], today()).support_count == origins
