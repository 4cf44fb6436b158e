"""Verdicts put straight into a ledger, and the real server on loopback."""

import datetime
import socket
import threading
from contextlib import contextmanager
from dataclasses import replace

import httpx
import uvicorn

from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.claim import Claim, keccak_hex
from oracle.core.evidence import Passage
from oracle.core.job import Judgement
from oracle.core.settlement import Choice, CountedVote, Seat, Settlement, Tally
from oracle.ledger.assertions import add_assertion
from oracle.ledger.verdicts import Verdicts
from oracle.ledger.work import StoredClaim, WorkLog
from oracle.reputation.store import Reputation
from oracle.web.app import build_app
from oracle.web.wiring import build_site
from tests import samples

TOKEN = "a-token-for-the-tests"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
OPERATOR, CONSUMER = "0x" + "1" * 40, "0x" + "2" * 40
MARKUP = (
    """</script><script>alert(1)</script><img src=x onerror=alert(2)>"'&lt;]]> """
    "[bold]x[/nope] \x1b]0;owned\x07\uffff"
)


def judged(text, *, answer="TRUE", quote=samples.SENTENCE, url="https://example.org/a", title="Atlas", day=0):
    passage = Passage(f"Before it. {quote} After it.", url, title, "2025-06-01")
    at = samples.NOON + datetime.timedelta(days=day)
    return samples.record((answer, answer, "UNVERIFIABLE"), Claim(text), [passage], at, quote)


def settlement_of(record, round=1, chain_id=1337):
    verdict, name = record.verdict, record.record_hash
    seat = Seat(OPERATOR, Choice.of(verdict), verdict.confidence, verdict.model_count, name)
    place = (record.judged_at, 7, keccak_hex(name.encode()))
    votes = ((CountedVote(OPERATOR, name),), Tally(1, 0, 1, (seat,)))
    return Settlement(chain_id, CONSUMER, record.query_hash, round, verdict, *place, *votes)


def store(ledger, record, *, round=1, chain_id=1337, author=None):
    verdicts, scope = Verdicts(ledger), f"{chain_id}:{CONSUMER}"
    verdicts.save(Judgement(record, round), scope=scope)
    verdicts.remember(scope, record.claim, settlement_of(record, round, chain_id), record)
    if author:
        with ledger.write() as connection:
            add_assertion(connection, record.record_hash, author, record.query_hash, record.judged_at)
    return record


def settle(ledger, text, *, round=1, chain_id=1337, author=None, **details):
    return store(ledger, judged(text, **details), round=round, chain_id=chain_id, author=author)


def add_work(ledger, session, subject, *claims, day=0):
    """Each claim is its text, status and a receipt's excerpt."""
    at, stored = samples.NOON + datetime.timedelta(days=day), []
    for number, (text, status, excerpt) in enumerate(claims):
        receipt = {"source": "call", "summary": f"ran {excerpt}", "excerpt": excerpt, "exit_code": 1}
        name = f"{session}-{number}"
        stored.append(
            StoredClaim(
                name, session, at, "test_passed", text, None, status, "The run says so.", 3, [receipt]
            )
        )
        Reputation(ledger).record(subject, name, status, weight=2, at=at, text=text)
    WorkLog(ledger).save(f"host-{session}", subject, stored)


@contextmanager
def serving(ledger, config=None, **changes):
    """Gives a client of the site, which has no token unless a request sends it."""
    env = Environment({"VERIFYME_HOME": str(ledger.home), "VERIFYME_API_TOKEN": TOKEN})
    site = replace(build_site(Settings.model_validate(config or {}), env, ledger), **changes)
    server = uvicorn.Server(uvicorn.Config(build_app(site), log_config=None, proxy_headers=False, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx.Client(base_url=address, timeout=120, trust_env=False, verify=False) as client:
                client.site = site
                yield client
        finally:
            server.should_exit = True
            thread.join()
            site.auditor.close()
