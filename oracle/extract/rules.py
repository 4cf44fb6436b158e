"""Finds a post's claim by rules: no model, no network, the same answer on every machine."""

import datetime
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from oracle.core.post import Extraction, Post, PostKind
from oracle.extract import cues
from oracle.extract.candidates import Candidate, is_question, read
from oracle.extract.details import has_figure
from oracle.extract.lists import bio_in, steps_in
from oracle.extract.prose import Sentence, read_sentences
from oracle.extract.reasons import Why, excerpt, no_claim
from oracle.extract.requests import requested, without_address
from oracle.extract.standalone import (
    as_claim,
    dangling_word,
    is_flagged_as_fact,
    with_antecedent,
    with_capitals,
    without_opener,
)
from oracle.extract.voice import is_private, is_self_report
from oracle.language.dates import YEAR
from oracle.language.english import is_english
from oracle.language.grammar import parse

# In a post this short, a plain statement is the point of the post. In a longer one it is mostly rhetoric.
_SHORT_POST_SENTENCES = 4
_WEIGHT_IN_A_LONG_POST = 3
# Without a full stop, only such a verb tells a statement from a heading.
_PLAIN_VERB = re.compile(r"\w (?:is|are|was|were|has|have) \w", re.IGNORECASE)
_STATED = "The post states this as a fact, and public sources could confirm or refute it."


class RuleExtractor:
    host = None

    def extract(self, post: Post) -> Extraction:
        sentences = read_sentences(post.text)
        return answer_request(post, sentences) or _find_claim(post, sentences)


def day_of(post: Post) -> datetime.date | None:
    return post.created_at.date() if post.created_at else None


def found(text: str, post: Post, reason: str = _STATED) -> Extraction:
    claim = as_claim(text, day_of(post))
    return Extraction(claim, reason, PostKind.CLAIM) if claim else no_claim(Why.TOO_LONG, text)


def answer_request(post: Post, sentences: Sequence[Sentence]) -> Extraction | None:
    """The statement that the post asks to have checked, in any language. None if it asks for no check."""
    wanted = requested(sentences) or []
    if len(wanted) > 1:
        wanted = [text for text in wanted if read(text).why is None]
    if not wanted or not any(map(str.isalnum, wanted[0])):
        return None
    text = wanted[0]
    if is_private(text):
        return no_claim(Why.PRIVATE, text)
    if is_question(text):
        return no_claim(Why.QUESTION, text)
    if is_self_report(text):
        return no_claim(Why.SELF_REPORT, text)
    if text.isascii() and (len(text.split()) < 2 or dangling_word(text)):
        return None
    return replace(found(text, post, "The post asks for this statement to be checked."), asked=True)


def is_fiction(sentences: Sequence[Sentence]) -> bool:
    """A joke or a story says so as it opens or closes."""
    return any(cues.FICTION.search(sentence.text) for sentence in (*sentences[:3], *sentences[-2:]))


def _find_claim(post: Post, sentences: Sequence[Sentence]) -> Extraction:
    if not sentences:
        return no_claim(Why.NO_STATEMENT)
    prose = "\n".join(sentence.text for sentence in sentences)
    if not is_english(prose):
        return no_claim(Why.LANGUAGE, sentences[0].text)
    if is_fiction(sentences):
        return no_claim(Why.FICTION, sentences[0].text)
    candidates = _read_in_context(sentences)
    # A post's point comes early, so a later sentence must be clearly richer to win.
    claims = [
        (candidate.weight + 2 * is_flagged_as_fact(sentence.text) - min(at, 6) / 2, -at)
        for at, (sentence, candidate) in enumerate(zip(sentences, candidates, strict=True))
        if candidate.why is None
    ]
    if not claims:
        return _explain(candidates)
    best = candidates[-max(claims)[1]]
    if best.dangling:
        reason = f"The post states this as a fact, but does not say who or what “{best.dangling}” is."
        return replace(found(best.text, post, reason), self_contained=False)
    return found(best.text, post)


def _read_in_context(sentences: Sequence[Sentence]) -> list[Candidate]:
    texts = [without_opener(without_address(sentence.text)) or sentence.text for sentence in sentences]
    texts = [with_capitals(text) for text in texts]
    for at in range(1, len(texts)):
        texts[at] = with_antecedent(texts[at], texts[at - 1])
    candidates = [read(text) for text in texts]
    if len(candidates) == 1:
        return candidates
    personal = sum(candidate.why in (Why.SELF_REPORT, Why.PRIVATE) for candidate in candidates) / len(
        candidates
    )
    length = sum(not cues.GREETING.match(text) for text in texts)
    listed = dict.fromkeys(steps_in(sentences), Why.NO_STATEMENT) | dict.fromkeys(
        bio_in(sentences), Why.SELF_REPORT
    )
    for at, (sentence, candidate) in enumerate(zip(sentences, candidates, strict=True)):
        if candidate.why is None:
            why = listed.get(sentence) or _not_asserted(at, sentences, candidates)
            why = why or _too_weak(sentence, candidate, length, personal)
            candidates[at] = replace(candidate, why=why)
    return candidates


def is_denied(at: int, sentences: Sequence[Sentence]) -> bool:
    """Quoted, or stated only to be denied, as where "That is a myth." follows."""
    following = sentences[at + 1].text if at + 1 < len(sentences) else ""
    leading = sentences[at - 1].text if at else ""
    denied = len(following.split()) <= 6 and cues.DENIAL.search(following) and not is_question(following)
    introduced = leading.endswith(":") and cues.DENIAL.search(leading)
    return bool(sentences[at].quoted and len(sentences) > 1) or bool(denied or introduced)


def _not_asserted(at: int, sentences: Sequence[Sentence], candidates: Sequence[Candidate]) -> Why | None:
    # "My neighbour is at it again. Bob stole 3 bikes." is still about the neighbour.
    before = candidates[at - 1].why if at else None
    if before is Why.FICTION or (before is Why.PRIVATE and len(parse(candidates[at].text).subject) == 1):
        return before
    return Why.NOT_ASSERTED if is_denied(at, sentences) else None


def _too_weak(sentence: Sentence, candidate: Candidate, length: int, personal: float) -> Why | None:
    text = candidate.text
    is_placed = candidate.is_anchored and (length <= _SHORT_POST_SENTENCES or YEAR.search(text))
    if cues.ACCOUNT.search(text) or (cues.SHOP_TALK.search(text) and not is_placed):
        return Why.VAGUE
    if candidate.dangling or text.endswith(":") or cues.FIRST_PERSON.match(text):
        return Why.VAGUE
    is_whole = text.rstrip('"”’)')[-1:] in (".", "!") and not text.endswith("..")
    is_whole |= bool(_PLAIN_VERB.search(text)) and text[-1].isalnum()
    if is_flagged_as_fact(sentence.text) and (candidate.weight >= 2 or length <= _SHORT_POST_SENTENCES):
        return None
    if length <= _SHORT_POST_SENTENCES:
        is_plain = not personal and not sentence.fragment and (is_whole or candidate.weight >= 2)
        return None if is_plain or (candidate.is_anchored and candidate.weight >= 1) else Why.VAGUE
    is_firm = candidate.is_anchored and candidate.weight >= _WEIGHT_IN_A_LONG_POST + sentence.fragment
    return None if is_firm and _is_on_record(text) else Why.VAGUE


def _is_on_record(text: str) -> bool:
    """A bare first name and a verb are as likely a story about somebody the author knows."""
    return has_figure(text) or bool(cues.PUBLIC_AFFAIRS.search(text))


def _explain(candidates: Sequence[Candidate]) -> Extraction:
    """Go by the opening sentence if that has a clear kind, or else by the commonest kind."""
    unclear = (Why.NO_STATEMENT, Why.VAGUE, Why.SUPPOSITION)
    clear = [candidate for candidate in candidates if candidate.why not in unclear]
    if clear and clear[0] is not candidates[0]:
        # A question deep in a long post is mostly rhetoric.
        if len(candidates) > _SHORT_POST_SENTENCES:
            clear = [candidate for candidate in clear if candidate.why is not Why.QUESTION] or clear
        commonest = Counter(candidate.why for candidate in clear).most_common(1)[0][0]
        clear = [candidate for candidate in clear if candidate.why is commonest]
    choices = (
        clear
        or [candidate for candidate in candidates if candidate.why is not Why.NO_STATEMENT]
        or candidates
    )
    shown = next((candidate for candidate in choices if _quotes_well(candidate.text)), choices[0])
    return no_claim(shown.why or Why.VAGUE, shown.text)


def _quotes_well(text: str) -> bool:
    words = excerpt(text)
    return len(words.split()) >= 4 and "…" not in words[:-1]
