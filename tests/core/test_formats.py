"""A record of release 0.1.0 keeps its bytes, and is worked out by its own rules."""

import json
from dataclasses import replace

from oracle.committee.checks import check_record, recomputed
from oracle.core.record import parse_record
from oracle.core.reply import Answer, Opinion, Reply
from tests import samples
from tests.released.dumps import RELEASES

ABSTENTION = Opinion(Answer.UNVERIFIABLE, 70, missing="A count of countries.", queries=("Danube countries",))


def record_of(text, format, passages=(samples.PASSAGE,)):
    replies = tuple(Reply(judge, "openai", "model", text) for judge in "abc")
    return recomputed(replace(samples.record(passages=passages), replies=replies, format=format))


def test_released_records_are_worked_out_again_to_the_same_bytes():
    files = sorted(RELEASES[0].rglob("records/*/*.json"))
    assert len(files) > 10
    for file in files:
        record = parse_record(file.read_bytes())
        assert record.format == 1
        assert recomputed(record).data == file.read_bytes()
        assert all(finding.result != "failed" for finding in check_record(record, record.query_hash))


def test_only_format_2_has_what_is_missing():
    old, new = (record_of(ABSTENTION.to_json(), format) for format in (1, 2))
    assert "missing" not in json.loads(old.data)["ballots"][0]
    assert (old.ballots[0].missing, parse_record(old.data)) == ("", old)
    ballot = parse_record(new.data).ballots[0]
    assert (ballot.missing, ballot.queries) == (ABSTENTION.missing, ABSTENTION.queries)


def test_a_format_1_record_cannot_bring_in_keys_that_its_audit_would_skip():
    data = record_of(ABSTENTION.to_json(), 2).data.replace(b'"format":2', b'"format":1')
    assert parse_record(data).ballots[0].missing == ""
