import stat
from pathlib import Path

import pytest

from oracle.config.settings import load_config
from oracle.wiring.trust import report_outcome
from tests.fakes.server import Response
from tests.fakes.vouch import NEW_SCORE, FakeVouch

# The example pair published in NIP-19.
NSEC = "nsec1vl029mgpspedva04g90vltkh6fvh240zqtv9k0t9af8935ke9laqsnlfe5"
PUBLIC_KEY = "7e7e9c42a91bfef19fa929e5fda1b72e0ebc1a4c1141673e2794234d86addf4e"
CLIENT = "ab" * 32


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("VOUCH_NSEC", NSEC)
    with FakeVouch() as fake:
        configure(fake)
        yield fake


def configure(server, trust="", vouch=""):
    Path("verifyme.toml").write_text(f'[trust]\n{trust}\n[trust.vouch]\nbase_url = "{server.url}"\n{vouch}')


def test_an_agent_registers_once_and_reads_its_score_and_anothers(server, verifyme):
    for is_new in (True, False):
        assert verifyme("trust", "register", "--json").json() == [{"public_key": PUBLIC_KEY, "new": is_new}]
    server.scores[CLIENT] = 850
    assert verifyme("trust", "score", "--vouch", "--json").json()[0]["score"] == NEW_SCORE
    assert "diamond" in verifyme("trust", "score", "--vouch", CLIENT).out


def test_a_name_that_is_taken_is_not_mistaken_for_success(server, verifyme):
    server.names[CLIENT] = "verifyme"
    result = verifyme("trust", "register")
    assert result.code == 2
    assert "agent_name" in result.err


def test_a_new_agent_registers_itself_and_can_work(server, verifyme):
    configure(server, vouch="auto_register = true")
    [decision] = verifyme("trust", "gate", "Bash", "--json").json()
    assert (decision["allowed"], decision["warning"], decision["held"]) == (True, False, NEW_SCORE)


def test_a_score_is_cached_for_its_lifetime_and_an_allowlisted_tool_needs_none(server, verifyme):
    server.scores[PUBLIC_KEY] = 699
    policy = 'tools = {shell = 700}\nallowlist = ["read"]\n'
    configure(server, policy)
    assert verifyme("trust", "gate", "Grep").code == 0
    assert not server.requests
    assert verifyme("trust", "gate", "exec").code == 1
    server.scores[PUBLIC_KEY] = 700
    assert verifyme("trust", "gate", "exec").code == 1
    configure(server, policy + 'cache_lifetime = "0s"')
    assert verifyme("trust", "gate", "exec").code == 0


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (None, "refused the request (HTTP 401 UNKNOWN_AGENT"),
        (Response("busy", 503), "is down (HTTP 503)"),
        (Response("<html>"), "gave no score"),
        (Response({"data": {"score": 5000}}), "gave no score"),
    ],
)
def test_a_failed_look_up_says_how_it_failed_and_follows_the_policy(server, verifyme, answer, said):
    server.answer = answer
    for trust, code in (("", 0), ("fail_closed = true", 1)):
        configure(server, trust)
        result = verifyme("trust", "gate", "Bash")
        assert result.code == code
        assert said in result.out


def test_a_server_that_hangs_is_an_outage(server, verifyme):
    configure(server, vouch="timeout_seconds = 0.05")
    server.handle = lambda request: server.hang()
    assert verifyme("trust", "score", "--vouch").code == 75


def test_outcomes_are_sent_only_when_asked_for_once_each_and_never_raise(server, verifyme):
    def report(tool, call):
        return report_outcome(*load_config(), tool, call, success=False)

    server.scores[PUBLIC_KEY] = 1
    assert not report("Bash", "call-1")
    configure(server, vouch=f'log_outcomes = true\ncounterparty = "{CLIENT}"')
    assert [report("Bash", "call-1"), report("Bash", "call-1"), report("Read", "call-2")] == [
        True,
        False,
        False,
    ]
    assert verifyme("trust", "report", "job-7", "--for", CLIENT).code == 0
    sent = [(outcome["task_type"], outcome["task_ref"], outcome["success"]) for outcome in server.outcomes]
    assert sent == [("shell", "call-1", False), ("task", "job-7", True)]
    server.answer = Response("busy", 503)
    assert not report("Bash", "call-3")


def test_a_bad_key_is_named_and_not_shown(server, verifyme, monkeypatch):
    monkeypatch.setenv("VOUCH_NSEC", NSEC[:-1] + "6")
    result = verifyme("trust", "register")
    assert result.code == 2
    assert "VOUCH_NSEC" in result.err
    assert NSEC[:20] not in result.err


def test_a_generated_key_is_kept_and_private(server, verifyme, monkeypatch, home):
    monkeypatch.delenv("VOUCH_NSEC")
    assert [verifyme("trust", "register", "--json").json()[0]["new"] for _ in range(2)] == [True, False]
    assert stat.S_IMODE((home / "vouch.key").stat().st_mode) == 0o600
