"""The parts of a sentence that it asserts each on its own."""

import re

from oracle.extract import cues
from oracle.language.sentences import inside_quotes

_SUBJECT = r"(?:I|we|you|he|she|it|they|that|this|there|the|our|my|his|her|their|now|yet|when|in|honestly)\b"
_JOINT = re.compile(
    rf"(?:, (?:and|so|yet|because)|,? but|;| and(?= (?:I|we|he|she|they)\b)| because| ?[—–]| -+),? "
    rf"?(?={_SUBJECT}|[A-Z])|, (?=which (?:is|was)|what a|I\b|we\b)"
)
# The author vouches for what follows these.
_VOUCHING = re.compile(
    r"(?:I|we|you) (?:(?:all|now|also) )?(?:know|think|believe|remember|recall)(?: that)?,? "
    r"|(?:I )?(?:[Jj]ust )?(?:[Ss]aw|[Nn]oticed|[Rr]ead)(?: (?:in|on) (?:the )?\w+)? that "
    r"|I was \w+ed (?:when|(?:to (?:see|learn|hear|read) )?that) "
    r"|(?:remember|keep in mind|note)(?: that)?,? "
)


def asserted_clauses(sentence: str) -> list[str]:
    """No clause counts that stands under an "if" or in another's mouth, or that the rest may take back."""
    if cues.DENIAL.search(sentence):
        return []
    joints = [joint for joint in _JOINT.finditer(sentence) if not inside_quotes(sentence[: joint.start()])]
    starts, ends = [0, *(joint.end() for joint in joints)], [*(joint.start() for joint in joints), None]
    clauses = []
    for start, end in zip(starts, ends, strict=True):
        before, after = sentence[:start], sentence[end:] if end else ""
        if cues.SUPPOSING.search(before) or cues.ATTRIBUTION.search(before) or cues.DOUBT.search(after):
            continue
        clause = sentence[start:end]
        vouching = _VOUCHING.match(clause)
        clauses.append(clause[vouching.end() :] if vouching else clause)
    return [clause for clause in clauses if clause and clause != sentence]
