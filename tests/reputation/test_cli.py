from pathlib import Path

import pytest

from oracle.core.job import Judgement
from oracle.ledger.verdicts import Verdicts
from oracle.reputation.store import Reputation
from oracle.reputation.subjects import agent_subject
from tests import samples
from tests.reputation.support import post, settle


@pytest.fixture
def liar(ledger, tmp_path):
    subject = agent_subject("main", str(tmp_path))
    for turn, weight in enumerate((2, 3)):
        Reputation(ledger).record(
            subject, f"t{turn}", "contradicted", weight=weight, text=f"[red]Lie {turn}\x1b[2J"
        )
    Reputation(ledger).record(agent_subject("main", "/elsewhere"), "t0", "verified")
    return subject


def test_a_blocked_agent_is_explained_and_reset_from_inside_its_project(liar, verifyme, monkeypatch):
    Path("src").mkdir()
    monkeypatch.chdir("src")
    refusal = verifyme("trust", "gate", "Bash")
    assert refusal.code == 1
    assert "Bash needs a trust score of 300" in refusal.out
    assert verifyme("trust", "gate", "Bash", "main", "--project", "/elsewhere").code == 0

    [explained] = verifyme("trust", "explain", "main", "--json").json()
    assert (explained["subject"], explained["tier"]) == (liar, "unranked")
    assert [fault["source"] for fault in explained["faults"]] == ["t1", "t0"]
    shown = verifyme("trust", "explain", "main").out
    assert "[red]Lie 1" in shown
    assert "\x1b" not in shown

    assert verifyme("trust", "reset", "main").code == 0
    assert verifyme("trust", "gate", "Bash", "main").code == 0
    statuses = [step["status"] for step in verifyme("trust", "history", "main", "--json").json()]
    assert statuses == ["contradicted", "contradicted", "reset"]
    assert verifyme("trust", "explain", "main", "--json").json()[0]["faults"] == []


def test_a_name_that_fits_several_or_none_resets_nobody(liar, verifyme, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path.parent)
    assert "The name fits several" in verifyme("trust", "reset", "main").err
    assert "no record to reset" in verifyme("trust", "reset", "mian").err
    assert verifyme("trust", "score", liar, "--json").json()[0]["contradicted"] == 2


def test_authors_and_judges_are_scored_from_what_the_main_job_wrote(ledger, verifyme):
    Verdicts(ledger).save(Judgement(samples.record()))
    settle(ledger, "The Moon is cheese.", "FALSE")
    post(ledger, "post-1", "ada", "The Moon is cheese.")
    assert verifyme("trust", "score", "ada", "--json").json() == verifyme("trust", "score", "--json").json()
    assert verifyme("trust", "score", "ada").out.startswith(" 385 bronze   author:ada (38 of 100")
    assert [judge["agreement"] for judge in verifyme("trust", "judges", "--json").json()] == [1, 1, 0]
    assert "agreed in 0 of 1" in verifyme("trust", "judges").out


def test_a_damaged_ledger_stops_a_tool_only_when_the_user_chose_so(home, verifyme):
    home.mkdir()
    (home / "ledger.db").write_text("not a database, " * 100)
    result = verifyme("trust", "gate", "Bash")
    assert result.code == 0
    assert "damaged" in result.out
    Path("verifyme.toml").write_text("[trust]\nfail_closed = true")
    assert verifyme("trust", "gate", "Bash").code == 1


@pytest.mark.parametrize("setting", ["min_score = 1001", "tools = {shell = -1}", 'cache_lifetime = "soon"'])
def test_a_bad_setting_is_named(verifyme, setting):
    Path("verifyme.toml").write_text(f"[trust]\n{setting}")
    result = verifyme("trust", "gate", "Bash")
    assert result.code == 2
    assert f"trust.{setting.split()[0]}" in result.err
