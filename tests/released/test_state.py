"""What each release stored still opens. A saved folder is never edited to make this pass."""

import shutil
from contextlib import closing

import pytest

from oracle import __version__
from oracle.chain.deployment import parse_deployment
from oracle.ledger import Ledger
from oracle.ledger.catalog import Catalog, Filter
from tests.released.dumps import RELEASES, restore
from tests.released.finished import BELIEF
from tests.samples import CLAIM, SENTENCE


@pytest.fixture(params=RELEASES, ids=lambda saved: saved.name)
def read(request, home, verifyme, monkeypatch):
    """Restores a release's state, and gives the JSON of a command that succeeds on it."""
    restore(request.param / "finished", home)
    monkeypatch.chdir(home)

    def run(*arguments, code=0):
        result = verifyme(*arguments, "--json")
        assert result.code == code, result.out + result.err
        return result.json()

    return run


def test_this_version_has_saved_its_state():
    assert f"v{__version__}" in [saved.name for saved in RELEASES]


def test_both_rounds_are_read_from_the_chain_with_their_records(read, home):
    [latest], [first] = read("show", CLAIM.text), read("show", CLAIM.query_hash, "--round", 1)
    assert [verdict["settlement"]["round"] for verdict in (first, latest)] == [1, 2]
    for verdict in (first, latest):
        assert (verdict["claim"], verdict["answer"], verdict["confidence"]) == (CLAIM.text, "TRUE", 85)
        assert [ballot["answer"] for ballot in verdict["ballots"]] == ["TRUE", "TRUE", "FALSE"]
    deployment = parse_deployment((home / "deployments" / "1337.json").read_text(), "The deployment")
    assert deployment.consumer == latest["settlement"]["consumer"]


def test_each_record_passes_its_audit_from_its_file_and_from_the_ledger(read, home):
    audits = [read("audit", CLAIM.text, "--record", path)[0] for path in home.glob("records/**/*.json")]
    assert sorted((audit["settlement"]["round"], audit["ok"]) for audit in audits) == [(1, True), (2, True)]
    shutil.rmtree(home / "records")
    assert read("audit", CLAIM.text)[0]["ok"]


def test_beliefs_keep_their_sources_and_links(read):
    [belief], [premise] = read("belief", "trace", BELIEF), read("belief", "trace", CLAIM.text)
    assert belief["context"] == "rivers"
    assert {source["citation"] for source in belief["sources"]} == {"A chart", "A pilot"}
    assert [(link["claim"], link["inference"]) for link in belief["premises"]] == [(CLAIM.text, "deductive")]
    assert [source["citation"] for source in premise["sources"]] == [SENTENCE]


def test_work_claims_and_reputations_are_kept(read):
    [session] = read("work", "sessions")
    claims = read("work", "show", session["id"])
    assert [claim["status"] for claim in claims] == ["contradicted", "verified"]
    assert "1 failed" in claims[0]["receipts"][0]["excerpt"]
    counts = {
        score["subject"]: (score["verified"], score["contradicted"]) for score in read("trust", "score")
    }
    assert counts == {"author:ada": (1, 0), "agent:claude-code@/src/shop": (1, 1)}
    assert [judge["ballots"] for judge in read("trust", "judges")] == [2, 2, 2]


def test_the_verdict_is_found_by_its_words_and_its_post_stays_settled(read, home):
    with closing(Ledger(home)) as ledger:
        [entry] = Catalog(ledger, sees_all=False).find(Filter("danube countries", author="ada")).entries
    assert (entry.claim, entry.round) == (CLAIM.text, 2)
    [status] = read("status")
    assert {state: count for state, count in status["queue"].items() if count} == {"settled": 1}


def test_the_config_still_steers(read):
    [decision] = read("trust", "gate", "Bash", "newcomer", code=1)
    assert decision["needed"] == 600


def test_the_ledger_migrates_to_the_tables_of_a_new_one(read, home, tmp_path):
    """This fails where a released migration was edited, in place of adding one."""
    assert schema_of(home) == schema_of(tmp_path / "new")


def schema_of(home):
    columns = "SELECT m.type, m.name, c.name FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c"
    with closing(Ledger(home)) as ledger, ledger.read() as connection:
        return set(connection.exec_driver_sql(columns))
