"""Masks other people's secrets, which we know only by their shape, in commands and their output."""

import os
import re

from oracle.core.text import storable
from oracle.redaction import protect, redact

_MASK = "[redacted]"
_SHAPES = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]+-----|\Z)"
    r"|\b(?:sk|pk|rk|tvly|xox[a-z]|glpat|pypi|moltbook|gh[pousr]|github_pat|hf|npm|whsec|gsk|xai)[-_]"
    r"(?=[\w-]{0,200}[\dA-Z])[\w-]{16,}"
    r"|\b(?:AKIA|ASIA)[0-9A-Z]{16}\b|\bAIza[\w-]{30,}|\bnsec1\w{50,}|\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"
    r"|(?<!\d)\d{8,12}:[\w-]{34,}|\b(?:0x)?[0-9a-fA-F]{64}\b|(?<=hooks\.slack\.com/)\S+"
    r"|(?m:^[A-Za-z0-9+/]{60,}={0,2}$)"
)
_NAME = (
    r"(?:secret|token|passw(?:or)?d|passphrase|(?<![a-z])pwd|[_-]pass|[_-]key|apikey|credential|mnemonic)s?"
)
_VALUE = r"""(?:\\?"[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s"',;&]+)"""
_LABELLED = re.compile(
    rf"""({_NAME}(?:[_-]?(?:key|id|base))?\\?["']?[ \t]*(?:=(?!=)|:(?!:))[ \t]*|--[\w-]{{0,30}}{_NAME}[ ]"""
    r"""|\b(?:bearer|authorization: (?:basic|token))[ ]|(?:set-)?cookie:[ ]"""
    rf"""|\bcurl\b[^\n]{{0,200}}? -u[ ]){_VALUE}"""
    r"|(://[^\s:/@]{0,200}:)[^\s/]{1,200}(?=@)",
    re.IGNORECASE,
)


def masked(text: str) -> str:
    text = _SHAPES.sub(_MASK, redact(storable(text)))
    return _LABELLED.sub(lambda found: (found[1] or found[2]) + _MASK, text)


def protect_environment() -> None:
    """An agent's commands inherit our variables, so their output may hold these very values."""
    for name, value in os.environ.items():
        is_secret = any(word in name.upper() for word in ("KEY", "TOKEN", "SECRET", "PASSWORD", "NSEC"))
        if is_secret and len(value) >= 12 and not value.startswith("/"):
            protect(value)
