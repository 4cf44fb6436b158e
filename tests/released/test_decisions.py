"""Held work, rulings and questions that a release stored go on as they were."""

import json

import pytest

from tests.released.decisions import NOTE, QUESTION, RULED
from tests.released.dumps import RELEASES, restore

SAVED = [release for release in RELEASES if (release / "decisions").exists()]


@pytest.mark.parametrize("release", SAVED, ids=lambda saved: saved.name)
def test_a_held_reply_a_ruling_and_a_questions_record_are_kept(release, home, verifyme, monkeypatch):
    restore(release / "decisions", home)
    monkeypatch.chdir(home)
    [held] = verifyme("pending", "list", "--json").json()
    assert verifyme("pending", "approve", held["id"], "--json").json()[0]["state"] == "approved"
    [pin] = verifyme("correct", "--list", "--json").json()
    assert (pin["claim"], pin["ruling"], pin["note"]) == (RULED, "FALSE", NOTE)
    assert "a person" in verifyme("audit", RULED).out.lower()
    records = {json.loads(path.read_text())["claim"]["text"]: path for path in home.glob("records/*/*.json")}
    assert verifyme("audit", records[QUESTION]).code == 0
