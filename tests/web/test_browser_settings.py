"""The site in Chromium, as operators set it up: in a committee, on Postgres, and behind a proxy."""

import httpx
from playwright.sync_api import expect

from oracle.ledger.queue import Queue
from oracle.web.audits import Auditor
from oracle.wiring.chain import read_chain
from tests.committee.network import Network
from tests.fakes.models import vote
from tests.fakes.server import LoopbackServer, Response
from tests.samples import CLAIM
from tests.web.browser import sign_in
from tests.web.support import serving, settle

ACCOUNT_TEXT = "Organisation org-4711 has no credit left."


class Proxy(LoopbackServer):
    """Serves `upstream` under /checks, and takes that path off."""

    upstream = ""

    def handle(self, request):
        if not request.path.startswith("/checks"):
            return Response("Outside the site", 404)
        kept = {name: request.headers[name] for name in ("cookie", "content-type") if name in request.headers}
        answer = httpx.request(
            request.method,
            self.upstream + request.path.removeprefix("/checks"),
            params=request.query,
            content=request.body,
            headers=kept | {"X-Forwarded-For": "192.0.2.1"},
            trust_env=False,
        )
        passed = ("location", "set-cookie", "content-type")
        headers = {name.title(): answer.headers[name] for name in passed if name in answer.headers}
        return Response(answer.content, answer.status_code, headers)


def test_a_committees_verdict_shows_each_vote_and_only_the_kind_of_a_judges_failure(tmp_path, tab):
    with Network(tmp_path, 4) as network:
        ours = network.operators[0]
        ours.judge.script = [Response({"error": {"message": ACCOUNT_TEXT}}, 402), vote()]
        network.operators[1].judge.script = vote("FALSE")
        network.ask()
        network.serve(0, 1, 2, 3, 0)
        auditor = Auditor(lambda: read_chain(ours.settings, ours.env), patience_seconds=300)
        with serving(ours.ledger, auditor=auditor) as web:
            tab.goto(f"{web.base_url}/verdicts/{CLAIM.query_hash}")
            expect(tab.get_by_role("link", name="Audit passed")).to_be_visible()
            votes = tab.get_by_role("region", name="Operators’ votes").locator(".badge")
            expect(votes).to_have_text(["True", "False", "True", "True"])
            expect(tab.get_by_text("No answer:")).to_have_count(1)
            with tab.expect_download() as download:
                tab.get_by_role("link", name="Download the record").click()
            for text in (tab.content(), download.value.path().read_text()):
                assert ("org-4711" in text, ours.judge.url.removeprefix("http://") in text) == (False, False)


def test_an_operator_behind_a_proxy_with_a_path_signs_in_and_loses_no_claim(either_ledger, tab):
    settle(either_ledger, "Mars is red.")
    with Proxy() as proxy, serving(either_ledger, {"worker": {"public_url": f"{proxy.url}/checks"}}) as web:
        proxy.upstream = str(web.base_url)
        tab.goto(f"{proxy.url}/checks/")
        tab.get_by_role("link", name="Mars is red.").click()
        tab.get_by_role("link", name="Sign in").click()
        sign_in(tab)
        expect(tab.get_by_role("heading", level=1)).to_have_text("Mars is red.")
        tab.get_by_role("link", name="Operator").click()

        field, submit = tab.get_by_label("A claim to check"), tab.get_by_role("button", name="Submit")
        field.fill(too_long := "Mars is red. " * 200)
        submit.click()
        expect(tab.get_by_role("alert")).to_contain_text("the limit is 2,000")
        expect(field).to_have_value(too_long)

        field.fill("Mars has five moons.")
        tab.context.clear_cookies()
        submit.click()
        sign_in(tab)
        expect(field).to_have_value("Mars has five moons.")
        submit.dblclick()
        expect(tab.get_by_role("heading", level=1)).to_contain_text("Mars has five moons.")
        assert tab.url.startswith(f"{proxy.url}/checks/operator/claims/")
    assert sum(Queue(either_ledger).counts().values()) == 1
