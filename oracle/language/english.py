"""Whether a text is in English."""

import re

import pycld2  # type: ignore[import-untyped]

from oracle.language.tags import lexicon

# Brackets often hold a name's pronunciation or its native spelling.
_BRACKETED = re.compile(r"\([^()]*\)|\[[^][]*\]")
_LETTERS = re.compile(r"[^\W\d_]+")
_INSIDE_A_NAME = re.compile(r"\b([A-Z]\w+) ((?:[a-z]{1,3} ){1,2})(?=[A-Z])")
_AMPLE_CHARACTERS = 300
_CHARACTERS_READ = 5000
# How much must be missing from the lexicon to overrule "English", and how little to overrule "foreign".
_FOREIGN_WORDS = 3
_FOREIGN_SHARE = 0.6
_STRAY_SHARE = 0.25


def is_english(text: str) -> bool:
    """CLD2 decides. On a sentence or two, names mislead it, so the other words can overrule it."""
    text = text[:_CHARACTERS_READ]
    text = " ".join(_LETTERS.findall(_BRACKETED.sub(" ", text).strip() or text))
    detected = pycld2.detect(text, isPlainText=True, bestEffort=True)[2][0][1] in ("en", "un")
    if len(text) >= _AMPLE_CHARACTERS and detected:
        return True
    words = _INSIDE_A_NAME.sub(_without_particles, text).split()
    plain = [word for word in words if word == word.lower()]
    foreign = [word for word in plain if not _is_known(word)]
    if not plain:
        return detected
    if detected:
        return len(foreign) < max(_FOREIGN_WORDS, _FOREIGN_SHARE * len(plain))
    # Letters are counted, as a script without spaces makes one word of a whole clause.
    return len("".join(foreign)) < _STRAY_SHARE * len("".join(plain))


def _without_particles(name: re.Match[str]) -> str:
    """Less the "von der" of "Ursula von der Leyen"."""
    return name[0] if any(map(_is_known, name[2].split())) else f"{name[1]} "


def _is_known(word: str) -> bool:
    forms = (word, word.removesuffix("s")) if len(word) > 3 else (word,)
    return any(lexicon().get(form, "FW") not in ("FW", "NNP") for form in forms)
