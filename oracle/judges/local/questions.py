"""A question with its answer, as the statement that they make.

Small models take the words of a question for something asserted, and overlook a bare "No".
"""

import re

from oracle.language.tags import FINITE_TAGS, has_verb_forms, tag_of

_ASKED = re.compile(r"Q(?:uestion)?: ?")
_ANSWERED = re.compile(r"(?<!\S)A(?:nswer)?:\s")
_UNANSWERED = re.compile(
    r"(?:no answer\b|unknown\W*$|n/a\W*$|(?:it is |it['’]s )?(?:not clear|unclear|not known)\b)",
    re.IGNORECASE,
)
_POLAR = re.compile(
    r"(?P<verb>is|are|was|were|ha(?:s|ve|d)|do(?:es)?|did|can|could|will|would|should|must) (?P<rest>.+)",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(r"(?:(?P<yes>yes)|no)(?:$|[.,;:!] ?| [-–—] )(?P<more>.*)", re.IGNORECASE)
_WHAT_IS = re.compile(r"(?:what|who) (?P<verb>is|are|was|were) (?P<subject>.+)", re.IGNORECASE)
_LEANS_ON_THE_QUESTION = re.compile(r"\W*(?:it|he|she|they|th(?:is|at) (?:is|was))\b", re.IGNORECASE)
_BE = ("is", "are", "was", "were")
_HAVE = ("has", "have", "had")
_DO = ("do", "does", "did")
_PRONOUNS = ("there", "it", "he", "she", "they", "we", "you", "i")
_MAX_PHRASE_WORDS = 12


def awaits_its_answer(sentence: str, following: str) -> bool:
    """A question marked "Q:" runs on to its "A:", whatever its punctuation."""
    if _ASKED.match(sentence) and not _ANSWERED.search(sentence):
        return sentence.endswith("?") or bool(_ANSWERED.search(following))
    return sentence.endswith("?")


def stated(sentence: str) -> str:
    """What a sentence asserts: itself, unless it holds a question. An open question asserts nothing."""
    if (asked := _ASKED.match(sentence)) and _ANSWERED.search(sentence):
        question, answer = _ANSWERED.split(sentence[asked.end() :], maxsplit=1)
    elif "? " in sentence:
        question, answer = sentence.split("? ", maxsplit=1)
    else:
        return sentence
    question = question.rstrip("?. ")
    if _UNANSWERED.match(answer):
        return ""
    polar, reply, what = _POLAR.match(question), _YES_OR_NO.match(answer), _WHAT_IS.match(question)
    if polar and reply:
        said = _answered(polar["verb"].lower(), polar["rest"].split(), is_yes=bool(reply["yes"]))
        return f"{_capitalised(said)}. {_capitalised(reply['more'])}".strip()
    if polar and not _is_phrase(answer) and not _LEANS_ON_THE_QUESTION.match(answer):
        return _closed(_capitalised(answer))
    if what and _is_phrase(answer):
        return _closed(f"{_capitalised(what['subject'])} {what['verb'].lower()} {answer}")
    return _closed(f"{question}? {answer}")


def _answered(verb: str, rest: list[str], *, is_yes: bool) -> str:
    """For "is", "the sky blue": "the sky is blue", or "the sky is not blue"."""
    at = _subject_length(verb, rest)
    if at is None:
        # "Masks work" is as good as "masks do work".
        clause = " ".join(rest if verb in _DO else [verb, *rest])
        return clause if is_yes else f"it is not true that {clause}"
    subject, predicate = " ".join(rest[:at]), " ".join(rest[at:])
    if is_yes:
        return re.sub(r"\bany\b", "some", f"{subject} {verb} {predicate}", count=1)
    if subject.startswith("any "):
        return f"{'none' if subject.startswith('any of ') else 'no'} {subject[4:]} {verb} {predicate}"
    if subject.lower() == "there" and predicate.startswith(("any ", "a ", "an ")):
        return f"there {verb} no {predicate.split(maxsplit=1)[1]}"
    return f"{subject} {verb} not {predicate}"


def _subject_length(verb: str, rest: list[str]) -> int | None:
    """How many of the words after a question's verb are its subject. None where that is not plain."""
    if rest[0].lower() in _PRONOUNS:
        return 1
    tags = [_tag(word) for word in rest]
    if verb in _BE:
        openers = [("VBN", "VBD", "VBG"), ("DT",), ("JJ", "JJR", "RB", "RBR"), ("IN", "CD", "TO")]
    elif verb in _HAVE:
        openers = [("VBN", "VBD")]
    else:
        openers = [("VB", "VBP", "VBD", "VBN", "VBZ")]
        for at in range(1, len(rest)):
            # After a name or a plural, a word that can be a verb is one.
            if tags[at - 1] in ("NNP", "NNS", "RB") and tags[at] in ("NN", "JJ") and has_verb_forms(rest[at]):
                tags[at] = "VB"
    for opener in openers:
        for at in range(1, len(rest)):
            if tags[at] in opener and tags[at - 1].startswith(("NN", "CD", "RB", "PRP")):
                return at - 1 if at > 1 and tags[at - 1] == "RB" else at
    return None


def _is_phrase(answer: str) -> bool:
    """Whether it is less than a sentence, such as a name or a number."""
    words = answer.split()
    return len(words) <= _MAX_PHRASE_WORDS and not any(_tag(word) in FINITE_TAGS for word in words)


def _tag(word: str) -> str:
    return tag_of(word.strip("\"'“”‘’(),.;:") or word)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _closed(text: str) -> str:
    return text + "." if text[-1].isalnum() else text
