"""The words with which an author asks us to stop answering them, or to start again."""

import re
from enum import Enum, auto

_POLITE = frozenset(["please", "pls", "plz", "kindly", "just", "hey", "hi", "bot", "thanks", "ok", "now"])
_ANSWER = r"(?:reply|answer|respond|comment|tagg?|(?:fact ?)?check|replies)(?:ing|s)?"
_TO_ME = r"(?: (?:to|on|under))?(?: (?:me|(?:any of )?my \w+))?(?: (?:again|any ?more))?"
# A whole sentence must be the wish, so that "Stop signs are red" and "don't stop" are none.
_STOP = re.compile(
    r"(?:(?:can|could|will|would) you )?(?:stop(?: it| this| that)?|unsubscribe(?: me)?|opt ?(?:me )?out"
    rf"|leave me alone|go away|(?:stop|quit|don ?t(?: ever)?|do not|never|no more) {_ANSWER}{_TO_ME})"
    rf"|i (?:opt out|(?:don ?t|do not) want (?:you to {_ANSWER}{_TO_ME}|your (?:replies|answers|comments)))"
)
_START = re.compile(
    rf"(?:start|resume)(?: {_ANSWER}{_TO_ME}| again)?|opt (?:me )?(?:back )?in"
    rf"|you (?:can|may) {_ANSWER}{_TO_ME}"
)
_MAX_CHARACTERS = 500


class Wish(Enum):
    STOP = auto()
    START = auto()


def wish_in(text: str) -> Wish | None:
    """`text` speaks to us, with our name taken out. A long post that says "Stop." somewhere is about more."""
    if len(text) > _MAX_CHARACTERS:
        return None
    parts = (re.findall(r"[^\W_]+", part) for part in re.split(r"[.!?;\n]", text.lower()))
    said = [line for part in parts if (line := " ".join(word for word in part if word not in _POLITE))]
    said = [line.removesuffix("thank you").strip() for line in said if line != "thank you"]
    if any(map(_STOP.fullmatch, said)):
        return Wish.STOP
    return Wish.START if said and all(map(_START.fullmatch, said)) else None
