"""What a person is told about an entry, alike on the command line, on the page and in the chat."""

import datetime
from collections.abc import Iterator

from oracle.core.approval import Pending, Standing
from oracle.core.post import Post
from oracle.core.record import Record
from oracle.core.text import one_line
from oracle.judges.missing import what_is_missing
from oracle.ledger import Ledger
from oracle.ledger.verdicts import Verdicts

_MOST_QUOTES = 3


def facts_of(ledger: Ledger, entry: Pending) -> list[tuple[str, str]]:
    """What the decision rests on, beside the claim, the answer and the reply: lines under their labels."""
    facts = [("Deadline", _moment(entry.deadline))] if entry.deadline else []
    facts += entry.details.items()
    if entry.record_hash and (record := Verdicts(ledger).record(entry.record_hash)):
        facts += _grounds(record, entry.reply or "")
    return [(label, one_line(text)) for label, text in facts if text]


def about_post(post: Post | None) -> dict[str, str]:
    if post is None:
        return {}
    author = f" by {one_line(post.author, 60)}" if post.author else ""
    return {"Post": f"“{one_line(post.text, 300)}”{author}", "Link": post.url or ""}


def standing_of(entry: Pending) -> str:
    """Who decided and when, or what else became of it."""
    if entry.decided_at:
        edited = " with an edited reply" if entry.edited_reply else ""
        said = f"It was {entry.state}{edited} by {entry.decided_by} on {_moment(entry.decided_at)}."
    elif ended := min(filter(None, (entry.closed_at, entry.deadline)), default=None):
        verb = {Standing.WAITING: "lapses", Standing.LAPSED: "lapsed"}.get(entry.state, "was withdrawn")
        said = f"It {verb} on {_moment(ended)}."
    else:
        said = f"It has waited since {_moment(entry.held_at)}."
    return f"{said} {entry.note}" if entry.note else said


def _grounds(record: Record, reply: str) -> Iterator[tuple[str, str]]:
    """The ballots, and of the rest what the reply does not say anyway."""
    ballots = (
        f"{ballot.judge} {ballot.outcome or ballot.answer} {ballot.confidence}%"
        if ballot.answer
        else f"{ballot.judge} failed"
        for ballot in record.ballots
    )
    yield "Judges", ", ".join(ballots)
    if (why := one_line(record.explanation, 600)) not in reply:
        yield "Why", why
    if (missing := what_is_missing(record)) and missing.text not in reply:
        yield "Missing", missing.text
    for quote, passage in record.citations[:_MOST_QUOTES]:
        if (text := one_line(quote.text, 600)) not in reply:
            yield "Quote", f"“{text}” ({passage.url or passage.title or 'the given evidence'})"


def _moment(at: datetime.datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M} UTC"
