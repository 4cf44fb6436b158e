"""What the words of two statements show without a model: the same, negated, or at odds."""

import re

from oracle.language.stems import term_of
from oracle.language.wording import LINKING_WORDS, Wording

_SHORT_UNIT = re.compile(r"((?<=\d) ?[A-Za-z]{2}\b)")
_OPPOSITES = dict(
    [term_of(word) or word for word in pair.split(":")]
    for pair in "down:up false:true fail:pass closed:open off:on dead:alive "  # noqa: SIM905
    "disabled:enabled dangerous:safe decrease:increase fell:rose lower:higher "
    "smaller:larger slower:faster worse:better absent:present offline:online".split()
)
_NEGATING_PREFIXES = ("un", "in", "im", "il", "ir", "non", "dis")


def lookup_key(text: str) -> str:
    """The whole statement, up to case and its full stop. A unit keeps its case, as mW is not MW."""
    parts = _SHORT_UNIT.split(text.replace("’", "'").rstrip(".!。 ") or text)
    return "".join(part if index % 2 else part.casefold() for index, part in enumerate(parts))


def are_siblings(first: Wording, second: Wording) -> bool:
    """Whether they speak of different members of a series, which models often take for a contradiction."""
    ours, theirs = first.labels, second.labels
    return any(ours[noun] != theirs[noun] for noun in ours.keys() & theirs.keys())


def at_odds(first: Wording, second: Wording) -> bool:
    """Whether the keywords are the same but for a negation, an opposite, or the one figure given."""
    ours, theirs = (set(wording.terms) - (LINKING_WORDS - {"on"}) for wording in (first, second))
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
    prefixed = len(other) > 3 and any(one == term_of(prefix + other) for prefix in _NEGATING_PREFIXES)
    return prefixed or _OPPOSITES.get(one) == other
