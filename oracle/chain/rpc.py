"""A web3 provider over several RPC URLs, which fails over and never shows more of a URL than its host."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

import httpx
from web3.providers import JSONBaseProvider
from web3.types import RPCEndpoint, RPCResponse

from oracle.chain.networks import chain_name
from oracle.core.errors import ConfigError, OutageError
from oracle.core.nesting import load_object
from oracle.net import (
    USER_AGENT,
    TooManyRequestsError,
    TransientError,
    retry_after_seconds,
    tls_context,
    with_retries,
)
from oracle.net.bodies import bounded_answers, cause_of
from oracle.redaction import host_of, redact

log = logging.getLogger(__name__)

# Errors that come with status 200 and speak of the node, not of the request.
_LIMIT_CODES = (-32005, 429)
_LIMIT_WORDS = ("rate limit", "too many requests")
_BUSY_WORDS = (
    "header not found",
    "unknown block",
    "indexing is in progress",
    "internal error",
    "timed out",
    "unavailable",
)
_PRUNED_WORDS = ("pruned", "archive", "histor")
_TIMEOUTS_PER_CALL = 3
_QUICK_TRIES = 3
_rpc_urls: set[str] = set()


def _names_no_rpc_url(record: logging.LogRecord) -> bool:
    return not any(str(argument) in _rpc_urls for argument in record.args or ())


# httpx logs each request's whole URL, and that is where RPC services put the key.
logging.getLogger("httpx").addFilter(_names_no_rpc_url)


class FailoverProvider(JSONBaseProvider):
    """Stays with the URL that last worked. Each must show `chain_id` before it is asked anything else.

    With no `chain_id`, the first URL to answer sets it for the others.
    """

    def __init__(self, urls: Sequence[str], chain_id: int | None = None, timeout_seconds: float = 10) -> None:
        super().__init__()
        self._urls = tuple(urls)
        self._chain_id = chain_id
        self._timeout_seconds = timeout_seconds
        self._preferred = 0
        self._answered_at = -math.inf
        self._checked: set[str] = set()
        _rpc_urls.update(str(httpx.URL(url)) for url in urls)
        self._http = httpx.Client(
            verify=tls_context(),
            event_hooks=bounded_answers(),
            timeout=httpx.Timeout(timeout_seconds, connect=min(timeout_seconds, 5)),
            headers={"User-Agent": USER_AGENT, "Content-Type": "application/json"},
        )

    def close(self) -> None:
        self._http.close()

    def make_request(self, method: RPCEndpoint, params: Any) -> RPCResponse:
        # Repeating is safe for every method: a transaction goes out as the same signed bytes.
        deadline = time.monotonic() + _TIMEOUTS_PER_CALL * self._timeout_seconds
        ask = self._ask_for_logs if method == "eth_getLogs" else self._ask_any
        return with_retries(lambda: self._insist(partial(ask, method, params), deadline), deadline=deadline)

    def _insist(self, ask: Callable[[], RPCResponse], deadline: float) -> RPCResponse:
        """A server that has just answered is flaky rather than down, so it is asked again at once."""
        for _ in range(_QUICK_TRIES - 1):
            try:
                return ask()
            except TransientError as error:
                now = time.monotonic()
                is_flaky = now - self._answered_at < _TIMEOUTS_PER_CALL * self._timeout_seconds
                if not is_flaky or now >= deadline or isinstance(error, TooManyRequestsError):
                    raise
        return ask()

    def _ask_any(self, method: RPCEndpoint, params: Any) -> RPCResponse:
        failures: list[TransientError | ConfigError] = []
        for index in self._in_order():
            try:
                answer = self._ask_checked(self._urls[index], method, params)
            except (TransientError, ConfigError) as failure:
                failures.append(failure)
                continue
            for skipped in failures:
                log.warning("%s. Using %s instead.", skipped, host_of(self._urls[index]))
            self._preferred = index
            return answer
        raise _summed_up(failures)

    def _ask_for_logs(self, method: RPCEndpoint, params: Any) -> RPCResponse:
        """Free nodes drop old logs, and then give none or refuse. The next may have them."""
        failures: list[TransientError] = []
        answers: list[RPCResponse] = []
        for index in self._in_order():
            try:
                if (answer := self._ask_checked(self._urls[index], method, params)).get("result"):
                    return answer
                answers.append(answer)
            except TransientError as failure:
                failures.append(failure)
            except ConfigError as refusal:
                answers.append(
                    {"jsonrpc": "2.0", "id": 0, "error": {"code": -32000, "message": str(refusal)}}
                )
        if not answers:
            raise _summed_up(failures)
        # A refusal must not pass for a stretch of blocks with no logs.
        return min(answers, key=lambda answer: "error" in answer)

    def _in_order(self) -> list[int]:
        first = self._preferred
        return [(first + step) % len(self._urls) for step in range(len(self._urls))]

    def _ask_checked(self, url: str, method: RPCEndpoint, params: Any) -> RPCResponse:
        self._check_chain(url)
        answer = self._ask(url, method, params)
        self._answered_at = time.monotonic()
        return answer

    def _check_chain(self, url: str) -> None:
        if url in self._checked:
            return
        answer = self._ask(url, RPCEndpoint("eth_chainId"), [])
        try:
            found = int(answer["result"], 16)
        except (KeyError, TypeError, ValueError):
            raise TransientError(f"{_server(url)} does not say which chain it is on") from None
        self._chain_id = self._chain_id or found
        if found != self._chain_id:
            raise ConfigError(
                f"{_server(url)} is on {chain_name(found)}, not on {chain_name(self._chain_id)} "
                f"(chain id {found}, not {self._chain_id})"
            )
        self._checked.add(url)

    def _ask(self, url: str, method: RPCEndpoint, params: Any) -> RPCResponse:
        try:
            response = self._http.post(url, content=self.encode_rpc_request(method, params))
        except httpx.TimeoutException:
            raise TransientError(f"{_server(url)} did not answer in time") from None
        except httpx.DecodingError as error:
            raise TransientError(f"{_server(url)} failed: {cause_of(error)}") from None
        except httpx.HTTPError as error:
            if isinstance(error, httpx.ConnectError):
                # What answers there next may be another node.
                self._checked.discard(url)
            raise TransientError(f"{_server(url)} cannot be reached") from None
        status = response.status_code
        if status in (401, 403):
            raise ConfigError(f"{_server(url)} refused the URL's key (HTTP {status})")
        answer = _json_rpc(response)
        if answer is None or status == 429:
            wait = retry_after_seconds(response.headers.get("Retry-After"))
            kind = TooManyRequestsError if status == 429 or wait is not None else TransientError
            raise kind(f"{_server(url)} gave no JSON-RPC answer (HTTP {status})", wait)
        if fault := answer.get("error"):
            message = fault["message"] = _without_url(str(fault.get("message")), url)
            said = message.lower()
            if not any(words in said for words in ("revert", *_PRUNED_WORDS)):
                if fault.get("code") in _LIMIT_CODES or any(words in said for words in _LIMIT_WORDS):
                    raise TooManyRequestsError(f"{_server(url)} said: {message}")
                if status >= 500 or any(words in said for words in _BUSY_WORDS):
                    raise TransientError(f"{_server(url)} said: {message}")
            return cast(RPCResponse, {"jsonrpc": "2.0", "id": 0, "error": {"code": -32000, **fault}})
        return {"jsonrpc": "2.0", "id": 0, "result": answer["result"]}


def _server(url: str) -> str:
    return f"The RPC server at {host_of(url)}"


def _json_rpc(response: httpx.Response) -> dict[str, Any] | None:
    answer = load_object(response.content)
    error = answer.get("error")
    return answer if (isinstance(error, dict) if error else "result" in answer) else None


def _without_url(message: str, url: str) -> str:
    """Some services repeat the request's path in their errors."""
    path = httpx.URL(url).raw_path.decode()
    return " ".join(redact(message if path == "/" else message.replace(path, "/…")).split())[:300]


def _summed_up(failures: Sequence[TransientError | ConfigError]) -> ConfigError | OutageError:
    causes = ". ".join(map(str, failures))
    waits = [failure.retry_after_seconds for failure in failures if isinstance(failure, TransientError)]
    if not waits:
        return ConfigError(f"{causes}. Correct chain.rpc_url or chain.deployment.")
    wait = None if None in waits else min(wait or 0 for wait in waits)
    is_busy = any(isinstance(failure, TooManyRequestsError) for failure in failures)
    return (TooManyRequestsError if is_busy else TransientError)(
        f"{causes}. Check chain.rpc_url, or try again later.", wait
    )
