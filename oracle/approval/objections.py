"""Readers' objections to a verdict. Nothing is spent, and no link is opened, until a person approves."""

import datetime
import re

from oracle.approval.pinning import pin_correction
from oracle.core.approval import Kind, Pending, Proposal, Standing
from oracle.core.claim import Claim
from oracle.core.errors import InputError, OutageError
from oracle.core.job import digest
from oracle.core.ports import Researcher
from oracle.core.settlement import Settlement
from oracle.core.text import one_line, printable
from oracle.evidence.researcher import ReadPage
from oracle.ledger import Ledger
from oracle.ledger.pending import PendingList
from oracle.ledger.queue import Queue
from oracle.ledger.schema import now

MAX_REASON_CHARACTERS = 1000
MAX_LINK_CHARACTERS = 500
MOST_WAITING = 50
MOST_A_DAY = 100
MOST_ON_A_CLAIM = 5
MOST_OF_A_SENDER_A_DAY = 3
LINK = re.compile(r"https?://[^\s/@<>]+(?:/[^\s<>]*)?", re.IGNORECASE)

_DAY = datetime.timedelta(days=1)
_EFFECT = "Approving pins the link as the claim's evidence, in place of any correction, and judges again."
_NOTE = "A reader objected, and the claim was judged again on the source that they gave."


class NoRoomError(InputError):
    """The objection is sound, but a limit is reached."""


def take_objection(
    ledger: Ledger, claim: Claim, against: Settlement, reason: str, link: str, *, sender: str, origin: str
) -> None:
    """`sender` is only counted, and `origin` is shown. The same objection again changes nothing."""
    reason, link = _checked(printable(one_line(reason)), link.strip())
    entries, sender = PendingList(ledger), digest(sender)
    key = f"objection {claim.query_hash} {digest(reason, link)}"
    with ledger.lock("objections"):
        if entries.find(key):
            return
        _ensure_room(entries, claim, sender)
        entries.add(
            Proposal(
                key=key,
                kind=Kind.OBJECTION,
                effect=_EFFECT,
                claim=claim.text,
                answer=against.verdict.answer,
                details={"From": origin, "Reason": reason, "Source": link},
                data={"sender": sender},
                query_hash=claim.query_hash,
                round=against.round,
            )
        )


def carry_out_objection(
    ledger: Ledger, entry: Pending, researcher: Researcher, read_page: ReadPage, *, needs_quorum: bool
) -> None:
    """The reader's own words are never published."""
    claim, done = Claim(str(entry.claim)), "Nothing was changed."
    if entry.state is Standing.APPROVED:
        try:
            pin_correction(ledger, researcher, claim, _NOTE, [read_page(entry.details["Source"])])
        except (InputError, OutageError) as error:
            done = f"{error} Nothing was changed. Save the page, and give it to `verifyme correct`."
        else:
            done = "The link is pinned. To settle it, a quorum signs with `verifyme correct`."
            if not needs_quorum:
                Queue(ledger).submit(f"objection/{entry.id}", claim)
                done = "The link is pinned, and the claim is judged again."
    PendingList(ledger).close(entry.key, done)


def _checked(reason: str, link: str) -> tuple[str, str]:
    if not any(character.isalpha() for character in reason):
        raise InputError("The reason is empty. Say in a sentence what is wrong.")
    if len(reason) > MAX_REASON_CHARACTERS:
        raise InputError(
            f"The reason has {len(reason):,} characters, and the limit is {MAX_REASON_CHARACTERS:,}. "
            "Shorten it."
        )
    if len(link) > MAX_LINK_CHARACTERS or not LINK.fullmatch(link) or printable(link) != link:
        raise InputError(
            "The link must be one web address that starts with https:// or http://, "
            f"of at most {MAX_LINK_CHARACTERS} characters."
        )
    return reason, link


def _ensure_room(entries: PendingList, claim: Claim, sender: str) -> None:
    waiting, today = entries.waiting(Kind.OBJECTION), entries.held_since(now() - _DAY, Kind.OBJECTION)
    if sum(entry.data["sender"] == sender for entry in today) >= MOST_OF_A_SENDER_A_DAY:
        raise NoRoomError(f"One sender may object {MOST_OF_A_SENDER_A_DAY} times a day. Try again tomorrow.")
    if sum(entry.query_hash == claim.query_hash for entry in waiting) >= MOST_ON_A_CLAIM:
        raise NoRoomError("Several objections to this verdict wait for the operator. Try again later.")
    if len(waiting) >= MOST_WAITING or len(today) >= MOST_A_DAY:
        raise NoRoomError("The operator has too many objections to read. Try again tomorrow.")
