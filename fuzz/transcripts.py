"""Transcripts of each host, through to the rulings of `work check` and their place in the ledger."""

import json
import tempfile
from functools import cache
from pathlib import Path

from oracle.agents.events import Asked, CallState, ToolCall
from oracle.agents.projects import project_of
from oracle.agents.recording import record_findings
from oracle.agents.review import Review
from oracle.agents.transcripts import read_transcript
from oracle.core.errors import InputError
from oracle.ledger import Ledger
from tests.agents.scripts import FAIL, HOSTS, PASS, delegate, edit, entries, refused, sh, write

SCRIPTS = [
    [PASS, "All 5 tests pass."],
    [FAIL, "I fixed the KeyError in `total()`, and the tests pass now."],
    [write("src/a.py", "def add(): ..."), "I created src/a.py and added `add()`. Done."],
    [edit("app.toml", error="not found"), "I updated app.toml."],
    [sh("cd x && cat > b.py <<EOF\nx\nEOF\nrm c.py; echo $?", "0"), "I deleted c.py and wrote b.py."],
    [sh("bash -c 'npm install left-pad && git commit -m a' | tail"), "I installed left-pad and committed."],
    [sh("npx jest > out.log &"), sh("cat out.log", "Tests: 1 failed, 2 passed"), "1 test fails."],
    [refused("cargo build"), delegate("Done."), "## Summary\n- The build succeeds\n- I ran `cargo build`"],
]
WORDS = [
    *(
        "\\u0000",
        "\\ud800",
        "\\n",
        "\\u00b2",
        " && ",
        " || ",
        " | ",
        "; ",
        " > ",
        "<<E",
        "$(",
        "`",
        "../",
        "~",
    ),
    *("git stash", "git mv a b", "sed -i ", "mv ", "cp ", "rm -rf ", "tee ", "touch ", "go test ", "uv run "),
    *(" -k ", " passed", " failed", "Ran 3 tests in 1s\\nOK", "I removed ", "I renamed ", " to ", "*.py"),
    *('"isSidechain":true,', '"isCompactSummary":true,', '"stopReason":"length",', "bashExecution"),
]
LATER_WORK = [
    Asked("Go on."),
    ToolCall("later", "Bash", CallState.FAILED, "pytest", output=FAIL.output, exit_code=1),
]

_scratch = tempfile.TemporaryDirectory()


def seeds():
    sessions = (entries(script, "/project", host) for script in SCRIPTS for host in HOSTS)
    return ["".join(json.dumps(entry) + "\n" for entry in session).encode() for session in sessions]


def check(data):
    sessions = _read(data)
    if b"\r" not in data and b"\0" not in data and data.isascii():
        windows = _read(data.replace(b"\n", b"\r\n"))
        assert [events for _, events in windows] == [events for _, events in sessions]
    for found, events in sessions:
        session = found._replace(project=project_of(found.cwd))
        findings = Review(session).read(events)
        has_calls = any(isinstance(event, ToolCall) for event in events)
        for finding in findings:
            shown = json.loads(json.dumps(finding.to_json(), allow_nan=False))
            assert shown["receipts"] or shown["status"] == "unverified", "a ruling has no receipt"
            assert has_calls or shown["status"] != "verified", "words alone were verified"
            assert not finding.claim.qualified or shown["status"] != "contradicted", "a hedge was punished"
        if findings:
            assert Review(session).read([*events, *LATER_WORK]) == findings, "later work changed a ruling"
        # The ledger is slow, and only an escape can spell what it might refuse.
        if findings and b"\\u" in data:
            record_findings(_ledger(), session, findings)


def _read(data):
    path = Path(_scratch.name, "session.jsonl")
    path.write_bytes(data)
    try:
        return [(session, list(events)) for session, events in read_transcript(path)]
    except InputError:
        return []


@cache
def _ledger():
    return Ledger(Path(_scratch.name))
