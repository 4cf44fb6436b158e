"""A public price or rate that moved by a stated amount, in whatever sentence the author wraps it."""

import re

from oracle.extract import cues
from oracle.language.negation import NEGATION
from oracle.language.sentences import inside_quotes

_IRREGULAR = {"fall": "fell", "rise": "rose", "sink": "sank", "slide": "slid"}
_REGULAR = "tumble plunge crash crater slump drop dip decline jump surge soar climb spike gain"


def _forms(verb: str) -> tuple[str, str, str]:
    stem = verb + "p" if verb in ("drop", "dip") else verb.removesuffix("e")
    return verb, stem + "ing", _IRREGULAR.get(verb, stem + "ed")


_PAST = {form: _forms(verb)[2] for verb in (*_IRREGULAR, *_REGULAR.split()) for form in _forms(verb)}
_PAST |= {"down": "fell", "up": "rose"}
_NAME = r"(?-i:[A-Z][A-Za-z&]+)"
_WHAT = (
    rf"(?P<what>(?:the (?:price of )?)?(?:{_NAME} ){{0,3}}?(?:{cues.QUOTED_PRICE.pattern}|{_NAME})"
    r"(?: prices?| futures)?)"
)
_VERB = rf"(?P<verb>{'|'.join(_PAST)})"
_AMOUNT = (
    r"(?P<amount>(?:by |to )?(?:(?:about|nearly|almost|over|more than) )?"
    r"(?:[$€£]\d[\d,.]*k?(?<![,.])|\d[\d,.]* ?(?:%|percent|points)))"
)
_REST = r"(?P<rest>(?: (?!(?:and|but|while|which|so|because) )[\w$%]+(?:[.,]\d+)*){0,8})"
_MOVES = [
    re.compile(pattern + _REST, re.IGNORECASE)
    for pattern in (
        rf"(?:^|[,;:–—-] |\b(?:watched|watching|saw|noticed|that|with|as|and|but) )"
        rf"{_WHAT} (?:just )?{_VERB} {_AMOUNT}",
        rf"\ban? {_AMOUNT} {_VERB} in {_WHAT}",
    )
]
_WITNESSED = re.compile(r"\b(?:watch(?:ed|ing)|saw|noticed)\b", re.IGNORECASE)
_OWN = re.compile(r"\b(?:my|our)\b", re.IGNORECASE)
_WHEN = re.compile(
    r"\b(?:today|yesterday|last (?:night|week|month|year)|this (?:morning|week|month|year)|in \d{4})\b", re.I
)
_NOT_VOUCHED = (cues.SUPPOSING, cues.FUTURE, cues.DENIAL, cues.DOUBT, cues.ATTRIBUTION, NEGATION)


def move_in(sentence: str) -> str | None:
    """From "Today I watched cocoa tumbling by 12%", "cocoa tumbled by 12% today"."""
    move = next((found for pattern in _MOVES if (found := pattern.search(sentence))), None)
    if move is None or any(cue.search(sentence) for cue in _NOT_VOUCHED):
        return None
    before, verb = sentence[: move.start("what")], move["verb"].lower()
    is_seen, when = _WITNESSED.search(before), _WHEN.search(before)
    has_happened = is_seen or verb in (_PAST[verb], "down", "up")
    # A bare name beside "my" is more likely the author's own tool than a listed firm.
    is_public = cues.QUOTED_PRICE.search(move["what"]) or not _OWN.search(sentence)
    if inside_quotes(before) or not (has_happened and is_public):
        return None
    told = f"{move['what']} {_PAST[verb]} {move['amount']}{move['rest']}"
    if _WHEN.search(told):
        return told
    return f"{told} {when[0].lower() if when else 'recently'}" if when or is_seen else None
