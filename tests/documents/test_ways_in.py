"""A scan from Python, over HTTP and in Debian's Chromium."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from oracle import InputError, Oracle, OutageError, Passage
from oracle.config.settings import load_config
from oracle.web.wiring import build_site
from tests.documents.support import ARTICLE, FLOWS, SOURCE
from tests.fakes.models import Status
from tests.web.browser import new_page
from tests.web.support import BEARER, TOKEN, serving

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script> has 3 countries."


@pytest.fixture
def web(panel, ledger):
    with serving(ledger, scans=build_site(*load_config(None), ledger).scans) as client:
        yield client


def test_python_scans_a_text_or_a_file(panel):
    Path("article.txt").write_text(ARTICLE)
    with Oracle() as oracle:
        scan = oracle.scan(ARTICLE, evidence=Passage(SOURCE))
        assert scan.counts == {"FALSE": 1, "UNVERIFIABLE": 1, "TRUE": 1}
        false = scan.claims[1]
        assert (scan.text[false.start : false.end], false.answer) == (false.sentence, "FALSE")
        assert oracle.scan(Path("article.txt"), evidence=Passage(SOURCE)).claims == scan.claims
        with pytest.raises(InputError, match="as a Path"):
            oracle.scan("article.txt")
        panel.openai.script = panel.gemini.script = Status(401)
        with pytest.raises(OutageError, match="1 of 1 claims have no verdict"):
            oracle.scan("The Rhine has 9 locks.", evidence="source.txt")


def test_only_the_operator_scans_and_nothing_of_it_is_public(web):
    long_source = {"text": SOURCE + "\n\nCats sleep a lot." * 5000, "url": "https://example.org/danube"}
    body = {"text": ARTICLE, "evidence": [long_source]}
    assert web.post("/api/v1/scans", json=body).status_code == 413
    assert web.post("/api/v1/scans", json={"text": ARTICLE}).status_code == 401
    assert web.post("/operator/scans", data={"text": ARTICLE}, headers=BEARER).status_code == 403
    assert "is empty" in web.post("/api/v1/scans", json={"text": " "}, headers=BEARER).json()["error"]

    place = web.post("/api/v1/scans", json=body, headers=BEARER).headers["Location"]
    claims = web.get(f"{place}?wait=60", headers=BEARER).json()["result"]["claims"]
    assert [claim["answer"] for claim in claims] == ["TRUE", "FALSE", "UNVERIFIABLE"]
    for path in (place, place.replace("/api/v1", "/operator"), "/operator/scans"):
        assert web.get(path).status_code == 401
    for claim in claims:
        for path in (f"/verdicts/{claim['query_hash']}", f"/records/{claim['record_hash']}"):
            assert web.get(path).status_code == 404
    assert not [path for path in ("/", "/feed.atom", "/api/v1/verdicts") if "Danube" in web.get(path).text]


def test_an_editor_uploads_a_text_and_reads_its_report_on_a_desk_a_phone_and_paper(web):
    with new_page() as page:
        surprises = []
        page.on("dialog", lambda dialog: (surprises.append(dialog.message), dialog.dismiss()))
        page.goto(f"{web.base_url}/sign-in?next=/operator")
        page.locator("[name=token]").fill(TOKEN)
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Check a whole document").click()
        page.get_by_label("Paste the sources").fill("Kept.")
        page.get_by_role("button", name="Check the document").click()
        expect(page.get_by_role("alert")).to_contain_text("Give one document")
        expect(page.get_by_label("Paste the sources")).to_have_value("Kept.")
        page.get_by_label("Paste its text").fill(f"{ARTICLE}\n\n{MARKUP} {'w' * 200}")
        page.get_by_label("Or choose their files").set_input_files("source.txt")
        page.get_by_role("button", name="Check the document").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        download.value.save_as("report.html")

        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: surprises.append(message.text))
        page.goto(Path("report.html").resolve().as_uri())
        expect(page.locator(".counts")).to_have_text(re.compile(r"2 ✗ false\s+1 \? unverifiable\s+1 ✓ true"))
        expect(page.locator("main mark.false")).to_have_text(["It flows through seven countries.", MARKUP])
        expect(page.locator("nav a").first).to_have_text("✗ 2 The Danube flows through seven countries.")
        expect(page.locator("main .unchecked").first).to_have_text("Is it blue? not checked: a question")
        lines = page.locator("main mark").evaluate_all(
            "all => all.map(m => getComputedStyle(m).textDecorationStyle)"
        )
        assert lines == ["solid", "wavy", "dotted", "wavy"]
        note, text = page.locator("#note-2"), page.locator("section > p").first
        expect(note).to_contain_text(re.compile(f"The source gives ten.*{FLOWS}.*source.txt", re.S))
        for media, width, is_beside in (("screen", 1280, True), ("screen", 360, False), ("print", 720, True)):
            page.emulate_media(media=media)
            page.set_viewport_size({"width": width, "height": 800})
            assert (note.bounding_box()["x"] > text.bounding_box()["width"]) == is_beside
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert (surprises, len(requests), page.locator("img, script").count()) == ([], 1, 0)
