"""A ledger that was edited, on a real chain: no page may pass its audit and show the edit."""

import datetime
import json
import random
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
import rfc8785
import sqlalchemy as sa
from lxml import html

from oracle.core.claim import Claim, keccak_hex
from oracle.core.job import Job
from oracle.ledger.assertions import add_assertion, assertions
from oracle.ledger.listing import catch_up, listing
from oracle.ledger.schema import Moment, metadata
from oracle.ledger.verdicts import records, settlements, votes
from oracle.web.audits import Auditor
from oracle.wiring.chain import read_chain
from tests.committee.network import Network
from tests.fakes.models import vote
from tests.samples import CLAIM, NOON
from tests.web.support import serving
from tests.web.test_pages import page, texts

ADDRESS = f"/verdicts/{CLAIM.query_hash}"
LATEST = settlements.c.round == 2


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """One claim, FALSE in round 1 and TRUE in round 2."""
    with ExitStack() as stack:
        network = stack.enter_context(Network(tmp_path_factory.mktemp("forgeries"), 1))
        [operator] = network.operators
        outcomes = []
        for operator.judge.script in (vote("FALSE"), vote("TRUE")):
            outcomes.append(operator.pipeline.check(Job(CLAIM, again=True)))
        with operator.ledger.write() as connection:
            add_assertion(connection, "post", "ada", CLAIM.query_hash, NOON)
        auditor = Auditor(lambda: read_chain(operator.settings, operator.env), patience_seconds=300)
        web = stack.enter_context(serving(operator.ledger, auditor=auditor))
        yield SimpleNamespace(
            web=web, ledger=operator.ledger, record=outcomes[1].record, rpc_url=network.anvil.url
        )


@contextmanager
def edited(ledger, *statements):
    """As with the sqlite3 shell, which checks no foreign key. The ledger is put back afterwards."""
    catch_up(ledger)
    tables = [table for table in metadata.tables.values() if "query_hash" in table.c]
    engine = sa.create_engine(f"sqlite:///{ledger.home}/ledger.db", poolclass=sa.NullPool)
    with engine.begin() as connection:
        tables = [table for table in tables if sa.inspect(connection).has_table(table.name)]
        saved = {table: connection.execute(table.select()).mappings().all() for table in tables}
        for statement in statements:
            connection.execute(statement)
    try:
        yield
    finally:
        with engine.begin() as connection:
            connection.execute(sa.text("DELETE FROM listing_fts"))
            for table, rows in saved.items():
                if rows:
                    connection.execute(table.delete())
                    connection.execute(table.insert(), [dict(row) for row in rows])


def other_values(value):
    """Of the same type and shape, so that nothing gives the edit away but a check."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int | float):
        return [value + 1, value - 1]
    if isinstance(value, datetime.datetime):
        return [value + datetime.timedelta(days=400)]
    if value in ("TRUE", "FALSE"):
        return ["UNVERIFIABLE", "MAYBE"]
    if isinstance(value, str):
        return [value[:-1] + ("1" if value.endswith("0") else "0")]
    return ["FALSE"] if value is None else []


def with_one_leaf_changed(value):
    if isinstance(value, dict):
        return [value | {key: new} for key in value for new in with_one_leaf_changed(value[key])]
    if isinstance(value, list):
        changed = ((at, new) for at, item in enumerate(value) for new in with_one_leaf_changed(item))
        return [[*value[:at], new, *value[at + 1 :]] for at, new in changed]
    return other_values(value)[:1]


def edits_of(column, value):
    if isinstance(column.type, sa.LargeBinary):
        changed = random.Random(1).sample(with_one_leaf_changed(json.loads(value)), 6)
        return [*map(rfc8785.dumps, changed), value[:-9]]
    if isinstance(column.type, sa.JSON):
        return [*with_one_leaf_changed(value), type(value)()]
    if value is None and isinstance(column.type, Moment | sa.Integer | sa.Boolean):
        return [NOON if isinstance(column.type, Moment) else 1]
    return other_values(value) + [None] * (column.nullable and value is not None)


def facts_on(web, address):
    """A page's text, less what it marks as unchecked. None where it fails its audit or is gone."""
    response = web.get(address)
    assert response.status_code in (200, 404)
    shown = html.fromstring(response.text)
    if response.status_code == 404 or shown.cssselect(".empty") or "Audit failed" in shown.text_content():
        return None
    for section in shown.xpath('//section[h2/a[@class="unchecked"]][@aria-labelledby="authors"]'):
        section.drop_tree()
    for link in shown.xpath('//a[starts-with(@href, "/beliefs/")]'):
        link.drop_tree()
    return texts(shown, "title, .entries, main > section, main > .notice")


def test_any_one_altered_field_fails_the_audit_or_does_not_show(world):
    before = {address: facts_on(world.web, address) for address in (ADDRESS, "/")}
    assert "Audit passed" in " ".join(before[ADDRESS])
    catch_up(world.ledger)
    tried, failed, shown = set(), set(), []
    for table in (settlements, records, votes, listing, assertions):
        for row in world.ledger.rows(table.select()):
            this = [column == getattr(row, column.name) for column in table.primary_key]
            for column in table.c:
                for value in edits_of(column, row._mapping[column]):
                    with ExitStack() as stack:
                        try:
                            edit = table.update().where(*this).values({column: value})
                            stack.enter_context(edited(world.ledger, edit))
                        except sa.exc.IntegrityError:
                            continue
                        if column is settlements.c.query_hash:
                            # The round has another page now. The gap that it leaves is tested below.
                            after = {ADDRESS: facts_on(world.web, f"/verdicts/{value}")}
                        else:
                            after = {address: facts_on(world.web, address) for address in before}
                    tried.add(str(column))
                    failed |= {str(column)} if after[ADDRESS] is None else set()
                    shown += [(str(column), value, at) for at in after if after[at] not in (None, before[at])]
    assert not shown, "\n".join(map(str, shown))
    assert tried >= {str(column) for column in (*settlements.c, *records.c, *listing.c)}
    assert failed >= {str(column) for column in settlements.c} - {"settlements.scope"} | {"records.data"}
    assert facts_on(world.web, ADDRESS) == before[ADDRESS]


def pointed_at_an_altered_record(record):
    data = record.data.replace(b"Black Sea", b"Baltic Sea")
    name = keccak_hex(data)
    ours = records.c.record_hash == record.record_hash
    return (
        records.update().where(ours).values(record_hash=name, data=data),
        settlements.update().where(LATEST).values(record_hash=name),
        votes.update().where(votes.c.round == 2).values(record_hash=name),
    )


def setting(**values):
    return lambda record: [settlements.update().where(LATEST).values(**values)]


def with_record(data):
    return lambda record: [
        records.update().where(records.c.record_hash == record.record_hash).values(data=data)
    ]


FORGERIES = {
    "text of the claim is not": setting(claim="The Danube is a lake.", record_hash=None),
    "is in no vote": pointed_at_an_altered_record,
    "but the chain has TRUE": setting(model_count=9),
    "time for round 2 is 2026-03-01": setting(settled_at=NOON),
    "block for round 2 is 77": setting(block_number=77),
    "transaction for round 2": setting(tx_hash="0x" + "7" * 64),
    "contract for round 2": setting(consumer="0x" + "7" * 40),
    "no longer has its hash": with_record(sa.func.replace(records.c.data, '"evidence":{', "")),
}


@pytest.mark.parametrize("message", FORGERIES)
def test_a_forgery_leads_the_page_shows_in_the_list_and_fails_a_visitors_audit(world, verifyme, message):
    web = world.web
    with edited(world.ledger, *FORGERIES[message](world.record)):
        assert texts(page(web, "/"), ".entries .badge") == ["Audit failed"]
        shown = page(web, ADDRESS)
        first = shown.cssselect("main > *")[0]
        assert first.get("role") == "alert"
        assert message in first.text_content()
        assert texts(shown, "title")[0].startswith("Audit failed")
        assert not shown.cssselect("script, .ruling.true")
        assert ">Audit failed: " in web.get("/feed.atom").text
        assert web.get("/api/v1/verdicts").json()["verdicts"][0]["audit"] == "failed"
        assert web.get(f"/api/v1{ADDRESS}/audit").json()["status"] == "failed"
        if "no longer" not in message:  # The search for the changed byte takes seconds.
            result = verifyme("audit", f"{web.base_url}{ADDRESS}", "--rpc-url", world.rpc_url)
            assert (result.code, "FAILED" in result.out) == (1, True), result.err


def test_a_missing_record_is_a_failed_audit_and_the_page_gives_the_chains_answer(world):
    with edited(world.ledger, records.delete(), settlements.update().where(LATEST).values(answer="FALSE")):
        shown = page(world.web, ADDRESS)
    assert texts(shown, "[role=alert] .badge") == ["True"]
    assert "The record of this round is missing." in texts(shown, ".findings")[0]


def test_a_round_that_was_deleted_is_still_told_from_the_chain(world):
    with edited(world.ledger, settlements.delete().where(LATEST)):
        assert "The verdict that stands is True" in texts(page(world.web, ADDRESS), ".notice")[0]
        assert texts(page(world.web, "/"), ".entries .alarm") == ["Replaced by a later round"]
    with edited(world.ledger, settlements.delete().where(~LATEST)):
        assert "It was False in round 1" in texts(page(world.web, ADDRESS), ".overturned")[0]


def test_the_pages_own_command_passes_for_a_visitor_with_nothing_but_a_node(world, verifyme, home):
    for round in (1, 2):
        [command] = texts(page(world.web, f"{ADDRESS}?round={round}"), "pre")
        result = verifyme(*command.replace("RPC_URL", world.rpc_url).split()[1:])
        assert (result.code, result.out.splitlines()[-1][:17]) == (0, "The audit passed."), result.err
        assert ("Round 2 has replaced this one with TRUE" in result.out) == (round == 1)
    assert not home.exists()

    address = f"{world.web.base_url}{ADDRESS}"
    [report] = verifyme("audit", f"{address}/?round=1#audit", "--rpc-url", world.rpc_url, "--json").json()
    assert (report["ok"], report["answer"], report["claim"]) == (True, "FALSE", CLAIM.text)
    unknown = f"{world.web.base_url}/verdicts/{Claim('No.').query_hash}"
    for arguments, advice in (
        ((address,), "Add --rpc-url"),
        ((address, "--record", "a.json"), "Leave out --record"),
        ((f"{address}?round=last", "--rpc-url", world.rpc_url), "not a number"),
        ((world.web.base_url, "--rpc-url", world.rpc_url), "not a verdict's page"),
        ((unknown, "--rpc-url", world.rpc_url), "HTTP 404"),
    ):
        result = verifyme("audit", *arguments)
        assert (result.code > 1, advice in result.err) == (True, True), result.err
