"""The words of our replies. Feeds render Markdown, so outside text is escaped to stay text."""

import difflib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import quote

from oracle.core.consensus import Reason
from oracle.core.evidence import Passage
from oracle.core.job import Outcome
from oracle.core.post import REPLY_OPENING, Post
from oracle.core.text import one_line, printable
from oracle.judges.missing import MissingKind, what_is_missing
from oracle.language.words import words

_MOST_QUOTES = 3
_MAX_QUOTE_CHARACTERS = 600
_NEAR = 0.8
_MARKUP = re.compile(r"[\\`*\[\]<>]|~(?=~)|(?<!\w)_|_(?!\w)|&(?=#?\w+;)")
_MENTION = re.compile(r"@(?=\w)")
_ADDRESS = re.compile(r"(?i)(?<=:)(?=//)|(?<=\bwww)(?=\.)")
_WHY_REJECTED = {
    Reason.NO_MAJORITY: "the judges reached no majority",
    Reason.OUTAGE: "too few judges or searches could be reached",
    Reason.TOO_FEW_ORIGINS: "too few independent sources",
    None: "no majority",
}


@dataclass(frozen=True)
class ReplyWriter:
    """`page_url` gives the page of a query hash, and `tx_url` that of a transaction."""

    links: bool = True
    tx_url: Callable[[str], str | None] = lambda tx_hash: None
    page_url: Callable[[str], str | None] = lambda query_hash: None

    def verdict(
        self, outcome: Outcome, post: Post, *, corrects: str | None = None, repeated: bool = False
    ) -> str:
        """`corrects` is the answer of our earlier reply. `repeated`: other posts make this claim too."""
        paragraphs = list(self._paragraphs(outcome, corrects))
        if repeated or corrects:
            # The same text under two posts gets an account suspended.
            excerpt = plain(post.title or post.content, 120)
            author = f" by {plain(post.author, 60)}" if post.author else ""
            paragraphs.append(f"This answers “{excerpt}”{author} (post {plain(post.id)}).")
        return "\n\n".join(paragraphs)

    def no_claim(self, reason: str) -> str:
        return f"{REPLY_OPENING} none. {plain(reason, 500)}"

    def page_of(self, outcome: Outcome) -> str | None:
        # The page of a verdict that rests on the operator's own files is not public.
        is_public = outcome.record is None or outcome.record.is_public
        return self.page_url(outcome.claim.query_hash) if self.links and is_public else None

    def _paragraphs(self, outcome: Outcome, corrects: str | None) -> Iterator[str]:
        record, settlement = outcome.supporting_record, outcome.settlement
        yield f"{REPLY_OPENING} {outcome.verdict.answer} ({standing_of(outcome)})"
        if corrects:
            yield f"Correction: my earlier reply said {corrects}. {what_changed(outcome)}"
        yield f"Claim: “{plain(outcome.claim.text)}”"
        if outcome.correction:
            yield f"Note from the operator: {plain(outcome.correction.note)}"
        if record and record.explanation and not record.is_ruling:
            yield f"Why: {plain(record.explanation, 600)}"
        if missing := what_is_missing(record):
            yield f"Missing: {plain(missing.text, 600)}"
        if record and record.citations:
            cited = record.citations[:_MOST_QUOTES]
            lines = (f"- {_quotation(quoted.text)}{self._source(passage)}" for quoted, passage in cited)
            yield "\n".join(["Sources:", *lines])
        elif record and record.is_ruling and record.evidence.passages:
            pinned = list(dict.fromkeys(map(self._source, record.evidence.passages)))[:_MOST_QUOTES]
            yield "\n".join(["Sources:", *(f"- {source}" for source in pinned)])
        if settlement:
            if len(settlement.votes) > 1:
                own = "ruling" if outcome.record and outcome.record.is_ruling else "panel"
                dissent = f" This operator's own {own} disagreed." if outcome.record and not record else ""
                tally = f" Tally: {settlement.tally}." if settlement.tally else ""
                yield f"Committee: {len(settlement.votes)} operators voted for this verdict.{tally}{dissent}"
            link = self.tx_url(settlement.tx_hash) if self.links and settlement.tx_hash else None
            where = f"Transaction: {link or settlement.tx_hash}" if settlement.tx_hash else None
            when = f"{settlement.settled_at:%Y-%m-%d}, round {settlement.round}"
            yield f"Settled on {when}. {where or f'Block: {settlement.block_number}'}"
        if page := self.page_of(outcome):
            yield f"Evidence and ballots: {page}"

    def _source(self, passage: Passage) -> str:
        if not passage.is_public:
            # A file's path is the operator's own business, even where it serves as the title.
            title = passage.title or ""
            if re.match(r"(?i)file:|[/~\\]|[a-z]:[\\/]|\S+[\\/].*\.\w+$", title):
                title = re.split(r"[\\/]", title)[-1]
            return plain(title, 100) or "a document"
        address = address_of(passage) if self.links else plain(passage.origin)
        return f"{plain(passage.title, 100)}, {address}" if passage.title else address


def what_changed(outcome: Outcome) -> str:
    if not outcome.is_ruling:
        return "A later round has changed the verdict."
    return f"A person has {'overruled' if outcome.verdict.answer.is_firm else 'retracted'} that verdict."


def _quotation(sentence: str) -> str:
    """Whole or not at all, as its end may deny its start."""
    return f"“{plain(sentence)}” — " if len(sentence) <= _MAX_QUOTE_CHARACTERS else ""


def standing_of(outcome: Outcome) -> str:
    """How firmly a verdict stands, as in "confidence 90%, 3/3 agreed"."""
    verdict, size = outcome.verdict, outcome.panel_size
    if verdict.rejected:
        return _WHY_REJECTED[verdict.reason]
    if outcome.ruling_words:
        return outcome.ruling_words
    missing = what_is_missing(outcome.supporting_record)
    if missing and missing.kind is MissingKind.INVENTED_QUOTES:
        return "the judges gave no real quote"
    agreed = f"{verdict.model_count}/{size}" if size else f"{verdict.model_count} judges"
    return f"confidence {verdict.confidence}%, {agreed} agreed"


def address_of(passage: Passage) -> str:
    return quote(passage.url or "", safe="%/:?#=&+,;@!$~")


def is_near(text: str, earlier: Iterable[str]) -> bool:
    """Whether `text` shares most of its words, in order, with any earlier text."""
    matcher = difflib.SequenceMatcher(None, b=words(text), autojunk=False)
    for other in earlier:
        matcher.set_seq1(words(other))
        if matcher.quick_ratio() >= _NEAR and matcher.ratio() >= _NEAR:
            return True
    return False


def plain(text: str, limit: int | None = None) -> str:
    """One line that makes no markup, link or mention."""
    return _MARKUP.sub(r"\\\g<0>", inert(text, limit))


def inert(text: str, limit: int | None = None) -> str:
    """One line that makes no link or mention."""
    return _ADDRESS.sub("\u2060", _MENTION.sub("@\u2060", printable(one_line(text, limit))))
