"""A client for a Vouch server. Each request is signed with the agent's Nostr key (NIP-98)."""

import json
import time
from typing import Any

import httpx

from oracle.core.errors import ConfigError, OutageError
from oracle.core.nesting import load_object
from oracle.core.text import one_line
from oracle.net import USER_AGENT
from oracle.net.bodies import bounded_answers, cause_of
from oracle.redaction import host_of, redact
from oracle.reputation.nostr import NostrKey
from oracle.reputation.score import MOST_POINTS, Score


class VouchRefusalError(ConfigError):
    """The server is up and says no, so asking again will not help."""

    def __init__(self, message: str, code: str, status: int) -> None:
        super().__init__(message)
        self.code = code
        self.status = status


class Vouch:
    """With `auto_register`, a key that the server does not know is registered under `name`."""

    def __init__(
        self, url: str, key: NostrKey, name: str, *, auto_register: bool = False, timeout_seconds: float = 5
    ) -> None:
        self.host = host_of(url)
        self.public_key = key.public_hex
        self._url = url.rstrip("/")
        self._key = key
        self._name = name
        self._auto_register = auto_register
        self._timeout_seconds = timeout_seconds

    def register(self) -> bool:
        """False if this key was registered already."""
        return self._create("/v1/sdk/agents/register", {"name": self._name}, repeat="DUPLICATE_PUBKEY")

    def score(self, public_key: str | None = None) -> Score:
        """Our own score, or that of another agent. Vouch gives no interval, and names no fault."""
        points = self._call(f"/v1/sdk/agents/{public_key or 'me'}/score").get("score")
        if isinstance(points, bool) or not isinstance(points, int | float) or not 0 <= points <= MOST_POINTS:
            raise OutageError(
                f"Vouch at {self.host} gave no score from 0 to 1000. Check trust.vouch.base_url."
            )
        return Score(int(points))

    def report(self, counterparty: str, task_type: str, task_ref: str, *, success: bool) -> bool:
        """Report work that we did for `counterparty`. False if `task_ref` was reported already."""
        outcome = {"role": "performer", "task_type": task_type, "task_ref": task_ref, "success": success}
        return self._create("/v1/outcomes", {"counterparty": counterparty, **outcome})

    def _create(self, path: str, body: dict[str, Any], repeat: str | None = None) -> bool:
        try:
            self._call(path, body)
        except VouchRefusalError as refusal:
            if refusal.status != httpx.codes.CONFLICT or repeat not in (None, refusal.code):
                raise
            return False
        return True

    def _call(self, path: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
        try:
            return self._send(path, body)
        except VouchRefusalError as refusal:
            if refusal.code != "UNKNOWN_AGENT" or not self._auto_register or path.endswith("/register"):
                raise
        self.register()
        return self._send(path, body)

    def _send(self, path: str, body: dict[str, Any] | None) -> dict[str, Any]:
        url, method = self._url + path, "GET" if body is None else "POST"
        content = None if body is None else json.dumps(body).encode()
        headers = {
            "Authorization": self._key.authorization(method, url, content, time.time()),
            "Content-Type": "application/json",
            "User-Agent": USER_AGENT,
        }
        try:
            # No retry: a tool call is waiting, and the policy says what a failed look-up means.
            with httpx.Client(timeout=self._timeout_seconds, event_hooks=bounded_answers()) as client:
                response = client.request(method, url, content=content, headers=headers)
        except httpx.HTTPError as error:
            raise OutageError(
                f"Vouch at {self.host} is out of reach ({cause_of(error)}). Try again later."
            ) from None
        if response.is_server_error or response.status_code in (408, 429):
            raise OutageError(f"Vouch at {self.host} is down (HTTP {response.status_code}). Try again later.")
        if not response.is_success:
            raise self._refusal(response)
        return _member(response, "data")

    def _refusal(self, response: httpx.Response) -> VouchRefusalError:
        error = _member(response, "error")
        code = str(error.get("code", ""))
        advice = {
            "UNKNOWN_AGENT": "Run `verifyme trust register`, or set trust.vouch.auto_register.",
            "DUPLICATE_NAME": "Choose another trust.vouch.agent_name.",
        }.get(code, "Check VOUCH_NSEC, trust.vouch and this machine's clock.")
        cause = one_line(redact(f"HTTP {response.status_code} {code} {error.get('message', '')}"), 200)
        message = f"Vouch at {self.host} refused the request ({cause}). {advice}"
        return VouchRefusalError(message, code, response.status_code)


def _member(response: httpx.Response, name: str) -> dict[str, Any]:
    member = load_object(response.content).get(name)
    return member if isinstance(member, dict) else {}
