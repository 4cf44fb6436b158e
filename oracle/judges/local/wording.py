"""What can be told from the words alone: tense, quotations and the parts of a claim."""

import datetime
import re

from oracle.language.negation import FALSEHOOD, is_negated
from oracle.language.numbers import NUMBER_WORDS
from oracle.language.stems import key_terms
from oracle.language.words import words

_REPORTING = re.compile(
    r"\b(?:said|says?|stated?|states|claim(?:s|ed)?|wrote|writes|tweeted|told|announced|alleged|according to"
    r"|promised|pledged|predict(?:s|ed)|warned|vowed|believe[sd]?|myth|rumou?rs?)\b",
    re.IGNORECASE,
)
_DISPUTE = re.compile(rf"\b(?:{FALSEHOOD})\b", re.IGNORECASE)
_QUOTED = re.compile(r'["“]([^"“”]+)["”]')
_QUESTION = re.compile(r"(?:^|(?<=[.?!] ))(?:[^.?!]|[.!](?! [A-Z]))*\?")
_UNKNOWN = re.compile(
    r"\b(?:unclear|unknown|uncertain|not (?:clear|known)|no(?:body| one) knows)\b", re.IGNORECASE
)
_WILL = re.compile(
    r"(?<!free )(?<!you )(?<!the )(?<!his )(?<!her )\b(?:will|shall|won['’]t|(?:is|are) going to be)\b"
)
_GOING_TO = re.compile(r"\b(?:is|are) (?:going|about) to (?!the\b|a\b)[a-z]")
_SOON = re.compile(r"\b(?:tomorrow|next (?:week|month|year|decade|century))\b", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:[Ii]n|[Bb]y|[Bb]efore|[Uu]ntil|end of|the) (?:[A-Z][a-z]+ )?(2\d{3})\b(?![,.]\d)")
_PAST = re.compile(r"\b(?:was|were|had|did|[a-z]{3,}ed)\b")
_VERB = (
    r"(?:is|are|was|were|has|have|had|does|did|can|won|wrote|became|made|took|lies|stands|flows|runs|holds"
    r"|contains|causes|cures|prevents|reduces|protects|increases|lowers|raises|improves|kills|makes|produces"
    r"|owns|lives|works|sells|uses|orbits|borders|employs|rises|rose|fell|grew|began|gave|went|left|lost|led|built|sold|[a-z]{2,}[a-df-z]ed)\b"
)
_HAS_VERB = re.compile(rf"\b{_VERB}")
_AUXILIARY = re.compile(r"(?:is|are|was|were|ha(?:s|ve|d)(?: been)?)(?: \w+ly| not| never| now)? (?=\w+ed\b)")
_OPENS_CLAUSE = re.compile(rf"(?:also )?{_VERB}|(?!(?:an?|the) {_VERB})(?:[^\s,]+ ){{1,4}}{_VERB}")
_JOINT = re.compile(r";\s+|,?\s+(?:and|but)\s+")
_PRONOUN = re.compile(r"(?:it|he|she|they)\s+")
_PHRASE_BREAK = re.compile(
    r"[,;:] |[()—]|\b(?:and|but|because|which|who|while|whereas|although|after|before|despite|due to"
    r"|thanks to|as well as|including|when|where)\b"
)
_OTHER_SIDE = re.compile(
    r"\b(?:(?<!other )(?<!rather )than|(?:twice|half|times) as \w+(?: \w+)? as) "
    rf"(?!\W?\d|(?:an?|any\w*|all|ever\w*|half|twice|{'|'.join(NUMBER_WORDS)})\b)([^.,;:]+)"
)
_COMPARES = re.compile(r"\b(?:than|as \w+ as|compared|versus|most|least|\w{3,}est)\b")
_SHORTEST_PHRASE = 2
_SHORTEST_QUOTATION = 4
_MAX_PARTS = 5
_MAX_SUBJECT_WORDS = 8


def reports_speech(claim: str) -> bool:
    """Whether the claim is about what somebody said or thinks, rather than about the world."""
    return bool(_REPORTING.search(claim))


def is_about_the_future(claim: str, today: datetime.date) -> bool:
    """Whether it foretells something. That somebody has foretold it is a fact about the past."""
    foretells = _WILL.search(claim) or _GOING_TO.search(claim)
    before = claim[: foretells.start()] if foretells else claim
    # In "signed a law that will ban it", the claim is the signing.
    if reports_speech(before) or (_PAST.search(before) and before.endswith((" which ", " that "))):
        return False
    later = _SOON.search(claim) or any(int(year) > today.year for year in _YEAR.findall(claim))
    return bool(foretells or (later and not _PAST.search(claim)))


def disputes(evidence: str, claim: str) -> bool:
    """Whether the evidence speaks of hoaxes and false claims, where the claim itself denies nothing."""
    return bool(_DISPUTE.search(evidence)) and not _DISPUTE.search(claim) and not is_negated(claim)


def misquoted(claim: str, evidence: str) -> bool:
    """Whether the claim puts words in somebody's mouth that the evidence has nowhere, or only asks about."""
    said = f" {' '.join(words(_QUESTION.sub('', evidence)))} "
    runs = (words(run) for quoted in _QUOTED.findall(claim) for run in re.split(r"…|\.{3}|\[.*?\]", quoted))
    return reports_speech(claim) and any(
        len(run) >= _SHORTEST_QUOTATION and f" {' '.join(run)} " not in said for run in runs
    )


def rests_on_silence(claim: str, evidence: str) -> bool:
    """Whether the claim is that something is unknown, which models take to follow from any text at all."""
    return bool(_UNKNOWN.search(claim)) and not _UNKNOWN.search(evidence)


def unmentioned_phrase(claim: str, evidence: str) -> str | None:
    """A phrase between the claim's commas and conjunctions, none of whose words the evidence has."""
    known = key_terms(evidence)
    phrases = [(phrase.strip(" ."), key_terms(phrase)) for phrase in _PHRASE_BREAK.split(claim)]
    unmentioned = (phrase for phrase, own in phrases if len(own) >= _SHORTEST_PHRASE and not own & known)
    return next(unmentioned, None) if len(phrases) > 1 else None


def unmentioned_side(claim: str, evidence: str) -> str | None:
    """What the claim compares something with, where the evidence has no word of it."""
    if not (found := _OTHER_SIDE.search(claim)) or is_negated(claim):
        return None
    own = key_terms(found[1]) - key_terms(claim[: found.start()])
    # Evidence that makes a comparison of its own may have other words for the side.
    is_unmet = own and not own & key_terms(evidence) and not _COMPARES.search(evidence)
    return found[1] if is_unmet else None


def claim_parts(claim: str) -> list[str]:
    """The statements that a compound claim joins, each with its subject; none for a simple claim."""
    first_verb = _HAS_VERB.search(claim)
    if not first_verb or reports_speech(claim) or re.search(r"\b(?:if|unless|between|either)\b", claim, re.I):
        return []
    subject = claim[: first_verb.start()]
    pieces, start = [], 0
    for joint in _JOINT.finditer(claim, first_verb.end()):
        following = _JOINT.split(claim[joint.end() :], maxsplit=1)[0]
        # In "was nominated and confirmed in May", what follows belongs to both verbs.
        shares_the_rest = re.search(rf"\b{_VERB}$", claim[: joint.start()])
        if _OPENS_CLAUSE.match(following) and len(following.split()) > 1 and not shares_the_rest:
            pieces.append(claim[start : joint.start()])
            start = joint.end()
    if not 0 < len(pieces) < _MAX_PARTS or not 0 < len(subject.split()) <= _MAX_SUBJECT_WORDS:
        return []
    passive = _AUXILIARY.match(claim, first_verb.start())
    parts: list[str] = []
    for piece in (*pieces, claim[start:]):
        if parts and (pronoun := _PRONOUN.match(piece)):
            piece = subject + piece[pronoun.end() :]
        elif parts and _HAS_VERB.match(piece.removeprefix("also ")):
            is_participle = passive and re.match(r"\w+ed (?:by|to|as|with|for)\b", piece)
            piece = subject + (passive[0] if passive and is_participle else "") + piece
        parts.append(piece[0].upper() + piece[1:].rstrip(".") + ".")
    return parts
