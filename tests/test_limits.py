"""Input past a limit is refused in one line, by a process that could not hold it."""

import json
import re
import resource
import zipfile
import zlib
from pathlib import Path

import pytest

from oracle import files
from oracle.agents import calls, claims, shell
from oracle.agents.claims import prose as agent_prose
from oracle.agents.hosts import hooks
from oracle.agents.transcripts import entries
from oracle.claimfiles import bounds
from oracle.committee import records
from oracle.core import claim, nesting, reply
from oracle.core.errors import InputError, OutageError
from oracle.documents import reading
from oracle.evidence import confined, css, documents, html_tables, markdown, markup, pages, pdf, robots
from oracle.evidence.providers import service
from oracle.extract import hosted, prose
from oracle.feeds import challenge, file, posts
from oracle.feeds import text as feed_text
from oracle.feeds.moltbook_api import MoltbookApi
from oracle.judges import transport
from oracle.net import bodies
from oracle.web import middleware, scans
from tests.agents.scripts import FAIL, PASS, User, sh, write_transcript
from tests.fakes.models import FakeOpenAI
from tests.fakes.server import Response
from tests.samples import SENTENCE
from tests.support import ROOT, json_lines, run_verifyme

MIB = 2**20
UNITS = {"": 1, "KiB": 2**10, "MiB": MIB, "GiB": 2**30}
STATED = {
    "Claim": [claim.MAX_CLAIM_CHARACTERS],
    "Post": [posts.MAX_TITLE_CHARACTERS, *{posts.MAX_CONTENT_CHARACTERS, prose.MAX_POST_CHARACTERS}],
    "Post sent to a hosted model": [hosted._MOST_CHARACTERS],
    "Feed file": [file.MAX_FEED_BYTES, file.MAX_FEED_LINES],
    "Claim file": [bounds.MAX_FILE_BYTES, bounds.MAX_ROWS, bounds.MAX_COLUMNS],
    "Row of a claim file": [bounds.MAX_ROW_CHARACTERS],
    "Document to scan": [reading.MAX_DOCUMENT_CHARACTERS],
    "Workbook, unpacked": [bounds.MAX_UNPACKED_BYTES],
    "Evidence file": [documents.MAX_FILE_BYTES],
    "Text, CSV, Markdown or HTML": [documents.MAX_TEXT_BYTES],
    "HTML file": [markup._MAX_FILE_TAGS, markup._MAX_DEPTH],
    "Markdown file": [markdown.MAX_MARKS, markdown.MAX_LEVELS],
    "A page's own CSS": [css._MAX_CHARACTERS, css._MAX_CPU_SECONDS],
    "Tables of a page or a Word file": [html_tables.MAX_CELLS, html_tables.MAX_CHARACTERS],
    "PDF": [pdf.MAX_PAGES],
    "Text of a PDF, Word or Excel file": [confined.MAX_CHARACTERS],
    "Memory to read such a file on Linux": [confined.MEMORY_MIB[0] * MIB, confined.MEMORY_MIB[1]],
    "Time to read such a file": [*confined.CPU_SECONDS],
    "All evidence files together": [documents.MAX_FOLDER_CHARACTERS],
    "Web page": [pages.MAX_PAGE_BYTES, markup._MAX_PAGE_TAGS, pages._MAX_REDIRECTS],
    "Text of a web page": [pages._MAX_CHARACTERS],
    "robots.txt": [robots.MAX_ROBOTS_BYTES],
    "Transcript": [entries.MAX_TRANSCRIPT_BYTES],
    "Transcript line": [entries.MAX_LINE_BYTES],
    "Agent's message": [agent_prose._LONGEST_MESSAGE, claims._MOST_CLAIMS],
    "Command": [shell._LONGEST_COMMAND, shell._MOST_STEPS],
    "Tool output": [calls._LONGEST_OUTPUT],
    "Hook input": [hooks.MAX_INPUT_BYTES],
    "MCP message": [hooks.MAX_INPUT_BYTES],
    "Judge's reply": [transport.MAX_REPLY_BYTES],
    "Quotes in a ballot": [reply.MAX_QUOTES],
    "Judge's reply with slips in its JSON": [reply._MAX_LOOSE_CHARACTERS],
    "Quote in a reply on a feed": [feed_text._MAX_QUOTE_CHARACTERS],
    "Search provider's answer": [service._MAX_BYTES],
    "Any other service's answer": [bodies.MAX_ANSWER_BYTES],
    "Moltbook's challenge": [challenge.MAX_CHALLENGE_CHARACTERS],
    "Record to audit": [records.MAX_RECORD_BYTES, records._TIMEOUT_SECONDS],
    "Request body": [middleware.MAX_BODY_BYTES],
    "Request body of the operator's scan": [scans.MAX_UPLOAD_BYTES],
    "Config, key or deployment file": [files.MAX_SETTINGS_BYTES],
    "Any JSON": [nesting.MAX_NESTING, nesting.MAX_VALUES],
}


def capped(*arguments, **options):
    """The real command, with 700 MiB and a minute of CPU, so that a lost guard fails and does not hang."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (700 * MIB, 700 * MIB))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    return run_verifyme(*arguments, preexec_fn=cap, **options)


def packed(unit, mib, wbits=15):
    packer = zlib.compressobj(9, wbits=wbits)
    return b"".join(packer.compress(unit * (MIB // len(unit))) for _ in range(mib)) + packer.flush()


def sparse(path, size=2**36):
    with path.open("ab") as opened:
        opened.truncate(size)


def pdf_bomb(path, count=100):
    stream = packed(b" ", 10)
    kids = b" ".join(b"%d 0 R" % (3 + 2 * page) for page in range(count))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Count %d/Kids[%s]>>" % (count, kids)]
    for page in range(count):
        objects.append(b"<</Type/Page/Resources<</Font<<>>>>/Contents %d 0 R>>" % (4 + 2 * page))
        objects.append(b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(stream), stream))
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % numbered for numbered in enumerate(objects, 1))
    path.write_bytes(b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\nstartxref\n0\n%%EOF")


def workbook_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b"<row>" + b"<c/>" * (5 * MIB))


def text(content):
    return lambda path: path.write_text(content)


def test_the_page_states_the_limits_that_the_code_holds():
    rows = re.findall(r"^- (.+?): (.+?)\.", (ROOT / "docs/limits.md").read_text(), re.MULTILINE)
    numbers = re.compile(r"(\d[\d,]*) ?([KMG]iB)?")
    assert {
        name: [int(digits.replace(",", "")) * UNITS[unit] for digits, unit in numbers.findall(limit)]
        for name, limit in rows
    } == STATED


@pytest.mark.parametrize(
    ("option", "name", "make", "cause"),
    [
        ("--config", "/dev/zero", None, "over the limit of 1 MiB"),
        ("--config", "key.toml", text("a." * 100_000 + "a = 1"), "nested over 200 levels"),
        ("--evidence", "huge.txt", sparse, "over the limit of 256 MiB"),
        ("--evidence", "bomb.pdf", pdf_bomb, "unpacks to far more than its size"),
        ("--file", "bomb.xlsx", workbook_bomb, "has a part too large"),
        ("--file", "open.csv", text("claim,id\n" + 'a","\n' * 50_000), "never close"),
    ],
    ids=lambda value: value if isinstance(value, str) and " " not in value else "",
)
def test_a_file_past_a_limit_is_refused_within_little_memory(option, name, make, cause):
    if make:
        make(Path(name))
    done = capped("check", *([] if option == "--file" else [SENTENCE]), option, name, "--offline")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert cause in done.stderr


def test_an_endless_transcript_line_is_a_gap_and_a_pasted_screenshot_is_none():
    path = write_transcript(Path("session.jsonl"), [User("A" * 20 * MIB)], "/project")
    sparse(path, 800 * MIB)
    rest = write_transcript(Path("rest.jsonl"), [PASS, "All tests pass."], "/project").read_text()
    with path.open("a") as opened:
        opened.write("\n" + rest)
    done = capped("work", "check", path, "--json", "--no-record")
    assert re.findall(r"Line (\d+) of the transcript is (.*?)\.", done.stderr) == [
        ("3", "over the limit of 64 MiB")
    ]
    assert json_lines(done.stdout)[0]["counts"]["verified"] == 1


@pytest.mark.parametrize("start", ["echo a; " * 300, f"echo {'a' * 30_000}; "], ids=["steps", "characters"])
def test_the_unread_end_of_a_command_may_have_mended_a_failure(verifyme, start):
    path = write_transcript(Path("s.jsonl"), [FAIL, sh(f"{start}pytest"), "All tests pass."], "/project")
    assert verifyme("work", "check", path, "--json").json()[0]["counts"]["unverified"] == 1


def test_a_call_too_large_to_check_is_refused_by_a_gate_that_fails_closed():
    Path("verifyme.toml").write_text("[trust]\nfail_closed = true\n")
    request = Path("request.json")
    request.write_text('{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "')
    sparse(request)
    with request.open() as opened:
        done = capped("hook", "claude-code", stdin=opened)
    answer = json.loads(done.stdout)["hookSpecificOutput"]
    assert (done.returncode, answer["permissionDecision"]) == (0, "deny")
    assert "over the limit of 64 MiB" in answer["permissionDecisionReason"]


def test_an_answer_is_measured_after_it_is_unpacked(verifyme, monkeypatch):
    class Bomber(FakeOpenAI):
        def handle(self, request):
            return Response(bomb, headers={"Content-Encoding": "gzip", "Content-Type": "application/json"})

    bomb = packed(b" ", 33, wbits=31)
    with Bomber() as server:
        monkeypatch.setenv(server.key_name, server.key)
        Path("verifyme.toml").write_text(server.toml + server.toml.replace(server.model, "other"))
        Path("danube.txt").write_text(SENTENCE)
        done = verifyme("check", SENTENCE, "--evidence", "danube.txt", "--no-settle", "--json")
        assert {ballot["error"] for ballot in done.json()[0]["ballots"]} == {"the reply is far too long"}
        with pytest.raises(OutageError, match="over the limit of 32 MiB"):
            MoltbookApi(server.url, None, timeout_seconds=30).call("GET", "/posts")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("deep.html", "<div>" * (markup._MAX_DEPTH + 1) + SENTENCE, "2,048 tags deep"),
        ("styles.html", "<style>" + "{" * 4_000_000 + "</style>" + SENTENCE, "characters of CSS"),
        ("marks.md", "*a " * 600_000, "500,000 lines and marks"),
        ("deep.md", ">" * 200 + SENTENCE, "100 levels"),
    ],
    ids=["nested", "styled", "marked", "quoted"],
)
def test_markup_past_a_limit_is_refused_and_not_read_in_part(name, content, cause):
    Path(name).write_text(content)
    with pytest.raises(InputError, match=cause):
        documents.read_documents(Path(name))


def test_a_saved_page_may_carry_large_pictures():
    Path("saved.html").write_text(f'<img src="data:image/png;base64,{"A" * 20 * MIB}"><p>{SENTENCE}')
    assert [passage.text for passage in documents.read_documents(Path("saved.html"))] == [SENTENCE]


def test_the_text_after_a_deep_list_is_kept():
    Path("outline.md").write_text("".join("  " * depth + "- item\n" for depth in range(15)) + f"\n{SENTENCE}")
    assert documents.read_documents(Path("outline.md"))[0].text.endswith(SENTENCE)


def test_json_is_read_up_to_its_limits_and_marks_inside_strings_do_not_count(monkeypatch):
    monkeypatch.setattr(nesting, "MAX_VALUES", 300)
    deepest = "[" * nesting.MAX_NESTING + "]" * nesting.MAX_NESTING
    for within in (deepest, json.dumps(['\\"[{,' * 1000]), json.dumps([0] * 300)):
        assert nesting.load_json(within) == json.loads(within)
    for past in (f"[{deepest}]", json.dumps([0] * 310)):
        with pytest.raises(nesting.IntricateError):
            nesting.load_json(past)
