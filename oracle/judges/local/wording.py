"""What can be told from the words alone: language, tense, names and the parts of a claim."""

import datetime
import re
import unicodedata

from oracle.core.text import words


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = _set(
    "a about after all also an and any are as at be been before being between both but by can could did do "
    "does during each for from had has have he her his how i if in into is it its may more most no not of "
    "on one only or other our over said she should so some such than that the their them then there these "
    "they this those to under up was we were what when where which while who will with would you your"
)
# Common words of other languages in Latin script that are not also English words.
_FOREIGN_WORDS = _set(
    "el la los las del es una un que por con para está son fue más se su al en y de tiene "  # Spanish
    "le les des du est une et dans sur pas au aux qui sont été ce il elle à avec "  # French
    "der das ist und ein eine nicht von mit den dem im sind wurde auf für zu liegt hat bei "  # German
    "di della è che non per gli nel sono uma não com em da dos foi são é na "  # Italian, Portuguese
    "het een van niet zijn op och är att av på som er og ikke ja ei oli "  # Dutch, Nordic
    "jest nie się w z że je ve bir bu için ile și este în az egy "  # Polish, Czech, Turkish, others
    "yang dan adalah tidak dari ini itu là của và không ang ng mga ni ya kwa"  # Asian and African
)
_REPORTING = re.compile(
    r"\b(?:said|says?|stated?|states|claim(?:s|ed)?|wrote|writes|tweeted|told|announced|alleged|according to"
    r"|promised|pledged|predict(?:s|ed)|warned|vowed|believe[sd]?|myth|rumou?rs?)\b",
    re.IGNORECASE,
)
_WILL = re.compile(r"(?<!free )(?<!the )(?<!his )(?<!her )\b(?:will|shall|won['’]t|(?:is|are) going to be)\b")
_GOING_TO = re.compile(r"\b(?:is|are) (?:going|about) to (?!the\b|a\b)[a-z]")
_SOON = re.compile(r"\b(?:tomorrow|next (?:week|month|year|decade|century))\b", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:[Ii]n|[Bb]y|[Bb]efore|[Uu]ntil|of|the) (?:[A-Z][a-z]+ )?(2\d{3})\b(?![,.]\d)")
_PAST = re.compile(r"\b(?:was|were|had|did|[a-z]{3,}ed)\b")
_VERB = (
    r"(?:is|are|was|were|has|have|had|does|did|can|won|wrote|became|made|took|lies|stands|flows|runs|holds"
    r"|contains|causes|cures|prevents|reduces|lost|led|built|sold|[a-z]{2,}[a-df-z]ed)\b"
)
_HAS_VERB = re.compile(rf"\b{_VERB}")
_JOINT = re.compile(r";\s+|,?\s+(?:and|but)\s+")
_PRONOUN = re.compile(r"(?:it|he|she|they)\s+")
_MAX_PARTS = 4


def is_english(text: str) -> bool:
    """False for another script, or where another language's small words outnumber those of English."""
    found = words(text)
    english = sum(word in FUNCTION_WORDS for word in found)
    letters = [letter for letter in text if letter.isalpha()]
    other_script = sum(not unicodedata.name(letter, "").startswith("LATIN") for letter in letters)
    if other_script > len(letters) * (0.6 if english else 0.3):
        return False
    # A capital inside the text marks a name, such as "Los Angeles".
    plain = [word for at, word in enumerate(re.findall(r"[^\W\d]+", text)) if not at or word.islower()]
    foreign = sum(word.lower() in _FOREIGN_WORDS or not word.isascii() for word in plain)
    return foreign < 2 or foreign <= english


def reports_speech(claim: str) -> bool:
    """Whether the claim is about what somebody said or thinks, rather than about the world."""
    return bool(_REPORTING.search(claim))


def is_about_the_future(claim: str, today: datetime.date) -> bool:
    """Whether it foretells something. That somebody has foretold it is a fact about the past."""
    foretells = _WILL.search(claim) or _GOING_TO.search(claim)
    if reports_speech(claim[: foretells.start()] if foretells else claim):
        return False
    later = _SOON.search(claim) or any(int(year) > today.year for year in _YEAR.findall(claim))
    return bool(foretells or (later and not _PAST.search(claim)))


def key_terms(text: str) -> set[str]:
    """The words that carry meaning, cut short so that their forms match."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return {_stem(word) for word in words(plain) if word not in FUNCTION_WORDS}


def names(text: str) -> set[str]:
    """The key terms that are written with a capital."""
    return key_terms(" ".join(re.findall(r"\b[A-Z][\w'’]*", text.replace("’", "'"))))


def claim_parts(claim: str) -> list[str]:
    """The statements that a compound claim joins, each with its subject; none for a simple claim."""
    first_verb = _HAS_VERB.search(claim)
    if not first_verb or reports_speech(claim) or re.search(r"\b(?:if|unless|between|either)\b", claim, re.I):
        return []
    subject = claim[: first_verb.start()]
    pieces, start = [], 0
    for joint in _JOINT.finditer(claim, first_verb.end()):
        following = _JOINT.split(claim[joint.end() :], maxsplit=1)[0]
        if _HAS_VERB.search(" ".join(following.split()[:5])) and len(following.split()) > 1:
            pieces.append(claim[start : joint.start()])
            start = joint.end()
    if not 0 < len(pieces) < _MAX_PARTS or not subject:
        return []
    parts = []
    for piece in (*pieces, claim[start:]):
        if pronoun := _PRONOUN.match(piece):
            piece = subject + piece[pronoun.end() :]
        elif parts and _HAS_VERB.match(piece.removeprefix("also ")):
            piece = subject + piece
        parts.append(piece[0].upper() + piece[1:].rstrip(".") + ".")
    return parts


def _stem(word: str) -> str:
    word = word.removesuffix("'s")
    return word.replace(",", "") if word[0].isdigit() else re.sub(r"(?<=...)(?:ing|e?d|e?s|e)$", "", word)[:6]
