"""A claim read against one table: its sides, its measures, and what it says of them."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from oracle.core.evidence import Passage
from oracle.core.worked import Operand, Operation, WorkedFact
from oracle.facts.arithmetic import UnreadableError, work
from oracle.facts.claimed import claimed_time
from oracle.facts.naming import (
    NamedColumn,
    NamedRows,
    heading_terms,
    implied_columns,
    named_columns,
    named_rows,
)
from oracle.facts.outline import keys_of, outline, stated_figures, tokens_of, words_in
from oracle.facts.relating import ranks, stated
from oracle.facts.tables import Row, Table
from oracle.language.figures import Figure
from oracle.language.measures import LOWER_IS_BETTER, PLACE_HEADING, implied_measures, measure_term
from oracle.language.moments import moments_in

_BY_MERIT = "ahead|behind|leads?|led|leading|leader|tops?|topped|bottom|last"
_BY_MERIT += "|beats?|beaten|trail\\w*|first|ranks?|ranked"
_IDLE_HEADING = re.compile(
    r"(?:in |the )?(?:total|played|average|difference|rank\w*|\w+est|score\w*|number|place)(?: of)?"
)
_AGE_WORDS = "older|oldest|younger|youngest|newer|newest"


class TableClaim:
    """A claim, read against one table.

    `sides` are the names that it compares, and `filters` the other names, which narrow the rows down.
    """

    def __init__(self, claim: str, table: Table, passages: Sequence[Passage]) -> None:
        self.claim, self.table, self._passages = claim, table, passages
        self.tokens = tokens = tokens_of(claim)
        figures = stated_figures(claim)
        self.named = named_rows(claim, tokens, figures, table)
        taken = {at for named in self.named for at in named.words}
        self.sides, self.filters = self._sides()
        columns = named_columns(tokens, taken, table)
        self.measures = self._measures(columns, len(figures))
        # The year in "Revenue 2023" is no figure of the claim's, but "1209 minutes" is one, unit and all.
        in_headings = {at for one in self.measures for at in one.words if tokens[at].key[0].isdigit()}
        spans = {figure: words_in(tokens, figure.start, figure.end) for figure in figures}
        self.figures = [figure for figure, words in spans.items() if not set(words) & (taken | in_headings)]
        self.figure_words = [spans[figure] for figure in self.figures]
        first = next(iter(table.columns))
        is_a_rate = any("per" in keys_of(one.column) for one in self.measures)
        by_columns = len(self.measures) > 1 and len(self.sides) < 2
        self.said = outline(
            tokens,
            [
                *((named.words, "" if by_columns else "R") for named in self.sides),
                *((named.words, "") for named in self.filters),
                *(
                    ([at], "")
                    for at, token in enumerate(tokens)
                    if is_a_rate and token.key.startswith("averag")
                ),
                *((words, "N") for words in self.figure_words),
                *((words, "R" if by_columns else "C") for words in self._own_words()),
                *(
                    (one.words, "")
                    for one in columns
                    if self._is_label(one) or one in self.measures or one.column == first
                ),
            ],
        )
        self.unread = self._unread()

    def _sides(self) -> tuple[list[NamedRows], list[NamedRows]]:
        by_column: dict[str, list[NamedRows]] = {}
        for named in self.named:
            if not any(named.rows == other.rows for other in by_column.get(named.column, ())):
                by_column.setdefault(named.column, []).append(named)
        sides = max(by_column.values(), key=lambda group: (len(group), -len(group[0].rows)), default=[])
        # In "Of A and B, B has more", the claim is about the one that it names again.
        if " than " not in self.claim:
            sides.sort(key=lambda side: -sum(side.rows == named.rows for named in self.named))
        return sides, [named for named in self.named if named not in sides]

    def _is_label(self, one: NamedColumn) -> bool:
        return self.table.kinds[one.column] == "text" or any(
            one.column == named.column for named in self.named
        )

    def _measures(self, columns: list[NamedColumn], figure_count: int) -> list[NamedColumn]:
        measures = [one for one in columns if not self._is_label(one)]
        if len(measures) > max(1, figure_count):
            # "In total" and "played" are seldom a column, and "won six games" is about wins.
            plain = [one for one in measures if not _IDLE_HEADING.fullmatch(" ".join(self._keys(one)))]
            headings = {term for one in plain for term in heading_terms(one.column)} - {"play"}
            kept = [
                one for one in plain if not any(implied_measures(key) & headings for key in self._keys(one))
            ]
            measures = kept or measures
            # In "Hale's orders have a total amount of 350", the orders are the rows.
            if len(measures) > 1 == figure_count and len(self.sides) == 1 and " than " not in self.claim:
                measures = [one for one in measures if one.column != next(iter(self.table.columns))]
        if not measures:
            measures = [one for one in implied_columns(self.tokens, self.table) if not self._is_label(one)]
            totals = [one for one in measures if one.column.lower() == "total"]
            return measures if len(measures) == 1 else totals
        return measures

    def _keys(self, one: NamedColumn) -> list[str]:
        return [self.tokens[at].key for at in sorted(one.words)]

    def _own_words(self) -> list[frozenset[int]]:
        """The words that tell each measure from the others, as the years do in "Revenue 2023"."""
        return [
            one.words.difference(*(other.words for other in self.measures if other is not one))
            for one in self.measures
        ]

    def _unread(self) -> set[str]:
        headings = {term for one in self.measures for term in heading_terms(one.column)}
        words = (word for word in self.said.unread if not implied_measures(word) & headings)
        return set(map(measure_term, words)) - headings

    def context(self, row: Row) -> set[str]:
        passage = self._passages[row.passage]
        file_name = (
            "" if passage.is_public else unquote(passage.url or "").rpartition("/")[2].replace("_", " ")
        )
        return set(map(measure_term, keys_of(" ".join([*row.titles, passage.title or "", file_name]))))

    def pool(self, filters: Sequence[NamedRows]) -> list[int]:
        """The rows that the other names leave, and the claim's words that stand in some rows' titles."""
        numbers = set(range(len(self.table.rows)))
        for column in {named.column for named in filters}:
            numbers &= {number for named in filters if named.column == column for number in named.rows}
        if not self.unread:
            return sorted(numbers)
        rows = self.table.rows
        samples = {(rows[number].passage, rows[number].titles): rows[number] for number in numbers}
        held = {key: self.context(row) & self.unread for key, row in samples.items()}
        most = max(held.values(), key=len, default=set())
        return sorted(number for number in numbers if held[rows[number].passage, rows[number].titles] == most)

    @property
    def needs_every_row(self) -> bool:
        whole = (
            ranks(self.said) or self.said.has("share") or (self.said.has("sum", "mean") and not self.sides)
        )
        return whole and len(self.measures) == 1

    def operand(self, number: int, column: str, subject: str = "") -> Operand:
        row, text = self.table.rows[number], self._passages[self.table.rows[number].passage].text
        start, end = next((line for line in row.lines if f"{column}: " in text[slice(*line)]), row.lines[0])
        subject = subject or row.value(self.sides[0].column if self.sides else self.table.label)
        is_time = self.table.kinds[column] == "times"
        return Operand(subject, column, row.value(column), row.passage, start, end, is_time)

    def rows_of_sides(self) -> list[list[int]]:
        others = [named for named in self.filters if named.column != self.sides[0].column]
        paired = [named for named in others if sum(named.column == other.column for other in others) > 1]
        if paired and len(paired) != len(self.sides):
            raise UnreadableError("the names do not pair")
        found = []
        for at, side in enumerate(self.sides):
            filters = [named for named in others if named not in paired] + paired[at : at + 1]
            # In "A of Fiji has more than B", Fiji says nothing of B.
            if len(side.rows) == 1:
                filters = [one for one in filters if self._is_about(one, side)]
            found.append(self.pool([side, *filters]) if len(side.rows) > 1 or filters else list(side.rows))
        return found

    def _is_about(self, named: NamedRows, side: NamedRows) -> bool:
        nearest = min(self.sides, key=lambda other: abs(other.words.start - named.words.start))
        return nearest is side or self.table.kinds[named.column] == "times"

    def value_fact(self, cell: Operand, figure: Figure) -> WorkedFact:
        if not cell.is_time:
            return stated(Operation.VALUE, [cell], figure)
        if (year := next(moments_in(figure.amount), None)) is None:
            raise UnreadableError("the figure is no year")
        return work(Operation.VALUE, [cell], claimed_time(year, figure.hedge, cell))

    def direction(self, cell: Operand, direction: int) -> int:
        """An older town has the lower year, and a higher rank the lower number."""
        is_merit = self.said.says(_BY_MERIT) and not self.said.says(
            "more|fewer|less|most|fewest|least|\\w+est"
        )
        if PLACE_HEADING.search(cell.measure) or (is_merit and LOWER_IS_BETTER.search(cell.measure)):
            raise UnreadableError("a lower number may be the better one")
        if cell.is_time and self.said.says("first|last|faster|slower|longer|longest|shorter|shortest"):
            if not self.said.says("first|last") or self.said.has("more", "less") or self.said.says("\\w+est"):
                raise UnreadableError("these may be lengths of time")
            return -direction
        return -direction if cell.is_time and self.said.says(_AGE_WORDS) else direction
