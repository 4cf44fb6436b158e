"""What the words of two statements show without a model: the same, negated, or at odds."""

import re
from dataclasses import dataclass

from oracle.core.text import words

_SHORT_UNIT = re.compile(r"((?<=\d) ?[A-Za-z]{2}\b)")
_DENIAL = re.compile(r"^(?:it is|it's) (?:false|untrue|wrong|a myth|a lie|not true|not the case) that ")
_CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "shan't": "shall not"}
_NEGATIONS = frozenset({"not", "no", "never"})
_FILLERS = frozenset("a an the do does did any".split())  # noqa: SIM905
_COMMON = frozenset(
    "is are was were be been has have had of in on at to for by with from as and or it its this that "  # noqa: SIM905
    "there will can than".split()
)
_VERBS = frozenset({"is", "are", "was", "were", "have", "had", "can", "will"})
_AMOUNTS = frozenset(
    {"about", "all", "almost", "around", "exactly", "just", "nearly", "only", "over", "some"}
)
_NUMBERED_NAME = re.compile(r"\b([a-z]+)_?(\d+)\b")
_OPPOSITES = dict(
    pair.split(":")
    for pair in "down:up false:true fail:pass failed:passed failing:passing closed:open off:on dead:alive "  # noqa: SIM905
    "disabled:enabled dangerous:safe decrease:increase decreased:increased fell:rose lower:higher "
    "smaller:larger slower:faster worse:better absent:present offline:online".split()
)
_NEGATING_PREFIXES = ("un", "in", "im", "il", "ir", "non", "dis")
_MOST_KEYWORDS = 24


def lookup_key(text: str) -> str:
    """The whole statement, up to case and its full stop. A unit keeps its case, as mW is not MW."""
    parts = _SHORT_UNIT.split(text.replace("’", "'").rstrip(".!。 ") or text)
    return "".join(part if index % 2 else part.casefold() for index, part in enumerate(parts))


@dataclass(frozen=True, slots=True)
class Wording:
    """A statement's words in order, with its negations taken out and counted."""

    terms: tuple[str, ...]
    is_negated: bool

    @classmethod
    def of(cls, text: str) -> "Wording":
        plain, denials = _DENIAL.subn("", text.casefold().replace("’", "'"))
        spelt_out = " ".join(_CONTRACTIONS.get(word, word.replace("n't", " not")) for word in words(plain))
        spoken = spelt_out.split()
        negations = denials + sum(word in _NEGATIONS for word in spoken)
        terms = (_singular(word) for word in spoken if word not in _NEGATIONS and word not in _FILLERS)
        return cls(tuple(terms), negations % 2 == 1)

    @property
    def stem(self) -> str:
        """What a statement and its plain negation have in common."""
        return " ".join(self.terms)

    @property
    def keywords(self) -> list[str]:
        distinct = dict.fromkeys(term[:40] for term in self.terms if term not in _COMMON)
        return list(distinct)[:_MOST_KEYWORDS]

    @property
    def labels(self) -> dict[str, str]:
        """The numbers that name a subject, by what they number: "server 2 is up", but not "over 2 died"."""
        parts = _NUMBERED_NAME.sub(r"\1 \2", self.stem).split()
        return {
            noun: number
            for index, (noun, number, after) in enumerate(zip(parts, parts[1:], parts[2:], strict=False))
            if number[0].isdigit() and noun not in _COMMON | _AMOUNTS and (index == 0 or after in _VERBS)
        }


def are_siblings(first: Wording, second: Wording) -> bool:
    """Whether they speak of different members of a series, which models often take for a contradiction."""
    ours, theirs = first.labels, second.labels
    return any(ours[noun] != theirs[noun] for noun in ours.keys() & theirs.keys())


def at_odds(first: Wording, second: Wording) -> bool:
    """Whether the keywords are the same but for a negation, an opposite, or the one figure given."""
    ours, theirs = (set(wording.terms) - (_COMMON - {"on"}) for wording in (first, second))
    only_ours, only_theirs = ours - theirs, theirs - ours
    differs_in_sign = first.is_negated != second.is_negated
    if not ours & theirs or are_siblings(first, second):
        return False
    if len(only_ours) == len(only_theirs) == 1:
        one, other = only_ours.pop(), only_theirs.pop()
        if _is_opposite(one, other) or _is_opposite(other, one):
            return not differs_in_sign
        return one[0].isdigit() and other[0].isdigit() and not (first.is_negated or second.is_negated)
    # One may say a little more, but if each has words of its own they may be about different things.
    return differs_in_sign and not (only_ours and only_theirs) and len(ours ^ theirs) <= len(ours & theirs)


def _is_opposite(one: str, other: str) -> bool:
    prefixed = len(other) > 3 and any(one == prefix + other for prefix in _NEGATING_PREFIXES)
    return prefixed or _OPPOSITES.get(one) == other


def _singular(word: str) -> str:
    if word in _COMMON:
        return "have" if word == "has" else word
    if word.endswith(("sses", "shes", "ches", "xes")):
        return word[:-2]
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word
