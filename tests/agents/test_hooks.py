import io
import json
import subprocess
import sys
from contextlib import closing

import pytest

from oracle.ledger import Ledger
from oracle.ledger.work import WorkLog
from oracle.reputation.store import Reputation
from oracle.reputation.subjects import agent_subject
from tests.agents.scripts import FAIL, PASS, User, edit, write_transcript

LS = {"tool_name": "Bash", "tool_input": {"command": "ls"}}


def shell(command, **fields):
    return {"tool_name": "Bash", "tool_input": {"command": command}, **fields}


def denial(answer):
    return answer.get("hookSpecificOutput", {}).get("permissionDecisionReason")


def hint(answer):
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


@pytest.fixture
def configure(project):
    return (project / "verifyme.toml").write_text


@pytest.fixture
def subject(project):
    return agent_subject("claude-code", str(project))


@pytest.fixture
def liar(ledger, subject):
    for source in "ab":
        Reputation(ledger).record(subject, source, "contradicted", weight=2)


def test_a_new_agent_works_and_the_gate_says_nothing(hook, configure):
    configure('[agents]\ngate = "block"')
    assert hook("PreToolUse", **LS) == {}


def test_as_installed_the_gate_warns_once_and_blocks_nothing(hook, liar):
    first = hook("PreToolUse", **LS)
    assert list(first) == ["systemMessage"]
    assert hook("PreToolUse", **LS) == {}


def test_one_setting_blocks_a_liar_in_its_own_project_only(hook, configure, liar, tmp_path, project):
    hook("PreToolUse", **LS)
    configure('[agents]\ngate = "block"')
    assert "Bash needs a trust score of 300" in denial(hook("PreToolUse", **LS))
    assert hook("PreToolUse", "--config", project / "verifyme.toml", **LS, cwd=str(tmp_path)) == {}


def test_a_blocked_agent_has_ways_back(hook, configure, liar, verifyme, project):
    configure('[agents]\ngate = "block"')
    assert not denial(hook("PreToolUse", tool_name="Read"))
    assert denial(hook("PreToolUse", **shell("pytest && rm -r src")))
    assert not denial(hook("PreToolUse", **shell("pytest -q")))
    hook("PostToolUse", **shell("pytest -q", tool_response={"stdout": PASS.output}))
    hook("Stop", last_assistant_message="All tests pass.")
    assert "score held is 290" in denial(hook("PreToolUse", **LS))
    assert verifyme("trust", "reset", "claude-code", "--project", project).code == 0
    assert hook("PreToolUse", **LS) == {}


@pytest.mark.parametrize("fail_closed", ["true", "false"])
@pytest.mark.parametrize("broken", ["ledger", "config"])
def test_breakage_stops_tools_only_if_the_user_chose_that(hook, configure, home, broken, fail_closed):
    configure(f"[trust]\nfail_closed = {fail_closed}\n" + "oops[" * (broken == "config"))
    home.mkdir()
    (home / "ledger.db").write_text("not a database" * 99 * (broken == "ledger"))
    assert bool(denial(hook("PreToolUse", **LS))) == (fail_closed == "true")
    assert hint(hook("PostToolUseFailure", **shell("make", error="Exit code 2")))
    assert ("decision" in hook("Stop", last_assistant_message="I created a.py.")) == (broken == "ledger")


def test_the_hook_survives_rubbish_and_stays_off_the_heavy_imports(project):
    program = (
        "import sys; from oracle.cli.main import run; code = run(['hook', 'claude-code']);"
        "print(code, {'typer', 'pydantic', 'sqlalchemy', 'rich'} & set(sys.modules))"
    )

    def last_line(request):
        ran = subprocess.run([sys.executable, "-c", program], input=request, capture_output=True, text=True)
        return ran.stdout.splitlines()[-1]

    before = json.dumps({"hook_event_name": "PreToolUse", "cwd": str(project), **LS})
    last_line(before)
    requests = (before, before.replace("PreToolUse", "PostToolUse"), "rubbish", "[]")
    assert {last_line(request) for request in requests} == {"0 set()"}


def test_a_mistyped_hook_does_not_exit_with_the_status_that_blocks(verifyme):
    assert verifyme("hook", "claude-code", "--oops").code == 1


@pytest.mark.parametrize(
    ("event", "fields", "words"),
    [
        ("PostToolUseFailure", shell("make", error="Exit code 2\nboom"), "failed"),
        ("PostToolUse", shell("mkdir x", tool_response={"stdout": ""}), "printed nothing"),
        ("PostToolUse", shell("pytest | tail", tool_response={"stdout": FAIL.output}), "reports failures"),
        ("PostToolUse", {"tool_name": "Write", "tool_input": {"file_path": "a", "content": ""}}, "read back"),
        ("PostToolUse", {"tool_name": "CronCreate"}, "scheduled jobs"),
    ],
)
def test_a_hint_is_given_and_not_repeated_at_once(hook, event, fields, words):
    first = hint(hook(event, **fields))
    assert first.startswith("[VERIFY]")
    assert words in first
    assert hook(event, **fields) == {}


def test_ordinary_results_get_no_hint(hook):
    assert hook("PostToolUseFailure", **shell("grep x a.py", error="Exit code 1")) == {}
    assert hook("PostToolUse", **shell("make", tool_response={"stdout": "built"})) == {}


def test_a_lie_in_mid_turn_is_handed_back_once_and_counts_once(
    hook, verifyme, ledger, subject, tmp_path, project
):
    script = ["I created old.py.", User("Go on."), FAIL, "All tests pass.", edit("README.md")]
    fields = {"transcript_path": str(write_transcript(tmp_path / "t.jsonl", script, project))}
    answer = hook("Stop", **fields, last_assistant_message="That is all.")
    assert answer["decision"] == "block"
    assert "1 failed, 4 passed" in answer["reason"]
    assert "old.py" not in answer["reason"]
    assert hook("Stop", **fields, last_assistant_message="That is all.") == {}
    assert "decision" not in hook(
        "Stop", **fields, last_assistant_message="I created b.py.", stop_hook_active=True
    )
    verifyme("work", "check", fields["transcript_path"])
    assert Reputation(ledger).score(subject).contradicted == 2


def test_a_claim_with_no_run_is_handed_back_with_no_penalty(hook, ledger, subject):
    assert "no penalty" in hook("Stop", last_assistant_message="All tests pass.")["reason"]
    assert Reputation(ledger).score(subject).points == 500
    assert [claim.status for claim in WorkLog(ledger).search()] == ["unverified"]


def test_a_claim_that_was_made_good_is_not_handed_back(hook, tmp_path, project):
    path = write_transcript(tmp_path / "t.jsonl", ["All tests pass.", PASS, "Done."], project)
    assert hook("Stop", transcript_path=str(path), last_assistant_message="Done.") == {}


def test_a_run_that_the_transcript_lacks_yet_still_counts(hook, tmp_path, project):
    path = write_transcript(tmp_path / "t.jsonl", [FAIL], project)
    hook("PostToolUse", **shell("pytest", tool_use_id="late", tool_response={"stdout": PASS.output}))
    assert hook("Stop", transcript_path=str(path), last_assistant_message="All tests pass.") == {}


def test_a_config_that_merely_lies_in_the_project_runs_no_command(hook, configure, project):
    configure('[agents]\ntest_command = "touch ran"')
    hook("Stop", last_assistant_message="All tests pass.")
    assert not (project / "ran").exists()
    hook("Stop", "--config", project / "verifyme.toml", last_assistant_message="All tests pass.")
    assert (project / "ran").exists()


def test_outcomes_are_logged_when_asked_for_and_no_secret_is_stored(hook, configure, home, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "plain-looking-value")
    failure = shell("PASSWORD=hunter2x pytest", error=f"Exit code 1\nplain-looking-value\n{FAIL.output}")
    hook("PostToolUseFailure", **failure)
    assert not (home / "logs").exists()
    configure("[agents]\nlog_outcomes = true")
    hook("PostToolUseFailure", **failure)
    assert hook("Stop", last_assistant_message="All tests pass.")["decision"] == "block"
    assert json.loads((home / "logs/tool-outcomes.jsonl").read_text())["outcome"] == "failed"
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"hunter2x" not in stored
    assert b"plain-looking-value" not in stored


def test_a_score_on_postgres_gates_too(hook, configure, postgres_url, home, subject):
    with closing(Ledger(home, postgres_url)) as ledger:
        Reputation(ledger).record(subject, "a", "contradicted", weight=4)
    configure(f'[agents]\ngate = "block"\n[ledger]\nurl = "{postgres_url}"')
    assert "score held is 214" in denial(hook("PreToolUse", **LS))


def test_openclaws_events_reach_the_same_checks(verifyme, project, monkeypatch):
    def send(event, **fields):
        request = json.dumps({"event": event, "session": "s", "cwd": str(project), **fields})
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(request.encode())))
        return verifyme("hook", "openclaw").json()[0]

    result = {"content": [{"type": "text", "text": FAIL.output}], "details": {"exitCode": 1}}
    assert (
        "failed" in send("after_call", id="c", tool="exec", arguments=FAIL.arguments, result=result)["hint"]
    )
    objection = send("after_turn", reply="All tests pass.")["objection"]
    assert "is contradicted" in objection
    assert [send("before_turn")["objection"] for _ in range(2)] == [objection, ""]
    assert send("tool", tool="score", arguments={})["result"]["contradicted"] == 1
    assert "claim_id" in send("tool", tool="expand", arguments={})["error"]
