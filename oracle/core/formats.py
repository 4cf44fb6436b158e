"""The record's formats. A record is read, written and audited by the rules of its own."""

from typing import Any

RECORD_FORMAT = 2

Shape = dict[str, "Shape | None"]


def _keys(names: str, **nested: Shape) -> Shape:
    return {**dict.fromkeys(names.split()), **nested}


# Signed records depend on this, so it never changes. A list has the shape of its items.
_FORMAT_1 = _keys(
    "format query_hash judged_at",
    claim=_keys("text date"),
    evidence=_keys(
        "",
        passages=_keys("text url title published retrieved"),
        searches=_keys("provider query results error"),
    ),
    prompt=_keys("system user"),
    rules=_keys("require_quotes min_origins"),
    replies=_keys("judge provider model text error down sent input_tokens output_tokens milliseconds"),
    ballots=_keys(
        "judge answer confidence key_facts invented_quotes explanation unquoted_answer error down",
        quotes=_keys("text passage start end"),
    ),
    verdict=_keys("answer confidence model_count rejected reason"),
)


def in_format(fields: Any, format: int) -> Any:
    """A record's JSON without the keys that came after `format`."""
    return _within(fields, _FORMAT_1) if format == 1 else fields


def _within(value: Any, shape: Shape | None) -> Any:
    if shape is not None and isinstance(value, list):
        return [_within(item, shape) for item in value]
    if shape is not None and isinstance(value, dict):
        return {key: _within(part, shape[key]) for key, part in value.items() if key in shape}
    return value
