"""The worker's rules that need no process."""

import datetime
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from oracle.config.settings import load_config
from oracle.core.errors import OutageError
from oracle.feeds.moltbook import Moltbook
from oracle.feeds.moltbook_api import MoltbookApi
from oracle.ledger.locks import LockLostError
from oracle.ledger.queue import Queue, update_held
from oracle.net import TransientError
from oracle.wiring.chain import open_chain
from oracle.wiring.worker import build_context
from oracle.worker import intake, workflows
from oracle.worker.context import Duty
from oracle.worker.loop import Worker
from tests import samples
from tests.fakes.moltbook import FakeMoltbook
from tests.fakes.server import Response
from tests.worker.world import intercept


def test_an_item_has_one_owner_and_a_former_owner_can_write_nothing(either_ledger):
    queue = Queue(either_ledger)
    queue.submit("early", samples.CLAIM)
    queue.submit("later", samples.CLAIM)
    assert queue.due([], 5, by=samples.NOON) == ["early", "later"]
    assert queue.take({"early": "workflow-1"}, "first")
    assert queue.take({"early": "workflow-2"}, "second") == []
    queue.free("first")
    assert queue.take({"early": "workflow-2"}, "second")[0].workflow_id == "workflow-1"
    with pytest.raises(LockLostError), either_ledger.write() as connection:
        update_held(connection, "early", "first", {"reason": "too late"})


def test_a_post_that_is_listed_late_is_found_by_looking_back_and_other_polls_read_one_page(ledger):
    with (
        FakeMoltbook(limits=False) as site,
        closing(MoltbookApi(site.base_url, site.key, timeout_seconds=60)) as api,
    ):

        def pages_read(*, looks_back):
            site.requests.clear()
            intake.poll(Moltbook(api, "checks"), ledger, None, looks_back=looks_back)
            return sum(request.path.endswith("/posts") for request in site.requests)

        for seconds_ago in range(60):
            site.post("Hello.", seconds_ago=seconds_ago)
        pages_read(looks_back=False)
        late, new = (f"moltbook/{site.post('Hello.', seconds_ago=ago)}" for ago in (600, 0))
        assert (pages_read(looks_back=False), list(Queue(ledger).states([late, new]))) == (1, [new])
        assert (pages_read(looks_back=True), len(Queue(ledger).states([late, new]))) == (3, 2)


def test_a_page_that_fails_keeps_the_pages_before_it_and_is_asked_for_again(ledger):
    with (
        FakeMoltbook(limits=False) as site,
        closing(MoltbookApi(site.base_url, site.key, timeout_seconds=60)) as api,
    ):
        keys = [f"moltbook/{site.post('Hello.', seconds_ago=600 * ago)}" for ago in range(60)]
        down = Response("Down", 503, {"Retry-After": 0})
        intercept(site, lambda request: "cursor" in request.query, lambda *_: down, times=4)
        for known, why in ((25, "Only the newest 25 posts"), (60, "None")):
            listing = intake.poll(Moltbook(api, "checks"), ledger, None, looks_back=False)
            assert (len(Queue(ledger).states(keys)), why in str(listing.cut_short)) == (known, True)


def test_finished_workflows_are_pruned_once_they_are_old(ledger, monkeypatch):
    from dbos import DBOS

    ending = {"kind": "skipped", "reason": None}
    turns = workflows.Workflows(
        ledger, [workflows.Step("only", lambda key: ending)], datetime.timedelta(minutes=1)
    )
    try:
        assert turns.run("key", "workflow-1", interrupted=False) == ending
        turns.prune()
        assert len(DBOS.list_workflows()) == 1
        later = workflows.now() + datetime.timedelta(hours=2)
        monkeypatch.setattr(workflows, "now", lambda: later)
        turns.prune()
        assert DBOS.list_workflows() == []
    finally:
        turns.close()


def test_a_step_is_retried_after_a_passing_fault_and_its_last_failure_is_its_ending(ledger):
    faults = [TransientError(f"Fault {number}.") for number in range(5)]

    def flaky(key):
        if faults:
            raise faults.pop(0)
        return {"kind": "settled", "reason": None}

    turns = workflows.Workflows(ledger, [workflows.Step("only", flaky, 3)], datetime.timedelta(minutes=1))
    with closing(turns):
        assert turns.run("key", "workflow-1", interrupted=False) == {"kind": "outage", "reason": "Fault 2."}
        assert turns.run("key", "workflow-2", interrupted=False)["kind"] == "settled"


def test_one_run_waits_for_one_pass_of_a_duty_and_reports_its_failure(ledger):
    passes, reports = [], []

    def perform(is_stopping):
        passes.append(is_stopping())
        raise OutageError("The chain is down.")

    settings, env = load_config()
    with ExitStack() as resources:
        chain = resources.enter_context(closing(open_chain(settings, env, ledger)))
        context = build_context(settings, env, ledger, chain, resources)
        context = replace(context, duties=[Duty(datetime.timedelta(0), perform)])
        assert Worker(context, chain, reports.append).work(once=True) == 75
    assert passes == [False]
    assert [report.errors for report in reports] == [["The chain is down."]]
