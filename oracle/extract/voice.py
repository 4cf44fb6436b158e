"""Whose words a sentence holds, and whom it is about."""

import re

from oracle.extract import cues
from oracle.extract.details import has_figure
from oracle.language.dates import YEAR
from oracle.language.english import is_english
from oracle.language.grammar import Clause, parse
from oracle.language.tags import lexicon
from oracle.language.words import any_of

_OUR_PUBLIC = re.compile(
    r"\bour (?:\w+ )?(?:country|nation|planet|galaxy|solar system|sun|moon|brains?|bodies)", re.I
)
_REGNAL_NUMBER = re.compile(
    r"\b(?!Then|Today|When|While|Once|Yesterday)([A-Z][a-z]{3,}) I(?= (?:of|was|is|died|ruled)\b|[.,])"
)
_DAYS = ("today", "yesterday")
_SINGULAR = any_of("I, me, my")


def is_private(text: str) -> bool:
    if cues.ACQUAINTANCE.search(text) or cues.PERSONAL_DETAIL.search(text):
        return True
    is_personal = cues.PRIVATE_LIFE.search(text) or cues.PRIVATE_MONEY.search(text)
    if not is_personal or YEAR.search(text) or cues.PUBLIC_AFFAIRS.search(text):
        return False
    # Whose private life is told under a single name, with nothing public about it, the author knows.
    subject = [word for word in parse(text).subject if word.tag != "RB" and word.lower not in _DAYS]
    names = " ".join(word.text for word in subject).split(" and ")
    return all(map(_is_single_name, names))


def _is_single_name(name: str) -> bool:
    if not name.isalpha() or cues.QUOTED_PRICE.fullmatch(name):
        return False
    if name.islower():
        return name not in lexicon() and lexicon().get(name.title()) == "NNP"
    return name.istitle() and lexicon().get(name, "NNP") == "NNP"


def is_self_report(text: str) -> bool:
    """The author as the subject, unless of public affairs, as in "We cut taxes by a third"."""
    if cues.MATTERS_OF_STATE.search(text) or not is_english(text):
        return False
    clause = parse(text)
    own, subject = own_words(text, clause), clause.subject_text
    if not cues.FIRST_PERSON.search(own) or (
        cues.PUBLIC_AFFAIRS.search(text) and not _SINGULAR.search(subject)
    ):
        return False
    if not subject or cues.FIRST_PERSON.search(subject):
        return True
    # The author is only mentioned in passing, which a name, or a figure about "us", outweighs.
    return not (clause.names or (has_figure(text) and not _SINGULAR.search(own)))


def own_words(text: str, clause: Clause) -> str:
    """The sentence less its names and what it puts in another's mouth, as "Great" is no praise in a name."""
    text = _REGNAL_NUMBER.sub(r"\1", cues.QUOTATION.sub("X", text))
    text = _OUR_PUBLIC.sub("the X", text)
    said = cues.ATTRIBUTION.search(text)
    if said and said.start() and not cues.FIRST_PERSON.search(text, 0, said.start()):
        text = text[: said.end()]
    names = set(clause.names)
    if [word.tag for word in clause.words[1:2]] == ["NNP"] and clause.words[0].tag in ("JJ", "MD"):
        names.add(clause.words[0].text)
    return re.sub(r"(?<!@)\b[A-Z][a-z]+\b", lambda word: "X" if word.group() in names else word.group(), text)
