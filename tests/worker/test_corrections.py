"""A person mends a verdict that a worker has posted, and readers object to one."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from playwright.sync_api import expect

from oracle.approval import objections
from oracle.core.claim import Claim
from oracle.evidence import pages
from oracle.ledger.pending import PendingList
from tests.fakes.anvil import KEYS
from tests.fakes.models import vote
from tests.fakes.server import LoopbackServer, Response
from tests.support import json_lines
from tests.web.browser import new_page
from tests.web.support import MARKUP, serving, settle
from tests.worker.test_approval import judgings

NOTE = "The survey of 2026 measured it anew."


def one(world, *arguments):
    return json_lines(world.command(*arguments, "--json").out)[0]


def test_a_ruling_corrects_the_reply_and_the_page_and_outlasts_a_strangers_request(world, ledger):
    [(post, claim)] = world.post_claims(1).items()
    world.run()
    asked = judgings(world)
    for _ in range(2):
        ruled = one(world, "correct", claim, "--answer", "false", "--note", NOTE)
    assert (ruled["answer"], ruled["confidence"], ruled["model_count"]) == ("FALSE", 100, 0)
    assert (world.rounds(claim), judgings(world)) == (2, asked)
    assert "The audit passed." in world.command("audit", claim).out
    world.run()
    correction = world.moltbook.replies(post)[-1]
    assert ("FALSE" in correction, "a person's ruling" in correction, NOTE in correction) == (True,) * 3

    world.anvil.rpc("evm_increaseTime", 7200)
    world.anvil.mine()
    stranger = {"VERIFYME_PRIVATE_KEY": KEYS[1], "VERIFYME_HOME": str(Path("stranger").absolute())}
    asking = world.start("request", claim, "--not-before", "now", **stranger).wait()
    assert asking.code in (0, 75), asking.err
    world.run()
    world.run()
    assert (world.rounds(claim), one(world, "show", claim)["answer"], judgings(world)) == (3, "FALSE", asked)
    assert len(world.moltbook.replies(post)) == 2
    with serving(ledger) as web, new_page() as page:
        page.goto(f"{web.base_url}/verdicts/{Claim(claim).query_hash}")
        for words in (NOTE, "A person ruled", "Overturned"):
            expect(page.get_by_label("Verdict", exact=True)).to_contain_text(words)
        expect(page.get_by_text("No judge was asked, as the operator ruled in person.")).to_be_visible()

    assert one(world, "correct", "--list")["ruling"] == "FALSE"
    world.command("correct", Claim(claim).query_hash, "--lift")
    assert one(world, "check", claim)["answer"] == "TRUE"


def test_pinned_files_are_judged_in_every_round_and_published_without_their_paths(world, ledger):
    [claim] = world.post_claims(1).values()
    world.run()
    Path("secret-folder").mkdir()
    Path("secret-folder/survey.txt").write_text("The Orava Bridge is 9 metres long, the survey found.")
    for judge in world.judges:
        judge.script = vote("FALSE")
    done = world.command("correct", claim, "--evidence", "secret-folder", "--note", NOTE)
    assert "published, and so are the passages of survey.txt" in done.err
    again = one(world, "check", claim, "--again")
    assert (again["answer"], "the survey found" in world.judges[0].asked[-1].user) == ("FALSE", True)
    with serving(ledger) as web:
        shown = web.get(f"/verdicts/{again['query_hash']}").text
        record = web.get(f"/records/{again['record_hash']}").text
    for text in (shown, record):
        assert ("the survey found" in text, NOTE in text, "secret-folder" in text) == (True, True, False)
    retracted = one(world, "correct", claim, "--answer", "UNVERIFIABLE", "--note", "We are not sure.")
    assert (retracted["answer"], retracted["rejected"]) == ("UNVERIFIABLE", False)


def test_a_correction_that_cannot_be_made_says_why_and_changes_nothing(world, verifyme):
    [claim] = world.post_claims(1).values()
    world.run()
    for arguments, why in (
        ((claim,), "needs --note"),
        ((claim, "--note", " "), "The note is empty"),
        ((claim, "--note", "x" * 1001), "the limit is 1,000"),
        ((claim, "--note", NOTE, "--evidence", "nowhere.txt"), "nowhere.txt"),
        ((f"{claim} Or so.", "--note", NOTE, "--answer", "FALSE"), "nothing to correct"),
        ((claim, "--lift"), "no correction in force"),
    ):
        assert why in world.command("correct", *arguments, code=2).err
    assert (world.rounds(claim), verifyme("correct", "--list").out) == (1, "No correction is in force.\n")


class Source(LoopbackServer):
    def handle(self, request):
        text = "The Orava Bridge is 9 metres long, the survey found."
        return Response(text, 404 if "robots" in request.path else 200, {"Content-Type": "text/plain"})


def test_an_objection_from_the_page_spends_nothing_until_a_person_approves(
    world, ledger, verifyme, monkeypatch
):
    [(post, claim)] = world.post_claims(1).items()
    world.run()
    asked, path = judgings(world), f"/verdicts/{Claim(claim).query_hash}"
    with serving(ledger) as web:
        assert "<textarea" not in web.get(path).text
        assert (
            web.post(f"{path}/objections", data={"reason": "No.", "link": "https://a.test"}).status_code
            == 404
        )
    with Source() as source, serving(ledger, {"web": {"contact": "desk@example.org"}}) as web:
        with new_page() as page:
            page.goto(f"{web.base_url}{path}")
            page.get_by_label("What is wrong?").fill("x" * 1001)
            page.get_by_label("A link to your source").fill(f"{source.url}/survey")
            page.get_by_role("button", name="Send the objection").click()
            expect(page.get_by_role("alert")).to_contain_text("the limit is 1,000")
            expect(page.get_by_label("What is wrong?")).to_have_value("x" * 1001)
            page.get_by_label("What is wrong?").fill(f"It is shorter. {MARKUP}")
            page.get_by_role("button", name="Send the objection").click()
            expect(page.get_by_role("heading", level=1)).to_contain_text("has reached the operator")
        world.run()
        [entry] = verifyme("pending", "list", "--json").json()
        assert (entry["kind"], judgings(world), source.requests) == ("objection", asked, [])
        assert world.telegram.last_with(entry["id"])

        for judge in world.judges:
            judge.script = vote("FALSE")
        verifyme("pending", "approve", entry["id"])
        for name, value in world.secrets.items():
            monkeypatch.setenv(name, value)
        # The reader's source is on loopback, where a stranger's link may not lead.
        monkeypatch.setattr(pages, "PageReader", partial(pages.PageReader, may_connect=lambda _: True))
        assert verifyme("run", "--once").code == 0
        world.run()
        assert (world.rounds(claim), "FALSE" in world.moltbook.replies(post)[-1]) == (2, True)
        assert "It is shorter" not in web.get(path).text + world.moltbook.replies(post)[-1]


def test_an_answer_with_a_link_is_an_objection_and_cannot_lead_to_a_private_address(world, verifyme):
    [claim] = world.post_claims(1).values()
    world.run()
    with Source() as source:
        for text in ("Thank you!", f"This is wrong, see {source.url}/survey."):
            world.moltbook.answer(world.moltbook.comments[0], text)
        world.run()
        world.run()
        [entry] = verifyme("pending", "list", "--json").json()
        assert (entry["claim"], entry["details"]["Source"]) == (claim, f"{source.url}/survey")
        verifyme("pending", "approve", entry["id"])
        world.run()
        assert (source.requests, world.rounds(claim)) == ([], 1)
    assert "Nothing was changed" in verifyme("pending", "list", "--past").out


def test_no_flood_passes_the_limits(either_ledger):
    claims = [settle(either_ledger, f"Lake {number} is deep.").query_hash for number in range(12)]
    with serving(either_ledger, {"web": {"objections": True}}) as web:

        def send(claim, sender, number):
            form = {"reason": f"Wrong {sender} {number}.", "link": "https://a.test/"}
            headers = {"X-Forwarded-For": f"192.0.2.{sender}"}
            return web.post(f"/verdicts/{claim}/objections", data=form, headers=headers).status_code

        assert [send(claims[0], 200, number) for number in (0, 0, 1, 2, 3)] == [200, 200, 200, 200, 429]
        assert [send(claims[0], sender, 0) for sender in (201, 202, 203)] == [200, 200, 429]
        with ThreadPoolExecutor(8) as pool:
            codes = set(pool.map(lambda number: send(claims[number % 12], number, 0), range(96)))
    assert (codes, len(PendingList(either_ledger).waiting())) == ({200, 429}, objections.MOST_WAITING)
