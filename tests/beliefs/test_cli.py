import io
from pathlib import Path

import pytest

from tests.fakes.models import FakeOpenAI
from tests.reputation.support import days_ago, settle

SAFE = "The backup is safe."


@pytest.fixture
def belief(verifyme, monkeypatch):
    """Runs `verifyme belief` as on a machine that has no models."""
    monkeypatch.setattr("oracle.wiring.beliefs.is_downloaded", lambda model: False)
    return lambda *arguments: verifyme("belief", *arguments)


def test_the_guard_follows_the_evidence_with_an_exit_code_for_each_answer(belief):
    def guard():
        result = belief("guard", SAFE, "--json")
        return result.json()[0]["verdict"], result.code, belief("check", SAFE, "--caution-code", 3).code

    assert guard() == ("CAUTION", 1, 3)
    belief("add", SAFE)
    for site in "ab":
        assert belief("source", SAFE, "--type", "Empirical", "--url", f"https://{site}.org").code == 0
    assert guard() == ("PROCEED", 0, 0)
    belief("source", SAFE, "-s", "The checksums", "--weight", 1, "--contradicts")
    assert guard() == ("HALT", 1, 1)
    strongest = belief("trace", SAFE, "--json").json()[0]["sources"][0]
    assert strongest["id"] in belief("trace", SAFE).out
    belief("retract", SAFE, strongest["id"])
    assert guard() == ("PROCEED", 0, 0)


def test_without_the_models_the_output_says_that_keywords_were_used(belief):
    belief("add", "The backup is unsafe.")
    for command in ("guard", "challenge"):
        [result] = belief(command, SAFE, "--json").json()
        assert [rival["claim"] for rival in result["contradictions"]] == ["The backup is unsafe."]
        assert result["contradictions_by"] == "keywords"
        assert "keywords only" in belief(command, SAFE).err


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("date", value) for value in ("2024-02-30", "03/04/2024", "2999-01-01", "")),
        *(("weight", value) for value in ("5", "-0.1", "nan", "heavy")),
        ("type", "rumour"),
        ("stance", "likes"),
        ("independence", "2"),
        ("upstream", " "),
        ("context", "x" * 201),
    ],
)
def test_a_bad_field_is_named_and_nothing_is_saved(belief, field, value):
    result = belief("add", SAFE, "--url", "https://a.org", f"--{field}={value}")
    assert result.code == 2
    assert field in result.err.splitlines()[-1]
    assert belief("query", "--json").json() == []


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["guard", " "], "empty"),
        (["source", "Nothing known.", "--url", "https://a.org"], "not a known belief"),
        (["source", SAFE], "url and citation"),
        (["source", SAFE, "-s", "A", "--contradicts", "--stance", "supports"], "conflicts"),
        (["add", SAFE, "--weight", "0.5"], "--weight describes a source"),
        (["depends", SAFE, "--on", SAFE, "--inference", "magic"], "inference"),
        (["unlink", SAFE, "--on", SAFE], "does not rest on"),
        (["retract", SAFE, "abc"], "no source abc"),
        (["compare", "a", "b"], "has no beliefs"),
    ],
)
def test_a_mistake_gets_one_line(belief, arguments, said):
    belief("add", SAFE)
    result = belief(*arguments)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert said in result.err


def test_lists_trees_and_profiles_show_the_right_beliefs(belief, ledger):
    def listed(*arguments):
        assert belief(*arguments).out
        return [row["claim"] for row in belief(*arguments, "--json").json()]

    belief("add", "Old", "-s", "A", "-s", "B", "--date", "2001", "-c", "ops")
    belief("add", "Thin", "--url", "https://a.org", "-s", "A page", "-c", "lab")
    belief("add", "[bold]Bare\x1b[2J", "-c", "lab")
    belief("depends", "[bold]Bare\x1b[2J", "--on", "Thin", "--inference", "Abductive")
    settle(ledger, "Settled", "TRUE", at=days_ago(3000), confidence=60)
    assert listed("stale") == ["Old", "Settled"]
    assert listed("query", "--fragile") == listed("weakest", "--limit", 1) == ["Thin"]
    [bare] = listed("query", "--unsourced")
    assert listed("chain", bare) == listed("query", "--context", "lab")[::-1] == [bare, "Thin"]
    assert belief("chain", bare).out == "0.53 [bold]Bare\ufffd[2J\n  0.85 Thin (abductive)\n"
    assert listed("due") == ["Settled"]
    assert belief("report", "--json").json()[0]["contexts"] == {"lab": 2, "ops": 1, "verdicts": 1}
    compared = belief("compare", "lab", "ops", "--json").json()
    assert compared[1:] == belief("fingerprint", "-c", "ops", "--json").json()
    assert ["beliefs", "2", "1"] in [
        line.split() for line in belief("compare", "lab", "ops").out.splitlines()
    ]


def test_a_claim_that_check_settled_is_a_belief_that_can_fall_due(belief, verifyme, monkeypatch):
    Path("log.txt").write_text("The trial restore of the backup succeeded.")
    with FakeOpenAI(model="a") as first, FakeOpenAI(model="b") as second:
        Path("verifyme.toml").write_text(first.toml + second.toml)
        monkeypatch.setenv(first.key_name, first.key)
        assert verifyme("check", SAFE, "--evidence", "log.txt").code == 0
    [source] = belief("trace", SAFE, "--json").json()[0]["sources"]
    assert source["citation"] == "The trial restore of the backup succeeded."
    assert belief("due", "--json").json() == []
    belief("source", SAFE, "-s", "The checksums", "--contradicts")
    assert [(due["claim"], due["round"]) for due in belief("due", "--json").json()] == [(SAFE, 1)]
    assert [judge["agreed"] for judge in verifyme("trust", "judges", "--json").json()] == [1, 1]


def test_deleting_asks_first(belief, monkeypatch):
    belief("add", SAFE)
    for answer, left in (("", 1), ("n\n", 1), ("y\n", 0)):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        belief("delete", SAFE)
        assert len(belief("query", "--json").json()) == left


def test_the_demo_shows_each_answer_and_leaves_no_state(belief, home):
    assert {step["verdict"] for step in belief("demo", "--json").json()} == {"PROCEED", "CAUTION", "HALT"}
    assert not home.exists()


def test_a_failed_live_check_halts_even_an_unknown_statement(verifyme):
    guard = ("belief", "guard", "The disk has room.", "--keywords", "--caution-code", 0, "--json", "--probe")
    failed, passed = verifyme(*guard, 0.1), verifyme(*guard, 0.9)
    assert (failed.code, failed.json()[0]["verdict"]) == (1, "HALT")
    assert (passed.code, passed.json()[0]["verdict"]) == (0, "CAUTION")
