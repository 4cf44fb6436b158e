"""What a visitor types, pastes and wants explained."""

import datetime

import pytest
from playwright.sync_api import expect

from oracle.beliefs import Beliefs, Source
from oracle.core.claim import Claim
from oracle.ledger.assertions import add_assertion
from oracle.ledger.schema import now
from tests import samples
from tests.web.browser import PHONE
from tests.web.support import BEARER, settle, store
from tests.web.test_pages import page, texts

COURT, VIRUS = "The U.S. Supreme Court has nine justices.", "COVID-19 vaccination began in 2020."


def test_search_takes_words_names_and_links_as_people_type_them(either_ledger, either_web):
    court = settle(either_ledger, COURT, author="Ada")
    settle(either_ledger, VIRUS, author="bob", day=1)
    link = f"https://example.org/verdicts/{court.query_hash}?round=1"
    for typed, wanted in {
        "US supreme court": [COURT],
        "u.s. supreme": [COURT],
        "covid19": [VIRUS],
        "supr": [COURT],
        "vaccinat": [VIRUS],
        "202": [],
        "@ada": [COURT],
        "@nobody": [],
        link: [COURT],
        "' & !:* (": [],
    }.items():
        assert (
            texts(page(either_web, str(either_web.base_url.copy_with(params={"q": typed}))), ".claim")
            == wanted
        )
    assert texts(page(either_web, "/?author=@ADA"), ".claim") == [COURT]
    assert texts(page(either_web, "/authors/ada"), "h1") == ["Ada"]


def test_a_mistyped_filter_keeps_the_form_and_says_what_was_left_out(ledger, web):
    settle(ledger, COURT)
    settle(ledger, "The court sits on Mars.", answer="FALSE")
    shown = page(web, "/?q=court&answer=false&since=4+March")
    assert texts(shown, ".claim") == ["The court sits on Mars."]
    assert shown.xpath("//input[@name='q' or @name='since']/@value") == ["court", "4 March"]
    assert texts(shown, "[role=alert]") == [
        "“4 March” is not a date, so it was left out. Write one such as 2026-03-04."
    ]
    assert set(shown.xpath("//@href[contains(., 'feed.atom')]")) == {"/feed.atom?q=court&answer=FALSE"}
    assert "Settled on or after" in shown.text_content()


@pytest.mark.parametrize("end", [".", "/", ").", "?round=1."])
def test_a_link_that_ends_a_sentence_leads_to_its_verdict(ledger, web, end):
    path = f"/verdicts/{settle(ledger, COURT).query_hash}"
    assert COURT in web.get(path + end, follow_redirects=True).text


def test_a_broken_link_gets_plain_words_and_never_leads_to_another_site(ledger, web):
    path = f"/verdicts/{settle(ledger, COURT).query_hash}"
    for broken in (path[:-3], f"{path}?round=first", "/beliefs/0x12", "/.//example.org/", "/%2Fexample.org/"):
        response = web.get(f"{web.base_url}{broken}")
        assert response.status_code in (404, 422)
        assert not {"token", "integer", "parse"} & set(response.text.lower().replace(".", " ").split())


def test_an_authors_page_says_why_easy_truths_stop_the_score(ledger, web):
    for number in range(12):
        record = samples.record(("TRUE",) * 3, Claim(f"Lake {number} is wet."), [samples.PASSAGE], now())
        store(ledger, record, author="first")
        with ledger.write() as connection:
            add_assertion(connection, f"copy {number}", "ada", record.query_hash, now())
    assert "will not raise the score past 667" in page(web, "/authors/ada").text_content()


def test_a_beliefs_page_says_why_a_source_counts_for_little_and_what_holds_the_value_down(ledger, web):
    beliefs, long_ago = Beliefs(ledger), datetime.date(1990, 1, 1)
    belief = beliefs.add("The bridge is safe.", Source.of("Survey", weight=0.9, date=long_ago))
    beliefs.add("The steel is sound.", Source.of("Lab", stance="contradicts", weight=0.9))
    beliefs.link(belief.text, "The steel is sound.", "deductive")
    said = web.get(f"/beliefs/{belief.query_hash}", headers=BEARER).text
    assert "Its weight is 0.90, and it counts 0.09 today." in said
    assert "cannot be surer than that" in said


def test_a_chip_keeps_typed_words_and_a_phone_shows_the_answer_first(ledger, web, tab):
    long = settle(ledger, "The court " + "is very old and " * 110 + "sits on Mars.", answer="FALSE")
    settle(ledger, "Mars has five moons.", answer="FALSE")
    settle(ledger, COURT)
    tab.set_viewport_size(PHONE)
    tab.goto(str(web.base_url))
    tab.get_by_label("Search verdicts").fill("court")
    tab.get_by_role("button", name="False").click()
    expect(tab.locator(".claim")).to_have_count(1)
    tab.get_by_label("Search verdicts").fill("mars")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**q=mars&answer=FALSE*")
    tab.goto(f"{web.base_url}/verdicts/{long.query_hash}")
    expect(tab.locator(".ruling .answer .badge")).to_be_in_viewport()
