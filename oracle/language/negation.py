"""The words that negate a statement, and those that call one false."""

import re

from oracle.language.words import any_of

# What is left of each negation when it is taken out.
_AFFIRMED = {"no": "", "not": "", "never": "", "none": "some", "nobody": "somebody", "nothing": "something"}
_AFFIRMED |= {"neither": "either", "nor": "or", "cannot": "can", "can't": "can", "won't": "will"}
_AFFIRMED |= {"shan't": "shall"}
# "No. 1", "a no-fly zone" and "not only" negate nothing.
NEGATION = any_of(rf"(?!no\. ?\d|not only\b)(?:{'|'.join(_AFFIRMED)}|\w+n't)", before=r"(?<!\w)(?<!\w-)")
FALSEHOOD = (
    r"hoax\w*|fake|false(?:ly)?(?! (?:positive|negative))|untrue|not true|debunk\w*|myths?|misleading"
    r"|misconceptions?|misinformation|baseless|unfounded|fabricated|satir\w+|out of context|doctored"
    r"|no (?:\w+ )?(?:evidence|proof|record)|rumou?rs?|denie[sd]|refuted|disproved?n?"
)
_DENYING = re.compile(
    r"^(?:it is|it['’]s) (?:false|untrue|wrong|a myth|a lie|not true|not the case) that ", re.IGNORECASE
)
_PLAIN_WORD = re.compile(r"\b[a-z]{4}")
_NEAR_CHARACTERS = 80


def is_negated(text: str) -> bool:
    """Whether any part of it is negated."""
    return any(not _is_name(found) for found in NEGATION.finditer(text))


def without_negations(text: str) -> tuple[str, int]:
    """What the text would say if it denied nothing, and how many denials that takes out."""
    text, count = _DENYING.subn("", text)

    def affirmed(found: re.Match[str]) -> str:
        nonlocal count
        if _is_name(found):
            return found[0]
        word = found[0].casefold().replace("’", "'")
        # "Nor" only carries on a negation that has been counted.
        count += word != "nor"
        return _AFFIRMED.get(word, word.removesuffix("n't"))

    return NEGATION.sub(affirmed, text), count


def _is_name(found: re.Match[str]) -> bool:
    """As in "She wrote Never Let Me Go". In A Headline, a capital is no sign of one."""
    text, at = found.string, found.start()
    if not found[0].istitle() or not text[max(0, at - 2) : at].strip().isalnum():
        return False
    return bool(_PLAIN_WORD.search(text, max(0, at - _NEAR_CHARACTERS), at + _NEAR_CHARACTERS))
