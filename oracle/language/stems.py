"""The terms that a claim and a passage are compared by: stems, with numbers in one spelling."""

import functools
import re
import threading
import unicodedata

import Stemmer  # type: ignore[import-not-found]

from oracle.language.negation import is_negated
from oracle.language.numbers import NUMBER_WORDS
from oracle.language.words import spelt_words, word_set

STOP_WORDS = word_set(
    """a about above after again against all also although am among an and another any are around as at be
    because been before being below between both but by can could did do does doing done down due during each
    either even ever every few for from further get gets got had has have having he her here hers herself him
    himself his how however i if in including into is it its itself just many may me might more most much must
    my now of off on once only onto or other our ours out over own per really s said same say says shall she
    should since so some still such than that the their theirs them themselves then there these they this
    those though through to too under until up upon us very via was we well were what when where whether which
    while who whom whose why will with within would without yet you your"""
)
# Forms that a suffix stemmer cannot bring together.
_SAME_WORD = dict(
    re.findall(
        r"(\w+)=(\w+)",
        """won=win wrote=write written=write built=build began=begin begun=begin bought=buy sold=sell
        paid=pay made=make gave=give given=give took=take taken=take grew=grow grown=grow rose=rise
        risen=rise fell=fall fallen=fall spent=spend lost=lose led=lead held=hold ran=run went=go gone=go
        sent=send met=meet told=tell flew=fly flown=fly sank=sink sunk=sink shot=shoot spoke=speak
        spoken=speak became=become birth=born died=die dead=die death=die deaths=die children=child
        women=woman men=man feet=foot meter=metre meters=metre km=kilometre kilometer=kilometre
        kilometers=kilometre kg=kilogram bn=billion""",
    )
)
_FAMILY_LETTERS = 6
_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def terms(text: str) -> list[str]:
    """The terms of `text` in order, without stop words."""
    return [term for term in map(term_of, spelt_words(text)) if term]


@functools.lru_cache(maxsize=2**16)
def term_of(word: str, *, by_suffix_alone: bool = False) -> str:
    """The term that a word counts as; empty for a stop word."""
    if word[0].isdigit():
        return re.sub(r",(?=\d{3})|(?<=\d)(?:st|nd|rd|th)$", "", word.lower())
    if word.replace(".", "") in ("US", "USA", "WHO"):
        return "WHO" if word[0] == "W" else "usa"
    plain = re.sub("[\u0300-\u036f.]", "", unicodedata.normalize("NFKD", word.casefold())).replace("’", "'")
    plain = re.sub(r"'(?:s|re|ve|ll|d|m)$", "", "percent" if plain == "%" else plain)
    if plain in STOP_WORDS or is_negated(plain):
        return ""
    if plain in NUMBER_WORDS:
        return str(NUMBER_WORDS[plain])
    with _stemmer_lock:
        return str(_stemmer.stemWord(plain if by_suffix_alone else _SAME_WORD.get(plain, plain)))


def key_terms(text: str) -> set[str]:
    """Stems, cut short so that "Australia" matches "Australian". The local judges were fitted on these."""
    found = (term_of(word, by_suffix_alone=True) for word in spelt_words(text))
    return {term if is_number(term) else term[:_FAMILY_LETTERS] for term in found if term}


def is_number(term: str) -> bool:
    return term[:1].isdigit()
