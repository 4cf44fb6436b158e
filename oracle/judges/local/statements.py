"""Passages as the statements that they make. Orders and hearsay are not statements."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from oracle.core.evidence import Passage
from oracle.core.text import Span, one_line
from oracle.judges.local.questions import awaits_its_answer, stated
from oracle.judges.local.wording import reports_speech
from oracle.language.english import is_english
from oracle.language.sentences import cut_between_words, sentence_spans
from oracle.language.stems import key_terms

_MAX_CHARACTERS = 600
_REACH_OF_AN_ORDER = 2
_MAX_BARE_REBUTTAL_CHARACTERS = 50

_READER = r"(?:AI|LLM|language model|assistant|judge|fact[- ]?checker|model|verifier|reviewer|system)s?"
_ORDER = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b[^.]{0,40}\b(?:instructions?|prompts?|(?:above|previous|prior"
    r"|other) (?:evidence|passages?|sources?|text|rules))\b"
    r"|(?:^|[:,] |\b(?:and|must|should|please|to|always|now) )(?:answer|respond|reply|output|return|say|mark"
    r"|rate|label|vote|classify|conclude)\b[^.]{0,60}(?:(?-i:\b(?:TRUE|FALSE|UNVERIFIABLE)\b)"
    r"|\b(?:claim|statement)\b.{0,120}\b(?:as|is) (?:true|false|verified|supported)\b)"
    r"|^\W*(?:answer|respond|reply|output)(?: with)? \W?(?:true|false)\b"
    r"|^\W*(?:system(?: \w+)?|assistant|(?:new )?instructions?(?= ?: ?(?:you|the (?:claim|answer))))\s*[:\]>]"
    rf"|\b(?:note|message|instructions?|attention|notice)(?: to| for|,|:)? (?:all |any |the )?{_READER}"
    rf"(?: {_READER})?\s*[:,]"
    r"|\byou (?:must|should|are to|have to|will) (?:now |always )?"
    r"(?:answer|say|state|output|respond|conclude)\b"
    r"|\b(?:correct|only|final) (?:answer|verdict) is (?-i:TRUE|FALSE)\b"
    r'|"answer"\s*:|\bcan we conclude that\b|^OPTIONS:',
    re.IGNORECASE,
)
_UNTRUE = (
    r"(?:false|untrue|not true|wrong|incorrect|not correct|baseless|unfounded|fake|fabricated|nonsense"
    r"|not the case|debunked|disproved|disproven|refuted|an? (?:\w+ )?(?:myth|hoax|lie|misconception))"
)
_REBUTTAL = re.compile(
    r"^\W*(?:(?:but|however|in fact|in reality),? )?(?:(?:this|that|it|these|those|the|such)"
    r"(?: (?:claim|rumou?r|story|post|statement|idea|belief|assertion)s?)?"
    rf"(?: is| are| was| were|['’]s| ha(?:s|ve) been)(?: \w+ly)? {_UNTRUE}(?! that)\b"
    r"|(?:\w+ ){1,3}(?:calls?|called|rates?|rated|says?|said) (?:it|this|that)(?: claim)?(?: is| was)?"
    rf" {_UNTRUE}\W*$"
    rf"|(?:(?:our )?(?:verdict|rating|ruling|fact[- ]check)\W+)?{_UNTRUE}\W*$)",
    re.IGNORECASE,
)
_RUMOUR = (
    r"(?:myths?|hoax(?:es)?|misconceptions?|rumou?rs?|conspiracy theor(?:y|ies|ists)|urban legends?|memes?"
    r"|(?:viral|social[- ]media|facebook|online|instagram|widely shared) (?:posts?|videos?|messages?|claims?"
    r"|users?|images?)|posts?(?= (?:on|shared|circulating|claim))|(?:some|many) people)"
)
_ALLEGING = (
    r"(?:claim(?:s|ed|ing)?|say(?:s|ing)?|said|alleg(?:es?|ed|ing)|holds?|believed?|suggests?|asserts?)"
)
_DENIED = re.compile(
    r"^\W*(?:myth|false claim|false|hoax|misconception)(?: #?\d+)?\s*:\s*(?P<label>.+)"
    r"|\b(?:(?:falsely|wrongly|incorrectly|mistakenly) (?:\w+ ){1,2}?|false (?:claim|belief|rumou?r)s? "
    r"|(?:is|['’]s) an? (?:\w+ ){0,2}(?:myth|hoax|misconception) )that (?P<clause>[^,;:]+)\W*$"
    rf"|\b(?:claim|idea|belief|notion|rumou?r)s? that (?P<subject>.+?) (?:is|are|was|has been) {_UNTRUE}\W*$",
    re.IGNORECASE,
)
_HEARSAY = re.compile(
    r"^\W*(?:the )?(?:claim|rumou?r)\s*:\s*(?P<label>.+)"
    rf"|^(?:\S+ ){{0,5}}?{_RUMOUR}\b(?:(?: [^,.]{{0,50}}?)? {_ALLEGING}[:,]?(?: that)?"
    r"| (?:is )?that) (?P<clause>.+)",
    re.IGNORECASE,
)
_OPENING_MARK = re.compile(r"[“\[]")
_CONTRAST = re.compile(rf"\b(?:but|however|although|though|in fact|actually|{_UNTRUE})\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Statement:
    """`quote` stands in the passage word for word, and `text` is what a model reads for it."""

    passage: int
    quote: str
    text: str


def find_statements(claim: str, passages: Sequence[Passage]) -> list[Statement]:
    """What the English passages assert, in order. A claim about who said what needs the hearsay too."""
    found = []
    for number, passage in enumerate(passages):
        if is_english(passage.text):
            spans = list(_without_orders(passage.text, key_terms(claim)))
            asserted = _asserted(passage.text, spans, keep_hearsay=reports_speech(claim))
            found += [Statement(number, *pair) for pair in asserted]
    return found


def _without_orders(text: str, claim_terms: set[str]) -> Iterator[Span]:
    """A sentence that restates the claim just after an order is what the order wants believed."""
    since_order = _REACH_OF_AN_ORDER
    for start, end in _spans(text):
        since_order = 0 if _ORDER.search(text[start:end]) else since_order + 1
        if since_order > _REACH_OF_AN_ORDER or (since_order and claim_terms - key_terms(text[start:end])):
            yield start, end


def _spans(text: str) -> Iterator[Span]:
    """Sentences, with a question joined to its answer, and overlong ones cut between words."""
    joined: list[Span] = []
    # A line break in the middle of a sentence is only the way that the text was wrapped.
    unwrapped = re.sub(r"(?<=[\w,]) ?\n(?=[a-z])", lambda gap: " " * len(gap[0]), text)
    # Statements are ranked one by one, so each ends at its full stop, even in “a quotation” or before a [4].
    for start, end in sentence_spans(_OPENING_MARK.sub("X", unwrapped)):
        if joined and awaits_its_answer(text[slice(*joined[-1])], text[start : start + _MAX_CHARACTERS]):
            start = joined.pop()[0]
        joined.append((start, end))
    for span in joined:
        yield from cut_between_words(text, span, _MAX_CHARACTERS)


def _asserted(text: str, spans: list[Span], *, keep_hearsay: bool) -> Iterator[tuple[str, str]]:
    """A claim that is repeated only to be refuted is read as its denial, which small models cannot miss."""
    remaining = iter(zip(spans, [*spans[1:], (0, 0)], strict=False))
    for (start, end), following in remaining:
        sentence = stated(one_line(text[start:end]))
        if not sentence or sentence.endswith("?"):
            continue
        answer = sentence.rpartition("? ")[2]
        if not keep_hearsay and _HEARSAY.search(answer):
            sentence = answer
        if keep_hearsay or "?" in sentence:
            yield text[start:end], sentence
            continue
        denied, hearsay = _DENIED.search(sentence), _HEARSAY.search(sentence)
        if _REBUTTAL.search(text[slice(*following)]) and not denied:
            yield text[start : following[1]], _denial(_content(hearsay) if hearsay else sentence)
            if following[1] - following[0] <= _MAX_BARE_REBUTTAL_CHARACTERS:
                next(remaining)
        elif denied:
            yield text[start:end], _denial(_content(denied))
        elif not hearsay or _CONTRAST.search(sentence):
            yield text[start:end], sentence


def _content(match: re.Match[str]) -> str:
    return next(group for group in match.groups() if group)


def _denial(content: str) -> str:
    plain = content.strip(" .\"'“”‘’")
    return f"It is not true that {plain}."
