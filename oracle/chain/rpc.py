"""A web3 provider over several RPC URLs, which fails over and never shows more of a URL than its host."""

import logging
import time
from collections.abc import Sequence
from typing import Any, cast

import httpx
from web3.providers import JSONBaseProvider
from web3.types import RPCEndpoint, RPCResponse

from oracle.chain.networks import chain_name
from oracle.core.errors import ConfigError, OutageError
from oracle.core.nesting import load_object
from oracle.net import USER_AGENT, TransientError, retry_after_seconds, tls_context, with_retries
from oracle.net.bodies import bounded_answers, cause_of
from oracle.redaction import host_of, redact

log = logging.getLogger(__name__)

# Errors that come with status 200 and speak of the node, not of the request.
_BUSY_CODES = (-32005, 429)
_BUSY_WORDS = (
    "rate limit",
    "too many requests",
    "header not found",
    "unknown block",
    "indexing is in progress",
    "internal error",
    "timed out",
    "unavailable",
)
_TIMEOUTS_PER_CALL = 3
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
        return with_retries(lambda: self._ask_any(method, params), deadline=deadline)

    def _ask_any(self, method: RPCEndpoint, params: Any) -> RPCResponse:
        failures: list[TransientError | ConfigError] = []
        first = self._preferred
        for step in range(len(self._urls)):
            index = (first + step) % len(self._urls)
            url = self._urls[index]
            try:
                self._check_chain(url)
                answer = self._ask(url, method, params)
            except (TransientError, ConfigError) as failure:
                # What answers there next may be another node.
                self._checked.discard(url)
                failures.append(failure)
                continue
            for skipped in failures:
                log.warning("%s. Using %s instead.", skipped, host_of(url))
            self._preferred = index
            return answer
        raise _summed_up(failures)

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
        except httpx.HTTPError:
            raise TransientError(f"{_server(url)} cannot be reached") from None
        status = response.status_code
        if status in (401, 403):
            raise ConfigError(f"{_server(url)} refused the URL's key (HTTP {status})")
        answer = _json_rpc(response)
        if answer is None or status == 429:
            wait = retry_after_seconds(response.headers.get("Retry-After"))
            raise TransientError(f"{_server(url)} gave no JSON-RPC answer (HTTP {status})", wait)
        if fault := answer.get("error"):
            message = fault["message"] = _without_url(str(fault.get("message")), url)
            busy = fault.get("code") in _BUSY_CODES or any(words in message.lower() for words in _BUSY_WORDS)
            if (busy or status >= 500) and "revert" not in message.lower():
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
    return TransientError(f"{causes}. Check chain.rpc_url, or try again later.", wait)
