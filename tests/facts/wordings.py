"""Claims on any table, in many wordings, labelled by arithmetic that shares no code with the product."""

import csv
import random

# A and B are rows, m is a column, and n is the figure, which is made right or a little wrong.
VALUE = """{A} scored {n} {m}.|{A} finished with {n} {m}.|The number of {m} for {A} is {n}.
{A}'s {m} tally is {n}.|{n} {m} were recorded by {A}.|There are {n} {m} next to {A} in the table.
{A} ended up on {n} {m}.|According to the table, {A} has a total of {n} {m}.|{m}: {A} has {n}.
{A} is credited with exactly {n} {m}.|For {A}, the {m} column reads {n}.|{A} accumulated {n} {m} overall."""
MORE = """{A} recorded a higher number of {m} than {B}.|{B} has fewer {m} than {A}.
{A} is ahead of {B} in {m}.
{B} trails {A} on {m}.|{A}'s {m} exceed {B}'s.|In terms of {m}, {A} beats {B}.
{A} outdid {B} in {m}.
Compared with {B}, {A} has more {m}.|{B} did not get as many {m} as {A}.|{B} was surpassed by {A} in {m}.
Of {A} and {B}, {A} has more {m}.|When it comes to {m}, {B} ranks below {A}.|{A} leads {B} in {m}.
{B}'s {m} total is lower than that of {A}.|More {m} went to {A} than to {B}.|{B} falls short of {A} in {m}."""
MOST = """{A} leads the table in {m}.|No one has more {m} than {A}.|The highest number of {m} belongs to {A}.
{A} ranks first in {m}.|{A} has more {m} than anyone else.|{A} tops the list for {m}.|{A} is the {m} leader.
Nobody recorded as many {m} as {A}.|The most {m} were recorded by {A}.|{A} comes out on top in {m}.
Of all those listed, {A} has the greatest number of {m}.|{A} holds the record for {m} in the table."""
FEWEST = """{A} has the fewest {m}.|{A} is last in {m}.|The lowest {m} total is {A}'s.
Everyone else has more {m} than {A}.|{A} has fewer {m} than all the others."""
SECOND = """{A} has the second most {m}.|{A} ranks 2nd in {m}.|{A} has the second-highest number of {m}."""
SUM = """Together, {A} and {B} have {n} {m}.|{A} and {B} combined for {n} {m}.
The {m} of {A} and {B} add up to {n}.|Between them, {A} and {B} recorded {n} {m}.
The sum of {A}'s and {B}'s {m} is {n}.|{A}'s {m} plus {B}'s {m} equals {n}.
Adding {A}'s {m} to {B}'s gives {n}.|{A} and {B} account for {n} {m} altogether."""
DIFFERENCE = """{B} has {n} fewer {m} than {A}.|{A} leads {B} by {n} {m}.|{B} is {n} {m} behind {A}.
{A}'s {m} exceed {B}'s by {n}.|{A} recorded {n} {m} more than {B} did.|{B} trails {A} by {n} in {m}.
{A} has a {n} {m} lead over {B}.|{B} needs {n} more {m} to match {A}.
{A} is ahead of {B} by a margin of {n} {m}."""
GAP = """The difference in {m} between {A} and {B} is {n}.|{n} {m} separate {A} and {B}.
{A} and {B} are {n} {m} apart.|There is a gap of {n} {m} between {B} and {A}."""
AT_LEAST = """{A} has at least {n} {m}.|{A} has {n} or more {m}.|{A} has no fewer than {n} {m}."""
TOTAL = (
    """The total number of {m} in the table is {n}.|All rows together have {n} {m}.|The {m} add up to {n}."""
)
TWICE = """{A} has more than twice as many {m} as {B}.|{B} has less than half the {m} of {A}."""


def claims_on(path, name, measure, seed=0):
    """Yield each wording once with its label, and once about someone who is not in the table."""
    with path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    values = {row[name]: int(row[measure]) for row in rows}
    ordered, chance = sorted(values.values()), random.Random(f"{seed}{path.name}")

    def placed(at):
        return lambda a, b, n: a == ordered[at] if ordered.count(a) == 1 or a != ordered[at] else None

    kinds = [
        (VALUE, lambda a, b: a, lambda a, b, n: a == n),
        (SUM, lambda a, b: a + b, lambda a, b, n: a + b == n),
        (DIFFERENCE, lambda a, b: abs(a - b), lambda a, b, n: a - b == n),
        (GAP, lambda a, b: abs(a - b), lambda a, b, n: abs(a - b) == n),
        (AT_LEAST, lambda a, b: a, lambda a, b, n: a >= n),
        (TOTAL, lambda a, b: sum(ordered), lambda a, b, n: sum(ordered) == n),
        (MORE, None, lambda a, b, n: a > b),
        (TWICE, None, lambda a, b, n: a > 2 * b if a and b else None),
        (MOST, -1, placed(-1)),
        (FEWEST, 0, placed(0)),
        (SECOND, -2, placed(-2)),
    ]
    for wordings, right, is_true in kinds:
        for wording in wordings.replace("\n", "|").split("|"):
            first, second = chance.sample(list(values), 2)
            if isinstance(right, int) and chance.random() < 0.5:
                first = next(key for key, value in values.items() if value == ordered[right])
            a, b = values[first], values[second]
            n = right(a, b) + chance.choice([0, 0, 1, 3]) if callable(right) else 0
            words = {"A": first, "B": second, "m": measure.lower(), "n": n}
            if (truth := is_true(a, b, n)) is not None:
                yield wording, _sentence(wording, words), "T" if truth else "F"
            if "{A}" in wording and chance.random() < 0.25:
                yield (
                    wording,
                    _sentence(
                        wording, words | {chance.choice("AB") if "{B}" in wording else "A": "Ovett Tarn"}
                    ),
                    "U",
                )


def _sentence(wording, words):
    text = wording.format(**words)
    return text[0].upper() + text[1:]
