"""Plain-text messages to one Telegram chat, and the answers to them."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import httpx

from oracle.core.errors import ConfigError
from oracle.core.nesting import load_json
from oracle.core.text import one_line, storable
from oracle.net import USER_AGENT, TransientError, retry_after_seconds, with_retries
from oracle.net.bodies import bounded_answers, cause_of
from oracle.notify.telegram_updates import Press, Said, read_update
from oracle.redaction import protect, redact

# Telegram allows 4,096, and counts some characters twice.
MAX_MESSAGE_UNITS = 4000
_MAX_ANSWER_CHARACTERS = 200
_TO_THE_CHAT = ("sendMessage", "editMessageText")
# Anyone can write to a bot, so one reading must end however many do.
_MOST_PAGES_OF_UPDATES = 20


class _BadRequestError(ConfigError):
    """Telegram turned this very request down."""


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
        self._bot_id = token.partition(":")[0]
        self._chat_id = chat_id
        self._key_name = key_name
        self._timeout_seconds = timeout_seconds
        self._client = httpx.Client(
            headers={"User-Agent": USER_AGENT}, timeout=timeout_seconds, event_hooks=bounded_answers()
        )

    def close(self) -> None:
        self._client.close()

    def bot_name(self) -> str:
        return str(_object(self._insist("getMe", {})).get("username"))

    def send(self, text: str) -> None:
        """Send one of the parts that `split_message` gives. A lost answer can make it arrive twice."""
        self._insist("sendMessage", _message(text))

    def ask(self, text: str, buttons: Mapping[str, str]) -> int:
        """Send with a row of buttons, each a label and what a press sends back. Gives the message's id."""
        row = [{"text": label, "callback_data": data} for label, data in buttons.items()]
        keyboard = {"reply_markup": {"inline_keyboard": [row]}} if row else {}
        return int(_object(self._insist("sendMessage", _message(text) | keyboard)).get("message_id", 0))

    def prompt(self, text: str) -> None:
        """Send so that the reader's app starts a reply. In a group, a bot sees replies and little else."""
        self._insist("sendMessage", _message(text) | {"reply_markup": {"force_reply": True}})

    def rewrite(self, message_id: int, text: str) -> None:
        """Replace a message's text and remove its buttons, unless that is done or the message is gone."""
        with suppress(_BadRequestError):
            self._insist("editMessageText", _message(text) | {"message_id": message_id})

    def answer(self, press: Press, text: str) -> None:
        """Tell only the one who pressed, if their app still waits."""
        shown = {"text": one_line(redact(text), _MAX_ANSWER_CHARACTERS)}
        with suppress(_BadRequestError):
            self._insist("answerCallbackQuery", {"callback_query_id": press.id} | shown)

    def updates(self, wait_seconds: int) -> Iterator[Press | Said]:
        """What people did in our chat. It comes again, unless the caller has gone on past it.

        Telegram keeps a message for a day, but a press for only 150 seconds. No offset is stored, as
        ids start anew after a quiet week.
        """
        asked: dict[str, Any] = {"allowed_updates": ["callback_query", "message"], "timeout": wait_seconds}
        for _ in range(_MOST_PAGES_OF_UPDATES):
            page = self._insist("getUpdates", asked)
            if not (page and isinstance(page, list)):
                return
            for update in map(_object, page):
                if read := read_update(update, self._chat_id, self._bot_id):
                    yield read
                asked |= {"offset": int(update.get("update_id", 0)) + 1, "timeout": 0}

    def _insist(self, method: str, body: dict[str, Any]) -> object:
        deadline = time.monotonic() + 1.5 * self._timeout_seconds + 2
        return with_retries(lambda: self._call(method, body), deadline=deadline, attempts=3)

    def _call(self, method: str, body: dict[str, Any]) -> object:
        addressed = body | {"chat_id": self._chat_id} if method in _TO_THE_CHAT else body
        seconds = self._timeout_seconds + body.get("timeout", 0)
        try:
            response = self._client.post(f"{self._address}/{method}", json=addressed, timeout=seconds)
            answer = dict(load_json(response.content))
        except httpx.InvalidURL:
            raise ConfigError(
                f"{self._key_name} holds characters that no token has. Copy it again."
            ) from None
        except (httpx.HTTPError, ValueError, TypeError) as error:
            raise TransientError(f"Telegram gave no usable answer ({cause_of(error)}).") from None
        if answer.get("ok") is True:
            return answer.get("result")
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
        if response.status_code == 409:
            raise ConfigError(
                f"Telegram gives this bot's updates to another program ({said}). Use a bot of its own."
            )
        raise (_BadRequestError if response.status_code == 400 else ConfigError)(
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


def _message(text: str) -> dict[str, Any]:
    return {"text": redact(text), "link_preview_options": {"is_disabled": True}}


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
