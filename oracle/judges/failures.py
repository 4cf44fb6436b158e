"""What a provider's error status means, and what the operator can do about it."""

import json
import re
from dataclasses import dataclass

from oracle.core.error_kinds import ErrorKind
from oracle.core.errors import OutageError
from oracle.core.text import one_line
from oracle.net import TooManyRequestsError, TransientError, retry_after_seconds
from oracle.redaction import redact

# The providers use 400, 402 and 429 for these alike, so only the body tells them apart.
_SPENT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|credit balance is too low|spend_limit|usage_limit_exceeded"
    r"|API usage limits|billing_error"
)
_DAILY_QUOTA = re.compile(r'"quotaId":\s*"[^"]*PerDay')
_BAD_KEY = re.compile(r"API_KEY_INVALID|API key not valid|API key expired")
_NO_MODEL = re.compile(r"model_not_found|model_decommissioned")
_FILTERED = re.compile(r'"code":\s*"(?:content_filter|content_policy_violation|invalid_prompt)"')
_TOO_LONG = re.compile(r"context.(?:length|size|window)|prompt is too long", re.IGNORECASE)
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"([\d.]+)s"')


REFUSED: str = ErrorKind.REFUSED.value
CUT_OFF: str = ErrorKind.CUT_OFF.value


class NoAnswerError(Exception):
    """The server is up, but gives no usable answer to this text."""


class NoReplyError(Exception):
    """HTTP 200 came with no model's reply in it, as from a gateway whose own call failed."""


def status_inside(error: object) -> int:
    """A gateway that has already sent 200 puts its provider's status in an error in the body."""
    code = str(error.get("code") if isinstance(error, dict) else None)
    return int(code) if re.fullmatch("[45][0-9][0-9]", code) else 502


@dataclass
class StatusError(Exception):
    status: int
    body: str
    retry_after: str | None = None

    @property
    def rejects_request(self) -> bool:
        return self.status in (400, 422)

    @property
    def message(self) -> str:
        """The server's own words, where it sent JSON."""
        try:
            found = json.loads(self.body)
        except (ValueError, RecursionError):
            return ""
        for key in ("error", "message", "detail"):
            if isinstance(found, dict):
                found = found.get(key, found)
        return one_line(redact(str(found)), 200).rstrip(".")

    def explain(self, host: str, model: str, key_name: str | None) -> Exception:
        """The failure to raise. Only a `TransientError` is tried again."""
        status, body = self.status, self.body
        said = f"HTTP {status}: {self.message}" if self.message else f"HTTP {status}"
        if self.rejects_request and _FILTERED.search(body):
            return NoAnswerError(f"the content filter of {host} refused the text")
        if status == 401 or _BAD_KEY.search(body):
            # The server's words are left out, as they often show a part of the key.
            if key_name is None:
                return OutageError(f"{host} wants a key (HTTP {status}). Name its variable in api_key_env.")
            return OutageError(f"{host} rejected the API key (HTTP {status}). Put a valid key in {key_name}.")
        if status == 402 or _SPENT.search(body):
            return OutageError(
                f"The credit or spending limit at {host} is used up ({said}). Add credit or raise the limit."
            )
        if _DAILY_QUOTA.search(body):
            return OutageError(f"The daily quota at {host} is used up ({said}). Wait a day, or raise it.")
        if status in (404, 410) or _NO_MODEL.search(body):
            return OutageError(
                f"{host} has no model {model}, which may be retired ({said}). "
                "Set a current model under [[judges]], and check any base_url."
            )
        if status in (408, 409, 429) or status >= 500:
            delay = _RETRY_DELAY.search(body)
            wait = retry_after_seconds(self.retry_after or (delay[1] if delay else None))
            if status == 429:
                return TooManyRequestsError(
                    f"{host} limits the rate of requests ({said}). Try again later.", wait
                )
            return TransientError(f"{host} is failing ({said}). Try again later.", wait)
        return OutageError(f"{host} rejected the request ({said}). {self._advice(model, key_name)}")

    def _advice(self, model: str, key_name: str | None) -> str:
        if self.status < 400:
            return "Redirects are not followed: set base_url to the final address."
        if self.status == 403:
            return f"Check that {key_name or 'this machine'} may use {model}."
        if _TOO_LONG.search(self.body):
            return "Give the model a longer context, or choose another."
        return "Check this judge's model and base_url."
