import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from oracle import Oracle
from oracle.config.settings import load_config
from oracle.core.claim import keccak_hex
from oracle.core.errors import OutageError
from oracle.ledger.queue import Queue, State
from oracle.ledger.verdicts import records
from oracle.web.audits import Auditor
from oracle.wiring.chain import read_chain
from tests.api.test_oracle import Shelf, three
from tests.samples import CLAIM
from tests.web.support import BEARER, add_work, serving, settle


def submit(web, claim=CLAIM.text, **headers):
    return web.post("/api/v1/claims", json={"claim": claim}, headers=BEARER | headers)


def test_a_submitted_claim_outlives_the_server_is_settled_by_the_worker_and_passes_an_audit(ledger, verifyme):
    with serving(ledger) as web:
        submitted = submit(web)
    assert (submitted.status_code, submitted.json()["state"]) == (202, "waiting")

    patient = Auditor(lambda: read_chain(*load_config()), patience_seconds=120)
    with serving(ledger, auditor=patient) as web, ThreadPoolExecutor() as threads:
        following = threads.submit(
            web.get, submitted.headers["location"], params={"wait": 60}, headers=BEARER
        )
        with Oracle(judges=three(), search=[Shelf()]) as worker:
            worker.run_once()
        followed = following.result().json()
        verdict, address = followed["verdict"], f"/api/v1/verdicts/{CLAIM.query_hash}"
        assert (followed["state"], verdict["answer"], verdict["settlement"]["round"]) == (
            "settled",
            "TRUE",
            1,
        )
        assert web.get(address).json() == verdict
        assert keccak_hex(web.get(verdict["record_url"]).content) == verdict["record_hash"]
        assert verifyme("audit", CLAIM.text, "--record", verdict["record_url"]).code == 0
        assert web.get(f"{address}/audit").json()["status"] == "passed"

        families = text_string_to_metric_families(web.get("/metrics").text)
        samples = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
        for sample in (("verdicts", "TRUE"), ("queue_items", "settled"), ("judge_ballots_total", "own-0")):
            assert samples[f"verifyme_{sample[0]}", sample[1]] == 1
        assert samples["verifyme_http_request_seconds_count", "/records/{record_hash}", "200"] == 2
        assert all(text in web.get("/operator", headers=BEARER).text for text in ("1 settled", "own-2"))

        with ledger.write() as connection:
            data = connection.execute(records.select()).one().data
            connection.execute(
                records.update().values(data=data.replace(b"second-longest", b"longest-second"))
            )
        assert web.get(f"{address}/audit").json()["status"] == "failed"
        assert "Audit failed" in web.get(verdict["url"]).text


def test_a_page_is_served_while_the_chain_hangs_and_a_failure_is_neither_shown_nor_repeated(ledger):
    released, opened = threading.Event(), []

    def open_chain():
        opened.append(1)
        released.wait()
        raise OutageError("node.internal is down")

    address = f"/verdicts/{settle(ledger, CLAIM.text).query_hash}"
    with serving(ledger, auditor=Auditor(open_chain, patience_seconds=0)) as web:
        waiting = [web.get(address).text for _ in range(3)]
        released.set()
        while "has not answered yet" in (text := web.get(address).text):
            pass
        assert all("has not answered yet" in page for page in waiting)
        assert "could not be read" in text
        assert "node.internal" not in text + web.get(address).text
    assert opened == [1]


def test_submitting_needs_the_token_is_safe_to_repeat_and_is_limited(ledger):
    with serving(ledger, {"web": {"submissions_per_minute": 2, "max_waiting": 3}}) as web:
        assert web.post("/api/v1/claims", json={"claim": CLAIM.text}).status_code == 401
        key = {"Idempotency-Key": "order 7"}
        assert submit(web, **key).json()["id"] == submit(web, **key).json()["id"]
        assert submit(web, "Another claim.", **key).status_code == 409
        assert submit(web).status_code == 202
        refused = submit(web)
        assert (refused.status_code, 0 < int(refused.headers["retry-after"]) <= 60) == (429, True)
    with serving(ledger, {"web": {"max_waiting": 3}}) as web:
        assert submit(web).status_code == 202
        assert "web.max_waiting" in submit(web).json()["error"]
    assert Queue(ledger).counts()[State.WAITING] == 3


def test_too_much_gives_413_and_nonsense_one_line_and_neither_is_queued(ledger, web):
    def post(content):
        return web.post(
            "/api/v1/claims", content=content, headers=BEARER | {"Content-Type": "application/json"}
        )

    in_chunks = iter([b" " * 40_000] * 2)
    assert [it.status_code for it in (submit(web, "x" * 2001), post(b" " * 70_000), post(in_chunks))] == [
        413
    ] * 3
    for body in (
        b"",
        b"{",
        b"[" * 60_000,
        b"\xff",
        b'{"claim": " "}',
        b'{"claim": "Mars is red.", "claim_date": 0}',
        b'{"claim": "\\ud800"}',
        b'{"\\ud800": 1}',
    ):
        response = post(body)
        assert response.status_code in (400, 422)
        assert list(response.json()) == ["error"]
    assert Queue(ledger).counts()[State.WAITING] == 0


def test_a_ledger_that_cannot_be_read_gives_503_without_its_path(ledger, web):
    ledger.close()
    (ledger.home / "ledger.db").write_text("not a database" * 100)
    for address in ("/healthz", "/", "/api/v1/verdicts"):
        response = web.get(address)
        assert (response.status_code, "ledger.db" in response.text) == (503, False)


def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_schema(either_ledger):
    record = settle(either_ledger, CLAIM.text)
    add_work(either_ledger, "s1", "agent:main", ("All tests pass.", "verified", "3 passed"))
    known, statuses = {"query_hash": record.query_hash, "record_hash": record.record_hash, "id": "s1"}, set()
    checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
    with serving(either_ledger, {"web": {"submissions_per_minute": 10_000}}) as web:
        schema = schemathesis.openapi.from_dict(web.get("/openapi.json").json())

        @settings(max_examples=8, phases=[Phase.generate])
        @given(data=st.data(), exists=st.booleans())
        def fuzz(strategy, data, exists):
            case = data.draw(strategy)
            if exists:
                case.path_parameters = {name: known[name] for name in case.path_parameters or ()}
            response = case.call_and_validate(str(web.base_url), headers=BEARER, checks=checks)
            statuses.add(response.status_code)

        for operation in (result.ok() for result in schema.get_all_operations()):
            fuzz(operation.as_strategy())
            if operation.path.startswith("/api"):
                fuzz(operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE))
    assert statuses >= {200, 202, 404, 422}


@pytest.mark.parametrize(
    ("token", "message"), [("hunter2", "16 or more ASCII characters"), ("", "is in use. Choose another")]
)
def test_serve_names_a_weak_token_and_a_port_in_use(verifyme, monkeypatch, token, message):
    monkeypatch.setenv("VERIFYME_API_TOKEN", token)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = verifyme("serve", "--port", taken.getsockname()[1])
    assert (result.code, message in result.err, "hunter2" in result.err) == (2, True, False)
    assert token or Path("home/web.token").stat().st_mode & 0o777 == 0o600
