"""The real command, a real chain and Debian's Chromium."""

import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from oracle import Answer, Opinion, Oracle, Passage
from oracle.core.claim import keccak_hex
from tests.api.test_oracle import three
from tests.samples import CLAIM, PASSAGE, SENTENCE
from tests.support import VERIFYME
from tests.web.support import MARKUP


@contextmanager
def served():
    with subprocess.Popen([*VERIFYME, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.fullmatch(r"Serving (http://127\.0\.0\.1:\d+/)\n", server.stderr.readline())[1]
        finally:
            server.send_signal(signal.SIGINT)
        log = server.stderr.read()
    assert server.returncode == 0
    assert Path("home/web.token").read_text().strip() not in log
    assert "sign-in?code" not in log


def test_a_reader_goes_from_search_to_verdict_to_evidence_to_download(verifyme, tab):
    with Oracle(judges=three()) as ours:
        verdict = ours.check(CLAIM.text, evidence=PASSAGE)
    with Oracle(judges=three(Opinion(Answer.FALSE, 90, quotes=(MARKUP,), explanation=MARKUP))) as ours:
        hostile = ours.check(MARKUP + "w" * 200, evidence=Passage(MARKUP, "javascript:alert(3)", MARKUP))
    printed = verifyme("show", hostile.query_hash).out
    assert printed.count("[bold]x[/nope]") >= 3
    assert "\x1b" not in printed

    page = tab
    with served() as address:
        requests, surprises = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("dialog", lambda dialog: (surprises.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: surprises.append(message.text))
        page.goto(address)
        page.keyboard.press("Tab")
        expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
        for key in ("Enter", "Tab"):
            page.keyboard.press(key)
        page.keyboard.type("danube country\n")
        page.wait_for_url("**/?q=danube*")
        page.get_by_role("link", name=CLAIM.text).press("Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text(CLAIM.text)
        while page.get_by_text("has not answered yet").count():
            page.wait_for_timeout(500)
            page.reload()
        expect(page.get_by_role("link", name="Audit passed")).to_be_visible()

        page.get_by_role("link", name="Quotes source 1").first.click()
        expect(page.locator(":target mark")).to_have_text(SENTENCE)
        expect(page.locator(":target mark")).to_be_in_viewport()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the record").click()
        assert keccak_hex(download.value.path().read_bytes()) == verdict.record_hash

        page.get_by_role("link", name="Sign in").click()
        page.get_by_label("Token").fill(Path("home/web.token").read_text().strip())
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("link", name="Operator").click()
        page.get_by_label("A claim to check").fill("Mars has five moons.")
        page.get_by_role("button", name="Submit").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("Mars has five moons.")

        page.set_viewport_size({"width": 320, "height": 640})
        backgrounds = set()
        for scheme, path in (
            ("light", ""),
            ("light", "operator"),
            ("dark", f"verdicts/{hostile.query_hash}"),
        ):
            page.emulate_media(color_scheme=scheme)
            page.goto(address + path)
            assert page.evaluate("document.documentElement.scrollWidth") == 320
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        expect(page.locator("mark")).to_contain_text("<script>alert(1)</script>")
        assert (len(backgrounds), surprises) == (2, [])
        assert all(url.startswith(address) for url in requests)
