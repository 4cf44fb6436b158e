import logging

import pytest

from oracle.core.errors import ConfigError, OutageError
from tests.chain.support import vote
from tests.fakes import rpc
from tests.fakes.anvil import KEYS
from tests.fakes.server import Response

URL_KEY = "s3cr3t"


@pytest.fixture
def deployment(deployed, home):
    return home / "deployments" / "31337.json"


@pytest.fixture
def dead_url(anvil):
    with rpc.RpcProxy(anvil.url) as gone:
        return gone.url


def echo_path(proxy, call):
    return rpc.refuse(f"rate limit for {proxy.requests[-1].path}", -32005)(proxy, call)


def test_a_dead_url_is_one_line_that_names_the_host_and_not_the_key(connect, dead_url):
    with pytest.raises(OutageError) as outage:
        connect(f"{dead_url}/v3/{URL_KEY}", rpc_timeout="200ms")
    assert str(outage.value) == (
        f"The RPC server at {dead_url.removeprefix('http://')} cannot be reached. "
        "Check chain.rpc_url, or try again later."
    )


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        (rpc.hang, OutageError, "did not answer in time"),
        (rpc.server_error, OutageError, "HTTP 502"),
        (lambda *_: Response("<html>Welcome</html>"), OutageError, "no JSON-RPC answer"),
        (lambda *_: Response("Slow down", 429, {"Retry-After": "600"}), OutageError, "HTTP 429"),
        (echo_path, OutageError, "rate limit"),
        (lambda *_: Response("Unauthorized", 401), ConfigError, "refused the URL's key"),
        (rpc.answer("0x1"), ConfigError, "on Ethereum mainnet, not on development chain 31337"),
    ],
    ids=["hangs", "502", "not JSON", "429", "busy", "bad key", "wrong chain"],
)
def test_a_bad_server_is_named_when_alone_and_passed_over_when_not(
    connect, proxy, anvil, deployment, fault, kind, words
):
    proxy.on(None, fault, times=None)
    url = f"{proxy.url}/v3/{URL_KEY}"
    with pytest.raises(kind, match=words) as failure:
        connect(url, deployment=deployment, rpc_timeout="1s").ensure_ready()
    assert URL_KEY not in str(failure.value)

    proxy.requests.clear()
    connect([url, anvil.url], deployment=deployment, rpc_timeout="2s").settle([vote()])
    assert [request.json["method"] for request in proxy.requests] == ["eth_chainId"]


def test_a_server_that_dies_with_our_transaction_costs_no_second_one(connect, proxy, anvil):
    proxy.on("eth_sendRawTransaction", rpc.lose_answer)
    connect([proxy.url, anvil.url]).settle([vote()])
    assert anvil.nonce() == 2
    assert not proxy.calls("eth_getTransactionReceipt")


def test_no_key_reaches_the_log_or_the_ledger(connect, proxy, dead_url, deployment, home, caplog):
    caplog.set_level(logging.DEBUG)
    urls = [f"{dead_url}/{URL_KEY}", f"{proxy.url}/v3/{URL_KEY}?token={URL_KEY}"]
    connect(urls, deployment=deployment).settle([vote()])
    assert "cannot be reached" in caplog.text
    written = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file()) + caplog.text.encode()
    for secret in (URL_KEY.encode(), KEYS[0][2:].encode(), bytes.fromhex(KEYS[0][2:])):
        assert secret not in written


def test_a_call_that_times_out_is_tried_again(connect, proxy):
    proxy.on("eth_getBalance", rpc.hang)
    assert connect(rpc_timeout="2s").balance_wei() > 0
    assert len(proxy.calls("eth_getBalance")) == 2
