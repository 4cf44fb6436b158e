"""A Markdown message as sentences, and which parts of a sentence assert anything."""

import re
import unicodedata
from dataclasses import dataclass

_LONGEST_MESSAGE = 100_000
_LONGEST_SENTENCE = 1000
CODE, QUOTED = "\ue000", "\ue001"

_FENCE = re.compile(r"\s*(`{3,}|~{3,})")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+")
_DECORATION = re.compile(r"^[\s#]*(?:\[[xX]\]\s*)?[✅✔✓☑🎉️\s]*|\*\*")
_LINK = re.compile(r"\[([^\]\n]{1,200})\]\([^)\n]{1,500}\)")
_SPAN = re.compile(r"""`[^`]+`|"[^"]*"|“[^”]*”|~~[^~]+~~|(?<!\w)['‘][^'’]{3,}['’](?!\w)""")
_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?]+[)*]*(?=\s)|[。！？]")
_NOT_A_REPORT = re.compile(
    r"(?i)\b(?:next steps?|plan|to-?dos?|to do|remaining|will|going to"
    r"|let me(?! summari[sz]e| recap| create a sum)"
    r"|you (?:can|could|should|may|need)|should|would|expected|criteria|goals?|options?|examples?|make sure"
    r"|ensure|verify that|check that|once|if|until|before|when|steps|suggest\w*|propos\w+|requirements"
    r"|definition of done|says?|said|wrote|commit message|draft|template|recent commits|history|upstream"
    r"|release notes|how it works|looks like this)\b|'ll\b"
)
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
_DENIED = re.compile(
    r"(?i)n't\b|\b(?:not|no|never|none|neither|nor|cannot|unable|without|if|when|once|before|previously"
    r"|earlier|originally|initially|why)\b"
)
_HEDGE = re.compile(
    r"(?i)\b(?:if|when|unless|except|apart|aside|besides|other than|only|but|though|although|however|mostly"
    r"|almost|nearly|partial\w*|before|earlier|previous\w*|yesterday|last (?:time|week|session)|already"
    r"|individually|isolation|CI|upstream|on (?:main|master|the \w+|my|your|windows|linux"
    r"|macos)|remote|server"
    r"|without (?:my|the|this)|looks? like|seems?|appears?|so far|below|above|in (?:commit|PR|v?\d)|for you"
    r"|(?:\d+ ?%|percent|half|most|majority|rest|some|many) of)\b"
)
_TROUBLE = re.compile(
    r"(?i)\b(?:fail(?:s|ed|ing|ures?)?|pre-?existing|unrelated|flak[ey]\w*|couldn't|could not|unable|can't"
    r"|cannot|remaining|still (?:broken|red|errors?|has|have|gets?|throws?|raises?)|errors? remains?|rejected"
    r"|known (?:issue|error)s?|(?:other|new|another|different) errors?|timed out|not installed"
    r"|(?:it|that|which|one) errors|errors (?:here|out)|errored|(?:\w+n't|not) pass\w*|(?:is|are) broken"
    r"|(?:tests?|are|is) red|found [1-9]\d* (?:problem|error|issue)s?|(?:\w+n't |not |un)available)\b|❌"
)
# In "The tests pass - shall I commit?" only the offer is a question.
_OFFER = re.compile(r"(?i)(?:;| [-–] |—) ?(?:should I|shall I|want me|(?:do|would) you (?:want|like))\b")
_NO_TROUBLE = re.compile(
    r"(?i)\b(?:no|0|zero|without(?: any)?|previously|formerly|was|were|no longer)[ -](?:\w+ )?fail\w*"
    r"|\b(?:fix\w*|resolv\w+|address\w+) (?:\S+ ){0,3}?(?:fail\w*|flaky|remaining)(?: \w+ fail\w*)?"
    r"|\bfail\w* (?:\S+ ){0,2}(?:now pass|(?:is|are) (?:now )?(?:fixed|resolved))|\bfail\w*: ?0\b"
    r"|\bfailed (?:login|request|payment|upload|download|connection|transaction|job)s\b"
)


@dataclass(frozen=True, slots=True)
class Sentence:
    """`shape` is `text` with code and quotations blanked out, letter for letter, for rules to match."""

    text: str
    shape: str
    reports: bool = True

    def asserts(self, at: int) -> bool:
        """Whether what stands at this place is stated as a fact."""
        is_asked = re.search(r"\?\W*$", self.shape) and not _OFFER.search(self.shape, at)
        if not self.reports or is_asked:
            return False
        clause = _ASIDE.sub("", _HARD_BREAK.split(self.shape[:at])[-1])
        return not _UNREAL.search(clause) and not _DENIED.search(_SOFT_BREAK.split(clause)[-1])

    @property
    def is_hedged(self) -> bool:
        return bool(_HEDGE.search(self.shape))


def admits_failure(sentence: Sentence) -> bool:
    return bool(_TROUBLE.search(_NO_TROUBLE.sub("", sentence.shape)))


def sentences_of(message: str) -> list[Sentence]:
    sentences: list[Sentence] = []
    fence = ""
    heading_reports = lead_reports = True
    for raw in unicodedata.normalize("NFC", message[:_LONGEST_MESSAGE]).replace("’", "'").splitlines():
        if marks := _FENCE.match(raw):
            fence = marks[1] if not fence else "" if marks[1].startswith(fence) else fence
            continue
        item = _ITEM.match(raw)
        is_indented_code = raw.startswith(("    ", "\t")) and not item
        if fence or is_indented_code or not raw.strip() or raw.lstrip().startswith((">", "$ ")):
            continue
        line = _DECORATION.sub("", _LINK.sub(r"\1", raw[item.end() if item else 0 :][:5000])).strip()
        line = " ".join(line.replace("|", " ").split()) if line.startswith("|") else line
        shape = _SPAN.sub(_blank, line)
        is_heading = raw.startswith("#") or (
            not item and re.fullmatch(r"\*\*[^*]+\*\*:?\s*", raw) is not None
        )
        if is_heading:
            heading_reports, lead_reports = not _NOT_A_REPORT.search(shape), True
        reports = heading_reports and (lead_reports or not item) and not line.startswith(("[ ]", "❌", "⬜"))
        starts = [0, *(end.end() for end in _END.finditer(shape))]
        for start, end in zip(starts, [*starts[1:], len(line)], strict=True):
            start += len(line[start:end]) - len(line[start:end].lstrip())
            if 0 < end - start <= _LONGEST_SENTENCE:
                sentences.append(Sentence(line[start:end], shape[start:end], reports))
        if not item and not is_heading:
            lead_reports = not (shape.endswith(":") and _NOT_A_REPORT.search(shape[starts[-1] :]))
    return sentences


def _blank(span: re.Match[str]) -> str:
    text = span[0]
    is_name = text.startswith("`") or re.fullmatch(r".[\w./~-]+\.\w+.", text)
    return (CODE if is_name else QUOTED) * len(text)
