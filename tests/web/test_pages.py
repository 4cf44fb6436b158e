import json
from dataclasses import replace
from urllib.parse import quote

import pytest
from lxml import etree, html

from oracle.beliefs import Beliefs, Source
from oracle.core.consensus import Rules, Verdict
from oracle.core.evidence import Evidence, Passage, Search
from oracle.core.job import Judgement
from oracle.core.post import Post
from oracle.core.record import build_record
from oracle.core.reply import Answer, Opinion, Prompt, Reply
from oracle.judges.failures import REFUSED
from oracle.ledger.queue import Queue
from oracle.ledger.verdicts import Verdicts
from tests import samples
from tests.web.support import (
    BEARER,
    CONSUMER,
    MARKUP,
    add_work,
    judged,
    serving,
    settle,
    settlement_of,
    store,
)

ATOM = {"a": "http://www.w3.org/2005/Atom"}


def page(web, address, **options):
    response = web.get(address, **options)
    assert response.status_code == 200, address
    return html.fromstring(response.text)


def texts(document, selector):
    return [" ".join(element.text_content().split()) for element in document.cssselect(selector)]


def record_of(replies, passages=(samples.PASSAGE,), claim=samples.CLAIM, searches=()):
    evidence = Evidence(tuple(passages), tuple(searches))
    return build_record(claim, evidence, Prompt("system", "user"), replies, Rules(), samples.NOON)


def test_a_verdicts_page_marks_real_quotes_and_shows_each_judge_and_vote(ledger, web):
    replies = [
        samples.reply(quote="The Danube passes through ten", judge="first"),
        samples.reply(confidence=80, quote="through ten countries on its way", judge="second"),
        samples.reply("FALSE", quote="An invented sentence of its own.", judge="third"),
    ]
    passages = [Passage("Unrelated.", "https://other.org/"), replace(samples.PASSAGE, published="2025-06-01")]
    record = store(ledger, record_of(replies, passages), chain_id=11155111, author="ada")
    shown = page(web, f"/verdicts/{record.query_hash}")

    assert texts(shown, ".ruling .answer") == ["True 2 of 3 judges agreed, with 85% confidence."]
    assert texts(shown, ".judges .answer") == ["True 90%", "True 80%", "Not counted"]
    assert texts(shown, "#source-1 mark") == [samples.SENTENCE]
    assert texts(shown, "#source-1 blockquote") == [samples.PASSAGE.text]
    assert texts(shown, "#source-1 .facts")[0] == "example.org published 1 June 2025"
    assert "An invented sentence" not in shown.text_content()
    assert "1 TRUE of 1 operator, quorum 1" in texts(shown, ".sheet dd")
    assert shown.cssselect('a[href^="https://sepolia.etherscan.io/tx/0x"]')

    review = json.loads(shown.cssselect("script")[0].text)
    assert (review["@type"], review["claimReviewed"]) == ("ClaimReview", samples.CLAIM.text)
    assert (review["reviewRating"]["alternateName"], review["itemReviewed"]["author"]["name"]) == (
        "True",
        "ada",
    )
    assert shown.xpath('//meta[@property="og:title"]/@content') == [f"TRUE: {samples.CLAIM.text}"]


def test_a_replaced_round_says_so_and_carries_no_review(ledger, web):
    address = f"/verdicts/{settle(ledger, 'Pluto is a planet.').query_hash}"
    settle(ledger, "Pluto is a planet.", answer="FALSE", round=2, day=1)
    old, standing = page(web, f"{address}?round=1"), page(web, address)
    assert "has been overturned" in texts(old, ".notice")[0]
    assert not old.cssselect("script")
    assert texts(standing, '[aria-label="Rounds"] .badge') == ["False", "True"]


def test_a_page_never_passes_off_our_own_ballots_as_the_reason_for_others_verdict(ledger, web):
    outvoted, absent, verdicts = judged("We were outvoted."), judged("We were absent."), Verdicts(ledger)
    verdicts.save(Judgement(outvoted))
    for record, ours in ((outvoted, outvoted), (absent, None)):
        theirs = replace(settlement_of(record), verdict=Verdict(Answer.FALSE, 70, 3))
        verdicts.remember(f"1337:{CONSUMER}", record.claim, theirs, ours)
    for record, notice in ((outvoted, "was outvoted"), (absent, "Other operators judged")):
        shown = page(web, f"/verdicts/{record.query_hash}")
        assert notice in texts(shown, ".notice")[0]
        assert (texts(shown, ".ruling .badge"), texts(shown, ".ruling q")) == (["False"], [])
    assert texts(page(web, "/"), "q") == []


def test_a_split_panel_shows_why_and_what_was_searched(ledger, web):
    replies = [samples.reply(), samples.reply("FALSE"), Reply("third", "openai", "m", error=REFUSED)]
    record = store(ledger, record_of(replies, searches=[Search("wikipedia", "danube countries", 4)]))
    shown = page(web, f"/verdicts/{record.query_hash}")
    assert texts(shown, ".ruling .answer") == ["Unverifiable The judges reached no majority."]
    assert REFUSED in texts(shown, ".judges .card")[2]
    assert texts(shown, '[aria-label="Searches"] td') == ["wikipedia", "danube countries", "4"]
    assert "ratingValue" not in shown.cssselect("script")[0].text


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", f"https://example.org/{MARKUP}", 'https://example.org/"><img>']
)
def test_markup_stays_text_on_every_page_and_in_the_feed(ledger, web, url):
    said = Opinion(Answer.TRUE, 90, quotes=(MARKUP,), explanation=MARKUP).to_json()
    replies = [Reply(MARKUP + n, "openai", "m", said) for n in "12"] + [
        Reply("3", "openai", "m", error=MARKUP)
    ]
    passages, searches = [Passage(MARKUP, url, MARKUP, MARKUP, MARKUP)], [Search(MARKUP, MARKUP)]
    record = record_of(replies, passages, replace(samples.CLAIM, text=MARKUP), searches)
    Queue(ledger).add_posts("feed", [(Post("1", MARKUP, author=MARKUP, url=url), None)])
    store(ledger, record, author=MARKUP)
    Beliefs(ledger).add(f"Also {MARKUP}", Source.of(MARKUP, url="javascript://example.org/%0aalert(1)"))
    Beliefs(ledger).link(MARKUP, f"Also {MARKUP}")
    add_work(ledger, "s1", f"agent:{MARKUP}", (MARKUP, "verified", MARKUP))

    sought = quote(MARKUP, safe="")
    addresses = [f"/{kind}/{record.query_hash}" for kind in ("verdicts", "beliefs")]
    addresses += [
        "/",
        f"/?q={sought}&author={sought}",
        f"/authors/{sought}",
        "/operator",
        "/operator/sessions/s1",
    ]
    for address in addresses:
        response = web.get(address, headers=BEARER)
        shown = html.fromstring(response.text)
        assert "<script>alert(1)</script>" in shown.cssselect("main")[0].text_content(), address
        assert not shown.xpath('//main//img | //*[@onerror] | //script[not(@type="application/ld+json")]')
        assert all(
            link.startswith(("/", "#", "http")) for link in shown.xpath("//@href | //@action | //@src")
        )
        assert "\x1b" not in response.text
        assert "default-src 'none'" in response.headers["content-security-policy"]
    [review] = page(web, addresses[0], headers=BEARER).cssselect("script")
    assert json.loads(review.text)["claimReviewed"] == MARKUP

    feed = etree.fromstring(web.get(f"/feed.atom?q={sought}", headers=BEARER).content)
    [title] = feed.xpath("a:entry/a:title[@type='text']", namespaces=ATOM)
    assert title.text.startswith("TRUE: </script><script>alert(1)")


def test_the_list_pages_on_with_its_filters_and_takes_a_forms_empty_fields(ledger, web):
    for number in range(21):
        settle(ledger, f"Lake {number} is deep.", day=number)
    settle(ledger, "Mars has five moons.", day=-1)
    first = page(web, "/?q=lakes&answer=&author=&since=&until=")
    second = page(web, first.cssselect("[rel=next]")[0].get("href"))
    assert (len(texts(first, ".claim")), texts(second, ".claim")) == (20, ["Lake 0 is deep."])
    for bad, status in (
        ("/feed.atom?since=soon", 422),
        ("/verdicts/0x12", 404),
        ("/authors/%00", 404),
        ("/nowhere", 404),
    ):
        response = web.get(bad)
        assert (response.status_code, response.headers["content-type"][:9]) == (status, "text/html")
    assert (web.head("/").status_code, web.head("/").content) == (200, b"")


def test_links_follow_the_public_url_and_its_path(ledger):
    record, public_url = settle(ledger, "Mars is red."), "https://example.org/checks"
    with serving(ledger, {"worker": {"public_url": public_url}}) as web:
        # A proxy may pass the prefix on, or strip it.
        for prefix in ("", "/checks"):
            shown = page(web, f"{prefix}/verdicts/{record.query_hash}")
            assert all(link.startswith(("/checks/", "#", "https:")) for link in shown.xpath("//@href"))
            assert web.get(f"{prefix}/api/v1/nothing").json()["error"]
        feed = etree.fromstring(web.get("/feed.atom").content)
    assert feed.xpath("a:entry/a:link/@href", namespaces=ATOM) == [
        f"{public_url}/verdicts/{record.query_hash}"
    ]


def test_an_authors_page_draws_the_score_falling_after_a_false_claim(ledger, web):
    settle(ledger, "Mars is red.", author="ada/β")
    false = settle(ledger, "Mars has five moons.", answer="FALSE", author="ada/β", day=1)
    [address] = page(web, f"/verdicts/{false.query_hash}").xpath('//a[starts-with(@href, "/authors")]/@href')
    shown = page(web, address)
    after_false, after_true = (int(score) for score in texts(shown, "tbody td:last-child"))
    assert after_false < 500 < after_true
    heights = [1000 - int(point.split(",")[1]) for point in shown.xpath("//polyline/@points")[0].split()]
    figures = dict(zip(texts(shown, ".figures dt"), texts(shown, ".figures dd"), strict=True))
    today = int(figures["Score, of 1,000"])
    assert list(dict.fromkeys(heights)) == [500, after_true, after_false, today]
    assert (figures["True claims"], figures["False claims"], len(texts(shown, ".claim"))) == ("1", "1", 2)


def test_a_beliefs_page_nests_its_premises_under_it_and_its_dependants_above(ledger, web):
    records = {name: settle(ledger, f"Claim {name}.") for name in "ABCDE"}
    for belief, premise in ("AB", "BC", "CD", "BE"):
        Beliefs(ledger).link(f"Claim {belief}.", f"Claim {premise}.", "deductive")
    shown = page(web, f"/beliefs/{records['B'].query_hash}")
    depths = {link.text[6]: len(link.xpath("ancestor::li")) for link in shown.cssselect(".node a")}
    assert (depths, texts(shown, ".above a")) == ({"A": 1, "B": 1, "C": 2, "D": 3, "E": 2}, ["Claim A."])
