"""Today's code goes on from a release's journals, and judges with its calibration."""

import json
import sys
from pathlib import Path

import pytest

from tests.released.dumps import RELEASES, restore
from tests.released.journals import (
    FILE_COMMANDS,
    LEFT_OUT,
    LOCAL_JUDGE,
    ROWS,
    at_the_same_addresses,
    tell_hook,
)
from tests.released.services import SOURCE, Services
from tests.support import json_lines

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda saved: saved.name)


def finish(release, home, command):
    restore(release / "unfinished-files", home)
    with at_the_same_addresses(home) as services:
        ran = services.run_today(*FILE_COMMANDS[command], at=int((home / "stopped-at.txt").read_text()) + 60)
    assert services.ballots_paid() == {LEFT_OUT: 3}
    return json_lines(ran.stdout)


def test_an_evaluation_judges_only_what_the_outage_left_out(release, home):
    [summary] = finish(release, home, "eval")
    assert (summary["n"], summary["unfinished"]) == (len(ROWS), 0)
    assert not list(home.glob("evaluations/*"))


@pytest.mark.parametrize(("command", "round"), [("again", 1), ("no-settle", None)])
def test_a_file_judges_only_what_the_outage_left_out(release, home, command, round):
    verdicts = finish(release, home, command)
    found = [(one["claim"], one["answer"], (one["settlement"] or {}).get("round")) for one in verdicts]
    assert found == [(row["claim"], "TRUE", round) for row in ROWS]


def test_a_hook_holds_a_reply_against_the_calls_from_before_the_upgrade(release, home):
    restore(release / "hooks", home)
    answer = tell_hook(sys.executable, home, "open", "Stop", last_assistant_message="All tests pass.")
    assert answer["decision"] == "block"
    assert "1 failed" in answer["reason"]


@pytest.mark.models
def test_a_local_judge_uses_its_fit(release, home, verifyme, monkeypatch):
    restore(release / "calibration", home)
    [fit] = [json.loads(path.read_text()) for path in home.glob("calibration/*")]
    Path("source.txt").write_text(SOURCE)
    with Services(home) as services:
        monkeypatch.setenv(*services.judges.pop().env.popitem())
        services.write_config(LOCAL_JUDGE)
        checked = verifyme("check", LEFT_OUT, "--evidence", "source.txt", "--no-settle")
    assert checked.code == 0, checked.err
    [record] = [json.loads(path.read_text()) for path in home.glob("records/*/*.json")]
    used = record["replies"][-1]["sent"]["calibration"]
    assert used["threshold"] == fit["threshold"] == 97
    for side in ("true", "false"):
        assert fit[side].items() <= used[side].items()
