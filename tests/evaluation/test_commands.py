import json
from contextlib import ExitStack
from pathlib import Path

import lxml.html
import pytest

from oracle.judges.local import DEFAULT_MODELS, local_judge
from tests.fakes.models import FakeOpenAI, Status, vote

ROWS = [
    ("Otters eat fish.", "TRUE", "Otters mostly eat fish and crabs."),
    ("Granite floats.", "FALSE", "Granite sinks at once in water."),
    ("Owls hunt <script>alert(1)</script> at night.", "refuted", "Some owls hunt by day and not at night."),
    ("Comets smell of almonds.", "NOT ENOUGH INFO", "Comets are made of ice and dust."),
]


def write_rows(rows):
    lines = (json.dumps({"claim": c, "label": label, "evidence": [{"text": e}]}) for c, label, e in rows)
    Path("claims.jsonl").write_text("\n".join(lines))
    return "claims.jsonl"


def by_subject(**answers):
    return lambda asked: vote(answers.get(asked.claim.split()[0], "TRUE"), 80)(asked)


@pytest.fixture
def judges(monkeypatch):
    wise = by_subject(Granite="FALSE", Owls="FALSE", Comets="UNVERIFIABLE")
    scripts = [wise, by_subject(Granite="FALSE", Comets="UNVERIFIABLE"), by_subject()]
    with ExitStack() as stack:
        fakes = [stack.enter_context(FakeOpenAI(script)) for script in scripts]
        monkeypatch.setenv(fakes[0].key_name, fakes[0].key)
        Path("verifyme.toml").write_text("".join(fake.toml for fake in fakes))
        yield fakes


def test_eval_scores_the_panel_each_judge_and_the_baseline_and_stores_nothing(verifyme, judges, home):
    result = verifyme("eval", write_rows(ROWS), "--json")
    [scores] = result.json()
    assert result.code == 0
    assert [scores[key] for key in ("n", "accuracy", "coverage", "precision")] == [4, 0.75, 0.75, 2 / 3]
    assert scores["ece"] == pytest.approx(0.8 - 2 / 3)
    assert [judge["accuracy"] for judge in scores["judges"]] == [1, 0.75, 0.25]
    assert (scores["baseline"]["answer"], scores["baseline"]["accuracy"]) == ("FALSE", 0.5)
    assert scores["cost_usd_per_claim"] > 0
    assert "127.0.0.1" in result.err
    assert not any("refuted" in asked.user for asked in judges[0].asked)
    assert not [path for path in home.rglob("*") if path.is_file()]


def test_the_report_has_both_charts_and_shows_a_mistake_as_text(verifyme, judges):
    result = verifyme("eval", write_rows(ROWS), "--report", "report.html")
    assert "its best judge" in result.out
    page = lxml.html.parse("report.html")
    assert page.xpath("//svg/@aria-label") == ["Reliability diagram", "Precision against coverage"]
    assert page.xpath("//*[@id='mistakes']//td/text()")[:4] == ["80", "TRUE", "FALSE", ROWS[2][0]]
    assert not page.xpath("//script")


def test_an_outage_is_not_scored_and_the_next_run_judges_only_what_is_left(verifyme, judges, home):
    scripts = [judge.script for judge in judges]
    for judge, script in zip(judges, scripts, strict=True):
        judge.script = lambda asked, script=script: Status(401) if "Owls" in asked.claim else script(asked)
    first = verifyme("eval", write_rows(ROWS), "--json")
    assert (first.code, first.json()[0]["n"], first.json()[0]["unfinished"]) == (75, 3, 1)

    [journal] = home.rglob("*.jsonl")
    journal.write_text(journal.read_text() + '\n{"format": 1, "key": "cut sho')
    for judge, script in zip(judges, scripts, strict=True):
        judge.script = script
        judge.asked.clear()
    second = verifyme("eval", "claims.jsonl", "--json")
    assert (second.code, second.json()[0]["accuracy"], len(judges[0].asked)) == (0, 0.75, 1)

    verifyme("eval", "claims.jsonl")
    assert len(judges[0].asked) == 1 + len(ROWS)


def test_with_search_a_claim_gets_what_the_pool_gives_and_not_its_own_row(verifyme, judges):
    (otters, _, on_otters), (granite, _, on_granite), *others = ROWS
    swapped = [(otters, "TRUE", on_granite), (granite, "FALSE", on_otters), *others]
    [scores] = verifyme("eval", write_rows(swapped), "--search", "--json").json()
    assert [passage.strip() for passage in judges[0].asked[0].passages] == [on_otters]
    assert scores["evidence_found"] == 0.5


def test_a_spreadsheet_export_is_read_and_a_bad_label_is_reported_with_its_line(verifyme, judges):
    lines = [
        "Claim;Label;Evidence",
        "Otters eat fish.;True;Otters eat fish daily.",
        "Granite floats.;maybe;No.",
    ]
    Path("claims.csv").write_text("\r\n".join(lines), encoding="utf-16")
    result = verifyme("eval", "claims.csv", "--json")
    assert (result.code, result.json()[0]["n"], result.json()[0]["accuracy"]) == (2, 1, 1)
    assert 'line 3: The label is "maybe"' in result.err


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["eval", "plain.txt"], "Add a column named label"),
        (["eval", "claims.jsonl", "--report", "claims.jsonl"], "ends in .html"),
        (["calibrate", "claims.jsonl"], "at least 20 claims"),
        (["calibrate", "many.jsonl"], "no local judge"),
        (["calibrate"], "Give a file"),
    ],
)
def test_bad_input_is_refused_before_any_judge_is_paid(verifyme, judges, arguments, advice):
    Path(write_rows(ROWS * 5)).rename("many.jsonl")
    write_rows(ROWS)
    Path("plain.txt").write_text("Otters eat fish.")
    result = verifyme(*arguments)
    assert (result.code, advice in result.err, judges[0].asked) == (2, True, [])


@pytest.mark.parametrize(("text", "advice"), [('{"format": 2}', "Upgrade"), ("{", "calibrate --reset")])
def test_a_newer_or_damaged_calibration_is_refused_and_can_be_reset(verifyme, home, text, advice):
    path = local_judge(DEFAULT_MODELS[0], home).calibration_path
    path.parent.mkdir(parents=True)
    path.write_text(text)
    result = verifyme("eval", write_rows(ROWS), "--offline")
    assert (result.code, advice in result.err) == (2, True)
    assert verifyme("calibrate", "--reset").code == 0
    assert not path.exists()


@pytest.mark.models
def test_calibrate_teaches_a_judge_to_abstain_where_the_users_labels_prove_it_wrong(verifyme, home):
    Path("verifyme.toml").write_text('[[judges]]\nprovider = "local"\nmodel = "deberta-base"')
    write_rows(
        (f"Box {n} is red.", "TRUE" if n % 2 else "UNVERIFIABLE", f"Box {n} is painted red.")
        for n in range(20)
    )
    [result] = verifyme("calibrate", "claims.jsonl", "--json").json()[0]["judges"]
    assert result["kept"]
    assert result["built_in"]["coverage"] == 1
    assert verifyme("eval", "claims.jsonl", "--json").json()[0]["judges"][0]["coverage"] == 0
    verifyme("calibrate", "--reset")
    judge = local_judge("deberta-base", home)
    assert judge.calibration == judge.built_in_calibration
