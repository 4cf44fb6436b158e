"""What one table says of a claim, and whether that is all there is to it."""

import re
from collections.abc import Collection

from oracle.core.worked import Working
from oracle.facts.from_cells import by_place, over_named_cells
from oracle.facts.from_columns import over_the_column
from oracle.facts.outline import keys_of
from oracle.facts.relating import concluded
from oracle.facts.table_claim import TableClaim
from oracle.language.measures import PLACE_HEADING, measure_term

_ASIDE = re.compile(r", (?:an?|the|who|which)\b[^,]*,")


def table_working(reading: TableClaim) -> Working | None:
    """Raises `UnreadableError` where the reading is unsure."""
    if all(PLACE_HEADING.fullmatch(one.column) for one in reading.measures) and not reading.figures:
        return by_place(reading)
    if not reading.measures:
        return None
    if any(a.words == b.words for a, b in zip(reading.measures, reading.measures[1:], strict=False)):
        return None
    found = over_the_column(reading) if reading.needs_every_row else over_named_cells(reading)
    if isinstance(found, Working):
        return found
    first = found[0].operands[0]
    row = next(
        row for row in reading.table.rows if row.passage == first.passage and row.lines[-1][1] >= first.end
    )
    unread = reading.unread - reading.context(row)
    # "Points per game" or "points in 2019" may be another figure altogether.
    if unread and not _are_aside(reading, unread, holds=all(fact.holds for fact in found)):
        return None
    return concluded(found, decides=not unread)


def _are_aside(reading: TableClaim, unread: set[str], *, holds: bool) -> bool:
    """Whether the words that were not understood stand in a part of their own.

    A phrase such as "in the final" may make it another figure, so it cannot stand beside a refutation.
    """
    if any(term[0].isdigit() or term in ("per", "if", "or") for term in unread):
        return False
    read: list[Collection[int]] = [*reading.figure_words, *(one.words for one in reading.sides)]
    read += [one.words for one in reading.measures]
    end = reading.tokens[max((at for words in read for at in words), default=0)].end
    core = _ASIDE.sub(" ", reading.claim[:end])
    tail = re.match(
        r"\W*$|,? (?:and|but)\b|,? (?P<phrase>in|at|for|with|during|on|as)\b", reading.claim[end:]
    )
    is_read = unread.isdisjoint(measure_term(key) for key in keys_of(core))
    return is_read and tail is not None and (holds or not tail["phrase"])
