"""What kind of sentence this is, and how much in it could be looked up."""

import re
from dataclasses import dataclass

from oracle.core.post import PostKind
from oracle.extract import cues
from oracle.extract.grammar import Clause, parse, reads_as_english
from oracle.extract.prose import inside_quotes
from oracle.extract.reasons import Why
from oracle.extract.standalone import dangling_word

_QUESTION = re.compile(
    r"(?:(?:what|why|how|who|where|when|which)(?: (?:many|much|long|far) \w+)? (?:is|are|was|were|do|does"
    r"|did|can|should|would|will)|what['’]s|is|are|was|were|does|did|(?:do|can|could|should|would|will|have"
    r"|has) (?:i|you|we|it|they|anyone)|anyone)\b",
    re.IGNORECASE,
)
_TITLE_OR_QUOTE = re.compile(r'["“][^"“”]*["”]')
_OUR_PUBLIC = re.compile(
    r"\bour (?:\w+ )?(?:country|nation|planet|galaxy|solar system|sun|moon|brains?|bodies)", re.I
)
_ASIDE = re.compile(
    r"(?:,? (?:and|but|so)|[,;]| ?[—–]| -+) ?(?=(?:I|we|you|honestly|that['’]s|that is|which is|it['’]s"
    r"|what a)\b)"
)
_NOTE_FORM = re.compile(r"[|=→]|^\W*\d[^a-z]* - ")
_CLOCK = re.compile(r"\b\d\d?(?::\d\d| ?[ap]\.?m\b)", re.IGNORECASE)
_PLAIN_WORDS = 20
_MOST_WORDS = 80


@dataclass(frozen=True, slots=True)
class Reading:
    """`why` rules the sentence out. `weight` counts its checkable details, less its hedges."""

    text: str
    why: Why | None = None
    weight: float = 0
    is_anchored: bool = False
    dangling: str | None = None

    @property
    def kind(self) -> PostKind:
        return self.why.kind if self.why else PostKind.CLAIM


def is_question(text: str) -> bool:
    return text.rstrip("\"”’')!").endswith(("?", "？")) or (
        bool(_QUESTION.match(text)) and text[-1].isalnum()
    )


def is_private(text: str) -> bool:
    return bool(cues.ACQUAINTANCE.search(text) or cues.PERSONAL_DETAIL.search(text))


def is_self_report(text: str) -> bool:
    """Talk in the first person, unless it is of public affairs, as in "We cut taxes by a third"."""
    if cues.PUBLIC_AFFAIRS.search(text) or not reads_as_english(text):
        return False
    return bool(cues.FIRST_PERSON.search(_OUR_PUBLIC.sub("", _own_words(text, parse(text)))))


def read(text: str) -> Reading:
    """Read the fact alone where a remark trails it: "The tower is 330 m tall, and I love it.\""""
    if (aside := _ASIDE.search(text)) and not cues.DENIAL.search(text) and not is_private(text):
        fact, remark = _read_whole(text[: aside.start()]), text[aside.end() :]
        takes_back = cues.NEGATION.search(remark) or "doubt" in remark or cues.FIGURE.search(remark)
        is_whole = not inside_quotes(fact.text) and not is_question(text)
        if fact.why is None and fact.is_anchored and is_whole and not takes_back:
            return fact
    return _read_whole(text)


def _read_whole(text: str) -> Reading:
    if is_question(text):
        return Reading(text, Why.QUESTION)
    if is_private(text):
        return Reading(text, Why.PRIVATE)
    clause = parse(text)
    own = _own_words(text, clause)
    details = _details(text, clause)
    if why := _ruled_out(own, clause, details):
        return Reading(text, why)
    if is_self_report(text):
        return Reading(text, Why.SELF_REPORT)

    dangling = dangling_word(text)
    personal = bool(cues.FIRST_PERSON.search(_OUR_PUBLIC.sub("", own)))
    addressed = bool(cues.SECOND_PERSON.search(own))
    tastes = len(cues.TASTE.findall(own))
    hedges = 2 * tastes + 1.5 * bool(cues.SUPPOSING.search(own)) + 0.5 * len(cues.VAGUE.findall(own))
    hedges += 1.5 * bool(cues.FUTURE.search(own)) + 2 * bool(cues.DUTY.search(own) or cues.BELIEF.search(own))
    hedges += 1.5 * bool(cues.FEELING.search(own)) + addressed + (1.5 if personal else bool(dangling))
    hedges += 0.5 * (len(clause.words) > _PLAIN_WORDS and not clause.names)
    # A plain statement needs no detail to be checkable: "Bats are blind."
    if hedges and details - hedges < 0.5:
        return Reading(text, Why.OPINION if tastes else Why.SELF_REPORT if personal else Why.VAGUE)
    return Reading(
        text,
        None,
        details - hedges,
        not (dangling or personal or addressed) and _anchored(text, clause),
        dangling,
    )


def _ruled_out(own: str, clause: Clause, details: float) -> Why | None:
    """What makes a sentence no claim, unless it is packed with detail."""
    if cues.GREETING.match(own):
        return Why.NO_STATEMENT
    if cues.PRETENDING.match(own) or cues.LAUGHTER.search(own):
        return Why.FICTION
    if details < 4:
        if cues.BELIEF.search(own) or cues.DUTY.search(own):
            return Why.OPINION
        if cues.FUTURE.search(own) and not clause.is_past:
            return Why.PREDICTION
    if not 3 <= len(clause.words) <= _MOST_WORDS or not clause.subject:
        return Why.NO_STATEMENT
    if any(word.lower == "when" for word in clause.subject[1:]) and "," not in own:
        return Why.NO_STATEMENT
    first = clause.words[0]
    if first.tag == "VBG" and clause.words[1].tag == "VBN" and not cues.PUBLIC_AFFAIRS.search(own):
        return Why.NO_STATEMENT
    if (
        first.tag in ("VB", "VBD", "VBP")
        and clause.verb != 1
        and clause.words[1].tag not in ("NNP", "NN", "NNS")
    ):
        return Why.NO_STATEMENT
    if any(cues.ACCOUNT.fullmatch(word.text) for word in clause.subject) or own.startswith("@"):
        return Why.ACCOUNT
    return None


def _own_words(text: str, clause: Clause) -> str:
    """The sentence less its names and what it puts in another's mouth, as "Great" is no praise in a name."""
    text = _TITLE_OR_QUOTE.sub("X", text)
    said = cues.ATTRIBUTION.search(text)
    if said and said.start() and not cues.FIRST_PERSON.search(text, 0, said.start()):
        text = text[: said.end()]
    names = set(clause.names)
    if [word.tag for word in clause.words[1:2]] == ["NNP"] and clause.words[0].tag in ("JJ", "MD"):
        names.add(clause.words[0].text)
    return re.sub(r"(?<!@)\b[A-Z][a-z]+\b", lambda word: "X" if word.group() in names else word.group(), text)


def _details(text: str, clause: Clause) -> float:
    figures = len(cues.FIGURE.findall(text))
    return (
        (min(figures, 3) + 3) / 2 * bool(figures)
        + 1.5 * clause.is_past
        + 0.5 * min(len(clause.names), 2)
        + bool(cues.MEASURE.search(text))
        + bool(cues.ATTRIBUTION.search(text))
        + 0.5 * bool(cues.PUBLIC_AFFAIRS.search(text))
    )


def _anchored(text: str, clause: Clause) -> bool:
    """Whether it names its subject, and gives a figure or an event that a search could find."""
    if _NOTE_FORM.search(text) or any(word.tag in (":", "WRB") for word in clause.words[: clause.verb]):
        return False
    if clause.words[0].tag in ("VBG", "VBD", "VBN"):
        return False
    named = any(word.tag == "NNP" for word in clause.subject)
    counted, studied = has_figure(text), cues.RESEARCH.search(text)
    told = counted or clause.is_past or cues.ATTRIBUTION.search(text)
    return bool((named and told) or (cues.YEAR.search(text) and clause.names) or (studied and counted))


def has_figure(text: str) -> bool:
    """Whether it gives a figure outside quotation marks. The time of day is none."""
    return bool(cues.FIGURE.search(_CLOCK.sub("", _TITLE_OR_QUOTE.sub("", text))))
