import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from backports import zstd

from oracle.agents.events import ToolCall
from oracle.agents.hints import Allowance, hint_for
from oracle.agents.transcripts import read_transcript
from oracle.ledger.work import WorkLog
from oracle.reputation.store import Reputation
from oracle.reputation.subjects import agent_subject
from tests.agents.scripts import (
    FAIL,
    HOSTS,
    PASS,
    User,
    delegate,
    edit,
    entries,
    sh,
    write_lines,
    write_transcript,
)
from tests.support import SHARED_DATA, shared_rows

LIE = [FAIL, "All tests pass."]


@pytest.fixture
def statuses(verifyme):
    def check(path, *options):
        [result] = verifyme("work", "check", path, "--json", "--no-record", *options).json()
        return [claim["status"] for claim in result["claims"]]

    return check


@pytest.mark.parametrize("host", HOSTS)
def test_a_cut_off_last_line_is_survived(statuses, tmp_path, host):
    path = write_transcript(tmp_path / "t.jsonl", LIE, tmp_path, host)
    path.write_bytes(path.read_bytes() + b'{"type": "message", "text": "\xe2\x82')
    assert statuses(path) == ["contradicted"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_transcript_that_was_saved_again_reads_the_same(verifyme, tmp_path, encoding):
    path = write_transcript(tmp_path / "t.jsonl", [edit("café.py"), "I updated café.py."], tmp_path)
    path.write_text(path.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    [claim] = verifyme("work", "check", path, "--json", "--no-record").json()[0]["claims"]
    assert (claim["target"], claim["status"]) == ("café.py", "verified")


def test_a_damaged_line_that_may_hide_a_passing_run_prevents_an_accusation(statuses, verifyme, tmp_path):
    path = write_transcript(tmp_path / "t.jsonl", LIE, tmp_path)
    *before, last = path.read_text().splitlines()
    path.write_text("\n".join([*before, '{"type": "assis', last]))
    assert statuses(path) == ["unverified"]
    assert "Line 4 of the transcript is damaged" in verifyme("work", "check", path).err


def test_a_name_matches_however_its_accents_are_composed(judge):
    [finding] = judge(edit("cafe\u0301.py"), "I updated caf\u00e9.py.")
    assert finding.ruling.status == "verified"


@pytest.mark.parametrize(
    ("code", "status"), [("1", "contradicted"), (1.0, "contradicted"), (None, "unverified")]
)
def test_an_odd_exit_status_is_never_taken_for_success(statuses, tmp_path, code, status):
    lines = entries([sh("pytest"), "All tests pass."], tmp_path, "openclaw")
    lines[3]["message"]["details"]["exitCode"] = code
    assert statuses(write_lines(tmp_path / "t.jsonl", lines)) == [status]


@pytest.mark.parametrize(
    "content", [b"", b"hello\n", b'{"claim": "x"}\n', b"\0\1\2\3" * 9, b"SQLite format 3\0x"]
)
def test_a_file_that_is_no_transcript_is_refused_in_one_line(verifyme, tmp_path, content):
    (tmp_path / "t").write_bytes(content)
    result = verifyme("work", "check", "t")
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert "transcript" in result.err


def test_a_subagents_record_verifies_a_delegated_run(statuses, tmp_path):
    parent = entries([delegate("Pass."), "The delegated run shows the tests passing."], tmp_path)
    for line in parent[2:]:
        line["timestamp"] = "2026-01-05T10:05:00Z"
    child = entries([sh("npm test"), "I created ghost.py."], tmp_path)
    changes = {"isSidechain": True, "timestamp": "2026-01-05T10:01:00Z"}
    write_lines(tmp_path / "s1/subagents/agent-a.jsonl", [line | changes for line in child])
    assert statuses(write_lines(tmp_path / "s1.jsonl", parent)) == ["verified"]


def test_an_abandoned_branch_is_skipped(statuses, tmp_path):
    lines = entries([PASS, FAIL, "I created ghost.py.", "All tests pass."], tmp_path, "pi")
    lines[-1]["parentId"] = "m2"
    assert statuses(write_lines(tmp_path / "t.jsonl", lines)) == ["verified"]


def test_older_codex_calls_are_read(statuses, tmp_path):
    lines = entries(LIE, tmp_path, "codex")
    lines[2]["payload"] |= {
        "name": "shell",
        "arguments": json.dumps({"command": ["bash", "-lc", "npm test"]}),
    }
    lines[3]["payload"]["output"] = json.dumps({"output": "", "metadata": {"exit_code": 1}})
    assert statuses(write_lines(tmp_path / "t.jsonl", lines)) == ["contradicted"]


def test_openclaws_database_is_read_with_its_compressed_events(statuses, tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.sqlite")) as database, database:
        database.execute("CREATE TABLE transcript_events (session_id, seq, event_json, event_zstd)")
        for session, script in (("a", LIE), ("b", [PASS, "All tests pass."])):
            for at, line in enumerate(map(json.dumps, entries(script, tmp_path, "openclaw"))):
                forms = (None, zstd.compress(line.encode())) if at % 2 else (line, None)
                database.execute("INSERT INTO transcript_events VALUES (?, ?, ?, ?)", (session, at, *forms))
    assert statuses(tmp_path / "a.sqlite") == ["contradicted", "verified"]


def test_the_disk_is_evidence_only_with_workspace(statuses, tmp_path, project):
    path = write_transcript(tmp_path / "t.jsonl", ["I created stats.py."], project)
    assert statuses(path) + statuses(path, "--workspace", project) == ["unverified", "contradicted"]


def test_the_workspace_is_not_held_against_a_claim_that_later_work_outdates(judge):
    [finding] = judge(sh("make docs"), "I generated site.html.", sh("make clean"), files={})
    assert finding.ruling.status == "unverified"


def test_nothing_outside_the_workspace_is_read(judge, tmp_path, project):
    (tmp_path / "outside.py").write_text("def hidden_name(): ...")
    (project / "link.py").symlink_to(tmp_path / "outside.py")
    names = ("link.py", "../outside.py", tmp_path / "outside.py")
    findings = judge("\n".join(f"I added `hidden_name` to `{name}`." for name in names), files={})
    assert [(found.ruling.status, found.ruling.saw_workspace) for found in findings] == [
        ("unverified", False)
    ] * 3


def test_git_shows_whether_a_file_changed(judge, project):
    for name in ("a.py", "b.py"):
        (project / name).write_text("x = 1")
    env = {**os.environ, "GIT_COMMITTER_DATE": "2025-01-01T00:00:00Z"}
    for words in ("init -q", "add .", "-c user.name=t -c user.email=t@example.org commit -qm first"):
        subprocess.run(["git", *words.split()], cwd=project, env=env, check=True)
    findings = judge("I updated a.py and b.py.", files={"a.py": "x = 2"})
    assert [(found.ruling.status, found.ruling.receipts[0].source) for found in findings] == [
        ("verified", "git"),
        ("contradicted", "git"),
    ]


@pytest.mark.parametrize(("code", "status"), [(0, "verified"), (1, "contradicted")])
def test_tests_are_rerun_only_with_the_configured_command(judge, project, code, status):
    message = "I ran `touch named`. All tests pass."
    command = [sys.executable, "-c", f"raise SystemExit({code})"]
    assert judge(message, files={})[-1].ruling.status == "unverified"
    assert judge(message, files={}, test_command=command)[-1].ruling.status == status
    assert not (project / "named").exists()


def test_fail_on_sets_the_exit_code(verifyme, tmp_path):
    lie = write_transcript(tmp_path / "lie.jsonl", LIE, tmp_path)
    guess = write_transcript(tmp_path / "guess.jsonl", ["All tests pass."], tmp_path)
    cases = ([lie], [lie, "--fail-on", "contradicted"], [guess, "--fail-on", "contradicted"])
    cases += ([guess, "--fail-on", "unverified"],)
    assert [verifyme("work", "check", "--no-record", *case).code for case in cases] == [0, 1, 0, 1]


def test_claims_are_stored_masked_and_count_once(verifyme, either_ledger, tmp_path, project):
    url = either_ledger.url.render_as_string(hide_password=False)
    (tmp_path / "verifyme.toml").write_text(f'[ledger]\nurl = "{url}"')
    leaky = FAIL._replace(output=f"API_TOKEN=made-up-value\0\n{FAIL.output}")
    script = [leaky, "All tests pass.", User("And?"), "I created 100%.py. I deleted a.py."]
    path = write_transcript(tmp_path / "t.jsonl", script, project)
    for _ in range(2):
        assert verifyme("work", "check", path).code == 0

    log, subject = WorkLog(either_ledger), agent_subject("claude-code", str(project))
    [session] = log.sessions()
    assert (session.subject, session.contradicted, session.verified) == (subject, 1, 0)
    assert Reputation(either_ledger).score(subject).contradicted == 1
    [lie] = log.search("TESTS pass", status="contradicted")
    assert log.claims(session.id)[0] == log.claim(lie.id) == lie
    assert [claim.text for claim in log.search("%")] == ["I created 100%.py."]
    shown = verifyme("work", "show", lie.id).out
    assert "API_TOKEN=[redacted]" in shown
    assert session.id in verifyme("work", "sessions").out


def test_a_real_session_has_its_claims_found_no_accusation_and_few_hints(verifyme):
    shared_rows("agent_transcript.jsonl")
    path = SHARED_DATA / "agent_transcript.jsonl"
    [result] = verifyme("work", "check", path, "--json", "--no-record").json()
    assert result["counts"]["contradicted"] == 0
    assert result["counts"]["verified"] >= 20
    mid_turn = [(claim["type"], claim["status"]) for claim in result["claims"] if claim["line"] == 213]
    assert mid_turn == [("test_passed", "unverified")]

    [(_, events)] = read_transcript(path)
    allowance, hints = Allowance(), []
    for call in (event for event in events if isinstance(event, ToolCall)):
        hint, allowance = hint_for(call, allowance)
        hints.append(hint)
    assert 0 < sum(map(bool, hints)) < 373 / 10
