"""The operator's page and `status` tell the same truth, and what is submitted is neither lost nor doubled."""

import datetime
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from lxml import html

from oracle import Oracle
from oracle.beliefs import Beliefs, Source
from oracle.core.claim import Claim
from oracle.core.job import Judgement
from oracle.core.post import Post
from oracle.core.reply import Reply
from oracle.ledger.queue import Queue, State, items
from oracle.ledger.replies import StoredReply, add_reply
from oracle.ledger.runs import Runs, finish_run, runs
from oracle.ledger.schema import now
from oracle.ledger.verdicts import Verdicts, records
from oracle.ledger.work import StoredClaim, WorkLog
from oracle.worker.health import Problem, Section
from oracle.worker.lease import Lease
from tests import samples
from tests.api.test_oracle import Shelf, three
from tests.web.support import BEARER, TOKEN, add_work, serving
from tests.web.test_pages import page, record_of, texts

QUEUE = '[aria-label="Open items"] tbody'
RAW_ERROR = "Cannot reach gpu.internal.example (account 4711)."


@contextmanager
def worker_in_a_run(ledger):
    """A worker as the ledger knows one. When the block ends, it is as if killed."""
    lease = Lease(ledger)
    with lease.held():
        yield lease.owner, Runs(ledger).start(lease.owner)


def finish(ledger, run, status="ok", summary="nothing new."):
    with ledger.write() as connection:
        finish_run(connection, run, status, summary)


@pytest.fixture
def told(either_ledger, either_web, verifyme, monkeypatch):
    """Gives the headlines and each item's reason, once the page and `status` are seen to agree on them."""
    monkeypatch.setattr("oracle.cli.status._wallet", lambda *_: {"error": "No chain is needed here."})
    Path("verifyme.toml").write_text(f'[ledger]\nurl = "{either_ledger.url.render_as_string(False)}"')

    def look():
        shown, printed = (
            page(either_web, "/operator", headers=BEARER),
            verifyme("status").out.replace("`", ""),
        )
        headlines, whys = texts(shown, ".problem"), texts(shown, f"{QUEUE} td:last-child")
        assert printed.startswith("\n".join(headlines) + "\n\n")
        assert all(why and why in printed for why in whys)
        return headlines, whys

    return look


def test_a_worker_is_called_running_only_while_it_lives_and_works(either_ledger, told, verifyme):
    ledger, queue = either_ledger, Queue(either_ledger)
    for name in ("first", "second"):
        queue.submit(name, Claim(f"The {name} moon is red."))
    assert told() == (["No worker has run yet. Start one with verifyme run."], ["No worker is running."] * 2)

    with worker_in_a_run(ledger) as (owner, run):
        queue.take({"first": "turn"}, owner)
        [headline], whys = told()
        assert headline.startswith("The worker is running, and nothing is wrong.")
        assert whys == ["The worker is on it now.", "It waits for its turn."]
        ledger.change(runs.update().values(started_at=now() - datetime.timedelta(hours=2)))
        assert told()[0][0].startswith("The worker has done nothing since")

    [headline], whys = told()
    assert headline.startswith("No worker is running. The last one died")
    assert [why.partition(",")[0] for why in whys] == ["Its worker died while on it", "No worker is running."]
    [facts] = verifyme("status", "--json").json()
    assert (facts["worker"], facts["runs"][0]["status"]) == ("died", "interrupted")

    finish(ledger, run)
    assert told()[0][0].startswith("No worker is running. The last run ended")


@pytest.mark.parametrize("either_ledger", ["sqlite"], indirect=True)
def test_judges_that_are_down_lead_the_page_though_the_last_run_was_ok(either_ledger, either_web, told):
    ledger, verdicts = either_ledger, Verdicts(either_ledger)
    down = [Reply(f"judge-{n}", "openai", "m", error=RAW_ERROR, down=True) for n in range(3)]
    with worker_in_a_run(ledger) as (_, run):
        finish(ledger, run)
        verdicts.save(Judgement(record_of(down)))
        Queue(ledger).submit("claim", samples.CLAIM)
        later = now() + datetime.timedelta(minutes=5)
        ledger.change(items.update().values(reason=RAW_ERROR, retry_at=later))
        headlines, [why] = told()
        assert headlines[0].startswith("Every judge was down when last asked")
        assert headlines[1] == f"1 item failed, and will be tried again. {RAW_ERROR}"
        assert why == f"{RAW_ERROR} The next try is by {later:%Y-%m-%d %H:%M} UTC."
        for address in ("/", "/feed.atom", "/operator", "/operator/queue", "/metrics", "/?q=danube"):
            assert "gpu.internal" not in either_web.get(address).text

        ledger.change(items.update().values(state=State.SETTLED))
        recovered = record_of([samples.reply(judge="judge-0"), samples.reply(judge="judge-1"), down[2]])
        verdicts.save(Judgement(replace(recovered, judged_at=now())))
        finish(ledger, run, "error", "nothing new. The feed is down.")
        failure, note = told()[0]
        assert failure == "The last run failed: nothing new. The feed is down."
        assert note.startswith("1 of 3 judges was down")

        ledger.change(records.update().values(data=b"damaged"))
        assert told()[0] == [failure]


def test_another_parts_section_shows_and_its_failure_comes_before_notes(ledger, web):
    rows = [(str(number), "A claim.") for number in range(16)]
    section = Section("held", "Held", [], "Some wait.", ("Id", "Claim"), rows, [Problem("Act `now`.")])
    overview = web.site.overview
    with serving(ledger, overview=lambda: replace(overview(), sections=[section])) as site:
        shown = page(site, "/operator", headers=BEARER)
    assert (texts(shown, ".problem")[0], texts(shown, ".problem code")[0]) == ("Act now.", "now")
    assert "The first 15 of 16 are shown." in texts(shown, ".paging")


def test_judges_cost_and_unsent_replies_are_totalled(either_ledger):
    ledger, verdicts = either_ledger, Verdicts(either_ledger)
    priced = {
        "provider": "openai",
        "model": "m",
        "input_usd_per_million": 1000,
        "output_usd_per_million": 2000,
    }
    replies = [samples.reply(judge=name) for name in ("openai:m", "openai:m#2", "openai:other")]
    for at in (samples.NOON, now()):
        verdicts.save(Judgement(replace(record_of(replies), judged_at=at)))
    Queue(ledger).add_posts("feed", [(Post(str(number)), "Old.") for number in range(2)])
    with ledger.write() as connection:
        for number, state in enumerate(("queued", "unsure")):
            add_reply(connection, StoredReply(f"feed/{number}", 1, "feed", str(number), "TRUE", state=state))
    with serving(ledger, {"judges": [priced, priced | {"output_usd_per_million": 0}]}) as web:
        shown = page(web, "/operator", headers=BEARER)
    figures = dict(zip(texts(shown, "dt"), texts(shown, "dd"), strict=True))
    # Each reply reads 90 tokens and writes 10.
    assert (figures["Judges’ cost"], figures["Waiting to be sent"]) == ("at least $0.2000", "2")
    assert "over all days is at least $0.4000. No price is known for openai:other." in shown.text_content()


def test_each_long_list_says_how_long_it_is_and_its_pages_hold_every_row_once(ledger, web):
    for number in range(53):
        Queue(ledger).submit(f"claim-{number}", Claim(f"Lake {number} is deep."))
        Runs(ledger).start(f"worker-{number}")
        add_work(ledger, f"s{number}", f"agent:bot-{number}", ("Tests pass.", "verified", "ok"))
        Beliefs(ledger).add(f"Hill {number} is high.", Source.of("An atlas."))
    links = page(web, "/operator", headers=BEARER).xpath('//a[.="See all 53"]/@href')
    assert links == [f"/operator/{name}" for name in ("queue", "runs", "sessions", "beliefs")]
    for link in links:
        first = page(web, link, headers=BEARER)
        second = page(web, first.xpath('//a[@rel="next"]/@href')[0], headers=BEARER)
        rows = [row for shown in (first, second) for row in texts(shown, "tbody tr, .plain li")]
        assert (len(rows), len(set(rows)), texts(second, ".paging span")) == (53, 53, ["51 to 53 of 53"])
    assert texts(page(web, f"{links[0]}?page={10**30}", headers=BEARER), ".paging span") == ["51 to 53 of 53"]


def test_a_long_session_has_counts_and_a_filter_and_a_question_is_no_false_claim(ledger, web, verifyme):
    add_work(
        ledger, "s1", "agent:bot", *[("It builds.", "verified", "ok")] * 55, ("A lie.", "contradicted", "no")
    )
    question = StoredClaim(
        "q", "s1", samples.NOON, "test_passed", "Do they?", None, "contradicted", "No.", 1, []
    )
    WorkLog(ledger).save("host-s1", "agent:bot", [replace(question, asked=True)])
    whole = page(web, "/operator/sessions/s1", headers=BEARER)
    assert texts(whole, ".chips a") == ["All 57", "Verified 55", "Contradicted 1", "Unverified 0", "Asked 1"]
    _, verified, contradicted, _, asked = (
        page(web, link, headers=BEARER) for link in whole.xpath('//*[@class="chips"]/a/@href')
    )
    assert (texts(contradicted, ".answer"), texts(asked, ".answer")) == (
        ["Contradicted A lie."],
        ["Asked Do they?"],
    )
    rest = page(web, verified.xpath('//a[@rel="next"]/@href')[0], headers=BEARER)
    assert texts(rest, ".badge") == ["Verified"] * 5
    assert verifyme("work", "show", "q").out.startswith("asked ")


def claim_form(web):
    web.post("/sign-in", data={"token": TOKEN})
    return dict(page(web, "/operator").cssselect("main form")[0].form_values())


def test_one_form_sent_twice_is_one_claim_and_its_page_follows_it_to_the_verdict(ledger, web):
    form = claim_form(web) | {"claim": samples.CLAIM.text}
    in_another_tab = claim_form(web) | {"claim": samples.CLAIM.text}
    form["form_key"] = in_another_tab["form_key"]
    with ThreadPoolExecutor() as threads:
        sent = threads.map(lambda fields: web.post("/operator/claims", data=fields), (form, form))
        [address] = {response.headers["location"] for response in sent}
    assert web.post("/operator/claims", data=in_another_tab).headers["location"] == address
    waiting = page(web, address)
    assert texts(waiting, "[role=status]") == ["Waiting No worker is running."]
    assert waiting.xpath('//meta[@http-equiv="refresh"]')

    with Oracle(judges=three(), search=[Shelf()]) as worker:
        worker.run_once()
    settled = page(web, address)
    assert texts(settled, "[role=status] .badge") == ["True"]
    assert settled.xpath('//*[@role="status"]//@href') == [f"/verdicts/{samples.CLAIM.query_hash}"]
    assert not settled.xpath('//meta[@http-equiv="refresh"]')
    assert web.post("/operator/claims", data=form).headers["location"] == address
    # Going back and typing another claim in the same form must not be taken for the first.
    assert web.post("/operator/claims", data=form | {"claim": "Mars is red."}).headers["location"] != address
    assert sum(Queue(ledger).counts().values()) == 2


def test_a_claim_that_is_refused_for_any_cause_comes_back_whole_with_the_cause(ledger):
    with serving(ledger, {"web": {"max_waiting": 1}}) as web:
        form = claim_form(web)
        assert not page(web, "/operator").xpath("//@maxlength")
        web.post("/operator/claims", data=form | {"claim": "Mars is red."})
        for changes, status, cause in (
            ({"claim": "x" * 2525}, 413, "2,525 characters, and the limit is 2,000"),
            ({"claim": "\u200b"}, 422, "The claim is empty"),
            ({"claim": "Venus is hot."}, 429, "web.max_waiting"),
            ({"claim": "Venus is hot.", "form_key": "old"}, 403, "Nothing has been sent yet"),
        ):
            response = web.post("/operator/claims", data=form | changes)
            shown = html.fromstring(response.text)
            assert (response.status_code, shown.xpath("//textarea/text()")) == (status, [changes["claim"]])
            assert cause in texts(shown, "[role=alert]")[0]
        huge = web.post("/operator/claims", data=form | {"claim": "x" * 70_000})
    assert "Nothing was sent." in texts(html.fromstring(huge.text), ".lead")[0]
    assert sum(Queue(ledger).counts().values()) == 1


@pytest.mark.parametrize(("address", "field"), [("/operator/claims", "claim"), ("/operator/scans", "text")])
def test_text_sent_after_the_session_ended_outlasts_a_wrong_token_and_is_not_acted_on(
    ledger, web, address, field
):
    response = web.post(address, data={field: "Mars is <b>red</b>.", "form_key": "old"})
    for token in ("mistyped", TOKEN):
        assert response.status_code == 401
        [form] = html.fromstring(response.text).cssselect("main form")
        response = web.post(
            form.action, data=dict(form.form_values()) | {"token": token}, follow_redirects=True
        )
    shown = html.fromstring(response.text)
    assert (response.url.path, shown.xpath("//textarea/text()")) == (address, ["Mars is <b>red</b>."])
    assert (sum(Queue(ledger).counts().values()), web.site.scans.latest()) == (0, [])
