"""Plain-text messages to one Telegram chat."""

import time
from collections.abc import Iterator
from typing import Any

import httpx

from oracle.core.errors import ConfigError
from oracle.core.nesting import load_json
from oracle.core.text import one_line, storable
from oracle.net import USER_AGENT, TransientError, retry_after_seconds, with_retries
from oracle.net.bodies import bounded_answers, cause_of
from oracle.redaction import protect, redact

# Telegram allows 4,096, and counts some characters twice.
MAX_MESSAGE_UNITS = 4000


class Telegram:
    def __init__(
        self,
        base_url: str,
        token: str,
        chat_id: str,
        *,
        timeout_seconds: float,
        key_name: str = "TELEGRAM_BOT_TOKEN",
    ) -> None:
        # The token is part of every address, so no address and no error of httpx is passed on.
        self._address = f"{base_url.rstrip('/')}/bot{protect(token)}"
        self._chat_id = chat_id
        self._key_name = key_name
        self._timeout_seconds = timeout_seconds
        self._client = httpx.Client(
            headers={"User-Agent": USER_AGENT}, timeout=timeout_seconds, event_hooks=bounded_answers()
        )

    def close(self) -> None:
        self._client.close()

    def bot_name(self) -> str:
        return str(self._insist("getMe", {}).get("username"))

    def send(self, text: str) -> None:
        """Send one of the parts that `split_message` gives. A lost answer can make it arrive twice."""
        self._insist("sendMessage", {"text": redact(text), "link_preview_options": {"is_disabled": True}})

    def _insist(self, method: str, body: dict[str, Any]) -> dict[str, Any]:
        deadline = time.monotonic() + 1.5 * self._timeout_seconds + 2
        return with_retries(lambda: self._call(method, body), deadline=deadline, attempts=3)

    def _call(self, method: str, body: dict[str, Any]) -> dict[str, Any]:
        addressed = body | {"chat_id": self._chat_id} if body else {}
        try:
            response = self._client.post(f"{self._address}/{method}", json=addressed)
            answer = dict(load_json(response.content))
        except httpx.InvalidURL:
            raise ConfigError(
                f"{self._key_name} holds characters that no token has. Copy it again."
            ) from None
        except (httpx.HTTPError, ValueError, TypeError) as error:
            raise TransientError(f"Telegram gave no usable answer ({cause_of(error)}).") from None
        if answer.get("ok") is True:
            return _object(answer.get("result"))
        said = one_line(redact(storable(str(answer.get("description") or "no reason given"))), 200)
        hints = _object(answer.get("parameters"))
        if moved := hints.get("migrate_to_chat_id"):
            self._chat_id = str(moved)
            raise TransientError(f"The chat has moved. Set telegram.chat_id to {moved}.", 0)
        if response.status_code == 429 or response.status_code >= 500:
            wait = retry_after_seconds(
                str(hints.get("retry_after", "")) or response.headers.get("Retry-After")
            )
            raise TransientError(f"Telegram answered {response.status_code}: {said}.", wait)
        if response.status_code in (401, 404):
            raise ConfigError(f"Telegram did not accept {self._key_name}. Copy the token from @BotFather.")
        raise ConfigError(
            f"Telegram refused ({said}). Check telegram.chat_id, and that the bot is in the chat."
        )


def split_message(text: str) -> Iterator[str]:
    """Parts that each fit in a message, cut between paragraphs where that is possible."""
    rest = storable(text).strip()
    while rest:
        part = (
            rest[:MAX_MESSAGE_UNITS]
            .encode("utf-16-le")[: 2 * MAX_MESSAGE_UNITS]
            .decode("utf-16-le", "ignore")
        )
        if len(part) < len(rest):
            part = part.rpartition("\n\n")[0] or part
        yield part
        rest = rest[len(part) :].lstrip()


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
