import pytest

from oracle.core.errors import InputError
from oracle.markets.asking import question_from
from oracle.markets.terms import with_terms

PAGE = "https://stats.example.org/cpi_(2026)"


def terms(text="Did it rise?", **details):
    return with_terms(question_from(text, **details)).terms


@pytest.mark.parametrize(
    ("rules", "binds"),
    [
        (f"The resolution source for this market is the office ({PAGE}).", True),
        (f"This resolves according to [the office]({PAGE}).", True),
        (f"Only {PAGE} counts.", True),
        (f"See {PAGE}. No other source may be used.", True),
        (f"Background: {PAGE}", False),
        (f"The resolution source is {PAGE}; however, a consensus of credible reporting may be used.", False),
        (f"Credible reporting decides. If it is unclear, this resolves solely on {PAGE}.", False),
    ],
)
def test_a_named_page_binds_only_where_the_rules_allow_no_other(rules, binds):
    found = terms(rules=rules)
    assert (found.sources, found.binding) == ((PAGE,), (PAGE,) * binds)


def test_binding_words_with_no_address_are_about_the_given_source():
    assert terms(sources=[PAGE], rules="Resolve only by the named source.").binding == (PAGE,)
    assert terms(sources=[PAGE], rules="This resolves according to who wins.").binding == ()


def test_a_company_named_like_a_site_is_no_source():
    assert terms("Will Amazon.com rise?").sources == ()
    assert terms(rules="The resolution source is example.gov.").binding == ("https://example.gov",)


@pytest.mark.parametrize(
    ("text", "details", "deadline"),
    [
        ("Will it open by June 30, 2026?", {}, "2026-07-01 00:00"),
        ("Will it open before June 2026?", {}, "2026-06-01 00:00"),
        ("Will it open before the end of 2026?", {}, "2027-01-01 00:00"),
        ("Will it open on or before 2026-06-30?", {}, "2026-07-01 00:00"),
        ("Ceasefire in 2026?", {}, "2027-01-01 00:00"),
        ("Out by June 30?", {"rules": "Yes if he goes by June 30, 2027, 11:59 PM ET."}, "2027-07-01 12:00"),
        ("Out by December 31?", {"after": "2026-01-01"}, "2026-01-01 00:00"),
        ("Out by June 30?", {}, None),
        ("Will she win the election in 2026?", {}, None),
        ("Will the index fall by 2050 points?", {}, None),
    ],
)
def test_a_deadline_is_read_from_the_question(text, details, deadline):
    found = terms(text, **details).deadline
    assert (found and f"{found:%Y-%m-%d %H:%M}") == deadline


@pytest.mark.parametrize(
    ("text", "unit", "decimals"),
    [
        ("What was the CPI in May, in percent, to 1 decimal place?", "percent", 1),
        ("What was revenue (millions of dollars)?", "millions of dollars", None),
        ("How many days did it last?", "days", None),
        ("What was the price in USD, to the nearest cent?", "USD", 2),
        ("How many goals did the team in second place score in Miles Park?", "", None),
    ],
)
def test_a_unit_and_a_precision_are_read_from_the_question(text, unit, decimals):
    found = terms(text, type="number")
    assert (found.unit, found.decimals) == (unit, decimals)


@pytest.mark.parametrize(
    ("details", "complaint"),
    [
        ({"outcomes": ["Spain"]}, "from 2 to 256"),
        ({"outcomes": ["Spain", "spain"]}, "given twice"),
        ({"outcomes": "Spain, England"}, "only one outcome"),
        ({"outcomes": ["A", "INVALID"]}, "cannot be an outcome"),
        ({"outcomes": ["1", "2"], "type": "number"}, "takes no outcomes"),
        ({"type": "poll"}, "Write yes-no"),
        ({"sources": ["notes.txt"]}, "not an http"),
        ({"rules": "x" * 10_001}, "limit is 10,000"),
        ({"after": "03/04/2026"}, "day first or month first"),
        ({"after": "June 30, 2026 11:59 PM ET"}, "cannot be read"),
    ],
)
def test_a_question_that_cannot_be_asked_says_why(details, complaint):
    with pytest.raises(InputError, match=complaint):
        question_from("Who won?", **details)
