import time
from types import SimpleNamespace

import pytest

from oracle.beliefs import Beliefs, Source
from oracle.core.claim import Claim
from oracle.core.job import Judgement
from oracle.ledger.verdicts import Verdicts
from oracle.web import api, operator, pages
from oracle.web.access import COOKIE, SESSION_SECONDS, Access
from tests.samples import SENTENCE
from tests.web.support import BEARER, TOKEN, add_work, judged, serving, settle
from tests.web.test_pages import page, texts

SECRET = "zebra"
FILE = "file:///home/ada/zebra-plans.txt"
PUBLIC = "The Danube is a river."


def fill(ledger, web):
    """Everything private says "zebra", and is tied to a public verdict in every way that it can be."""
    public = settle(ledger, PUBLIC, author="ada")
    filed = settle(ledger, "Project Zebra ships in May.", url=FILE, quote="Zebra ships in May.", author="ada")
    unnamed = settle(ledger, "The zebra memo exists.", url=None, author="zebra-fan")
    rechecked, resettled = settle(ledger, "A horse is tall."), settle(ledger, "A donkey is grey.")
    secrets = {"url": FILE, "quote": "The zebra is striped.", "title": "Zebra notes", "day": 1}
    Verdicts(ledger).save(Judgement(recheck := judged(rechecked.claim.text, **secrets)))
    private_round = settle(ledger, resettled.claim.text, round=2, answer="FALSE", **secrets)
    unsettled = judged("My zebra is ill.")
    Verdicts(ledger).save(Judgement(unsettled))

    beliefs = Beliefs(ledger)
    own = beliefs.add("The zebra backup is complete.", Source.of("The zebra log"))
    beliefs.add_source(PUBLIC, Source.of("A zebra told me", stance="contradicts", weight=0.95))
    beliefs.link(PUBLIC, own.text, "deductive")
    beliefs.link(PUBLIC, filed.claim.text)
    beliefs.link(unnamed.claim.text, PUBLIC)
    add_work(ledger, "s1", "agent:main@/src/zebra", ("The zebra tests pass.", "contradicted", "zebra failed"))
    submitted = web.post("/api/v1/claims", json={"claim": "A zebra was submitted."}, headers=BEARER).json()

    private = [filed, unnamed, unsettled]
    return SimpleNamespace(
        public=public,
        hashes=[
            own.query_hash,
            *(name for it in private for name in (it.query_hash, it.record_hash)),
            recheck.record_hash,
        ],
        names=[
            *("ada", "zebra-fan", "s1", "host-s1", submitted["id"], private_round.record_hash),
            *(it.query_hash for it in (public, rechecked, resettled)),
        ],
    )


def every_address(world):
    """Each GET route, with each name that exists in place of its parameter."""
    for route in (*api.router.routes, *pages.router.routes, *operator.router.routes):
        if "GET" in route.methods:
            start, _, rest = route.path.partition("{")
            names = [*world.hashes, *world.names] if rest else [""]
            yield from (start + name + rest.partition("}")[2] for name in names)
    for path in ("/", "/feed.atom", "/api/v1/verdicts"):
        yield from (f"{path}?{query}" for query in ("q=ships", "q=striped", "author=ada", "answer=TRUE"))
        yield from (f"{path}?q={name}" for name in world.hashes)


def test_nothing_private_is_reachable_without_the_token(either_ledger, either_web):
    world, shown_to_operator = fill(either_ledger, either_web), set()
    for address in every_address(world):
        response = either_web.get(address)
        assert response.status_code < 500, address
        # A page may repeat what was asked for.
        asked = [name for name in (*world.hashes, "zebra-fan") if name in address]
        text = response.text.lower().replace(asked[0], "") if asked else response.text.lower()
        assert not [secret for secret in (SECRET, *world.hashes) if secret in text], address
        if (own := either_web.get(address, headers=BEARER)).is_success and SECRET in own.text.lower():
            shown_to_operator.add(address.partition("?")[0].removeprefix("/api/v1").split("/")[1])
    assert shown_to_operator == {
        *("", "feed.atom", "verdicts", "records", "authors", "beliefs", "operator", "claims", "sessions")
    }

    assert either_web.get("/api/v1/verdicts?q=zebra").json()["verdicts"] == []
    assert either_web.get("/authors/zebra-fan").status_code == 404
    hidden, unknown = (
        either_web.get(f"/api/v1/verdicts/{it}") for it in (world.hashes[1], Claim("No.").query_hash)
    )
    assert (hidden.status_code, hidden.text) == (404, unknown.text)


def test_a_private_check_leaves_a_public_verdict_its_page_and_keeps_only_its_own_evidence(ledger, web):
    first = settle(ledger, PUBLIC)
    Verdicts(ledger).save(Judgement(judged(PUBLIC, url=FILE)))
    address = f"/verdicts/{first.query_hash}"
    assert "example.org" in web.get(address).text

    second = settle(ledger, PUBLIC, round=2, day=1, answer="FALSE", url=FILE, quote="A zebra says it is not.")
    shown = page(web, address)
    assert texts(shown, '[aria-label="Rounds"] .badge') == ["False", "True"]
    assert "ballots and evidence are private" in texts(shown, ".notice")[0]
    assert texts(page(web, f"{address}?round=1"), "mark") == [SENTENCE]
    assert texts(page(web, address, headers=BEARER), "mark") == ["A zebra says it is not."]
    assert [web.get(f"/records/{it.record_hash}").status_code for it in (first, second)] == [200, 404]
    [listed] = web.get("/api/v1/verdicts").json()["verdicts"]
    assert (listed["answer"], listed["overturned_from"], listed["quote"]) == ("FALSE", "TRUE", "")


def test_a_public_beliefs_figures_owe_nothing_to_private_sources(ledger, web):
    address = f"/beliefs/{settle(ledger, PUBLIC).query_hash}"
    before = web.get(address).text
    fill(ledger, web)
    assert web.get(address).text == before != web.get(address, headers=BEARER).text


def test_a_browser_signs_in_with_the_token_and_out_again(web):
    assert web.get("/operator").status_code == 401
    assert web.post("/sign-in", data={"token": "wröng"}).status_code == 401
    signed = web.post("/sign-in", data={"token": TOKEN, "next": "/operator"})
    assert signed.headers["location"] == "/operator"
    assert "HttpOnly" in signed.headers["set-cookie"]
    assert TOKEN not in signed.headers["set-cookie"]
    page = web.get("/operator")
    assert (page.status_code, page.headers["cache-control"]) == (200, "no-store")
    # Another site can make the browser send its cookie, so the cookie alone spends nothing.
    assert web.post("/api/v1/claims", json={"claim": PUBLIC}).status_code == 401
    assert web.post("/operator/claims", data={"claim": PUBLIC}).status_code == 403
    web.post("/sign-out")
    assert web.get("/operator").status_code == 401

    for elsewhere in ("//example.org", "/\\example.org", "https://example.org", "/\t/example.org"):
        assert web.post("/sign-in", data={"token": TOKEN, "next": elsewhere}).headers["location"] == "/"


def test_a_forged_or_old_cookie_a_used_link_and_a_wrong_token_are_refused(web, monkeypatch):
    with monkeypatch.context() as earlier:
        then = time.time() - SESSION_SECONDS - 1
        earlier.setattr("oracle.web.access.time", SimpleNamespace(time=lambda: then))
        expired = web.site.access.new_session()
    for cookie in (expired, "9" + expired, Access("another token").new_session(), "x.y", TOKEN):
        assert web.get("/operator", headers={"Cookie": f"{COOKIE}={cookie}"}).status_code == 401
    assert web.get("/api/v1/verdicts", headers={"Authorization": "Bearer mistyped"}).status_code == 401
    link = f"/sign-in?code={web.site.access.invite()}"
    assert ["set-cookie" in web.get(link).headers for _ in range(2)] == [True, False]


@pytest.mark.parametrize("path", ["/metrics", "/openapi.json"])
def test_metrics_and_the_schema_are_open_only_to_this_machine(ledger, path):
    with serving(ledger) as web:
        assert web.get(path).status_code == 200
        for stranger in ({"X-Forwarded-For": "203.0.113.9"}, {"Host": "verdicts.example.org"}):
            assert web.get(path, headers=stranger).status_code == 401
            assert web.get(path, headers=stranger | BEARER).status_code == 200
            assert web.get("/healthz", headers=stranger).json() == {"status": "ok"}
