"""Worked facts from the figures in sentences.

A clause gives an operand only if it has every word that the claim uses for it. The figures decide the claim
only if the clause says nothing more, since "cloud revenue" is not "revenue".
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from oracle.core.worked import Operand, Operation, Working
from oracle.facts.arithmetic import UnreadableError
from oracle.facts.clauses import Clause, Prose, amounts_in, content_terms, dates_in, in_same_order
from oracle.facts.outline import Words, names_in, outline, text_of, tokens_of, words_in
from oracle.facts.relating import compares, concluded, missing, ranks, relate, stated
from oracle.language.comparisons import CHANGE, CONNECTIVE, PLAIN_WORDS, Comparison
from oracle.language.measures import implied_measures, measure_term
from oracle.language.units import PERCENT, POINTS

_MOST_EXTRA_TERMS = 3
_PLAIN_TERMS = content_terms(" ".join(PLAIN_WORDS))


@dataclass(frozen=True, slots=True)
class _Side:
    """What a clause must have to be about one side: these terms, and this date if there is one."""

    label: str
    terms: frozenset[str]
    date: str = ""


@dataclass(frozen=True, slots=True)
class _Found:
    clause: Clause
    label: str
    extra: frozenset[str]


class ProseClaim:
    """A claim, read against the clauses of the evidence."""

    def __init__(self, claim: str, prose: Prose) -> None:
        self._claim, self._prose = claim, prose
        self._tokens = tokens = tokens_of(claim)
        self._figures = amounts_in(claim)
        self._dates = [words_in(tokens, date.start, date.end) for date in dates_in(claim)]
        self._numbers = [words_in(tokens, figure.start, figure.end) for figure in self._figures]
        marked = {at for words in self._dates + self._numbers for at in words}
        self._names = [name for name in names_in(claim, tokens) if not set(name) & marked]
        self._implied = frozenset(term for token in tokens for term in implied_measures(token.key))

    def working(self) -> Working | None:
        """Raises `UnreadableError` where the reading is unsure."""
        said = self._outline([])
        if ranks(said) or said.has("share") or not (said.topic or self._names):
            return None
        if said.is_change:
            return self._change(said)
        if compares(said) or (said.has("sum", "mean", "each") and said.says("and")):
            return self._between_sides(said)
        return self._value(said) if len(self._figures) == 1 and len(self._dates) < 2 else None

    def _outline(self, sides: Sequence[Words]) -> Comparison:
        marks = [(words, "R") for words in sides] + [(words, "N") for words in self._numbers]
        return outline(self._tokens, marks + [(words, "") for words in self._dates + self._names])

    def _text(self, words: Words) -> str:
        return text_of(self._claim, self._tokens, words)

    def _shared(self, sides: Sequence[Words]) -> _Side:
        """What the claim says of all its sides alike."""
        names = [self._text(name) for name in self._names if name not in sides]
        dates = [self._text(date) for date in self._dates if date not in sides]
        terms = content_terms(" ".join([*names, *self._outline(sides).topic]))
        return _Side(" ".join(names), terms, dates[0].lower() if len(dates) == 1 else "")

    def _measure(self, said: Comparison) -> str:
        return " ".join(word for word in said.topic if not word[0].isdigit())

    def _matches(self, side: _Side, roles: Sequence[str] = ("", "to")) -> list[_Found]:
        found = []
        for clause in self._prose.clauses:
            has_date = not side.date or clause.dates == {side.date}
            if clause.role not in roles or not has_date:
                continue
            lacking = side.terms - clause.terms
            # "People" may stand for "population", and "earned" for "salary".
            if all(self._stands_for(term, clause) for term in lacking):
                extra = clause.terms - side.terms - self._implied - {"total"}
                found.append(_Found(clause, side.label, extra - _change_terms(clause)))
        return found

    def _stands_for(self, term: str, clause: Clause) -> bool:
        words = (token.key for token in self._tokens if measure_term(token.key) == term)
        if any(implied_measures(word) & clause.terms for word in words):
            return True
        return any(term in implied_measures(token.key) for token in tokens_of(clause.text))

    def _one(self, found: Sequence[_Found]) -> _Found:
        """The closest clause, unless another that is as close gives another figure."""
        fitting = [one for one in found if self._fits(one)]
        best = min(fitting, key=lambda one: len(one.extra), default=None)
        if best is None or not best.clause.sentence.is_asserted:
            raise UnreadableError("no clause gives the figure")
        for other in fitting:
            if not other.clause.figure.admits(best.clause.figure) or not other.clause.sentence.is_asserted:
                raise UnreadableError("the sources differ")
        return best

    def _fits(self, found: _Found) -> bool:
        clause = found.clause
        if len(found.extra) > _MOST_EXTRA_TERMS or found.extra & clause.names:
            return False
        # A word that touches the measure changes it, as in "cloud revenue" or "pupils absent".
        terms = [measure_term(token.text) for token in tokens_of(clause.text)]
        measure = clause.terms - found.extra - clause.names
        return not any(
            (first in found.extra and second in measure) or (first in measure and second in found.extra)
            for first, second in itertools.pairwise(terms)
        )

    def _operand(self, found: _Found, measure: str, label: str = "") -> Operand:
        sentence, figure = found.clause.sentence, found.clause.figure
        written = sentence.text[figure.start : figure.end]
        return Operand(label or found.label, measure, written, sentence.passage, sentence.start, sentence.end)

    def _value(self, said: Comparison, roles: Sequence[str] = ("", "to")) -> Working | None:
        side, figure = self._shared([]), self._figures[0]
        if not said.topic and not figure.unit and "by" not in roles:
            return None
        matches = [
            one
            for one in self._matches(side, roles)
            if _are_alike(one.clause.figure.dimension, figure.dimension)
        ]
        found = self._one(matches)
        given = found.clause.figure
        same_cues = _cues_of(found.clause.text) - {"rise", "fall", "sum"} == set(said.cues) - {
            "rise",
            "fall",
            "sum",
            "negated",
        }
        # With so little to go by, one word more in the source may make it another figure.
        if found.extra or not same_cues or (found.clause.dates and not side.date):
            return None
        if not in_same_order(self._claim, found.clause.text) or (
            said.says("(?:by|from) N") and "by" not in roles
        ):
            return None
        if "by" in roles and Comparison.of(found.clause.text.lower()).direction != said.direction:
            return None
        if {given.dimension, figure.dimension} == {PERCENT, POINTS}:
            return missing(f"The source gives {given.amount}, not {figure.amount}.")
        operand = self._operand(found, self._measure(said) if "by" not in roles else "the change")
        return concluded(
            [stated(Operation.VALUE, [operand], figure, negated=said.has("negated"))], decides=True
        )

    def _change(self, said: Comparison) -> Working | None:
        if said.roles == ["by"] and len(self._dates) < 2 and self._matches(self._shared([]), ["by"]):
            try:
                if working := self._value(said, ["by"]):
                    return working
            except UnreadableError:
                pass
        shared = self._shared(self._dates)
        years = [date.text for date in sorted(dates_in(self._claim), key=lambda date: -date.first)]
        if len(years) == 1 and years[0].isdigit():
            years.append(str(int(years[0]) - 1))
        if len(years) > 2 or said.says("since") or (len(self._dates) == 1 and said.says("from (?!N)")):
            return None
        ends = self._from_and_to(shared, years) or [
            self._one(self._matches(_Side(year, shared.terms, year.lower()), ("", "to", "from")))
            for year in years
        ]
        if len(ends) != 2:
            return None
        labels = years if len(years) == 2 else ["the later figure", "the earlier figure"]
        operands = [
            self._operand(end, self._measure(said), label) for end, label in zip(ends, labels, strict=True)
        ]
        facts = relate(said, operands, self._figures, said.direction)
        return concluded(facts, decides=not any(end.extra for end in ends))

    def _from_and_to(self, shared: _Side, years: Sequence[str]) -> list[_Found]:
        """The two ends of a change that one sentence gives."""
        starts = self._matches(shared, ["from"])
        if len(starts) != 1:
            return []
        sentence = starts[0].clause.sentence
        ends = [one for one in self._matches(shared) if one.clause.sentence is sentence]
        dates = {date.text.lower() for date in dates_in(sentence.text)}
        wanted = {year.lower() for year in years}
        is_then = dates == wanted or (len(self._dates) == 1 and dates == {years[0].lower()})
        is_reversed = len(dates) == 2 and years and years[0].lower() in starts[0].clause.dates
        return [self._one(ends), self._one(starts)] if is_then and not is_reversed else []

    def _between_sides(self, rough: Comparison) -> Working | None:
        for sides in self._possible_sides(rough):
            said, shared = self._outline(sides), self._shared(sides)
            try:
                found = [self._one(self._of_side(words, sides, shared, said)) for words in sides]
            except UnreadableError:
                if side := self._side_without_a_figure(sides, shared, said):
                    return missing(f"The evidence gives no figure for {side}.")
                continue
            if len({id(one.clause) for one in found}) < len(found) or (
                len({one.extra for one in found}) > 1 and any(len(one.extra) > 1 for one in found)
            ):
                continue
            if (
                not set(sides) <= set(self._dates)
                and len({one.clause.dates for one in found} - {frozenset()}) > 1
            ):
                continue
            operands = [self._operand(one, self._measure(said)) for one in found]
            facts = relate(said, operands, self._figures, said.direction)
            is_alike = all(one.extra == found[0].extra <= one.clause.setting for one in found)
            return concluded(facts, decides=is_alike)
        return None

    def _side_without_a_figure(self, sides: Sequence[Words], shared: _Side, said: Comparison) -> str | None:
        """One name has its figure, and nothing that is said of the other could be one, or a comparison."""
        given = [self._of_side(words, sides, shared, said) for words in sides]
        lacking = [self._text(words) for words, found in zip(sides, given, strict=True) if not found]
        if len(lacking) != 1 or not set(sides) <= set(self._names) or lacking[0].isupper():
            return None
        known = next(found for found in given if found)[0].clause
        name, measure = content_terms(lacking[0]) - known.terms, known.terms - known.names
        for sentence in self._prose.sentences:
            terms = content_terms(sentence.text) | sentence.borrowed
            if not name or terms & name:
                figures = amounts_in(sentence.text)
                is_alike = any(
                    one.kind in (known.figure.kind, "", "year") or one.scale > 1 for one in figures
                )
                if is_alike or terms & measure or _cues_of(sentence.text):
                    return None
        return lacking[0]

    def _of_side(self, words: Words, sides: Sequence[Words], shared: _Side, said: Comparison) -> list[_Found]:
        label = self._text(words)
        if words in self._dates:
            side = _Side(label, shared.terms, label.lower())
        else:
            side = _Side(label, shared.terms | content_terms(label), shared.date)
        # Which verb gives both their figures, "received" or "took", makes no difference to a comparison.
        found = [replace(one, extra=one.extra - _PLAIN_TERMS) for one in self._matches(side)]
        if said.topic or words not in self._names + self._dates:
            return found
        # With no noun, the measure is that of "taller" or "heavier", or that of the claim's unit.
        units = {figure.dimension for figure in self._figures} - {""}
        dimensions = units or ({"length"} if self._implied & {"height", "length"} else set())
        return [
            one
            for one in found
            if one.clause.terms & self._implied
            or (one.clause.figure.dimension in dimensions and one.clause.terms == side.terms)
        ]

    def _possible_sides(self, said: Comparison) -> list[list[Words]]:
        """The ways to read what is held against what: names, dates, or two plain words."""
        if len(self._dates) == 2:
            return [self._dates]
        joints = [
            at
            for at, token in enumerate(self._tokens)
            if CONNECTIVE.fullmatch(token.key) or token.key == "and"
        ]
        joints = [at for at in joints if not any(at in words for words in self._numbers)]
        if not joints:
            return []
        if not compares(said) and len(self._names) > 2:
            return [self._names, self._names[1:], self._names[:-1]]
        before, after = (
            [name for name in self._names if (name.start > joints[-1]) == late] for late in (False, True)
        )
        if before and after:
            return [[name, after[0]] for name in before]
        if len(self._names) == 2:
            return [self._names]
        words = [range(at, at + 1) for at, token in enumerate(self._tokens) if token.key in said.topic]
        keys = [self._tokens[one.start].key for one in words]
        single = [one for one, key in zip(words, keys, strict=True) if keys.count(key) == 1]
        last = [one for one in single if one.start > joints[-1]][:1]
        return [[one, *last] for one in reversed(single) if last and one.start < joints[-1]]


def _change_terms(clause: Clause) -> frozenset[str]:
    return content_terms(" ".join(CHANGE.findall(clause.sentence.text.lower())))


def _are_alike(first: str, second: str) -> bool:
    return first == second or {first, second} == {PERCENT, POINTS}


def _cues_of(text: str) -> set[str]:
    return set(Comparison.of(" ".join(token.key for token in tokens_of(text))).cues)
