import csv
import json
from pathlib import Path

import openpyxl

from tests.fakes.models import Status, vote
from tests.samples import SENTENCE

CHECK = ("check", "--file", "claims.csv", "--evidence", "danube.txt")


def rounds(result):
    return [row["settlement"] and row["settlement"]["round"] for row in result.json()]


def test_results_come_back_beside_the_users_columns_and_a_bad_row_stops_no_other(verifyme, panel):
    Path("claims.csv").write_text(
        "Source;Claim\nradio;One is true.\npaper;\n=2+2;@Three is true.\n", "utf-16"
    )
    result = verifyme(*CHECK, "--out", "results.csv")
    assert result.code == 2
    assert "claims.csv, line 3: The claim is empty" in result.err
    one, bad, three = csv.DictReader(Path("results.csv").read_text("utf-8-sig").splitlines(), delimiter=";")
    assert (one["Source"], one["Claim"], one["verdict"], one["quote"]) == (
        "radio",
        "One is true.",
        "TRUE",
        SENTENCE,
    )
    assert one["verifyme_source"].endswith("danube.txt")
    assert (bad["Source"], bad["verdict"], bad["note"][:7]) == ("paper", "", "line 3:")
    assert (three["Source"], three["Claim"]) == ("'=2+2", "'@Three is true.")

    verifyme(*CHECK, "--out", "results.xlsx")
    formula, _, verdict, *_ = openpyxl.load_workbook("results.xlsx").active[4]
    assert (formula.value, formula.data_type, verdict.value) == ("=2+2", "s", "TRUE")
    assert len(panel.openai.asked) == 2


def test_the_claim_file_is_never_overwritten(verifyme, panel):
    Path("claims.csv").write_text("claim\nOne.\n")
    assert verifyme(*CHECK, "--out", "./claims.csv").code == 2
    assert Path("claims.csv").read_text() == "claim\nOne.\n"


def test_a_second_run_goes_on_where_the_first_stopped(verifyme, panel):
    Path("claims.csv").write_text("claim\nOne.\nTwo.\nThree.\n")
    for fake in panel.fakes:
        fake.script = [vote("UNVERIFIABLE"), Status(401), vote("TRUE")]
    first, second = verifyme(*CHECK, "--json"), verifyme(*CHECK, "--json")
    assert (first.code, rounds(first), second.code, rounds(second)) == (75, [1, None, 1], 0, [1, 1, 1])
    assert [asked.claim for asked in panel.openai.asked] == ["One.", "Two.", "Three.", "Two."]


def test_again_holds_for_one_whole_pass(verifyme, panel):
    Path("claims.csv").write_text("claim\nOne.\nTwo.\n")
    for fake in panel.fakes:
        fake.script = [vote(), Status(401), vote()]
    assert [rounds(verifyme(*CHECK, "--again", "--json")) for _ in range(3)] == [[1, None], [1, 1], [2, 2]]


def test_one_claim_with_other_evidence_gets_its_own_round_and_keeps_it(verifyme, panel):
    texts = ["It is so, they say.", "It is so, they say.", "It is not so at all."]
    rows = [
        {"id": number, "claim": "It is so.", "evidence": [{"text": text}]}
        for number, text in enumerate(texts)
    ]
    Path("claims.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for fake in panel.fakes:
        fake.script = lambda asked: vote("FALSE" if "not" in asked.passages[0] else "TRUE")
    for _ in range(2):
        result = verifyme("check", "--file", "claims.jsonl", "--json")
        assert [(row["id"], row["answer"]) for row in result.json()] == [
            (0, "TRUE"),
            (1, "TRUE"),
            (2, "FALSE"),
        ]
        assert rounds(result) == [1, 1, 2]
