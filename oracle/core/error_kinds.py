"""What the public may know of a judge's or a search's error. Its text can name hosts and accounts."""

import re
from enum import StrEnum


class ErrorKind(StrEnum):
    """Records hold these words, so they never change."""

    KEY = "the key was not accepted"
    QUOTA = "the quota or credit is used up"
    RATE_LIMIT = "the rate of requests is limited"
    NO_MODEL = "the model is not available"
    TOO_LONG = "the prompt is too long for the model"
    TIMEOUT = "the request timed out"
    UNREACHABLE = "the service could not be reached"
    FAILING = "the service is failing"
    REJECTED = "the service rejected the request"
    REFUSED = "the model refused to answer"
    CUT_OFF = "the reply was cut off at the token limit"
    GARBLED = "the reply could not be read"
    OTHER = "it failed"


_SIGNS = {
    ErrorKind.GARBLED: r"^the (?:reply(?! was cut off)|answer|confidence|model gave no)",
    ErrorKind.CUT_OFF: r"^the reply was cut off",
    ErrorKind.REFUSED: r"refused (?:to answer|the text)",
    ErrorKind.TOO_LONG: r"longer context",
    ErrorKind.KEY: r"wants a key|(?:rejected|refused) the (?:API )?key",
    ErrorKind.QUOTA: r"used up|(?:is|are) spent",
    ErrorKind.RATE_LIMIT: r"limits the rate|is limiting",
    ErrorKind.NO_MODEL: r"has no model",
    ErrorKind.TIMEOUT: r"timed out|in [\d.]+ seconds|is not answering",
    ErrorKind.UNREACHABLE: r"^Cannot (?:reach|read|put)",
    ErrorKind.FAILING: r"is failing|broke off|did not answer|other than results|reported the error",
    ErrorKind.REJECTED: r"rejected the request|answered HTTP|refuse[sd]",
}
_SERVERS_WORDS = re.compile(r"\(.*\)")


def error_kind(error: str) -> ErrorKind:
    """The kind of any error in a record, of any format. A kind's own words give that kind."""
    if error in tuple(ErrorKind):
        return ErrorKind(error)
    ours = _SERVERS_WORDS.sub("", error[:1000])
    return next((kind for kind, sign in _SIGNS.items() if re.search(sign, ours)), ErrorKind.OTHER)
