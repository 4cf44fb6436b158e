"""`request` and `committee`."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.committee.network import WINDOW
from tests.fakes.anvil import ADDRESSES
from tests.fakes.models import vote
from tests.samples import CLAIM

REQUEST = ("request", CLAIM.text)


def once_requested(network, action):
    """Do `action` on another thread, as soon as the chain has a request."""

    def act():
        while not network.read("requestCount") and not network.operators[0].judge.closing.wait(0.05):
            pass
        action()

    pool = ThreadPoolExecutor(1)
    future = pool.submit(act)
    pool.shutdown(wait=False)
    return future


def test_a_stranger_pays_waits_for_the_verdict_and_the_operator_takes_the_fee(deploy, as_user):
    network = deploy(1)
    serving = once_requested(network, lambda: network.serve(0))
    result = as_user(network.asker, *REQUEST, "--fee", "0.25", "--wait", "--json")
    serving.result()
    [answered] = result.json()
    assert (result.code, answered["status"], answered["answer"]) == (0, "settled", "TRUE")

    to = "0x" + "12" * 20
    as_user(network.operators[0], "committee", "withdraw", "--to", to)
    assert network.asker.chain.node.balance_wei(to) == 25 * 10**16
    assert "nothing" in as_user(network.operators[0], "committee", "withdraw").out
    assert "fresh enough" in as_user(network.asker, *REQUEST).out


def test_waiting_ends_when_the_request_expires_and_the_fee_comes_back(network, as_user):
    waiting = once_requested(network, lambda: network.wait(WINDOW + 1))
    result = as_user(network.asker, *REQUEST, "--fee", "5gwei", "--wait")
    waiting.result()
    assert result.code == 75
    assert "no quorum agreed within the voting window" in result.out
    assert as_user(network.asker, "committee", "withdraw", "--json").json()[0]["refunds_wei"] == 5 * 10**9


def test_requests_are_listed_with_their_causes_and_a_waiting_one_can_be_cancelled(network, as_user):
    asker = network.asker
    [later] = as_user(asker, *REQUEST, "--not-before", "2031-01-31T13:00+01:00", "--json").json()
    assert (later["status"], later["not_before"]) == ("waiting", "2031-01-31T12:00:00+00:00")
    as_user(asker, "request", "[red]Rivers[/red] \x1b[2J flow.", "--not-before", "2h")
    assert as_user(asker, "committee", "advance", "--json").json() == [{"advanced": []}]
    network.wait(7201)
    assert as_user(asker, "committee", "advance", "--json").json() == [{"advanced": [2]}]

    assert as_user(network.operators[0], "committee", "cancel-request", 1).code == 2
    assert "the asker withdrew it" in as_user(asker, "committee", "cancel-request", 1).out
    listed = as_user(asker, "committee", "requests", "--json").json()
    assert [row["status"] for row in listed] == ["cancelled", "open"]
    out = as_user(asker, "committee", "requests", "--pending").out
    assert ("[red]Rivers" in out, "\x1b" in out, "cancelled" in out) == (True, False, False)


def test_a_result_that_a_later_round_reversed_says_so(deploy, as_user):
    network = deploy(1)
    [operator] = network.operators
    for answer in ("TRUE", "TRUE", "FALSE"):
        operator.judge.script = vote(answer)
        network.wait(1)
        network.ask(not_before=network.now())
        operator.serve()
    listed = as_user(network.asker, "committee", "requests", "--json").json()
    assert [row["reversed"] for row in listed] == [{"was": "TRUE", "round": 3, "answer": "FALSE"}] * 2 + [
        None
    ]
    assert "stays TRUE, but round 3 says FALSE" in as_user(network.asker, "committee", "requests", 1).out


def test_operators_change_only_by_the_owner_and_after_the_delay(network, as_user):
    owner, stranger = network.operators[0], network.asker
    change = ("committee", "propose", "--add", ADDRESSES[4], "--remove", ADDRESSES[1], "--quorum", 4)
    assert "may not" in as_user(stranger, *change).err
    assert "more than half" in as_user(owner, "committee", "propose", "--quorum", 2).err
    assert "Proposed" in as_user(owner, *change).out
    assert "delay has not passed" in as_user(stranger, "committee", "apply").err
    assert as_user(owner, "committee", "cancel", "--json").json()[0]["proposal"] is None

    assert as_user(owner, *change, "--json").json()[0]["proposal"]["quorum"] == 4
    network.wait(86401)
    [applied] = as_user(stranger, "committee", "apply", "--json").json()
    assert (applied["epoch"], applied["quorum"]) == (2, 4)
    assert [seat["address"] for seat in applied["operators"]] == [ADDRESSES[0], *ADDRESSES[2:]]


def test_fees_of_an_earlier_epoch_still_show_as_owed(deploy, as_user):
    network = deploy(1)
    as_user(network.asker, *REQUEST, "--fee", "5gwei")
    network.serve(0)
    as_user(network.operators[0], "committee", "propose", "--add", ADDRESSES[1])
    network.wait(86401)
    [applied] = as_user(network.asker, "committee", "apply", "--json").json()
    assert [seat["fees_wei"] for seat in applied["operators"]] == [5 * 10**9, 0]


def test_ownership_passes_only_once_it_is_accepted(network, as_user):
    as_user(network.operators[0], "committee", "transfer-ownership", ADDRESSES[4])
    network.asker.variables["VERIFYME_PRIVATE_KEY"], key = "", network.asker.variables["VERIFYME_PRIVATE_KEY"]
    [offered] = as_user(network.asker, "committee", "show", "--json").json()
    assert (offered["owner"], offered["pending_owner"]) == (ADDRESSES[0], ADDRESSES[4])
    network.asker.variables["VERIFYME_PRIVATE_KEY"] = key
    assert (
        json.loads(as_user(network.asker, "committee", "accept-ownership", "--json").out)["owner"]
        == ADDRESSES[4]
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((*REQUEST, "--fee", "-1"), "--fee"),
        ((*REQUEST, "--fee", "0.5wei"), "--fee"),
        ((*REQUEST, "--not-before", "Friday"), "--not-before"),
        (("request", "Which team won?"), "verifyme resolve"),
        (("request", "Danube"), "would decline it. Write it as a statement."),
        (("committee", "propose"), "nothing to propose"),
        (("committee", "propose", "--add", "0x12"), "not an address"),
        (("committee", "publish-url", "https://me:secret@example.org"), "no password"),
        (("committee", "show"), "no committee yet"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(verifyme, home, arguments, cause):
    result = verifyme(*arguments)
    assert (result.code, result.out, result.err.count("\n"), home.exists()) == (2, "", 1, False)
    assert cause in result.err
