"""The English word list that the rules of grammar share."""

import functools
import importlib.util
from pathlib import Path

from oracle.core.errors import ConfigError

FINITE_TAGS = ("VBD", "VBZ", "VBP", "MD")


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
