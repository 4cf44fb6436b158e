"""Makes a sentence say the same thing outside its post, and on any later day."""

import datetime
import re

from oracle.core.claim import MAX_CLAIM_CHARACTERS, Claim
from oracle.language.dates import pin_dates
from oracle.language.grammar import parse
from oracle.language.tags import lexicon
from oracle.language.words import any_of

_OPENER = re.compile(
    r"(?:(?:and|but|so|also|plus|yet|because|btw|fyi|til(?: that)?|today i learned(?: that)?"
    r"|did you know(?: that)?|i (?:just )?(?:learned|learnt|found out|read|heard) that"
    r"|(?:it )?turns out(?: that)?|the (?:fact|truth) is(?: that)?|as a matter of fact|in fact|by the way"
    r"|for (?:example|instance))[,:]? |(?:well|now|look|oh|ok|okay|yes|no|actually|however|meanwhile|anyway"
    r"|first|second|third|finally|again|remember|honestly|you know|of course|interestingly|wow), "
    r"|(?:(?:fun |random |quick )?fact(?: of the day)?|breaking(?: news)?|news|update|psa|reminder|check|note"
    r"|claim|tl;?dr|context|example)\s?[:–—-] )+",
    re.IGNORECASE,
)
_FACT_FLAG = re.compile(r"\btil\b|learn|did you know|fact ?[:–—-]|breaking|check|claim", re.IGNORECASE)
_PRONOUN = re.compile(r"(?:(?P<own>Its|His|Her|Their)|(?P<who>It|He|She|They))\b(?!['’])", re.IGNORECASE)
_EMPTY_IT = re.compile(r"it (?:takes|took|rained|snowed|costs|(?:is|was) (?:\w+ ){1,2}(?:that|to))\b", re.I)
_POINTING = any_of(
    r"it, its, he, his, she, her, they, their, this(?! (?:year|month|week"
    r"|morning)), that, these, those, such, both, another, the (?:same|other|latter|former"
    r"|rest), each one, which, then",
    before="^",
)


def without_opener(sentence: str) -> str:
    """Drop what only ties a sentence to the talk around it: "But", "Fun fact:"."""
    opener = _OPENER.match(sentence)
    if opener is None:
        return sentence
    rest = sentence[opener.end() :]
    return rest.rstrip("?") if "did you know" in opener.group().lower() else rest


def is_flagged_as_fact(sentence: str) -> bool:
    """Whether the author offers it as a fact: "TIL", "Fun fact:"."""
    opener = _OPENER.match(sentence)
    return bool(opener and _FACT_FLAG.search(opener.group()))


def dangling_word(sentence: str) -> str | None:
    """The word by which the subject points at something outside the sentence."""
    pointer = _POINTING.match(parse(sentence).subject_text)
    return pointer.group() if pointer and not _EMPTY_IT.match(sentence) else None


def with_antecedent(sentence: str, previous: str) -> str:
    """Put a name for an opening pronoun, where the sentence before leaves no doubt who is meant."""
    pronoun = _PRONOUN.match(sentence)
    if pronoun is None or _EMPTY_IT.match(sentence):
        return sentence
    clause = parse(previous)
    subject = clause.subject if clause.verb else clause.words
    names = [word.text for word in subject if word.tag == "NNP"]
    only_a_name = all(word.tag == "NNP" or word.lower in ("the", "of") for word in subject)
    if not names or not only_a_name or names != clause.names:
        return sentence
    if pronoun.group().lower() in ("they", "their") and not names[-1].endswith("s"):
        return sentence
    name = " ".join(word.text for word in subject)
    return (
        name + ("'s" if pronoun["own"] else "") + sentence[pronoun.end() :] if name in previous else sentence
    )


def with_capitals(sentence: str) -> str:
    """Give names their capital where the author writes none, as in "microsoft beat earnings"."""

    def named(word: re.Match[str]) -> str:
        is_name = word[0] not in lexicon() and lexicon().get(word[0].title()) == "NNP"
        return word[0].title() if is_name else word[0]

    return re.sub(r"(?<![\w@/.'’-])[a-z]{4,}(?![\w-])", named, sentence) if sentence.islower() else sentence


def as_claim(sentence: str, day: datetime.date | None) -> Claim | None:
    """The sentence as a claim made on `day`; None if it is too long."""
    text = pin_dates(sentence, day) if day and len(sentence) < MAX_CLAIM_CHARACTERS else sentence
    text = text.rstrip(" !?,;:")
    if not any(map(str.isalnum, text)) or len(text) >= MAX_CLAIM_CHARACTERS:
        return None
    if text.split()[0].islower():
        text = text[0].upper() + text[1:]
    return Claim(text if re.search(r"[.。！][\"”’]?$", text) else text + ".", day)
