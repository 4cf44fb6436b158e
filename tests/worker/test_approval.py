"""Real workers that hold their work, and a person who decides in each of the three ways."""

import itertools
import os
import signal

import pytest
from playwright.sync_api import expect

from oracle.ledger.pending import PendingList
from tests.fakes.models import vote
from tests.web.browser import new_page, sign_in
from tests.web.support import MARKUP, serving
from tests.worker.launcher import wait_until
from tests.worker.world import intercept

EDITOR, STRANGER = 7, 8


def hold(world, what, more=""):
    world.sections["approval"] = f'hold = "{what}"\ntelegram_users = [{EDITOR}]\n{more}'


def judgings(world):
    """A judge is also asked to read a challenge that the rules are unsure of, which is no judging."""
    return sum(asked.claim is not None for judge in world.judges for asked in judge.asked)


@pytest.fixture
def waiting(verifyme):
    return lambda *flags: {e["claim"]: e for e in verifyme("pending", "list", "--json", *flags).json()}


def test_the_command_line_approves_edits_and_rejects_and_nothing_is_judged_again(world, verifyme, waiting):
    hold(world, "all")
    (kept, kept_claim), (edited, edited_claim), (dropped, dropped_claim) = world.post_claims(3).items()
    transactions = world.anvil.nonce()
    report = world.run()
    assert (report[kept]["state"], report["run"]["held"], report["run"]["status"]) == ("held", 3, "ok")
    assert (world.anvil.nonce(), world.moltbook.comments) == (transactions, [])
    entries, asked = waiting(), judgings(world)
    assert "3 verdicts wait for a decision" in verifyme("pending", "list").out
    assert world.status()["pending"] == {"verdict": 3}

    for judge in world.judges:
        judge.script = vote("FALSE")
    for _ in range(2):
        assert verifyme("pending", "approve", entries[kept_claim]["id"]).code == 0
    for bad, why in (("  ", "is empty"), ("a\x1b[2Jb", "control characters"), ("x" * 100_000, "limit")):
        refused = verifyme("pending", "approve", entries[edited_claim]["id"], "--reply", bad)
        assert (refused.code, why in refused.err) == (2, True), refused.err
    assert verifyme("pending", "approve", entries[edited_claim]["id"], "--reply", "It is so.").code == 0
    assert verifyme("pending", "reject", entries[dropped_claim]["id"]).code == 0
    assert "It was rejected by" in verifyme("pending", "approve", entries[dropped_claim]["id"]).err
    assert "Nothing has the id" in verifyme("pending", "reject", "f00").err

    report = world.run()
    assert [report[post]["state"] for post in (kept, edited, dropped)] == ["settled", "settled", "rejected"]
    assert report[kept]["record_hash"] == entries[kept_claim]["record_hash"]
    assert world.run().keys() == {"run"}
    replies = [world.moltbook.replies(post) for post in (kept, edited, dropped)]
    assert replies == [[entries[kept_claim]["reply"]], ["It is so."], []]
    assert [world.rounds(claim) for claim in (kept_claim, edited_claim, dropped_claim)] == [1, 1, 0]
    assert (judgings(world), waiting()) == (asked, {})
    past = waiting("--past")
    assert all("(command line)" in entry["decided_by"] and entry["decided_at"] for entry in past.values())
    assert (past[kept_claim]["note"], past[dropped_claim]["note"]) == (
        "Round 1 is settled.",
        "Nothing was signed.",
    )


def test_only_what_is_unsure_or_split_is_held(world, waiting):
    hold(world, "all", "below_confidence = 80\nnot_unanimous = true")
    (sure, _), (_, unsure), (_, split) = world.post_claims(3).items()
    for seat, judge in enumerate(world.judges):
        ballots = {unsure: vote("TRUE", 79), split: vote("TRUE" if seat else "FALSE", 99)}
        judge.script = lambda asked, ballots=ballots: ballots.get(asked.claim, vote("TRUE", 80))
    assert world.run()[sure]["state"] == "settled"
    assert (waiting().keys(), len(world.moltbook.comments)) == ({unsure, split}, 1)


def test_the_voting_window_runs_from_the_approval(world, verifyme, waiting):
    hold(world, "all")
    [(post, claim)] = world.post_claims(1).items()
    world.start("run", "--once").wait()
    first, asked = waiting()[claim], judgings(world)
    assert world.start("pending", "approve", first["id"], DAYS_AHEAD="-3").wait().code == 0
    assert world.run()[post]["state"] == "held"
    again = waiting()[claim]
    assert "not carried out within the voting window" in again["details"]["Again"]
    assert (again["record_hash"], world.rounds(claim)) == (first["record_hash"], 0)
    verifyme("pending", "approve", again["id"])
    assert world.run()[post]["record_hash"] == first["record_hash"]
    assert (world.rounds(claim), judgings(world)) == (1, asked)


@pytest.mark.parametrize("what", ["replies", "all"])
def test_a_kill_before_any_write_after_an_approval_loses_and_doubles_nothing(world, ledger, what):
    """Every ninth write; with WORKER_TEST_STRIDE=1, every one."""
    hold(world, what)
    for write in itertools.count(3, int(os.environ.get("WORKER_TEST_STRIDE", 9))):
        [(post, claim)] = world.post_claims(1).items()
        world.run()
        [entry], asked = PendingList(ledger).waiting(), judgings(world)
        world.telegram.reply(world.telegram.last_with(entry.id), f"edit: Reply {write}.", EDITOR)
        first = world.start("run", "--once", die_at=write - 2).wait()
        if first.code:
            world.run()
        assert (world.moltbook.replies(post), world.rounds(claim)) == ([f"Reply {write}."], 1)
        assert (judgings(world), PendingList(ledger).unclosed()) == (asked, [])
        if first.code != -signal.SIGKILL:
            break
    assert (first.code, write > 3) == (0, True)


def test_telegram_buttons_count_once_and_only_for_listed_users_in_the_chat(world, waiting):
    hold(world, "replies")
    telegram = world.telegram
    (kept, kept_claim), (edited, edited_claim), (dropped, dropped_claim) = world.post_claims(3).items()
    world.run()
    entries = waiting()
    cards = {claim: telegram.last_with(entry["id"]) for claim, entry in entries.items()}
    assert (world.rounds(kept_claim), world.moltbook.comments) == (1, [])
    assert entries[kept_claim]["reply"] in cards[kept_claim]["text"]

    telegram.press(cards[dropped_claim], "Approve", STRANGER)
    telegram.press(cards[dropped_claim], "Approve", EDITOR, chat_id="-99")
    telegram.reply(cards[dropped_claim], "approve", STRANGER)
    telegram.press(cards[dropped_claim], "Reject", EDITOR)
    for label in ("Approve", "Approve", "Reject"):
        telegram.press(cards[kept_claim], label, EDITOR)
    # Telegram gives every press again to the worker that follows this one.
    intercept(
        telegram,
        lambda request: "offset" in request.json,
        lambda *_: world.processes[-1].signal(signal.SIGKILL),
    )
    assert world.start("run", "--once").wait().code == -signal.SIGKILL
    assert "You may not decide this" in telegram.toasts[0]
    assert "can no longer be rejected" in telegram.toasts[-1]

    worker = world.start("run")
    telegram.press(cards[edited_claim], "Edit", EDITOR)
    wait_until(lambda: any("New reply for" in text for text in telegram.messages))
    telegram.reply(telegram.last_with("New reply for"), "Not so.", STRANGER)
    telegram.reply(telegram.last_with("New reply for"), "It is so.", EDITOR)
    wait_until(lambda: world.moltbook.replies(edited) and world.moltbook.replies(kept))
    wait_until(lambda: not any(map(telegram.buttons, list(telegram.chat.values()))))
    worker.signal(signal.SIGTERM)
    assert worker.wait().code == 0
    replies = [world.moltbook.replies(post) for post in (kept, edited, dropped)]
    assert replies == [[entries[kept_claim]["reply"]], ["It is so."], []]
    assert {entry["decided_by"] for entry in waiting("--past").values()} == {"@editor7 (Telegram user 7)"}
    assert "It was rejected by @editor7" in telegram.chat[cards[dropped_claim]["message_id"]]["text"]


def test_the_operators_page_approves_edits_and_rejects_in_a_browser(world, ledger, waiting):
    hold(world, "all")
    for judge in world.judges:
        judge.script = vote(explanation=MARKUP)
    posts = world.post_claims(3)
    world.run()
    entries = waiting()
    kept, edited, dropped = (entries[claim] for claim in posts.values())
    with serving(ledger) as web, new_page() as page:
        form = f"/operator/pending/{dropped['id']}"
        assert web.post(form, data={"decision": "approve"}).status_code == 401
        assert web.get(f"/records/{kept['record_hash']}").status_code == 404
        surprises = []
        page.on("dialog", lambda dialog: (surprises.append(dialog.message), dialog.dismiss()))
        page.goto(f"{web.base_url}/operator")
        sign_in(page)
        expect(page.get_by_label("Health")).to_contain_text("3 verdicts wait for a decision.")
        page.get_by_role("link", name="See all: Pending").click()
        assert page.request.post(f"{web.base_url}{form}", form={"decision": "approve"}).status == 403

        def decide(entry, button, reply=None):
            card = page.get_by_role("article", name=entry["claim"])
            if reply is not None:
                card.get_by_role("textbox").fill(reply)
            card.get_by_role("button", name=button).click()

        decide(kept, "Approve")
        expect(page.get_by_role("status")).to_contain_text("It was approved by the operator (web page)")
        decide(edited, "Approve", "")
        expect(page.get_by_role("alert")).to_contain_text("The reply is empty")
        decide(edited, "Approve", "It is so.\nRead the survey.")
        expect(page.get_by_role("status")).to_contain_text("with an edited reply")
        decide(dropped, "Reject")
        expect(page.get_by_text("Nothing waits for a decision.")).to_be_visible()
        assert surprises == []
    world.run()
    replies = [world.moltbook.replies(post) for post in posts]
    assert replies == [[kept["reply"]], ["It is so.\nRead the survey."], []]
    assert [world.rounds(claim) for claim in posts.values()] == [1, 1, 0]
