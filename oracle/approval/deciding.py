"""A person's decision, by whichever way it comes in."""

from oracle.approval.wording import standing_of
from oracle.core.approval import Pending, Standing
from oracle.core.errors import InputError
from oracle.core.text import one_line, printable
from oracle.feeds.lengths import why_too_long
from oracle.ledger import Ledger
from oracle.ledger.pending import PendingList

MAX_REPLY_CHARACTERS = 10_000


def approve(ledger: Ledger, id: str, by: str, reply: str | None = None) -> Pending:
    """`reply` takes the draft's place. The same decision again changes nothing, and is no error."""
    entry = find(ledger, id)
    text = entry.reply if reply is None else _edited(entry, reply)
    entry = _decide(ledger, entry, Standing.APPROVED, by, None if text == entry.reply else text)
    if reply is not None and entry.final_reply != text:
        raise InputError(f"Too late to change the reply of {entry.id}. {standing_of(entry)}")
    return entry


def reject(ledger: Ledger, id: str, by: str) -> Pending:
    return _decide(ledger, find(ledger, id), Standing.REJECTED, by, None)


def find(ledger: Ledger, id: str) -> Pending:
    if (entry := PendingList(ledger).get(id.strip().lower())) is None:
        raise InputError(f"Nothing has the id {one_line(id, 40)}. `verifyme pending list` shows what waits.")
    return entry


def _decide(ledger: Ledger, entry: Pending, state: Standing, by: str, edited: str | None) -> Pending:
    PendingList(ledger).decide(entry.id, state, by, edited)
    entry = find(ledger, entry.id)
    if entry.state is not state:
        raise InputError(f"{entry.id} can no longer be {state}. {standing_of(entry)}")
    return entry


def _edited(entry: Pending, reply: str) -> str:
    if entry.reply is None or entry.feed is None:
        raise InputError(f"The {entry.kind} {entry.id} has no reply to edit. Approve it as it is.")
    # Browsers end a form's lines with CR LF.
    text = reply.replace("\r\n", "\n").strip()
    if not text:
        raise InputError("The reply is empty. Write one, or reject it to post nothing.")
    if text == entry.reply.strip():
        return entry.reply
    if problem := why_too_long(entry.feed, text):
        raise InputError(problem)
    if len(text) > MAX_REPLY_CHARACTERS:
        raise InputError(
            f"The reply has {len(text):,} characters, and the limit is {MAX_REPLY_CHARACTERS:,}. Shorten it."
        )
    if printable(text) != text:
        raise InputError("The reply holds control characters, which readers would not see. Remove them.")
    return text
