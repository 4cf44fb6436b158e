"""The main job from the command line: real SDKs, loopback judges, the embedded chain."""

import resource
import subprocess
from pathlib import Path

import pytest
from eth_utils import keccak

from tests.fakes.models import HANG, Status, vote
from tests.fakes.search import FakeSearxng, Hit
from tests.fakes.server import Response
from tests.samples import CLAIM, SENTENCE
from tests.support import VERIFYME, json_lines, run_verifyme

CHECK = ("check", CLAIM.text, "--evidence", "danube.txt")


def configure(text):
    with Path("verifyme.toml").open("a") as config:
        config.write(text)


def script_all(panel, script):
    for fake in panel.fakes:
        fake.script = script


def test_a_claim_is_settled_and_a_new_process_reads_it_back_with_no_key(verifyme, panel):
    result = verifyme(*CHECK, "--json")
    [verdict] = result.json()
    assert (result.code, verdict["answer"], verdict["confidence"], verdict["model_count"]) == (
        0,
        "TRUE",
        80,
        3,
    )
    assert verdict["query_hash"] == "0x" + keccak(text=CLAIM.text).hex()
    assert verdict["record_hash"] == "0x" + keccak(Path(verdict["record_path"]).read_bytes()).hex()
    assert verdict["record_hash"] == verdict["settlement"]["votes"][0]["record_hash"]
    assert all(fake.url.removeprefix("http://") in result.err for fake in panel.fakes)

    shown = run_verifyme("show", verdict["query_hash"], "--json", env=dict.fromkeys(panel.env, ""))
    assert json_lines(shown.stdout) == [verdict | {"reused": True}]


def test_a_person_sees_the_ballots_the_quote_its_source_and_the_transaction(verifyme, panel):
    panel.gemini.script = vote("FALSE", quotes=["The Danube is an invented river."])
    out = verifyme(*CHECK).out
    for expected in (
        "2/3 judges agreed",
        f"“{SENTENCE}”",
        "danube.txt",
        "gave no real quote",
        "transaction 0x",
    ):
        assert expected in out
    assert "invented river" not in out


def test_a_standing_verdict_answers_until_something_new_is_brought(verifyme, panel):
    def round_after(*arguments):
        return verifyme(*arguments, "--json").json()[0]["settlement"]["round"]

    assert [round_after(*CHECK), round_after(*CHECK), round_after("check", f" {CLAIM.text}\u200b")] == [
        1,
        1,
        1,
    ]
    assert len(panel.openai.asked) == 1
    dated = (*CHECK, "--claim-date", "2026-01-05")
    assert [round_after(*CHECK, "--again"), round_after(*dated), round_after(*dated)] == [2, 3, 3]

    script_all(panel, vote("FALSE"))
    Path("danube.txt").write_text("The Danube flows through nine countries.")
    assert round_after(*CHECK) == 4
    assert verifyme("show", CLAIM.text, "--json").json()[0]["answer"] == "FALSE"
    assert verifyme("show", CLAIM.text, "--round", 1, "--json").json()[0]["answer"] == "TRUE"


def test_no_settle_always_judges_and_leaves_the_chain_alone(verifyme, panel):
    for _ in range(2):
        assert verifyme(*CHECK, "--no-settle", "--json").json()[0]["settlement"] is None
    assert len(panel.openai.asked) == 2
    assert verifyme("show", CLAIM.text).code == 1


def test_an_unverifiable_says_what_was_searched_and_is_judged_again_next_time(verifyme, panel):
    script_all(panel, vote("UNVERIFIABLE"))
    with FakeSearxng([Hit("The Danube is a river that flows east.")]) as search:
        configure(search.toml() + "[evidence]\nfetch_pages = false\n")
        first, second = verifyme("check", CLAIM.text), verifyme("check", CLAIM.text)
    assert all(query in first.out for query in search.queries)
    assert "--evidence" in first.out
    assert "round 2" in second.out


def test_an_outage_settles_nothing_unless_the_operator_chose_so(verifyme, panel):
    panel.openai.script = panel.gemini.script = Status(503, retry_after=0)
    result = verifyme(*CHECK, "--json")
    assert (result.code, result.json()[0]["reason"], result.json()[0]["settlement"]) == (75, "outage", None)
    assert verifyme("show", CLAIM.text).code == 1

    configure("[panel]\nsettle_outages = true\n")
    result = verifyme(*CHECK, "--json")
    assert (result.code, result.json()[0]["rejected"], result.json()[0]["settlement"]["round"]) == (
        0,
        True,
        1,
    )


def test_when_every_search_fails_no_judge_is_paid(verifyme, panel):
    with FakeSearxng() as search:
        search.down = True
        configure(search.toml())
        assert verifyme("check", CLAIM.text).code == 75
    assert not panel.openai.requests


def test_markup_and_terminal_escapes_stay_text(verifyme, panel):
    out = verifyme("check", "[red]Rivers[/red] \x1b[2J flow.", "--evidence", "danube.txt").out
    assert "[red]Rivers[/red]" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", " "], "empty"),
        (["check", "x" * 2001], "limit is 2,000"),
        (["check"], "--file"),
        (["check", "A claim.", "--evidence", "absent.txt"], "absent.txt"),
        (["check", "A claim.", "--evidence", "picture.txt"], "binary"),
        (["check", "A claim.", "--config", "wrong.toml"], "Did you mean chain?"),
        (["--config", "wrong.toml", "show", "A claim."], "Did you mean chain?"),
        (["check", "--file", "wrong.toml", "--out", "results.doc"], ".csv"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(verifyme, home, arguments, cause):
    Path("picture.txt").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    Path("wrong.toml").write_text("[chian]\n")
    result = verifyme(*arguments)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
    assert not home.exists()


def test_a_full_disk_sends_nothing(verifyme, panel):
    verifyme("check", "Another claim.", "--evidence", "danube.txt")
    # The record, which holds the replies, will not fit.
    script_all(panel, vote(explanation="long " * 20_000))

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    result = run_verifyme(*CHECK, preexec_fn=limit_file_size)
    assert result.returncode == 75
    assert "disk is full" in result.stderr.splitlines()[-1]
    assert verifyme("show", CLAIM.text).code == 1
    assert verifyme(*CHECK).code == 0


def test_processes_that_start_together_share_one_chain_and_judge_a_claim_once(verifyme, panel):
    claims = [CLAIM.text, CLAIM.text, "The Danube reaches the Black Sea."]
    commands = [[*VERIFYME, "check", claim, "--evidence", "danube.txt", "--json"] for claim in claims]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for command in commands]
    first, same, other = (json_lines(process.communicate()[0])[0]["settlement"] for process in processes)
    assert first == same
    assert (other["consumer"], other["round"], first["round"]) == (first["consumer"], 1, 1)
    assert len(panel.openai.asked) == 2


def test_a_process_killed_while_judging_blocks_no_later_one(verifyme, panel):
    process = subprocess.Popen([*VERIFYME, *CHECK])
    panel.openai.script = [lambda _: process.kill() or HANG, vote()]
    assert process.wait() == -9
    assert verifyme(*CHECK, "--json").json()[0]["settlement"]["round"] == 1


def test_a_reply_nested_without_end_fails_its_ballot_and_not_the_process(panel):
    panel.openai.script = '{"a":' * 100_000
    panel.gemini.script = Response('{"a":' * 100_000, headers={"Content-Type": "application/json"})
    result = run_verifyme(*CHECK, "--json")
    assert result.returncode in (0, 75), result.stderr
    assert [ballot["answer"] for ballot in json_lines(result.stdout)[0]["ballots"]] == [None, None, "TRUE"]
