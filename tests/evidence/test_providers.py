import gzip
import json
import logging
from pathlib import Path

import pytest

from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.claim import Claim
from oracle.core.errors import ConfigError, OutageError
from oracle.language.sentences import sentences
from oracle.wiring.evidence import build_researcher
from tests.evidence.support import DANUBE, FACT, filler, researcher, texts
from tests.fakes.search import (
    DROP,
    HANG,
    FakeBrave,
    FakeFactCheck,
    FakeSearxng,
    FakeTavily,
    FakeWikipedia,
    Hit,
)
from tests.fakes.server import Response
from tests.support import json_lines

every_service = pytest.mark.parametrize(
    "fake", [FakeBrave, FakeTavily, FakeSearxng, FakeWikipedia, FakeFactCheck], ids=lambda fake: fake.provider
)
NOW = {"Retry-After": 0}


def search(fake, query="Danube countries", **evidence):
    return researcher(fake, **evidence).providers[0].search(query)


@every_service
def test_each_service_gives_passages_with_their_source(fake):
    with fake([Hit(FACT, "https://example.org/danube", "Danube", "2026-05-02")]) as service:
        (passage,) = search(service)
    assert FACT.rstrip(".") in passage.text
    assert passage.title == "Danube"
    assert passage.url.lower().endswith("/danube")
    assert passage.published == (None if fake is FakeWikipedia else "2026-05-02")
    assert passage.retrieved


@every_service
def test_finding_nothing_is_no_failure(fake):
    with fake() as service:
        assert search(service) == []


@every_service
@pytest.mark.parametrize(
    "text",
    [
        "!!g :fr <3 site:example.org -Danube OR Rhine",
        "Danube " + " ".join(f"word{n}" for n in range(240)),
        "x" * 2000,
        "!?",
        "多瑙河流经十个国家。",
    ],
    ids=["commands", "long", "one word", "no word", "chinese"],
)
def test_any_claim_makes_queries_that_the_service_takes(fake, text):
    with fake() as service:
        evidence = researcher(service).gather(Claim(text))
    assert {found.error for found in evidence.searches} == {None}
    assert not any("site:" in query or " -" in query or " OR " in query for query in service.queries)


@pytest.mark.parametrize("failure", [Response("busy", 429, NOW), Response("oops", 502, NOW), DROP])
def test_a_passing_failure_is_retried(failure):
    with FakeTavily([Hit(FACT)]) as tavily:
        tavily.script = [failure]
        assert [passage.text for passage in search(tavily)] == [FACT]


@pytest.mark.parametrize(
    ("fake", "answer", "advice"),
    [
        (FakeBrave, FakeBrave.error(429, "QUOTA_LIMITED"), "quota is spent"),
        (FakeTavily, FakeTavily.error(432, "Plan limit"), "credits are spent"),
        (FakeSearxng, Response("Forbidden", 403), "search.formats"),
        (FakeSearxng, Response({"results": [], "unresponsive_engines": [["google", "timeout"]]}), "engines"),
        (FakeSearxng, Response("slow down", 429, {"Retry-After": 3600}), "limiting"),
        (FakeBrave, FakeBrave.error(402, "PAYMENT_REQUIRED"), "quota is spent"),
        (FakeWikipedia, Response("Slow down", 429, {"Retry-After": "60"}), "evidence.contact"),
        (FakeWikipedia, Response("Set a user-agent", 403), "evidence.contact"),
        (FakeWikipedia, FakeWikipedia.error("badvalue"), "badvalue"),
        (FakeTavily, Response("", 302, {"Location": "/elsewhere"}), "HTTP 302"),
        (FakeBrave, Response("<html>Sign in to the Wi-Fi</html>"), "other than results"),
        (FakeTavily, Response({"results": "none"}), "other than results"),
        (
            FakeTavily,
            Response(gzip.compress(bytes(5 * 2**20)), 200, {"Content-Encoding": "gzip"}),
            "over the limit",
        ),
    ],
)
def test_a_lasting_failure_is_named_and_not_retried(fake, answer, advice):
    with fake() as service, pytest.raises(OutageError, match=advice):  # noqa: PT012
        service.script = [answer]
        search(service)
    assert len(service.requests) == 1


@pytest.mark.parametrize("fake", [FakeBrave, FakeTavily, FakeFactCheck])
def test_a_bad_key_is_named_and_never_shown(fake, caplog):
    caplog.set_level(logging.DEBUG)
    with fake() as service:
        asking = researcher(service)
        service.key = "another"
        evidence = asking.gather(DANUBE)
    assert all(fake.key_variable in found.error for found in evidence.searches)
    assert fake.key not in repr(evidence) + caplog.text


def test_odd_results_are_passed_over():
    results = [None, {"url": 7}, {"url": "file:///notes.txt", "content": FACT}, {"content": FACT}]
    results.append({"url": "https://example.org/", "content": "Ten &amp; <b>more</b>", "publishedDate": 3})
    packed = gzip.compress(json.dumps({"results": results}).encode())
    with FakeSearxng() as searxng:
        searxng.script = [Response(packed, headers={"Content-Encoding": "gzip"})]
        assert [passage.text for passage in search(searxng)] == ["Ten & more"]


def test_a_service_that_hangs_leaves_the_others_their_say():
    with FakeBrave() as brave, FakeSearxng([Hit(FACT)]) as searxng:
        brave.script = [HANG] * 3
        evidence = researcher(brave, searxng, timeout_seconds=2).gather(DANUBE)
    assert texts(evidence) == [FACT]
    assert {(found.provider, found.error is None) for found in evidence.searches} == {
        ("brave", False),
        ("searxng", True),
    }
    assert not evidence.every_search_failed


def test_with_every_service_down_every_search_fails():
    with FakeSearxng([Hit(FACT)]) as searxng:
        searxng.down = True
        assert researcher(searxng).gather(DANUBE).every_search_failed


@pytest.mark.parametrize(
    ("fake", "path"),
    [
        (FakeBrave, "/res/v1"),
        (FakeWikipedia, "/w/api.php"),
        (FakeSearxng, "/search/"),
        (FakeFactCheck, "/v1alpha1/"),
    ],
)
def test_a_base_url_may_hold_part_of_the_path(fake, path):
    with fake([Hit(FACT)]) as service:
        service.url += path
        assert len(search(service)) == 1


def test_wikipedia_is_read_beyond_the_introduction():
    article = f"The Danube is a river.\n== History ==\n{filler(20)}\n== Course ==\n{FACT}"
    article += "\n== References ==\nDanube countries, ten."
    with FakeWikipedia([Hit(article, title="Danube")]) as wikipedia:
        evidence = researcher(wikipedia, fetch_pages=True, contact="ops@example.org").gather(DANUBE)
    assert FACT in evidence.passages[0].text
    assert evidence.passages[0].url == "https://en.wikipedia.org/wiki/Danube"
    assert "countries, ten" not in "".join(texts(evidence))
    assert sum("titles" in request.query for request in wikipedia.requests) == 1
    assert wikipedia.requests[0].headers["User-Agent"].endswith("(ops@example.org)")


def test_wikipedia_finds_the_truth_behind_a_wrong_detail():
    with FakeWikipedia(
        [Hit("Albert Einstein was born in Ulm in 1879.", title="Albert Einstein")]
    ) as wikipedia:
        evidence = researcher(wikipedia).gather(Claim("Albert Einstein was born in Paris in 1901."))
    assert texts(evidence) == ["Albert Einstein was born in Ulm in 1879."]


def test_a_rating_stays_in_one_sentence_with_the_text_it_rates():
    hit = Hit("Amazing! The Danube flows through ten countries. Share this.", rating="Wrong. It is nine.")
    with FakeFactCheck([hit]) as checks:
        (text,) = texts(researcher(checks, fetch_pages=True).gather(DANUBE))
    assert sentences(text) == [
        "The claim “Amazing; The Danube flows through ten countries; Share this” was rated "
        "“Wrong; It is nine” by Example Checks."
    ]


def test_the_default_is_wikipedia_and_each_provider_with_a_key():
    env = Environment({"TAVILY_API_KEY": "tvly-0000000"})
    assert [each.name for each in build_researcher(Settings(), env).providers] == ["wikipedia", "tavily"]


def test_offline_keeps_only_folders(tmp_path):
    settings = Settings.model_validate(
        {"search": [{"provider": "brave"}, {"provider": "folder", "path": tmp_path}]}
    )
    (folder,) = build_researcher(settings, Environment({}), offline=True).providers
    assert (folder.name, folder.host) == ("folder", None)
    with pytest.raises(ConfigError, match="Set BRAVE_API_KEY"):
        build_researcher(settings, Environment({}))


@pytest.mark.parametrize(("evidence", "status"), [("", "warn"), ('contact = "ops@example.org"', "ok")])
def test_doctor_asks_for_the_contact_that_wikipedia_wants(verifyme, evidence, status):
    with FakeWikipedia() as wikipedia:
        Path("verifyme.toml").write_text(f"{wikipedia.toml()}[evidence]\n{evidence}\n")
        findings = json_lines(verifyme("doctor", "--json").out)
    (finding,) = [finding for finding in findings if "search wikipedia" in finding.values()]
    assert (finding["status"], "evidence.contact" in finding["detail"]) == (status, not evidence)
