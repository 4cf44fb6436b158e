"""Why a post has no claim, in words about that post which are fit to publish."""

import re
from enum import Enum

from oracle.core.post import Extraction, PostKind
from oracle.extract import cues
from oracle.language.words import any_of

_EXCERPT_WORDS = 14
_EXCERPT_CHARACTERS = 100
# Nothing that a feed would turn into a link, mention, tag or markup.
_PLAIN_WORD = re.compile(
    r"\(?[$€£]?(?:[^\W_]|[-—–+'’°%，、。？！]|(?<=\w\w)/(?=\w)|(?<=\d)[.,:/](?=\d)"
    r"|(?<=\b[A-Z])\.(?=[A-Z]\b))+[.,;:?!)…']*|&"
)
_RELATION = re.compile(r"\b(?:my|our) ([a-z]+)", re.IGNORECASE)
_UNFIT = any_of(
    r"\w*fuck\w*, \w*shit\w*, bitch\w*, cunts?, assholes?, bastards?, idiots?, morons?, retard\w*, nigg\w+, "
    r"fag\w*, whores?, sluts?, rap(?:e|ed|ist)s?, kill\w*, nazis?, porn\w*, p(?:a)?edo\w*, scum, vermin, "
    r"ignore (?:all|any|your|previous), airdrops?, seed phrase, password, 0x\w+"
)


class Why(Enum):
    """The kind of post, and the reason with a place for the post's own words."""

    QUESTION = PostKind.QUESTION, "{} asks a question, and states nothing that sources could confirm."
    OPINION = PostKind.OPINION, "{} is a matter of opinion, which no evidence could settle."
    PREDICTION = PostKind.OPINION, "{} is about what may happen, so there is no evidence on it yet."
    SELF_REPORT = (
        PostKind.SELF_REPORT,
        "{} is the author's own account, which no public source could confirm.",
    )
    PRIVATE = PostKind.PRIVATE, "{} is about a private person, and only public matters are checked."
    ACCOUNT = PostKind.PRIVATE, "{} is about an account on this feed, which no outside source covers."
    FICTION = PostKind.FICTION, "{} reads as a joke or a story, rather than as a statement of fact."
    SUPPOSITION = PostKind.OTHER, "{} supposes something, rather than stating a fact."
    NOT_ASSERTED = PostKind.OTHER, "{} is quoted or denied here, rather than asserted."
    VAGUE = PostKind.OTHER, "{} gives no public name, date or figure firm enough to look up."
    NO_STATEMENT = PostKind.OTHER, "{} holds no whole statement of fact to check."
    LANGUAGE = PostKind.OTHER, "{} does not seem to be in English, the only language that the rules read."
    TOO_LONG = PostKind.OTHER, "{} is too long to check as one claim."

    @property
    def kind(self) -> PostKind:
        return self.value[0]


def no_claim(why: Why, about: str = "") -> Extraction:
    """`about` is the sentence that shows why. It is left out where repeating it could do harm."""
    subject = f"“{words}”" if why is not Why.PRIVATE and (words := excerpt(about)) else "The post"
    if (
        why is Why.PRIVATE
        and (relation := _RELATION.search(about))
        and cues.ACQUAINTANCE.fullmatch(relation[0])
    ):
        subject = f"The part on the author's {relation[1].lower()}"
    return Extraction(None, why.value[1].format(subject), why.kind)


def excerpt(text: str) -> str:
    """The sentence's first words, with an ellipsis for each that is not plain."""
    if _UNFIT.search(text) or cues.ACQUAINTANCE.search(text) or cues.PERSONAL_DETAIL.search(text):
        return ""
    words = re.sub('["“”]', "'", text).split()
    kept = [word if len(word) <= 30 and _PLAIN_WORD.fullmatch(word) else "…" for word in words]
    shown = kept[:_EXCERPT_WORDS]
    while len(" ".join(shown)) > _EXCERPT_CHARACTERS:
        shown.pop()
    line = re.sub(r"(?: ?…)+", "…", " ".join(shown).rstrip(".,;:") + "…" * (len(shown) < len(kept)))
    return line if any(map(str.isalnum, line)) else ""
