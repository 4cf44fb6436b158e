"""What kind of sentence this is, and how much in it could be looked up."""

import re
from dataclasses import dataclass

from oracle.core.claim import MAX_CLAIM_CHARACTERS
from oracle.extract import cues
from oracle.extract.clauses import asserted_clauses
from oracle.extract.details import count_details, has_figure, has_hard_detail, is_anchored
from oracle.extract.moves import move_in
from oracle.extract.reasons import Why
from oracle.extract.standalone import dangling_word
from oracle.extract.voice import is_private, is_self_report, own_words
from oracle.language.grammar import Clause, parse

_QUESTION = re.compile(
    r"(?:(?:what|why|how|who|where|when|which)(?: (?:many|much|long|far) \w+)? (?:is|are|was|were|do|does"
    r"|did|can|should|would|will)|what['’]s|is|are|was|were|does|did|(?:do|can|could|should|would|will|have"
    r"|has) (?:i|you|we|it|they|anyone)|anyone)\b",
    re.IGNORECASE,
)
# How a remark on what went before begins.
_COMMENT = re.compile(
    r"(?:(?:this|that|it)(?: is|['’]s)(?! a myth)|what|there(?: is|['’]s| are) no)\b", re.IGNORECASE
)
_COPULA = re.compile(r"(?:is|are|was|were|'s|'re|ha(?:s|ve) been|tastes?|looks?|sounds?)\b")
_ASIDE = re.compile(r"\([^()]*\)")
_PLAIN_WORDS = 20
_MOST_WORDS = 80
_CLAUSE_WEIGHT = 1
# What counts against a sentence and how much, the most telling first.
_HEDGES = (
    (cues.DUTY, 2, Why.OPINION),
    (cues.FUTURE, 2, Why.PREDICTION),
    (cues.TASTE, 1.5, Why.OPINION),
    (cues.FIRST_PERSON, 1, Why.SELF_REPORT),
    (cues.SUPPOSING, 1.5, Why.VAGUE),
    (cues.FEELING, 1, Why.VAGUE),
    (cues.SECOND_PERSON, 0.5, Why.VAGUE),
    (cues.ABILITY, 0.5, Why.VAGUE),
    (cues.VAGUE, 0.5, Why.VAGUE),
)


@dataclass(frozen=True, slots=True)
class Candidate:
    """`why` rules the sentence out. `weight` counts its checkable details, less its hedges."""

    text: str
    why: Why | None = None
    weight: float = 0
    is_anchored: bool = False
    is_hedged: bool = False
    dangling: str | None = None


def is_question(text: str) -> bool:
    return text.rstrip("\"”’')!").endswith(("?", "？")) or (
        bool(_QUESTION.match(text)) and text[-1].isalnum()
    )


def read(text: str) -> Candidate:
    """Read the sentence, or the clause that holds its fact: "The tower is 330 m tall, and I love it.\""""
    whole = _read_whole(text)
    is_clean = whole.why is None and not whole.is_hedged
    if is_clean or whole.why in (Why.QUESTION, Why.PRIVATE, Why.FICTION, Why.TOO_LONG):
        return whole
    if whole.why and (move := move_in(text)) and (fact := _read_whole(move)).why is None:
        return fact
    clauses = (clause for clause in asserted_clauses(text) if has_hard_detail(clause, parse(clause)))
    facts = [candidate for candidate in map(_read_whole, clauses) if candidate.why is None]
    best = max(facts, key=lambda candidate: candidate.weight, default=None)
    needed = _CLAUSE_WEIGHT if whole.why else max(whole.weight, _CLAUSE_WEIGHT)
    return best if best and best.weight >= needed and (whole.why or best.is_anchored) else whole


def _read_whole(text: str) -> Candidate:
    if is_question(text):
        return Candidate(text, Why.QUESTION)
    if len(text) > MAX_CLAIM_CHARACTERS:
        return Candidate(text, Why.TOO_LONG)
    if is_private(text):
        return Candidate(text, Why.PRIVATE)
    clause = parse(text)
    own = own_words(text, clause)
    details = count_details(text, clause)
    if why := _ruled_out(own, clause, details):
        return Candidate(text, why)

    dangling = dangling_word(text)
    hedges = _hedges(own)
    if _COMMENT.match(text):
        hedges.append((Why.VAGUE, 1))
    if dangling or (len(clause.words) > _PLAIN_WORDS and not clause.names):
        hedges.append((Why.VAGUE, 0.5))
    weight = details - sum(cost for _, cost in hedges)
    # A plain statement needs no detail to be checkable: "Bats are blind."
    if hedges and (weight < 0 or not has_hard_detail(text, clause)):
        return Candidate(text, hedges[0][0])
    if is_self_report(text):
        return Candidate(text, Why.SELF_REPORT)
    impersonal = not (dangling or cues.FIRST_PERSON.search(own) or cues.SECOND_PERSON.search(own))
    return Candidate(text, None, weight, impersonal and is_anchored(text, clause), bool(hedges), dangling)


def _hedges(own: str) -> list[tuple[Why, float]]:
    # "I think" is one hedge, not also a feeling and talk of oneself.
    rest, beliefs = cues.BELIEF.subn("", own)
    hedges = [(Why.OPINION, 2.0)] if beliefs else []
    for cue, cost, why in _HEDGES:
        hedges += [(why, cost)] * min(len(cue.findall(rest)), 2 if cue is cues.TASTE else 1)
    return hedges


def _ruled_out(own: str, clause: Clause, details: float) -> Why | None:
    """What makes a sentence no claim, whatever its details."""
    if cues.GREETING.match(own):
        return Why.NO_STATEMENT
    if cues.PRETENDING.match(own) or cues.LAUGHTER.search(own):
        return Why.FICTION
    if clause.words and clause.words[0].lower == "if":
        return Why.SUPPOSITION
    if _is_forecast(own, clause):
        return Why.PREDICTION
    if not 3 <= len(clause.words) <= _MOST_WORDS or _lacks_subject(clause) or _lacks_verb(own):
        return Why.NO_STATEMENT
    if _is_judgement(own, clause):
        return Why.OPINION
    subject = clause.subject_text
    if subject.lower() == "you" and not has_figure(own):
        return Why.VAGUE
    if not details and (cues.ABSTRACTION.fullmatch(subject) or cues.ABSTRACTION.match(clause.words[-1].text)):
        return Why.OPINION
    if any(cues.ACCOUNT.fullmatch(word.text) for word in clause.subject) or own.startswith("@"):
        return Why.ACCOUNT
    return None


def _lacks_subject(clause: Clause) -> bool:
    """An order, or a note such as "Deployed the fix" or "Running automated scans"."""
    first, second = (word.tag for word in clause.words[:2])
    opens_with_verb = first in ("VB", "VBD", "VBP") and clause.verb != 1 and not second.startswith("NN")
    return not clause.subject or opens_with_verb or (first, second) == ("VBG", "VBN")


def _lacks_verb(own: str) -> bool:
    """A note whose only verb is in an aside: "Access to a station (14 sensors, synced daily)"."""
    return own.rstrip(".").endswith(")") and parse(_ASIDE.sub("", own)).verb is None


def _is_forecast(own: str, clause: Clause) -> bool:
    verb = " ".join(word.text for word in clause.words[clause.verb or 0 :][:3])
    return bool(cues.FUTURE.search(own) and cues.FUTURE.search(verb))


def _is_judgement(own: str, clause: Clause) -> bool:
    """Whether a view is the main thing said, whatever the details: "Alien was the best film of 1979.\""""
    predicate = [word.text for word in clause.words[clause.verb or 0 :]]
    taste = cues.TASTE.search(" ".join(predicate[:5]))
    if taste and taste.group() in own and (_COPULA.match(" ".join(predicate)) or not has_figure(own)):
        return True
    views = (cues.DUTY, cues.FEELING)
    return bool(cues.BELIEF.match(own)) or any(
        cue.match(" ".join(predicate)) and cue.search(own) for cue in views
    )
