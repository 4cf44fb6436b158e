"""Worked facts from the rows and columns of a table that a claim names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import unquote

from oracle.core.evidence import Passage
from oracle.core.worked import Claimed, Operand, Operation, WorkedFact, Working
from oracle.facts.arithmetic import UnreadableError, figure_of, time_of, work
from oracle.facts.claimed import NO_LESS, claimed_by, claimed_time
from oracle.facts.naming import (
    NamedColumn,
    NamedRows,
    heading_terms,
    implied_columns,
    named_columns,
    named_rows,
)
from oracle.facts.outline import keys_of, outline, stated_figures, tokens_of, words_in
from oracle.facts.relating import compares, concluded, missing, ranks, relate, stated
from oracle.facts.tables import Row, Table
from oracle.language.figures import Figure
from oracle.language.measures import LOWER_IS_BETTER, PLACE_HEADING, implied_measures, measure_term
from oracle.language.moments import moments_in
from oracle.language.units import PERCENT

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_BY_MERIT = "ahead|behind|leads?|led|leading|leader|tops?|topped|bottom|last"
_BY_MERIT += "|beats?|beaten|trail\\w*|first|ranks?|ranked"
_IDLE_HEADING = re.compile(
    r"(?:in |the )?(?:total|played|average|difference|rank\w*|\w+est|score\w*|number|place)(?: of)?"
)
_ASIDE = re.compile(r", (?:an?|the|who|which)\b[^,]*,")
_AGE_WORDS = "older|oldest|younger|youngest|newer|newest"


class TableClaim:
    """A claim, read against one table.

    `sides` are the names that it compares, and `filters` the other names, which narrow the rows down.
    """

    def __init__(self, claim: str, table: Table, passages: Sequence[Passage]) -> None:
        self.claim, self.table, self._passages = claim, table, passages
        self._tokens = tokens = tokens_of(claim)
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
        self._figure_words = [spans[figure] for figure in self.figures]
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
                *((words, "N") for words in self._figure_words),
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
            measures = [one for one in implied_columns(self._tokens, self.table) if not self._is_label(one)]
            totals = [one for one in measures if one.column.lower() == "total"]
            return measures if len(measures) == 1 else totals
        return measures

    def _keys(self, one: NamedColumn) -> list[str]:
        return [self._tokens[at].key for at in sorted(one.words)]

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

    def _context(self, row: Row) -> set[str]:
        passage = self._passages[row.passage]
        file_name = (
            "" if passage.is_public else unquote(passage.url or "").rpartition("/")[2].replace("_", " ")
        )
        return set(map(measure_term, keys_of(" ".join([*row.titles, passage.title or "", file_name]))))

    def _pool(self, filters: Sequence[NamedRows]) -> list[int]:
        """The rows that the other names leave, and the claim's words that stand in some rows' titles."""
        numbers = set(range(len(self.table.rows)))
        for column in {named.column for named in filters}:
            numbers &= {number for named in filters if named.column == column for number in named.rows}
        if not self.unread:
            return sorted(numbers)
        rows = self.table.rows
        samples = {(rows[number].passage, rows[number].titles): rows[number] for number in numbers}
        held = {key: self._context(row) & self.unread for key, row in samples.items()}
        most = max(held.values(), key=len, default=set())
        return sorted(number for number in numbers if held[rows[number].passage, rows[number].titles] == most)

    @property
    def needs_every_row(self) -> bool:
        whole = (
            ranks(self.said) or self.said.has("share") or (self.said.has("sum", "mean") and not self.sides)
        )
        return whole and len(self.measures) == 1

    def working(self) -> Working | None:
        """Raises `UnreadableError` where the reading is unsure."""
        if all(PLACE_HEADING.fullmatch(one.column) for one in self.measures) and not self.figures:
            return self._by_place()
        if not self.measures:
            return None
        if any(a.words == b.words for a, b in zip(self.measures, self.measures[1:], strict=False)):
            return None
        found = self._over_the_column() if self.needs_every_row else self._over_named_cells()
        if isinstance(found, Working):
            return found
        first = found[0].operands[0]
        row = next(
            row for row in self.table.rows if row.passage == first.passage and row.lines[-1][1] >= first.end
        )
        unread = self.unread - self._context(row)
        # "Points per game" or "points in 2019" may be another figure altogether.
        if unread and not self._are_aside(unread, holds=all(fact.holds for fact in found)):
            return None
        return concluded(found, decides=not unread)

    def _by_place(self) -> Working | None:
        """With no measure named, "second" and "ahead of" are about the table's own ranking."""
        said, table = self.said, self.table
        column = next((one for one in table.columns if PLACE_HEADING.fullmatch(one)), None)
        groups = self._rows_of_sides() if column and not self.unread and not self.figures else []
        if column is None or not groups or any(len(group) != 1 for group in groups):
            return None
        cells = [self._operand(group[0], column) for group in groups]
        if len(cells) == 1 and set(said.cues) == {"place"} and said.rank:
            place = said.rank[1]
            return concluded([work(Operation.VALUE, cells, Claimed(str(place), place, place))], decides=True)
        if len(cells) == 2 and len(said.cues) == 1 and said.says("ahead|behind|above|below"):
            return concluded(relate(said, cells, [], -said.direction), decides=True)
        return None

    def _are_aside(self, unread: set[str], *, holds: bool) -> bool:
        """Whether the words that were not understood stand in a part of their own.

        A phrase such as "in the final" may make it another figure, so it cannot stand beside a refutation.
        """
        if any(term[0].isdigit() or term in ("per", "if", "or") for term in unread):
            return False
        read = [*self._figure_words, *(one.words for one in (*self.sides, *self.measures))]
        end = self._tokens[max((at for words in read for at in words), default=0)].end
        core = _ASIDE.sub(" ", self.claim[:end])
        tail = re.match(
            r"\W*$|,? (?:and|but)\b|,? (?P<phrase>in|at|for|with|during|on|as)\b", self.claim[end:]
        )
        is_read = unread.isdisjoint(measure_term(key) for key in keys_of(core))
        return is_read and tail is not None and (holds or not tail["phrase"])

    def _operand(self, number: int, column: str, subject: str = "") -> Operand:
        row, text = self.table.rows[number], self._passages[self.table.rows[number].passage].text
        start, end = next((line for line in row.lines if f"{column}: " in text[slice(*line)]), row.lines[0])
        subject = subject or row.value(self.sides[0].column if self.sides else self.table.label)
        is_time = self.table.kinds[column] == "times"
        return Operand(subject, column, row.value(column), row.passage, start, end, is_time)

    def _rows_of_sides(self) -> list[list[int]]:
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
            found.append(self._pool([side, *filters]) if len(side.rows) > 1 or filters else list(side.rows))
        return found

    def _is_about(self, named: NamedRows, side: NamedRows) -> bool:
        nearest = min(self.sides, key=lambda other: abs(other.words.start - named.words.start))
        return nearest is side or self.table.kinds[named.column] == "times"

    def _over_named_cells(self) -> list[WorkedFact] | Working:
        said, columns = self.said, [one.column for one in self.measures]
        groups = self._rows_of_sides() or [self._pool([])]
        if (
            len(groups) == 1 == len(columns)
            and len(groups[0]) > 1
            and said.has("sum", "mean")
            and not compares(said)
        ):
            return self._total(groups[0], columns[0])
        if any(len(group) != 1 for group in groups) or (len(groups) > 1 and len(columns) > 1):
            raise UnreadableError("the claim names no one row")
        cells = [self._operand(group[0], column) for group in groups for column in columns]
        if blank := next((cell for cell in cells if not cell.written), None):
            return missing(f"The source gives no {blank.measure} for {blank.subject}.")
        if said.is_change:
            cells = self._later_first(cells, groups[0][0])
        elif not compares(said) and len(cells) == len(columns) and (values := self._values(cells)):
            return values
        return relate(said, cells, self.figures, self._direction(cells[0], said.direction))

    def _values(self, cells: list[Operand]) -> list[WorkedFact] | None:
        """One row's cells against the figures, each figure going with the nearest heading."""
        moments = list(moments_in(self.claim))
        if len(cells) == 1 and cells[0].is_time and len(moments) == 1 and not self.said.cues:
            if any(
                figure.end <= moments[0].start or figure.start >= moments[0].end for figure in self.figures
            ):
                return None
            self.unread -= set(map(measure_term, keys_of(moments[0].text)))
            hedge = self.figures[0].hedge if self.figures else ""
            return [work(Operation.VALUE, cells, claimed_time(moments[0], hedge, cells[0]))]
        if len(cells) < 2 or len(cells) != len(self.figures) or self.said.has("negated", "mean"):
            return None
        facts = [self._value(cell, figure) for cell, figure in zip(cells, self.figures, strict=True)]
        if self.said.says("in N R") and not facts[-1].holds:
            raise UnreadableError('"30 points in two games" may be a part of the whole')
        return facts

    def _value(self, cell: Operand, figure: Figure) -> WorkedFact:
        if not cell.is_time:
            return stated(Operation.VALUE, [cell], figure)
        if (year := next(moments_in(figure.amount), None)) is None:
            raise UnreadableError("the figure is no year")
        return work(Operation.VALUE, [cell], claimed_time(year, figure.hedge, cell))

    def _later_first(self, cells: list[Operand], number: int) -> list[Operand]:
        """The two ends of a change. "In 2023" alone is a change from the year before."""
        if len(cells) == 1:
            before = self._year_before(cells[0], number)
            is_by_rows = before.measure == cells[0].measure
            return [
                replace(cells[0], subject=str(int(before.subject) + 1)) if is_by_rows else cells[0],
                before,
            ]
        years = [_YEAR.findall(f"{cell.subject} {cell.measure}") for cell in cells]
        if len(cells) == 2 and all(years) and years[0] != years[1]:
            return cells if years[0] > years[1] else cells[::-1]
        if len(cells) == 2 and self.said.says("(?:from|between) R (?:to|and) R"):
            return cells[::-1]
        raise UnreadableError("it is unclear which came first")

    def _year_before(self, cell: Operand, number: int) -> Operand:
        def earlier(text: str) -> str:
            return _YEAR.sub(lambda year: str(int(year[0]) - 1), text)

        if self.said.says("since|from (?!N)\\w+"):
            raise UnreadableError("the change starts elsewhere")
        if earlier(cell.measure) != cell.measure and earlier(cell.measure) in self.table.columns:
            return self._operand(number, earlier(cell.measure))
        for named in self.named:
            year = self.table.rows[number].value(named.column)
            rows = (
                self.table.names.get(keys_of(earlier(year)), {}).get(named.column)
                if _YEAR.fullmatch(year)
                else None
            )
            pool = (
                self._pool([replace(named, rows=rows), *(o for o in self.named if o is not named)])
                if rows
                else []
            )
            if len(pool) == 1:
                return self._operand(pool[0], cell.measure, earlier(year))
        raise UnreadableError("the year before is not in the table")

    def _direction(self, cell: Operand, direction: int) -> int:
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

    def _column(self, numbers: Sequence[int], column: str) -> tuple[list[tuple[float, Operand]], str]:
        """The readable cells with their values, and what is missing from the column, if anything."""
        cells, lack = [], "" if self.table.is_whole else "Only part of the table is in the evidence."
        for number in numbers:
            if not self.table.is_total(self.table.rows[number]):
                cell = self._operand(number, column)
                try:
                    cells.append((time_of(cell).first if cell.is_time else figure_of(cell).value, cell))
                except UnreadableError:
                    lack = lack or f"The source gives no {column} for {cell.subject}."
        return cells, lack

    def _total(self, numbers: Sequence[int], column: str) -> list[WorkedFact] | Working:
        cells, lack = self._column(numbers, column)
        if len(self.figures) != 1 or compares(self.said) or self.said.has("each") or len(cells) < 2:
            raise UnreadableError("it states no total")
        if self.unread - self._context(self.table.rows[numbers[0]]):
            raise UnreadableError("it may be the total of something else")
        if lack:
            return missing(lack)
        operation = Operation.MEAN if self.said.has("mean") else Operation.SUM
        return [
            stated(operation, [cell for _, cell in cells], self.figures[0], negated=self.said.has("negated"))
        ]

    def _over_the_column(self) -> list[WorkedFact] | Working:
        said, column = self.said, self.measures[0].column
        if not self.sides and not ranks(said):
            return self._total(self._pool([]), column)
        if not self.sides:
            return self._extreme(column)
        own = self._rows_of_sides()
        if len(own) != 1 or len(own[0]) != 1 or said.has("gap", "factor", "mean", "rise", "fall"):
            raise UnreadableError("the claim ranks no one row")
        # "A of Fiji has the most" is about all rows, and "A has the most among players of Fiji" is not.
        limits = [one for one in self.filters if self._limits_the_field(one)]
        cells, lack = self._column([number for number in self._pool(limits) if number != own[0][0]], column)
        subject = self._operand(own[0][0], column)
        if not subject.written or not cells:
            return missing(f"The source gives no {column} to compare for {subject.subject}.")
        if not ranks(said):
            if len(self.figures) != 1 or self.figures[0].dimension != PERCENT or figure_of(subject).unit:
                raise UnreadableError("it states no share")
            claimed = replace(claimed_by(self.figures[0]), negated=said.has("negated"))
            return (
                missing(lack)
                if lack
                else [work(Operation.SHARE, [subject, *(cell for _, cell in cells)], claimed)]
            )
        return self._rank(subject, cells, lack)

    def _limits_the_field(self, named: NamedRows) -> bool:
        side = self.sides[0].words
        is_beside = 0 <= named.words.start - side.stop <= 1 or 0 <= side.start - named.words.stop <= 1
        follows_among = any(token.key.startswith("among") for token in self._tokens[: named.words.start])
        return self.table.kinds[named.column] == "times" or follows_among or not is_beside

    def _rank(
        self, subject: Operand, others: list[tuple[float, Operand]], lack: str
    ) -> list[WorkedFact] | Working:
        said, negated = self.said, self.said.has("negated")
        is_loose = said.says("one of|among the|top N|bottom N|by N") or len(self.figures) > 1
        if said.rank is None or is_loose or (negated and self.figures):
            raise UnreadableError("the place is unclear")
        end, place = self._direction(subject, said.rank[0]), said.rank[1]
        if said.has("nobody") and not said.says("(?:than|as) (?:\\w+ )?R"):
            raise UnreadableError("the place is unclear")
        rivals = [cell for _, cell in sorted(others, key=lambda other: -end * other[0])]
        values = [self._value(subject, figure) for figure in self.figures]
        if lack:
            pair = [subject, rivals[0]][::end]
            beaten = work(Operation.DIFFERENCE, pair, replace(NO_LESS, negated=negated))
            return [beaten] if place == 1 and beaten.result < 0 else missing(lack)
        allows_a_tie = said.has("nobody") != said.has("equal")
        claimed = Claimed("", place, place, rounded=allows_a_tie, negated=negated)
        operation = Operation.RANK_FROM_TOP if end > 0 else Operation.RANK_FROM_BOTTOM
        return [work(operation, [subject, *rivals], claimed), *values]

    def _extreme(self, column: str) -> list[WorkedFact] | Working:
        """For a claim that names no row, such as "The highest price is 40"."""
        cells, lack = self._column(self._pool([]), column)
        if (
            self.said.rank is None
            or self.said.cues.keys() - {"most", "least"}
            or self.unread
            or len(self.figures) != 1
        ):
            raise UnreadableError("the claim ranks no one row")
        if self.said.outline.split()[0] != "the" or not cells:
            raise UnreadableError("it may be about most rows")
        end = self._direction(cells[0][1], self.said.rank[0])
        first = max(cells, key=lambda cell: end * cell[0])[1]
        return missing(lack) if lack else [self._value(first, self.figures[0])]
