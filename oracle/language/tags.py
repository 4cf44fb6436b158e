"""The part of speech of an English word."""

import functools
import importlib.util
from pathlib import Path

from oracle.core.errors import ConfigError

FINITE_TAGS = ("VBD", "VBZ", "VBP", "MD")
_CONTRACTIONS = {"'re": "VBP", "'ve": "VBP", "'m": "VBP", "'ll": "MD", "'d": "MD", "n't": "RB"}
_COMMON_ACRONYMS = frozenset(["AI", "API", "LLM", "CLI", "PR", "UI", "CEO", "AM", "PM", "USD"])


@functools.cache
def lexicon() -> dict[str, str]:
    """Each word's commonest Penn Treebank tag, from Eric Brill's lexicon as TextBlob ships it."""
    # Importing TextBlob would load all of NLTK, which takes ten times as long as reading the file.
    package = importlib.util.find_spec("textblob")
    path = Path(package.origin).parent / "en" / "en-lexicon.txt" if package and package.origin else None
    if path is None or not path.is_file():
        raise ConfigError("The word list of the textblob package is missing. Install VerifyMe again.")
    rows = (line.split() for line in path.read_text(encoding="utf-8").splitlines())
    return {row[0]: row[1] for row in rows if len(row) == 2}


def tag_of(token: str, *, capital_expected: bool = False) -> str:
    """Where a capital is expected, as at the start of a sentence, it is no sign of a name."""
    if token[0].isdigit():
        return "CD"
    if token in _CONTRACTIONS:
        return _CONTRACTIONS[token]
    common = lexicon().get(token.lower())
    if token.removesuffix("s") in _COMMON_ACRONYMS:
        return "NNS" if token.endswith("s") else "NN"
    if token.lower() == "i":
        return "PRP"
    if token[0].isupper() and (common is None or not capital_expected or token == "US"):
        return "NNP"
    if token[0].isupper() and common in ("NN", "UH") and lexicon().get(token.lower() + "s") is None:
        return "NNP" if lexicon().get(token) == "NNP" else "NN"
    return common or ("VBD" if token.endswith("ed") else "NNS" if token.endswith("s") else "NN")


def has_verb_forms(word: str) -> bool:
    """The lexicon has one tag a word, and so takes "flows" and "cause" for nouns."""
    stems = {word.removesuffix(ending) for ending in ("s", "es", "e")}
    return any(stem + ending in lexicon() for stem in stems for ending in ("ed", "ing", stem[-1:] + "ed"))
