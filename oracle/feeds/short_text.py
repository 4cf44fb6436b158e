"""The words of our replies on Bluesky, which has no markup and takes 300 characters."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from oracle.core.job import Outcome
from oracle.core.post import REPLY_OPENING, Post
from oracle.feeds.lengths import BLUESKY, MAX_GRAPHEMES, graphemes, why_too_long
from oracle.feeds.text import ReplyWriter, address_of, inert, standing_of, what_changed
from oracle.judges.missing import what_is_missing

_CLAIM_BESIDE_A_NOTE = 70
# A longer handle would crowd out the correction, of which its owner is told anyway.
_MAX_HANDLE_CHARACTERS = 40


@dataclass(frozen=True)
class ShortReplyWriter(ReplyWriter):
    def verdict(
        self, outcome: Outcome, post: Post, *, corrects: str | None = None, repeated: bool = False
    ) -> str:
        """The verdict and the link always fit. Then come the claim, a note, a source and a reason."""
        head = [f"{REPLY_OPENING} {outcome.verdict.answer} ({standing_of(outcome)})"]
        if corrects:
            head.append(_correction(outcome, post, corrects))
        page = self.page_of(outcome)
        source, *reasons = self._grounds(outcome)
        # With no page to link to, the source is all that a reader can look into.
        tail = [f"Evidence: {page}" if page else source]

        def reply(*middle: str | None) -> str:
            return "\n".join(filter(None, [*head, *middle, *tail]))

        if why_too_long(BLUESKY, reply("“…”")):
            tail = []
        words = inert(outcome.claim.text, _CLAIM_BESIDE_A_NOTE if outcome.correction else None)
        claim = f"“{_cut(words, lambda part: reply(f'“{part}”'))}”"
        if outcome.correction:
            note = _cut(inert(outcome.correction.note), lambda part: reply(claim, f"Note: {part}"))
            reasons = [f"Note: {note}" if note else None]
        extra = source if page else None
        # A reason is given whole or not at all, as its end may deny its start.
        choices = [(reason, also) for also in (extra, None) for reason in reasons if reason]
        drafts = (reply(claim, *choice) for choice in [*choices, (extra,)])
        return next((draft for draft in drafts if not why_too_long(BLUESKY, draft)), reply(claim))

    def no_claim(self, reason: str) -> str:
        opening = f"{REPLY_OPENING} none. "
        return opening + _cut(inert(reason), lambda part: opening + part)

    def _grounds(self, outcome: Outcome) -> Iterator[str | None]:
        """The line that names a source, and then each way to give the reason, the best first."""
        record = outcome.supporting_record
        cited = [pair for pair in record.citations if pair[1].is_public] if record else []
        if cited:
            quote, passage = cited[0]
            yield f"Source: {address_of(passage) if self.links else inert(passage.origin)}"
            yield f"The source says: “{inert(quote.text)}”"
        else:
            yield None
        if missing := what_is_missing(record):
            yield f"Missing: {inert(missing.text)}"
        if record and record.explanation and not record.is_ruling:
            yield f"Why: {inert(record.explanation)}"


def _correction(outcome: Outcome, post: Post, before: str) -> str:
    """The round's number keeps a verdict that swings back and forth from repeating an earlier text."""
    tag = f"@{post.author} " if post.author and len(post.author) <= _MAX_HANDLE_CHARACTERS else ""
    round = f" in round {outcome.settlement.round}" if outcome.settlement else ""
    ruled = f" {what_changed(outcome)}" if outcome.is_ruling and not outcome.verdict.answer.is_firm else ""
    return f"{tag}Correction{round}: I said {before}.{ruled}"


def _cut(text: str, place: Callable[[str], str]) -> str:
    """As much of the text as fits in the reply that `place` makes of it."""
    characters = graphemes(text[: 10 * MAX_GRAPHEMES])
    if len(characters) <= MAX_GRAPHEMES and not why_too_long(BLUESKY, place(text)):
        return text
    cuts = ("".join(characters[:size]).rstrip() + "…" for size in range(MAX_GRAPHEMES, 0, -1))
    return next((cut for cut in cuts if not why_too_long(BLUESKY, place(cut))), "")
