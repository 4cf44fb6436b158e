import csv
import json
import signal
import subprocess
import threading
import time
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

from oracle.ledger.verdicts import votes
from oracle.pipeline import runner
from tests.fakes.models import HANG, Status, vote
from tests.samples import SENTENCE
from tests.support import VERIFYME

CHECK = ("check", "--file", "claims.csv", "--evidence", "danube.txt")


def rounds(result):
    return [row["settlement"] and row["settlement"]["round"] for row in result.json()]


def script(panel, firsts):
    """Each judge's first replies to some claims. All others are TRUE."""
    for fake in panel.fakes:
        left = {claim: iter(replies) for claim, replies in firsts.items()}
        fake.script = lambda asked, left=left: next(left.get(asked.claim, iter(())), vote())


def asked(panel):
    return Counter(asked.claim for asked in panel.openai.asked)


def write_claims(claims):
    Path("claims.csv").write_text("\n".join(["claim", *claims]))
    return claims


def numbered(count):
    return write_claims([f"Claim {number}." for number in range(count)])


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
    script(panel, {"One.": [vote("UNVERIFIABLE")], "Two.": [Status(401)]})
    first, second = verifyme(*CHECK, "--json"), verifyme(*CHECK, "--json")
    assert (first.code, rounds(first), second.code, rounds(second)) == (75, [1, None, 1], 0, [1, 1, 1])
    assert asked(panel) == {"One.": 1, "Two.": 2, "Three.": 1}


def test_again_holds_for_one_whole_pass(verifyme, panel):
    Path("claims.csv").write_text("claim\nOne.\nTwo.\n")
    script(panel, {"Two.": [Status(401)]})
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


def test_claims_are_judged_together_share_a_transaction_and_come_out_in_order(verifyme, panel, monkeypatch):
    monkeypatch.setattr(runner, "LINGER_SECONDS", 60)
    claims, last_is_asked = numbered(4), threading.Event()

    def first_waits_for_last(asked):
        if asked.claim == claims[-1]:
            last_is_asked.set()
        return vote("TRUE" if last_is_asked.wait(20) else "FALSE")

    for fake in panel.fakes:
        fake.script = first_waits_for_last
    rows = verifyme(*CHECK, "--json").json()
    assert [(row["claim"], row["answer"], row["reused"]) for row in rows] == [
        (c, "TRUE", False) for c in claims
    ]
    assert len({row["settlement"]["tx_hash"] for row in rows}) == 1


@pytest.mark.parametrize("option", [(), ("--again",), ("--no-settle",)])
def test_a_repeated_claim_is_judged_and_settled_once(verifyme, panel, monkeypatch, option):
    monkeypatch.setattr(runner, "JOBS_AHEAD", 4)
    write_claims(["One.", " One. ", *["Two."] * 20, "One."])
    script(panel, {"One.": [vote("UNVERIFIABLE")]})
    rows = verifyme(*CHECK, *option, "--json").json()
    assert asked(panel) == {"One.": 1, "Two.": 1}
    assert [row["line"] for row in rows if not row["reused"]] == [2, 4]
    assert len({json.dumps([row["record_hash"], row["settlement"]]) for row in rows}) == 2


def test_a_long_outage_leaves_the_other_rows_for_the_next_run(verifyme, panel):
    script(panel, {claim: [Status(401)] for claim in numbered(60)})
    result = verifyme(*CHECK, "--no-settle", "--out", "results.jsonl")
    notes = Counter(json.loads(line)["note"][:6] for line in Path("results.jsonl").read_text().splitlines())
    assert (result.code, notes.total(), notes["outage"]) == (75, 60, len(asked(panel)))
    assert 10 <= notes["outage"] < 10 + runner.MAX_CLAIMS_AT_ONCE


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_is_stopped_loses_no_ballot_and_doubles_no_round(verifyme, panel, ledger, stop):
    # One provider's SDK loads sooner than three.
    Path("verifyme.toml").write_text(panel.openai.toml * 2)
    first, *others = numbered(6)
    script(panel, {first: [HANG] * 2})
    Path("results.csv").write_text("earlier")
    # The first row holds up the transaction, so the others wait as open votes.
    with subprocess.Popen([*VERIFYME, *CHECK, "--out", "results.csv"]) as process:
        while process.poll() is None and (count_votes(ledger) < 5 or asked(panel)[first] < 2):
            time.sleep(0.05)
        process.send_signal(stop)
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    assert Path("results.csv").read_text() == "earlier"
    assert rounds(verifyme(*CHECK, "--json")) == [1] * 6
    assert (asked(panel), count_votes(ledger)) == ({first: 4, **dict.fromkeys(others, 2)}, 6)


def count_votes(ledger):
    with ledger.read() as connection:
        return len(connection.execute(votes.select()).all())


def test_offline_with_nothing_to_search_settles_nothing_but_a_standing_verdict_is_given(verifyme, panel):
    verifyme("check", "One.", "--evidence", "danube.txt")
    alone = verifyme("check", "Two.", "--offline")
    assert (alone.code, verifyme("show", "Two.").code) == (2, 1)
    assert "--evidence" in alone.err
    write_claims(["Two.", "One."])
    result = verifyme("check", "--file", "claims.csv", "--offline", "--json")
    two, one = result.json()
    assert (result.code, one["answer"], "nothing to search" in two["error"]) == (2, "TRUE", True)
