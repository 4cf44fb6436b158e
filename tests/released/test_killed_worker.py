"""Today's worker finishes what a release's worker left when it was killed."""

import sqlite3
from contextlib import closing

import pytest

from tests.released.dumps import RELEASES, restore
from tests.released.killed_worker import CLAIMS, STAGES, worker_config, write_posts
from tests.released.services import Services
from tests.support import json_lines

A_MINUTE, A_YEAR = 60, 365 * 86400
NEVER_JUDGED = ("asked", "queued")


@pytest.mark.parametrize("release", RELEASES, ids=lambda saved: saved.name)
@pytest.mark.parametrize(
    ("database", "side", "delay", "expired"),
    [
        ("sqlite", "before", A_MINUTE, ()),
        ("sqlite", "after", A_MINUTE, ()),
        ("postgres", "before", A_MINUTE, ()),
        ("postgres", "after", A_MINUTE, ()),
        # A vote that has outlived the voting window would pass for a fresh one, so it is judged again.
        ("sqlite", "before", A_YEAR, ("signed", "judged")),
    ],
)
def test_each_post_is_finished_once(request, home, verifyme, release, database, side, delay, expired):
    url = request.getfixturevalue("postgres_url") if database == "postgres" else None
    restore(release / f"killed-{side}-transaction-{database}", home, url)
    stored = {path.stem for path in home.glob("records/*/*.json")}
    sent, blocks = (home / "replies.jsonl").read_text(), count_blocks(home)
    assert (len(stored), len(json_lines(sent))) == (5, 2)

    with Services(home) as services:
        services.write_config(worker_config(url))
        write_posts(STAGES)
        ran = services.run_today("run", "--once", at=int((home / "stopped-at.txt").read_text()) + delay)

    judged = (*NEVER_JUDGED, *expired)
    assert services.ballots_paid() == {CLAIMS[stage]: 3 for stage in judged}, ran.stderr
    replies = (home / "replies.jsonl").read_text()
    assert replies.startswith(sent)
    assert sorted(reply["post_id"] for reply in json_lines(replies)) == sorted(STAGES)
    transactions = set()
    for reply in json_lines(replies):
        stage = reply["post_id"]
        [verdict] = verifyme("show", CLAIMS[stage], "--json").json()
        settlement = verdict["settlement"]
        assert (verdict["answer"], settlement["round"]) == ("TRUE", 1), stage
        assert (verdict["record_hash"] in stored) == (stage not in judged), stage
        assert CLAIMS[stage] in reply["content"]
        assert settlement["tx_hash"] in reply["content"]
        if settlement["block_number"] >= blocks:
            transactions.add(settlement["tx_hash"])
    # The journalled transaction holds its nonce, so an expired one is mined all the same.
    assert count_blocks(home) - blocks == len(transactions) + ("signed" in expired)
    report = "\n".join(services.telegram.messages)
    assert [stage for stage in STAGES if CLAIMS[stage] in report] == list(STAGES[1:])
    [status] = verifyme("status", "--json").json()
    assert {state: count for state, count in status["queue"].items() if count} == {"settled": len(STAGES)}
    assert status["runs"][0]["status"] == "ok"


def count_blocks(home):
    """Each holds one transaction."""
    with closing(sqlite3.connect(home / "chain" / "chain.db")) as chain:
        return chain.execute("SELECT count(*) FROM blocks").fetchone()[0]
