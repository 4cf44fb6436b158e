"""Where a sentence's opening phrase, subject and verb stand in its text."""

import re
from dataclasses import dataclass
from functools import lru_cache

from oracle.core.text import Span
from oracle.language.grammar import Word, parse

_OPENING_TAGS = ("IN", "TO", "RB", "WRB", "VBG", "VBN", "CC")
# What only ties a sentence to the one before it.
_CONNECTIVE = re.compile(
    r"^(?:additionally|in addition|moreover|furthermore|similarly|likewise|therefore|thus|overall|instead"
    r"|nevertheless|nonetheless|consequently|notably|indeed|still|in contrast|by contrast|in (?:short|summary"
    r"|conclusion)|as a result|on the other hand), "
    r"|^it(?: is|['’]s) (?:important|worth|interesting) (?:to note|noting) that "
    r"|, (?:however|on the other hand|by contrast|in contrast|meanwhile|for example|for instance),(?= )",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Phrases:
    """`first` and `verb` count words: the subject runs from one to the other. With no verb it is empty."""

    text: str
    words: tuple[Word, ...]
    spans: tuple[Span, ...]
    first: int
    verb: int | None

    @property
    def subject(self) -> tuple[Word, ...]:
        words = self.words[self.first : self.verb or 0]
        while words and (words[-1].tag == "RB" or words[-1].text == ","):
            words = words[:-1]
        return words

    @property
    def subject_text(self) -> str:
        return self.between(self.first, self.first + len(self.subject))

    @property
    def predicate(self) -> tuple[Word, ...]:
        return () if self.verb is None else self.words[self.verb :]

    def between(self, first: int, stop: int) -> str:
        """The text of these words, with a bracket or a quotation that they open closed."""
        if first >= stop:
            return ""
        start, end = self.spans[first][0], self.spans[stop - 1][1]
        start -= self.text[max(0, start - 1) : start] in ('"', "“", "$", "€", "£")
        return self.text[start : end + (self.text[end : end + 1] in (")", '"', "”", "%", "."))].rstrip()


@lru_cache(maxsize=64)
def phrases_of(sentence: str) -> Phrases:
    words, plain, spans, at = parse(sentence).words, sentence.replace("’", "'"), list[Span](), 0
    for word in words:
        start = plain.index(word.text, at)
        spans.append((start, at := start + len(word.text)))
    first = after_opening(words)
    verb = parse(sentence[spans[first][0] :]).verb if words else None
    if first and verb is None:
        first, verb = 0, parse(sentence).verb
    return Phrases(sentence, words, tuple(spans), first, None if verb is None else first + verb)


def after_opening(words: tuple[Word, ...]) -> int:
    """The first word after a phrase such as "In 1990,"; 0 if there is none."""
    if not words or not (words[0].tag in _OPENING_TAGS or words[0].lower in ("today", "last", "according")):
        return 0
    commas = (at + 1 for at, word in enumerate(words[:-1]) if word.text == ",")
    # The comma of "May 4, 1990" closes no phrase.
    return next((at for at in commas if not (words[at].tag == "CD" == words[at - 2].tag)), 0)


def without_connectives(sentence: str) -> str:
    return _CONNECTIVE.sub("", sentence)
