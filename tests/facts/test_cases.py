"""What the figures say of claims in many wordings, on prose and on tables."""

import csv
from collections import Counter
from pathlib import Path

import pytest

from tests.facts.support import outcome, table
from tests.facts.wordings import claims_on
from tests.support import SHARED_DATA, shared_rows

ALLOWED = {"T": "T", "F": "F", "U": "U", "t": "Tt-Uu", "f": "Ff-Uu", "-": "-Uu"}


def cases():
    for block in Path(__file__).with_name("cases.txt").read_text(encoding="utf-8").split("\n\n")[1:]:
        lines = [(line[0], line[2:]) for line in block.splitlines()]
        rows = "\n".join(text for mark, text in lines if mark == "|")
        evidence = [text for mark, text in lines if mark == ">"] + ([table(rows)] if rows else [])
        yield from (pytest.param(text, evidence, mark, id=text) for mark, text in lines if mark in ALLOWED)


@pytest.mark.parametrize(("claim", "evidence", "expected"), list(cases()))
def test_the_figures_decide_rightly_or_keep_silent(claim, evidence, expected):
    assert outcome(claim, *evidence) in ALLOWED[expected]


def test_every_claim_of_the_table_set_gets_its_label():
    for row in shared_rows("tables.jsonl"):
        rows = table((SHARED_DATA / row["evidence"][0]["path"]).read_text(encoding="utf-8"))
        assert outcome(row["claim"], rows) == row["label"][0], row["claim"]


def reworded_claims(seed=0):
    """Each table of the set, with the name and the measure of its first claim."""
    for row in shared_rows("tables.jsonl")[::6]:
        path = SHARED_DATA / row["evidence"][0]["path"]
        text = path.read_text(encoding="utf-8")
        rows = list(csv.DictReader(text.splitlines()))
        name = next(key for one in rows for key in one if row["claim"].startswith(f"{one[key]} has"))
        measure = next(key for key in rows[0] if row["claim"].endswith(f" {key.lower()}."))
        for wording, claim, label in claims_on(path, name, measure, seed):
            yield wording, claim, label, outcome(claim, table(text))


def test_other_wordings_are_never_wrong_and_mostly_decided():
    results = list(reworded_claims())
    assert [claim for _, claim, label, got in results if got in "TFtf" and got.upper() != label] == []
    firm = Counter(got == label for _, _, label, got in results if label != "U")
    assert firm[True] >= 0.9 * firm.total()
