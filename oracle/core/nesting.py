"""JSON from outside, held to a shape that costs no more memory or stack than its size suggests."""

import json
import re
from itertools import islice
from typing import Any

MAX_NESTING = 200
MAX_VALUES = 2_000_000

# Each value in a list or an object comes after one of these marks.
_UP_TO_VALUE = re.compile(r'(?:[^"\[{,]++|"(?:[^"\\]++|\\.?)*+"?)*+(?:[\[{,]|\Z)', re.DOTALL)


class IntricateError(ValueError):
    """The message is a phrase that starts with "over"."""


def load_json(text: str | bytes, *, strict: bool = True, **hooks: Any) -> Any:
    """Like `json.loads`, and raises only `ValueError`."""
    if isinstance(text, bytes):
        text = text.decode(json.detect_encoding(text), "surrogatepass")
    check_values(text)
    try:
        value = json.loads(text, strict=strict, **hooks)
    except RecursionError:
        raise _too_deep() from None
    if text.count("[") + text.count("{") > MAX_NESTING:
        check_nesting(value)
    return value


def load_object(text: str | bytes) -> dict[str, Any]:
    """The JSON object in `text`; empty if it holds anything else."""
    try:
        value = load_json(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def check_values(text: str) -> None:
    """Comes before parsing, where three bytes can become an object of seventy."""
    may_be_over = len(text) > MAX_VALUES and sum(map(text.count, "[{,")) > MAX_VALUES
    if may_be_over and next(islice(_UP_TO_VALUE.finditer(text), MAX_VALUES + 2, None), None):
        raise IntricateError(f"over the limit of {MAX_VALUES:,} values")


def check_nesting(value: object) -> None:
    """The parser's own limit depends on what the process has loaded, and leaves later steps no room."""
    level = [value]
    for _ in range(MAX_NESTING + 1):
        groups = [part for part in level if isinstance(part, dict | list)]
        if not groups:
            return
        level = [part for group in groups for part in (group.values() if isinstance(group, dict) else group)]
    raise _too_deep()


def _too_deep() -> IntricateError:
    return IntricateError(f"over the limit of {MAX_NESTING} levels of nesting")
