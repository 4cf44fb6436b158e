"""Posts that ask for a check in so many words."""

import re
from collections.abc import Sequence

from oracle.extract.lists import steps_in
from oracle.extract.prose import Sentence

_ADDRESS = r"(?:(?:hey|hi|hello|ok)\b,? )?(?:@[\w.-]+[,:]? ?){0,5}"
_POLITE = r"(?:(?:can|could|would|will) (?:you|someone|anyone) )?(?:please |pls )?"
_THIS = (
    r"(?: (?:this|that|it|the following)(?: claim| statement| one)?| claim| request)?"
    r"(?: for me)?(?:,? please)?"
)
_CHECK = r"(?:verify(?: ?me)?|fact[- ]?check)"
_REQUEST = re.compile(
    rf"{_ADDRESS}(?:"
    rf"{_POLITE}(?:{_CHECK}|check(?= this claim)){_THIS}(?: ?: ?| [–—-] |[.?!]*$)"
    rf"|{_POLITE}{_CHECK} (?:the claim )?(?:that|whether|if) "
    rf"|(?:[!/]{_CHECK}|\[{_CHECK}\]):? ?"
    r"|is it (?:really |actually )?(?:true|correct|a fact)(?: that |[,:] )"
    r"|(?:is (?:this|that|it) (?:really )?true|true or false)(?: ?[:,–—-] ?|[?.!]*$)"
    r")"
    rf"|(?:(?:hey|hi) )?@verify[\w.-]*[,:]? (?:please )?(?:(?:{_CHECK}|check)(?: that| if| whether)? )",
    re.IGNORECASE,
)
_ORDER = re.compile(r"verify(?: (?:it|this|that|whether|if))?\W*", re.IGNORECASE)
_AFTERTHOUGHT = re.compile(r"[,;:–—-] ?(?:true or false|is (?:this|that|it) true)\?*$", re.IGNORECASE)
_MENTIONS = re.compile(r"^(?:(?:hey |hi )?@verify[\w.-]*[,:]?(?: |$))|(?: @[\w.-]+){1,5}$", re.IGNORECASE)
# Whoever asks for a check wants to know if the thing is so, not if their friend said it.
_HEARSAY = re.compile(
    r"^(?:I(?:['’]ve)? (?:just )?(?:heard|read|was told)|(?:my \w+|someone|somebody) "
    r"(?:says|said|claims|told me))(?: that)? ",
    re.IGNORECASE,
)
_OPEN_QUESTION = re.compile(r"(?:[Ww](?:ho|hat|here|hich|hy)|[Hh]ow) ")
_QUOTED = re.compile(r"""["“']([^"“”]+?)["”']?[.?!]*""")


def requested(sentences: Sequence[Sentence]) -> list[str] | None:
    """What the post asks to have checked; None if it asks for no check.

    That is the statement which follows the request, or else all the others: "X. Is this true?"
    """
    pointed, steps = None, _steps(sentences)
    for at, sentence in enumerate(sentences):
        if request := _REQUEST.match(sentence.text):
            if _ORDER.fullmatch(request[0]) and sentence in steps:
                continue
            text = sentence.text[request.end() :]
            while again := _REQUEST.match(text):
                text = text[again.end() :]
            if text:
                return [_bare(text)]
            if pointed is None:
                others = [*sentences[at + 1 :], *reversed(sentences[:at])]
                pointed = [
                    _bare(other.text) if other.quoted else _HEARSAY.sub("", without_address(other.text))
                    for other in others
                ]
        elif _AFTERTHOUGHT.search(sentence.text):
            return [_bare(_AFTERTHOUGHT.sub("", sentence.text))]
    return pointed


def spells_out(sentences: Sequence[Sentence]) -> bool:
    """Whether a request gives its statement there and then, as "Is this true?" does not."""
    return any(requested([sentence]) for sentence in sentences)


def without_address(text: str) -> str:
    """Drop the mention that calls on us, and those that trail the sentence."""
    return _MENTIONS.sub("", text)


def _steps(sentences: Sequence[Sentence]) -> set[Sentence]:
    """A bare "Verify" among the other lines of a list tells the reader what to do, and asks us nothing."""
    listed = [sentence for sentence in sentences if sentence.fragment]
    mixed = {sentence.lead for sentence in listed if not _REQUEST.match(sentence.text)}
    return steps_in(sentences) | {sentence for sentence in listed if sentence.lead in mixed}


def _bare(text: str) -> str:
    text = _HEARSAY.sub("", without_address(text))
    quoted = _QUOTED.fullmatch(text)
    return text if _OPEN_QUESTION.match(text) else (quoted[1] if quoted else text).rstrip("? ")
