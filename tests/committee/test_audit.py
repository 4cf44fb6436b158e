"""A record against the chain."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from oracle.committee.audit import audit_record
from oracle.committee.checks import check_settlement
from oracle.committee.records import RecordFile
from oracle.core.claim import keccak_hex
from oracle.core.consensus import Verdict
from oracle.core.errors import NewerFormatError
from oracle.core.evidence import Passage
from oracle.core.job import Job
from oracle.core.reply import Answer, Prompt
from oracle.core.settlement import Choice, Seat, Settlement, Tally
from oracle.evidence import pages
from oracle.judges.prompt import build_prompt
from tests import samples
from tests.fakes.models import Status, vote
from tests.fakes.server import LoopbackServer, Response
from tests.samples import CLAIM, NOON, PASSAGE

AUDIT = ("audit", CLAIM.text)
PASSAGES = (
    replace(PASSAGE, retrieved="2026-03-01"),
    Passage("Vienna “lies” on it.\nSo does Győr.", title="Cities"),
)
RECORD = replace(samples.record(passages=PASSAGES), prompt=build_prompt(CLAIM, PASSAGES))


def settled(data=RECORD.data, voted=RECORD.verdict):
    seat = Seat("0xA", Choice.of(voted), voted.confidence, voted.model_count, keccak_hex(data))
    return Settlement(1, "0xC", CLAIM.query_hash, 1, voted, NOON, 1, "0x1", (), Tally(1, 0, 1, (seat,)))


def failures(data, settlement=None):
    findings = audit_record(RecordFile(data, "test"), settlement or settled()).findings
    return [finding for finding in findings if finding.result == "failed"]


def changed(data, at, byte):
    return data[:at] + bytes([byte]) + data[at + 1 :]


def span_of(key):
    start = RECORD.data.rindex(f'"{key}":{{'.encode())
    return range(start, start + RECORD.data[start:].index(b"]}," if key == "evidence" else b"}"))


@pytest.mark.parametrize(("key", "count"), [("evidence", 25), ("verdict", 20)])
def test_any_changed_byte_of_the_evidence_or_the_verdict_fails_and_is_found(key, count):
    chance = random.Random(key)
    for at in chance.sample(span_of(key), count):
        byte = chance.choice([byte for byte in b'a7Z "\\}\xff' if byte != RECORD.data[at]])
        found = failures(changed(RECORD.data, at, byte))
        assert [f.where.split(".")[0] for f in found if f"at byte {at:,}:" in f.message] == [key], (at, byte)


@pytest.mark.parametrize(
    ("old", "new", "occurrence", "where"),
    [
        (b"second-longest", b"second-longist", 0, "evidence.passages[0].text"),
        (b"second-longest", b"very longest of any", 0, "evidence.passages[0].text"),
        (b"second-longest", b"second-longist", 1, "prompt.user"),
        (b"Cities", b"Citie", 0, "evidence.passages[1].title"),
        (b'"2026-03-01"', b'"2025-03-01"', 0, "evidence.passages[0].retrieved"),
        (b'"verdict":{"answer":"TRUE"', b'"verdict":{"answer":"FALSE"', 0, "verdict.answer"),
        (b'"format":2', b'"format":3', 0, "format"),
    ],
)
def test_a_change_is_named_by_its_path(old, new, occurrence, where):
    parts = RECORD.data.split(old)
    data = old.join(parts[: occurrence + 1]) + new + old.join(parts[occurrence + 1 :])
    assert failures(data)[1].where == where


def test_two_changes_are_each_named_and_a_new_layout_is_told_from_a_change():
    data = RECORD.data.replace(b"Vienna", b"Sienna", 1).replace(b'"model_count":2', b'"model_count":3')
    assert {"evidence.passages[1].text", "verdict.model_count"} <= {found.where for found in failures(data)}
    assert "another layout" in failures(json.dumps(json.loads(RECORD.data), indent=2).encode())[1].message


@pytest.mark.parametrize("data", [b"", b"[]", b"null", b'{"format": NaN}', b"\xff\xfe{", RECORD.data[:500]])
def test_what_is_no_record_fails(data):
    assert {found.check for found in failures(data)} == {"hash", "format"}


def test_an_untouched_record_passes_whatever_its_prompt_and_a_newer_format_is_refused():
    other = replace(RECORD, prompt=Prompt("Judge this.", json.dumps([p.text.upper() for p in PASSAGES])))
    assert failures(RECORD.data) == failures(other.data, settled(other.data)) == []
    newer = RECORD.data.replace(b'"format":2', b'"format":3')
    with pytest.raises(NewerFormatError):
        failures(newer, settled(newer))


def test_an_operator_who_signed_a_lie_is_found_out():
    false = Verdict(Answer.FALSE, 90, 2)
    [ballot, *others] = RECORD.ballots
    invented = replace(ballot, quotes=(replace(ballot.quotes[0], passage=9),))
    lies = [
        (RECORD, false, ["vote"]),
        (RECORD, replace(RECORD.verdict, confidence=100), ["vote"]),
        (replace(RECORD, verdict=false), false, ["verdict"]),
        (replace(RECORD, ballots=(replace(ballot, confidence=99), *others)), RECORD.verdict, ["ballots"]),
        (replace(RECORD, ballots=(invented, *others)), RECORD.verdict, ["quotes", "ballots"]),
        (replace(RECORD, claim=replace(CLAIM, text="Rivers flow.")), RECORD.verdict, ["claim"]),
    ]
    for record, voted, checks in lies:
        assert [found.check for found in failures(record.data, settled(record.data, voted))] == checks


def test_a_settlement_must_follow_from_its_votes():
    seats = tuple(Seat(f"0x{n}", Choice.TRUE, n, 2) for n in (100, 90, 80, 95))
    tallies = [
        Tally(1, 1, 3, seats),
        Tally(1, 1, 3, seats[::2] + seats[3:]),
        Tally(1, 1, 3, (*seats[1::2], Seat("0x"))),
    ]
    assert [check_settlement(settled(), tally).result for tally in tallies] == ["passed", "failed", "failed"]


def test_a_reader_with_no_key_and_no_ledger_audits_any_round(deploy, as_user):
    network = deploy(1)
    [operator], reader = network.operators, network.asker
    reader.variables |= {"VERIFYME_PRIVATE_KEY": "", "VERIFYME_HOME": "absent"}
    assert as_user(reader, *AUDIT).code == 1
    first, second = (operator.pipeline.check(Job(CLAIM, again=True)).record_path for _ in range(2))
    assert "--record" in as_user(reader, *AUDIT).err

    [report] = as_user(reader, "audit", CLAIM.query_hash, "--record", first, "--json").json()
    assert (report["ok"], report["claim"], report["settlement"]["round"]) == (True, CLAIM.text, 1)
    assert as_user(reader, *AUDIT, "--record", first, "--round", 2).code == 1
    assert as_user(operator, *AUDIT).code == 0

    second.write_bytes(
        second.read_bytes().replace(b'"text":"The Danube passes', b'"text":"The Danube pastes')
    )
    first.write_bytes(first.read_bytes().replace(b'"model_count":3', b'"model_count":2'))
    result = as_user(reader, *AUDIT, "--record", first)
    assert (result.code, result.out.splitlines()[-1]) == (1, "The audit failed at verdict.model_count.")
    assert as_user(operator, *AUDIT).code == 1
    assert not Path("absent").exists()


def test_rejudging_puts_the_same_evidence_to_the_readers_own_panel(deploy, as_user):
    network = deploy(1)
    outcome, reader = network.operators[0].pipeline.check(Job(CLAIM)), network.asker
    codes = []
    for reader.judge.script in (vote("TRUE", 60), vote("FALSE"), Status(401)):
        codes.append(as_user(reader, *AUDIT, "--record", outcome.record_path, "--rejudge").code)
    assert (codes, reader.search.queries) == ([0, 1, 75], [])
    assert reader.judge.asked[0].user == outcome.record.prompt.user


class RecordServer(LoopbackServer):
    def __init__(self, record):
        super().__init__()
        self.record = record

    def handle(self, request):
        if request.path == f"/records/{self.record.record_hash}":
            return Response(b"", 302, {"Location": "/file"})
        if request.path == "/file":
            return Response(self.record.data, headers={"Content-Type": "application/json"})
        return Response(b"", 404)


def test_a_published_url_must_be_public_and_one_that_the_user_types_need_not_be(deploy, as_user, monkeypatch):
    network = deploy(1)
    [operator], reader = network.operators, network.asker
    with RecordServer(operator.pipeline.check(Job(CLAIM)).record) as server:
        as_user(operator, "committee", "publish-url", f"{server.url}/records/")
        refused = as_user(reader, *AUDIT)
        assert (refused.code, server.requests) == (75, [])
        assert "private address" in refused.err
        assert as_user(reader, *AUDIT, "--record", f"{server.url}/file").code == 0
        assert "HTTP 404" in as_user(reader, *AUDIT, "--record", f"{server.url}/absent").err

        monkeypatch.setattr(pages, "is_public_address", lambda address: address == "127.0.0.1")
        [report] = as_user(reader, *AUDIT, "--json").json()
    assert (report["ok"], report["records"][0]["operator"]) == (True, operator.chain.address)
