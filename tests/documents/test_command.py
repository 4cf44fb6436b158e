import csv
import io
import sys
from pathlib import Path

import pytest

from tests.documents.support import ARTICLE, FLOWS, RISES, SOURCE, judged
from tests.fakes.models import Status
from tests.fakes.server import LoopbackServer, Response

SEVEN, BRIDGES = "The Danube flows through seven countries.", "The Danube has 40 bridges."


@pytest.fixture
def scan(verifyme, panel):
    def call(*arguments, text=ARTICLE):
        Path("article.txt").write_bytes(text.encode())
        return verifyme("scan", "article.txt", "--evidence", "source.txt", *arguments)

    return call


def test_each_claim_has_the_keys_of_check_and_its_place_in_the_file(scan, verifyme):
    text = "🌊 Rivers\r\n\r\n" + ARTICLE.replace("through ", "through\r\n")
    found = scan("--json", text=text).json()
    assert [(text[one["start"] : one["end"]], one["claim"], one["answer"]) for one in found] == [
        (RISES, RISES, "TRUE"),
        ("It flows through\r\nseven countries.", SEVEN, "FALSE"),
        ("It has 40 bridges.", BRIDGES, "UNVERIFIABLE"),
    ]
    (checked,) = verifyme("check", RISES, "--evidence", "source.txt", "--no-settle", "--json").json()
    assert set(found[0]) - set(checked) == {"start", "end", "sentence"}
    assert set(checked) <= set(found[0])
    assert [one["settlement"] for one in found] == [None] * 3


def test_the_terminal_gives_the_count_and_then_the_false_claims_first(scan):
    result = scan()
    assert result.code == 0
    assert result.err.startswith("article.txt has 3 claims to check.")
    assert result.out.splitlines()[:4] == [
        f"FALSE         80%  {SEVEN}",
        "  Text    It flows through seven countries.",
        "  Why     The source gives ten, not seven.",
        f"  Quote   “{FLOWS}” — source.txt",
    ]
    assert "3 claims: 1 false, 1 unverifiable, 1 true. Not checked: 1 sentence" in result.out


def test_fail_on_is_a_gate(scan):
    codes = [
        [scan("--fail-on", level, text=text).code for level in ("false", "unverified")]
        for text in (RISES, BRIDGES, SEVEN, "Is it blue?")
    ]
    assert codes == [[0, 0], [0, 1], [1, 1], [0, 0]]


def test_a_claim_is_judged_once_however_often_it_is_repeated_or_scanned(scan, panel):
    assert len(scan("--json", text=f"{RISES} {SEVEN}\n\n{RISES}").json()) == 3
    scan(text=f"{RISES} {FLOWS} {BRIDGES}")
    assert sorted(judged(panel)) == sorted([RISES, SEVEN, FLOWS, BRIDGES])
    scan("--again", text=RISES)
    Path("source.txt").write_text(SOURCE + " It is long.")
    scan(text=RISES)
    assert judged(panel)[4:] == [RISES, RISES]


def test_a_scan_stops_at_the_daily_cap_and_goes_on_where_it_was(scan, panel):
    config = Path("verifyme.toml").read_text() + "[panel]\nmax_concurrency = 1\n"
    Path("verifyme.toml").write_text(config + "[worker]\ndaily_tokens = 1\n")
    stopped = scan("--out", "report.html")
    assert (stopped.code, judged(panel)) == (75, [RISES])
    assert "worker.daily_tokens" in stopped.err
    assert "This scan is not finished" in Path("report.html").read_text()
    Path("verifyme.toml").write_text(config)
    assert (scan().code, judged(panel)) == (0, [RISES, SEVEN, BRIDGES])


def test_an_outage_does_not_pass_the_gate(scan, panel):
    panel.openai.script = panel.gemini.script = Status(401)
    assert scan("--fail-on", "false", text=SEVEN).code == 75


def test_with_settle_each_claim_that_names_its_subject_goes_on_chain(scan, verifyme):
    found = scan("--settle", "--json", text=f"It has 9 locks. {SEVEN}").json()
    assert [(one["claim"], one["settlement"]["round"]) for one in found] == [(SEVEN, 1)]
    assert verifyme("show", SEVEN, "--json").json()[0]["answer"] == "FALSE"


def test_rows_hold_a_claim_each_and_no_formula(scan):
    scan("--out", "claims.csv", text=f"{SEVEN}\n\n=1+1 is what the ferry costs.")
    first, second = csv.DictReader(io.StringIO(Path("claims.csv").read_text("utf-8-sig")))
    wanted = {
        "start": "0",
        "claim": SEVEN,
        "verdict": "FALSE",
        "quote": FLOWS,
        "explanation": "The source gives ten, not seven.",
    }
    assert wanted.items() <= first.items()
    assert second["sentence"].startswith("'=")


@pytest.mark.parametrize("searched", [False, True])
def test_the_document_and_its_copies_are_never_its_evidence(verifyme, panel, searched):
    Path("all").mkdir()
    for name, text in {"article.txt": ARTICLE, "copy.md": f"**{ARTICLE}**", "source.txt": SOURCE}.items():
        Path("all", name).write_text(text)
    with Path("verifyme.toml").open("a") as config:
        config.write('[[search]]\nprovider = "folder"\npath = "all"\n')
    found = verifyme("scan", "all/article.txt", "--json", *([] if searched else ["--evidence", "all"])).json()
    assert {source["title"] for one in found for source in one["sources"]} == {"source.txt"}


def test_standard_input_and_a_page_are_read(verifyme, panel, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SEVEN.encode("utf-16"))))
    assert verifyme("scan", "-", "--evidence", "source.txt", "--json").json()[0]["claim"] == SEVEN

    class Site(LoopbackServer):
        def handle(self, request):
            page = f"<html><body><article><p>{ARTICLE}</p></article></body></html>"
            return Response(page.encode(), headers={"Content-Type": "text/html"})

    with Site() as site:
        found = verifyme("scan", site.url, "--evidence", "source.txt", "--json").json()
    assert [one["claim"] for one in found] == [RISES, SEVEN, BRIDGES]


@pytest.mark.parametrize(
    ("text", "arguments", "problem"),
    [
        (" \n", [], "article.txt is empty"),
        ("word " * 200_001, [], "the limit for a scan is 1,000,000"),
        ("%PDF-1.4 cut off", [], "PDF"),
        (SOURCE, [], "never evidence for itself"),
        (ARTICLE, ["--out", "report.doc"], "End its name in .html"),
    ],
    ids=["empty", "oversized", "damaged", "its own source", "unknown format"],
)
def test_bad_input_is_refused_before_any_judge_is_paid(scan, panel, text, arguments, problem):
    result = scan(*arguments, text=text)
    assert (result.code, problem in result.err, judged(panel)) == (2, True, [])


def test_a_text_with_no_claims_says_so(scan):
    result = scan("--out", "report.html", text="Is it blue? I love it.")
    assert (result.code, "article.txt has no claims to check." in result.out) == (0, True)
    assert "not checked: a question" in Path("report.html").read_text()
