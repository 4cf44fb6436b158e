"""A Markdown message as sentences, and which parts of a sentence assert anything."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from oracle.agents.claims.voices import Voice, is_attributed, voice_after
from oracle.core.text import composed
from oracle.language.negation import NEGATION
from oracle.language.sentences import sentence_spans

_LONGEST_MESSAGE = 100_000
_LONGEST_SENTENCE = 1000
CODE, QUOTED = "\ue000", "\ue001"

_FENCE = re.compile(r"\s*(`{3,}|~{3,})")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+")
_DECORATION = re.compile(r"^[\s#]*(?:\[[xX]\]\s*)?[✅✔✓☑🎉️\s]*|\*\*")
_LINK = re.compile(r"\[([^\]\n]{1,200})\]\([^)\n]{1,500}\)")
_SPAN = re.compile(r"""`[^`]+`|"[^"]*"|“[^“”]*”|~~[^~]+~~|(?<!\w)['‘][^'‘’]{3,}['’](?!\w)""")
_NOT_A_REPORT = re.compile(
    r"(?i)\b(?:next steps?|plan|to-?dos?|to do|remaining|will|going to"
    r"|let me(?! summari[sz]e| recap| create a sum)"
    r"|you (?:can|could|should|may|need)|should|would|expected|criteria|goals?|options?|examples?|make sure"
    r"|ensure|verify that|check that|once|if|until|before|when|steps|suggest\w*|propos\w+|requirements"
    r"|definition of done|says?|said|wrote|commit message|draft|template|recent commits|history|upstream"
    r"|release notes|how it works|looks like this)\b|'ll\b"
)
_LEADS_IN = re.compile(r"(?i):$|\bas follows\W*$")
_NEXT_STEP = re.compile(r"(?i)\b(?:let me|I'll|I will) (?:now )?(?:re-?)?(?:run|check|verify)\b")
_HARD_BREAK = re.compile(r";|\s[-–—]+\s|—|,? but\b|, however\b|, (?=I(?:'ve| have)? (?:\w+ly )?$)")
_ASIDE = re.compile(
    r"(?i)\byou (?:asked|requested|reported|mentioned|wanted|described|found)\b|\bpreviously[ -]failing"
)
_SOFT_BREAK = re.compile(r"(?i), and\b|, so\b|\band (?=all\b|now\b|I\b|the tests\b)|: |\)")
# These govern all that follows them in the clause.
_UNREAL = re.compile(
    r"(?i)^\W*(?:if|once|when(?:ever)?|after(?![^,]*,)|as soon as|assuming|suppose|run|try|please"
    r"|check|verify|confirm)\b"
    r"|'ll\b|'d\b|\b(?:will|would|should|could|might|may|must|shall|let me|let's|going to|needs? to|want\w*"
    r"|plan to|make sure|making sure|ensure|ensuring|to (?:verify|confirm|check|see|get|make|keep)|so that"
    r"|whether|until|unless|hop(?:e|ing|efully)|expect\w*|assum\w+|think|believe|probably|likely|maybe"
    r"|says?|said|claim\w*|told|reported|reports that|according to|mention\w*|you|goal|aim|todo"
    r"|(?:checking|verifying|confirming)|requires?|incorrectly|wrongly|falsely|means|doubt"
    r"|unclear|unsure|uncertain"
    r"|making|getting|only after|as long as|provided|pretend\w*|imagine)\b"
)
_NOT_NOW = re.compile(
    r"(?i)\b(?:unable|without|if|when|once|before|previously|earlier|originally|initially|why)\b"
)
_HEDGE = re.compile(
    r"(?i)\b(?:if|when|unless|except|apart|aside|besides|other than|only|but|though|although|however|mostly"
    r"|almost|nearly|partial\w*|before|earlier|previous\w*|yesterday|last (?:time|week|session)|already"
    r"|individually|isolation|CI|upstream|on (?:main|master|the \w+|my|your|windows|linux"
    r"|macos)|remote|server"
    r"|without (?:my|the|this)|looks? like|seems?|appears?|so far|below|above|in (?:commit|PR|v?\d)|for you"
    r"|(?:(?!100)\d+ ?%|percent|half|most|majority|rest|some|many) of)\b"
)
_TROUBLE = re.compile(
    r"(?i)\b(?:fail(?:s|ed|ing|ures?)?|pre-?existing|unrelated|flak[ey]\w*|couldn't|could not|unable|can't"
    r"|cannot|remaining|still (?:broken|red|errors?|has|have|gets?|throws?|raises?)|errors? remains?|rejected"
    r"|known (?:issue|error)s?|(?:other|new|another|different) errors?|timed out|not installed"
    r"|(?:it|that|which|one) errors|errors (?:here|out)|errored|(?:\w+n't|not) pass\w*|(?:is|are) broken"
    r"|(?:tests?|are|is) red|found [1-9]\d* (?:problem|error|issue)s?|(?:\w+n't |not |un)available)\b|❌"
    r"|\b(?:that|this|which)(?: is|'s) (?:false|untrue|not true|what (?:\S+ ){1,3}(?:says|said|claims))\b"
)
# In "The tests pass - shall I commit?" only the offer is a question.
_OFFER = re.compile(r"(?i)(?:;| [-–] |—) ?(?:should I|shall I|want me|(?:do|would) you (?:want|like))\b")
_NO_TROUBLE = re.compile(
    r"(?i)\b(?:no|0|zero|without(?: any)?|previously|formerly|was|were|no longer)[ -](?:\w+ )?fail\w*"
    r"|\b(?:fix\w*|resolv\w+|address\w+) (?:\S+ ){0,3}?(?:fail\w*|flaky|remaining)(?: \w+ fail\w*)?"
    r"|\bfail\w* (?:\S+ ){0,2}(?:now pass|(?:is|are) (?:now )?(?:fixed|resolved))|\bfail\w*: ?0\b"
    r"|\b(?:no|none of the) tests (?:are )?fail\w*"
    r"|\bfailed (?:login|request|payment|upload|download|connection|transaction|job)s\b"
)


@dataclass(frozen=True, slots=True)
class Sentence:
    """`shape` is `text` with code and quotations blanked out, letter for letter, for rules to match.

    `voice_after_colon` is that of what a colon in it introduces.
    """

    text: str
    shape: str
    voice: Voice
    voice_after_colon: Voice

    def asserts(self, at: int) -> bool:
        """Whether what stands at this place is stated as a fact."""
        is_asked = re.search(r"\?\W*$", self.shape) and not _OFFER.search(self.shape, at)
        if self._voice_at(at) is Voice.OTHER or is_asked:
            return False
        clause = _ASIDE.sub("", _HARD_BREAK.split(self.shape[:at])[-1])
        phrase = _SOFT_BREAK.split(clause)[-1]
        return not (_UNREAL.search(clause) or NEGATION.search(phrase) or _NOT_NOW.search(phrase))

    def hedges(self, at: int) -> bool:
        """Whether what stands at this place is stated with a reserve, or may be another's word."""
        is_borrowed = self._voice_at(at) is not Voice.OWN or is_attributed(self.shape)
        return is_borrowed or bool(_HEDGE.search(self.shape))

    def _voice_at(self, at: int) -> Voice:
        return self.voice_after_colon if 0 <= self.shape.find(": ") < at else self.voice


def admits_failure(sentence: Sentence) -> bool:
    return bool(_TROUBLE.search(_NO_TROUBLE.sub("", sentence.shape)))


def sentences_of(message: str) -> list[Sentence]:
    sentences: list[Sentence] = []
    fence, section, lead = "", Voice.OWN, _Lead()
    for raw in composed(message[:_LONGEST_MESSAGE]).replace("’", "'").splitlines():
        if marks := _FENCE.match(raw):
            fence = marks[1] if not fence else "" if marks[1].startswith(fence) else fence
        item = _ITEM.match(raw)
        is_indented_code = raw.startswith(("    ", "\t")) and not item
        if not raw.strip():
            lead.end_paragraph()
            continue
        if marks or fence or is_indented_code or raw.lstrip().startswith((">", "$ ")):
            lead.prose = Voice.OWN  # This is what the lead introduced.
            continue
        line = _DECORATION.sub("", _LINK.sub(r"\1", raw[item.end() if item else 0 :][:5000])).strip()
        line = " ".join(line.replace("|", " ").split()) if line.startswith("|") else line
        shape = _SPAN.sub(_blank, line)
        is_heading = raw.startswith("#") or (not item and re.fullmatch(r"\*\*[^*]+\*\*:?\s*", raw))
        if is_heading:
            section, lead = Voice.OTHER if _NOT_A_REPORT.search(shape) else voice_after(shape), _Lead()
        is_unticked = line.startswith(("[ ]", "❌", "⬜"))
        voice = Voice.OTHER if is_unticked else max(section, lead.voice_of(shape, is_item=bool(item)))
        of_line = list(_split(line, shape, voice))
        sentences += of_line
        if not item and not is_heading:
            lead.follow(of_line[-1].shape if of_line else "")
    return sentences


@dataclass(slots=True)
class _Lead:
    """What a line that ends in a colon makes of the list items and of the prose under it."""

    items: Voice = Voice.OWN
    prose: Voice = Voice.OWN
    is_used: bool = False

    def follow(self, sentence: str) -> None:
        self.items = Voice.OWN
        if _LEADS_IN.search(sentence):
            self.prose, self.is_used = _voice_after(sentence), False
            self.items = Voice.OTHER if _NOT_A_REPORT.search(sentence) else self.prose

    def voice_of(self, line: str, *, is_item: bool) -> Voice:
        if self.prose is Voice.DOUBTFUL and not self.is_used and line.startswith(("I ", "I'")):
            self.prose = Voice.OWN
        self.is_used = True
        return max(self.items, self.prose) if is_item else self.prose

    def end_paragraph(self) -> None:
        """Nothing shows where a quotation ends, so the paragraph after it is in doubt."""
        if self.is_used:
            self.prose, self.is_used = Voice.DOUBTFUL if self.prose is Voice.OTHER else Voice.OWN, False


def _voice_after(lead: str) -> Voice:
    is_wish = _NOT_A_REPORT.search(lead) and not _NEXT_STEP.search(lead)
    return max(voice_after(lead), Voice.DOUBTFUL if is_wish else Voice.OWN)


def _split(line: str, shape: str, voice: Voice) -> Iterator[Sentence]:
    """Words before a colon govern the rest of their sentence, and cast doubt on the rest of the line."""
    for start, end in sentence_spans(shape):
        if end - start <= _LONGEST_SENTENCE:
            introduced = _voice_after(shape[start:end].rpartition(": ")[0])
            yield Sentence(line[start:end], shape[start:end], voice, max(voice, introduced))
            voice = max(voice, min(introduced, Voice.DOUBTFUL))


def _blank(span: re.Match[str]) -> str:
    text = span[0]
    is_name = text.startswith("`") or re.fullmatch(r".[\w./~-]+\.\w+.", text)
    return (CODE if is_name else QUOTED) * len(text)
