"""Real workers on a committee: as four processes, and with a post that waits for the quorum."""

import json
import os
import subprocess
import time
from contextlib import ExitStack

from oracle.core.claim import Claim
from oracle.core.request import Status
from tests.committee.network import WINDOW
from tests.fakes.models import vote
from tests.samples import CLAIM
from tests.support import VERIFYME, json_lines

HONEST_CONFIDENCES = (80, 84, 88, 90)


def test_four_processes_survive_one_liar_or_one_down_and_settle_nothing_with_two_down(network):
    cases = ("answer", "low", "high", "one down", "two down")
    answer, low, high, one_down, two_down = (Claim(f"The Danube has ten countries, {c}.") for c in cases)
    lies = {answer.text: vote("FALSE", 100), low.text: vote("TRUE", 1), high.text: vote("TRUE", 100)}
    liar, *honest = network.operators
    liar.judge.script = lambda asked: lies.get(asked.claim, vote("TRUE", HONEST_CONFIDENCES[0]))

    def until(condition):
        while not condition():
            assert all(process.poll() is None for process in running), "a worker has stopped"
            time.sleep(0.2)

    def voters(claim):
        poll = network.asker.chain.requests.poll(claim.query_hash, 1)
        return [seat.operator for seat in poll.tally.seats if seat.choice]

    def after_the_liar(confidence):
        # Otherwise the honest three might settle first, and the lie would be put to no test.
        def script(asked):
            until(lambda: voters(Claim(asked.claim)))
            return vote("TRUE", confidence)

        return script

    for operator, confidence in zip(honest, HONEST_CONFIDENCES[1:], strict=True):
        operator.judge.script = after_the_liar(confidence)
        operator.configure("[panel]\ntimeout_seconds = 300\n")

    def settled(claim):
        request_id = network.ask(claim)
        until(lambda: network.request(request_id).status.is_final)
        return network.verdict(claim)

    with ExitStack() as processes:
        running = []
        for operator in network.operators:
            process = subprocess.Popen([*VERIFYME, "run"], env=os.environ | operator.variables)
            running.append(processes.enter_context(process))
            processes.callback(process.kill)

        outvoted = settled(answer)
        assert (outvoted.verdict.answer, outvoted.verdict.confidence) == ("TRUE", 88)
        assert str(outvoted.tally) == "3 TRUE, 1 FALSE of 4 operators, quorum 3"
        for claim, lie in ((low, 1), (high, 100)):
            settlement = settled(claim)
            assert (settlement.verdict.answer, settlement.tally.seats[0].confidence) == ("TRUE", lie)
            assert settlement.verdict.confidence in HONEST_CONFIDENCES

        running.pop().kill()
        verdict = settled(one_down).verdict
        assert (verdict.answer, verdict.confidence) == ("TRUE", 84)

        running.pop().kill()
        request_id = network.ask(two_down, fee_wei=7)
        until(lambda: len(voters(two_down)) == 2)
        network.wait(WINDOW + 1)
        until(lambda: not network.asker.chain.requests.pending_ids())
        assert (network.request(request_id).status, network.verdict(two_down)) == (Status.EXPIRED, None)
        assert network.read("refundOf", network.asker.chain.address) == 7

        for process in running:
            process.terminate()
        assert [process.wait() for process in running] == [0, 0]


def with_post(operator, text=CLAIM.text):
    post = {"id": "p1", "author": "ada", "title": "", "content": text}
    (operator.folder / "posts.jsonl").write_text(json.dumps(post))
    operator.configure("[feed]\nprovider = 'file'\npath = 'posts.jsonl'\n[extract]\nmethod = 'local'\n")
    return operator.folder / "replies.jsonl"


def test_a_post_waits_for_the_quorum_and_an_outvoted_finder_gives_only_the_tally(network, as_user):
    finder = network.operators[0]
    finder.judge.script = vote("FALSE", explanation="Our own view.")
    replies = with_post(finder)
    assert (as_user(finder, "run", "--once").code, replies.exists()) == (75, False)
    network.serve(1, 2, 3)
    # Collecting a verdict asks no judge, so it needs no budget.
    finder.configure("[worker]\ndaily_tokens = 1\n")
    result = as_user(finder, "run", "--once", "--json")
    assert (result.code, [line.get("state") for line in result.json()]) == (0, ["settled", None])
    [reply] = json_lines(replies.read_text())
    assert reply["content"].startswith("VerifyMe verdict: TRUE")
    assert "3 TRUE, 1 FALSE of 4 operators" in reply["content"]
    assert ("Our own view" in reply["content"], len(finder.claims_judged)) == (False, 1)


def test_a_post_whose_request_expires_is_parked_with_the_cause_and_can_be_retried(network, as_user):
    finder = network.operators[0]
    replies = with_post(finder)
    as_user(finder, "run", "--once")
    network.wait(WINDOW + 1)
    assert "no quorum agreed" in as_user(finder, "run", "--once").out
    assert "no quorum agreed" in as_user(finder, "status").out
    assert (finder.open_polls, replies.exists(), network.read("requestCount")) == ([], False, 1)

    assert as_user(finder, "retry", "--all").code == 0
    as_user(finder, "run", "--once")
    network.serve(1, 2)
    as_user(finder, "run", "--once")
    assert "The sources say so." in json_lines(replies.read_text())[0]["content"]


def test_a_committee_of_one_serves_a_request_on_the_embedded_chain(verifyme, network, monkeypatch):
    operator = network.operators[0]
    operator.config.write_text(operator.config.read_text().partition("[chain]")[0])
    monkeypatch.setenv("VERIFYME_CONFIG", str(operator.config))
    monkeypatch.setenv(operator.judge.key_name, operator.judge.key)
    assert verifyme("request", CLAIM.text, "--json").json()[0]["status"] == "open"
    result = verifyme("run", "--once", "--json")
    assert (result.code, result.json()[0]["answer"]) == (0, "TRUE")
    assert verifyme("committee", "requests", "--json").json()[0]["status"] == "settled"
    assert verifyme("audit", CLAIM.text).code == 0


def test_a_statement_that_nobody_could_look_up_is_neither_judged_nor_published(network, as_user):
    finder = network.operators[0]
    with_post(finder, "They funded it.")
    [post, _] = as_user(finder, "run", "--once", "--json").json()
    assert (post["state"], finder.claims_judged, network.read("requestCount")) == ("no_claim", [], 0)
    assert "does not say who or what" in post["why"]
