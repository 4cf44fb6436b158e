"""As much English grammar as it takes to find a sentence's subject, verb and names."""

import re
from dataclasses import dataclass

from oracle.language.tags import FINITE_TAGS, has_verb_forms, tag_of

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*\w*|[^\W\d]\w*?(?=n't)|n't|'(?:s|re|ve|ll|d|m)\b|[^\W\d][\w-]*|[,;:]")
_NOUNS = ("NN", "PRP", "CD", "EX")
_POINTERS = frozenset(["that", "this", "these", "those", "there", "here", "it", "he", "she", "what"])
_HAVE = frozenset(["has", "have", "had", "'ve", "'s"])


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    tag: str

    @property
    def lower(self) -> str:
        return self.text.lower()


@dataclass(frozen=True, slots=True)
class Clause:
    """A sentence's words, and where its first finite verb stands; None if it has none."""

    words: tuple[Word, ...]
    verb: int | None

    @property
    def subject(self) -> tuple[Word, ...]:
        """What stands before the verb, less any opening phrase such as "In 1990,"."""
        before = self.words[: self.verb or 0]
        commas = [at for at, word in enumerate(before[:-1]) if word.text in ",:"]
        return before[commas[-1] + 1 :] if commas and before[0].tag not in ("NNP", "DT") else before

    @property
    def subject_text(self) -> str:
        return " ".join(word.text for word in self.subject)

    @property
    def names(self) -> list[str]:
        return [word.text for word in self.words if word.tag == "NNP"]

    @property
    def is_past(self) -> bool:
        """Whether it tells of something that happened, in the past or the perfect tense."""
        if self.verb is None:
            return False
        verb, *rest = (word for word in self.words[self.verb :] if word.tag != "RB" or word.lower == "got")
        perfect = (
            verb.lower in _HAVE and bool(rest) and rest[0].tag in ("VBN", "VBD") and rest[0].lower != "got"
        )
        return perfect or verb.tag in ("VBD", "VBN")


def parse(sentence: str) -> Clause:
    tokens = _TOKEN.findall(sentence.replace("’", "'"))
    long_words = [token for token in tokens[1:] if len(token) > 3 and token.isalpha()]
    # In A Headline Like This, a capital is no sign of a name.
    headline = len(long_words) >= 2 and all(token[0].isupper() for token in long_words)
    headline &= not any(token in ("is", "was", "are", "has", "won") for token in tokens)
    words = tuple(
        Word(token, tag_of(token, capital_expected=at == 0 or headline)) for at, token in enumerate(tokens)
    )
    return Clause(words, _first_verb(words, guess=not headline))


def _first_verb(words: tuple[Word, ...], *, guess: bool) -> int | None:
    likely = None
    for at, word in enumerate(words):
        before = next((other for other in reversed(words[:at]) if other.tag != "RB"), None)
        if before is None or before.tag == "TO":
            continue
        if word.tag in FINITE_TAGS or (word.text == "'s" and before.lower in _POINTERS):
            return at
        if (
            before.tag == "PRP"
            and word.tag in ("VB", "VBN", "NN", "NNS")
            and before.lower not in ("us", "me")
        ):
            return at
        if likely is None and guess and before.tag.startswith(_NOUNS) and _may_be_verb(word, before):
            likely = at
    return likely


def _may_be_verb(word: Word, subject: Word) -> bool:
    if word.tag in ("VBN", "VB"):
        return True
    plural = subject.tag == "NNS" or (subject.tag == "NNP" and subject.text.endswith("s"))
    return (word.tag == "NNS" or (word.tag in ("NN", "JJ") and plural)) and has_verb_forms(word.lower)
