"""A market's question as the claims that its outcomes make, and which of its rules that leaves out."""

import re

from oracle.core.question import Question
from oracle.judges.local.questions import stated
from oracle.language.named_sources import ADDRESS
from oracle.language.negation import is_negated
from oracle.language.sentences import sentences
from oracle.language.stems import key_terms
from oracle.language.tags import FINITE_TAGS, lexicon, tag_of

_IRREGULAR = (
    "be was, have had, win won, lose lost, beat beat, make made, hold held, leave left, fall fell, "
    "rise rose, hit hit, cut cut, go went, get got, become became, begin began, buy bought, sell sold, "
    "meet met, lead led, run ran, say said, give gave, come came, break broke, strike struck, pay paid, "
    "build built, write wrote, fly flew, grow grew, send sent, keep kept, withdraw withdrew, "
    "take took, see saw, sing sang"
)
_PAST = dict(pair.split() for pair in _IRREGULAR.split(", "))
_POLAR = re.compile(r"(?:Will|Did|Is|Are|Was|Were|Has|Have|Had|Does|Do) ", re.IGNORECASE)
_WH = re.compile(r"(?P<word>Who|Which|What|Where) (?P<rest>.+)", re.IGNORECASE)
_HELPERS = ("will", "did", "does", "do")
_MAX_NOUN_WORDS = 5

# Words with which rules say only that the question is to be answered as it is asked.
_FORMALITIES = (
    "this market question will resolve resolves resolution settle to yes no if otherwise according based "
    "official officially result results winner final outcome the source sources primary only solely is be "
    "information from consensus of credible reporting however may also used suffice page named given"
)
_OTHERWISE = re.compile(
    r"""\b(?:(?:and|or|but) )?(?:otherwise|else)\b[^.;]*|["“']?\bNo\b["”']?,? otherwise""", re.I
)


def claim_of_yes(text: str) -> str | None:
    """For "Will Spain win the cup?", "Spain won the cup." None unless it is one plain question."""
    if not _POLAR.match(text) or not _is_one_question(text):
        return None
    # Both are put in the past, and "will" shows where the subject ends.
    asked = re.sub(r"(?i)^did ", "Will ", text.rstrip("?. "))
    claim = stated(f"{asked}? Yes")
    if _POLAR.match(claim):
        return None
    return _in_the_past(claim) if asked.lower().startswith("will ") else claim


def claim_of_choice(text: str, outcome: str) -> str | None:
    """For "Which team won the cup?", "Spain won the cup."."""
    asked = _WH.fullmatch(text.rstrip("?. "))
    if not asked or not _is_one_question(text):
        return None
    words, wh = asked["rest"].split(), asked["word"].lower()
    # After "which", the first word is a noun, whatever else it can be.
    places = range(wh == "which", min(len(words) - 1, _MAX_NOUN_WORDS + 1))
    at = next((at for at in places if tag_of(words[at]) in (*FINITE_TAGS, "VBN")), None)
    if at is None:
        return None
    verb, rest = words[at].lower(), " ".join(words[at + 1 :])
    is_verb_next = words[at + 1].islower() and tag_of(words[at + 1]) not in ("DT", "PRP")
    if wh == "where" or (verb in _HELPERS and not is_verb_next):
        claim = claim_of_yes(f"{verb} {rest}?")
        return claim and f"{claim.removesuffix('.')} {'in ' * (wh == 'where')}{outcome}."
    return _in_the_past(f"{outcome} {verb} {rest}.")


def rule_beyond_us(question: Question) -> str | None:
    """The first sentence of the rules that says more than the question does. Code sees to named pages."""
    known = key_terms(f"{question.text} {_FORMALITIES}")
    choices = set() if question.is_yes_no else key_terms(" ".join(question.outcomes))
    for sentence in sentences(ADDRESS.sub("the page", question.rules)):
        otherwise = " ".join(_OTHERWISE.findall(sentence))
        rest = _OTHERWISE.sub("", sentence)
        terms = key_terms(f"{rest} {otherwise}")
        # "Resolves No if Spain wins" has only the question's words, and turns it round.
        turns_it = is_negated(rest) or re.search(r"(?i)\bno\b|\bunless\b", rest) or "yes" in otherwise.lower()
        is_an_order = re.search(r"(?i)\byes\b", rest) and not re.search(r"(?i)\bif\b", rest)
        if is_an_order or terms - known or terms & choices or turns_it:
            return sentence
    return None


def _is_one_question(text: str) -> bool:
    return len(sentences(text)) == 1 and "?" not in text.rstrip("? ")


def _in_the_past(claim: str) -> str:
    return re.sub(r"\bwill ((?:not |still |\w+ly )?)([a-z]+)\b", _past, claim, count=1)


def _past(found: re.Match[str]) -> str:
    adverb, verb = found.groups()
    if verb == "be":
        return f"was {adverb}".strip()
    regular = (f"{verb.removesuffix('e')}ed", f"{verb}{verb[-1]}ed", f"{verb[:-1]}ied")
    past = _PAST.get(verb) or next((form for form in regular if form in lexicon()), None)
    return f"{adverb}{past}" if past and adverb != "not " else f"did {adverb}{verb}"
