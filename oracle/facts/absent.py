"""The side of a comparison that the evidence never mentions."""

import re
from collections.abc import Sequence

from oracle.core.evidence import Passage
from oracle.facts.outline import keys_of, names_in, outline, stated_figures, text_of, tokens_of, words_in
from oracle.facts.relating import compares
from oracle.language.comparisons import Comparison
from oracle.language.measures import NAME_SUFFIXES
from oracle.language.moments import moments_in
from oracle.language.table_rows import parse_row

_FAMILY_LETTERS = 4
# A name after one of these says where or when, unless both sides stand so.
_SETTING = re.compile(r"\b(?:in|at|during) (?:the )?$")


def absent_side(claim: str, passages: Sequence[Passage], *, names_a_column: bool) -> str | None:
    """Where the claim names a table's column, its subject counts as a side even with nothing to compare."""
    tokens = tokens_of(claim)
    spans = [(one.start, one.end) for one in stated_figures(claim)] + [
        (m.start, m.end) for m in moments_in(claim)
    ]
    figures = [words_in(tokens, *span) for span in spans]
    names = [
        name for name in names_in(claim, tokens) if not any(set(name) <= set(words) for words in figures)
    ]
    # A capital is no sign of a name at the start, but "Gadget has" is about a row all the same.
    if names_a_column and not names and tokens[1:] and tokens[1].key in ("has", "had", "s"):
        names = (
            [range(1)]
            if Comparison.of(tokens[0].key).unread and not tokens[0].key.endswith(("one", "body"))
            else []
        )
    said = outline(tokens, [*((name, "R") for name in names), *((words, "N") for words in figures)])
    if names_a_column:
        names = [
            name for name in names if not _SETTING.search(claim[: tokens[name.start].start].lower())
        ] or names
        sides = names if compares(said) or said.has("sum") else names[:2] if ":" in claim else names[:1]
    elif len(names) == 2 and said.has_two_sides:
        sides = names
    else:
        return None
    absent = [name for name in sides if not _is_mentioned(text_of(claim, tokens, name), passages)]
    return text_of(claim, tokens, absent[0]) if absent else None


def _is_mentioned(name: str, passages: Sequence[Passage]) -> bool:
    """In prose one of its words will do, as "Biden" does for "Joe Biden". A row must have them all."""
    keys = set(keys_of(name)) - NAME_SUFFIXES
    initials = "".join(word[0] for word in name.split())
    if not keys or (name.replace(".", "").isupper() and len(keys) == 1 and name.replace(".", "").isalpha()):
        return True
    stems = re.compile(rf"\b(?:{'|'.join(re.escape(key[:_FAMILY_LETTERS]) for key in keys)})")
    for passage in passages:
        if len(initials) > 1 and re.search(
            r"\b" + r"\.?".join(map(re.escape, initials)) + r"\b|\bUSA\b" * (initials == "US"), passage.text
        ):
            return True
        for line in [passage.title or "", *passage.text.splitlines()]:
            plain = line.lower() if line.isascii() else " ".join(keys_of(line))
            if stems.search(plain) and (parse_row(line) is None or keys <= set(keys_of(line))):
                return True
    return False
