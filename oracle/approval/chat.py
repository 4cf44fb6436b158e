"""The pending list in Telegram: a message for each entry, and the decisions that come back."""

import logging
import re
from collections.abc import Collection
from contextlib import suppress

from oracle.approval import deciding
from oracle.approval.wording import facts_of, standing_of
from oracle.core.approval import Pending, Standing
from oracle.core.errors import InputError
from oracle.ledger import Ledger
from oracle.ledger.cards import Cards
from oracle.ledger.locks import LockBusyError
from oracle.notify.telegram import Telegram, split_message
from oracle.notify.telegram_updates import Press, Said

log = logging.getLogger(__name__)

# A group takes about 20 messages a minute from a bot.
_CARDS_AT_A_TIME = 15
# Only our own words end a message, so no claim or post can pass for these lines.
_CARD_END = re.compile(r"\nId: (\w+)\Z")
_PROMPT_END = re.compile(r"\nNew reply for: (\w+)\Z")
_TYPED = re.compile(r"/?(?:(approve|reject)[.!]?|edit:\s*(.+))", re.IGNORECASE | re.DOTALL)


class ApprovalChat:
    """Only `users` decide, and only in the configured chat. With none, entries are only announced."""

    def __init__(self, ledger: Ledger, telegram: Telegram, users: Collection[int]) -> None:
        self._ledger = ledger
        self._telegram = telegram
        self._users = users
        self._cards = Cards(ledger)

    def show(self) -> None:
        """Announce what is new, and take the buttons off what has ended. A crash can repeat a message."""
        ended, new = self._cards.outdated, self._cards.unshown
        if not (ended(1) or new(1)):
            return
        with suppress(LockBusyError), self._ledger.lock("telegram cards", timeout_seconds=0):
            for entry in new(_CARDS_AT_A_TIME):
                *first, last = split_message(self._card(entry))
                for part in first:
                    self._telegram.send(part)
                self._cards.set_message(entry, self._telegram.ask(last, self._buttons(entry)))
            for entry, message_id in ended(_CARDS_AT_A_TIME):
                *_, last = split_message(self._card(entry))
                self._telegram.rewrite(message_id, last)
                self._cards.set_message(entry, None)

    def listen(self, wait_seconds: int = 0) -> None:
        """Telegram forgets an update only after it is heeded here, and heeding one twice changes nothing."""
        if not (self._users and self._cards.any_shown()):
            return
        # Telegram serves one reader at a time.
        with suppress(LockBusyError), self._ledger.lock("telegram updates", timeout_seconds=0):
            for update in self._telegram.updates(wait_seconds):
                if isinstance(update, Press):
                    self._telegram.answer(update, self._pressed(update))
                elif answer := self._said(update):
                    self._telegram.send(answer)

    def _pressed(self, press: Press) -> str:
        if press.user.id not in self._users:
            log.warning("a press by an unlisted user was ignored", extra={"user": str(press.user)})
            return f"You may not decide this. Your id, {press.user.id}, is not in approval.telegram_users."
        verb, _, id = press.data.partition(" ")
        try:
            if verb in ("approve", "reject"):
                return self._decide(verb, id, str(press.user))
            entry = deciding.find(self._ledger, id)
        except InputError as error:
            return str(error)
        if entry.state is not Standing.WAITING:
            return standing_of(entry)
        self._telegram.prompt(
            "Answer this message with the whole new reply. That approves it, exactly as you write it."
            f"\nNew reply for: {entry.id}"
        )
        return "Write the new reply."

    def _said(self, said: Said) -> str | None:
        """Other talk under our messages decides nothing, and gets no answer."""
        if said.user.id not in self._users:
            return None
        try:
            if prompt := _PROMPT_END.search(said.answers):
                return self._decide("approve", prompt[1], str(said.user), said.text)
            if (card := _CARD_END.search(said.answers)) and (typed := _TYPED.fullmatch(said.text.strip())):
                return self._decide((typed[1] or "approve").lower(), card[1], str(said.user), typed[2])
        except InputError as error:
            return f"Nothing changed. {error}"
        return None

    def _decide(self, verb: str, id: str, by: str, reply: str | None = None) -> str:
        if verb == "reject":
            return standing_of(deciding.reject(self._ledger, id, by))
        return standing_of(deciding.approve(self._ledger, id, by, reply))

    def _buttons(self, entry: Pending) -> dict[str, str]:
        verbs = ["approve", *["edit"] * bool(entry.reply), "reject"] if self._users else []
        return {verb.capitalize(): f"{verb} {entry.id}" for verb in verbs}

    def _card(self, entry: Pending) -> str:
        heading = [f"{entry.kind.capitalize()} {entry.state}", entry.answer]
        facts = [("Claim", entry.claim), *facts_of(self._ledger, entry)]
        if entry.state is not Standing.WAITING:
            ending = standing_of(entry)
        elif self._users:
            ending = f"{entry.effect} If a button gets no answer, reply with “approve” or “reject”."
        else:
            ending = f"{entry.effect} Decide with `verifyme pending`, or on the operator's page."
        paragraphs = [
            ": ".join(filter(None, heading)),
            "\n".join(f"{label}: {text}" for label, text in facts if text),
            entry.final_reply and f"Reply:\n{entry.final_reply}",
            f"{ending}\nId: {entry.id}",
        ]
        return "\n\n".join(filter(None, paragraphs))
