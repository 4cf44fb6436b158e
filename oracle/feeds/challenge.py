"""The sum that Moltbook sets its registered agents with each comment.

It has two numbers and one operation, in words that are split, doubled and strewn with symbols.
"""

import operator
import re
from collections.abc import Callable

from oracle.language.numbers import NUMBER_WORDS, TENS

MAX_CHALLENGE_CHARACTERS = 2000

_NUMBERS = NUMBER_WORDS | {"fourty": 40, "hundred": 100, "thousand": 1000}
_FACTORS = {"double": 2, "doubles": 2, "doubled": 2, "twice": 2, "triple": 3, "triples": 3, "tripled": 3}
# From the surest sign of an operation to the weakest: "total" also ends a product.
_CUES = (
    ("/", "divided divide divides split splits shared shares quotient equally evenly"),
    ("*", "multiplied multiply multiplies times product factor"),
    ("-", "minus subtract subtracts subtracted loses lose lost losing slows slowed slowing decelerates"),
    ("-", "decreases decreased reduces reduced drops dropped falls fewer less difference"),
    ("+", "plus add adds added gains gain gained increases increased accelerates rises another"),
    ("-", "remain remains remaining left away net opposes opposing"),
    ("*", "each every torque work momentum impulse area"),
    ("+", "total sum combined together altogether"),
)
_OTHER_WORDS = "and in for per point far distance speed second seconds minute minutes hour hours from with"
# These hold a number, and would give it up where they are split.
_DECOYS = "antenna antennae tentacle tentacles tension tense tender intense weight weighs height stone"
_VOCABULARY = {
    word: re.compile("".join(f"{letter}+" for letter in re.sub(r"(.)\1", r"\1", word)))
    for word in (*_NUMBERS, *_FACTORS, *" ".join([*(cue for _, cue in _CUES), _OTHER_WORDS, _DECOYS]).split())
}
_ANY_WORD = re.compile("|".join(f"(?P<_{word}>{pattern.pattern})" for word, pattern in _VOCABULARY.items()))
_TOKEN = re.compile(r"[0-9]{1,12}(?:\.[0-9]{1,6})?|[a-z]+|[+*×÷]")
_SIGNS = {"+": "plus", "*": "times", "×": "times", "÷": "divided"}
_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_MOST_PIECES = 14


def solve(challenge: str) -> str | None:
    """The answer with two decimals, or None if there are no two numbers in it."""
    words = _words(challenge[:MAX_CHALLENGE_CHARACTERS])
    numbers = _operands(words)
    if len(numbers) == 1 and (factor := next((_FACTORS[word] for word in words if word in _FACTORS), None)):
        return f"{numbers[0][0] * factor:.2f}"
    if len(numbers) < 2:
        return None
    (first, start), (second, end) = numbers[0], numbers[-1]
    sign = _operation(words, start, end)
    if sign == "-" and words[end - 1] == "from":
        first, second = second, first
    if sign == "/" and not second:
        return None
    return f"{_OPERATIONS[sign](first, second):z.2f}"


def _words(challenge: str) -> list[str]:
    """Known words put together again from their pieces; the other pieces as they are."""
    pieces = []
    for piece in challenge.lower().split():
        # A sign counts only where it stands alone: inside a word it is noise.
        kept = piece if piece in _SIGNS else re.sub(r"[^a-z0-9.]|(?<!\d)\.|\.(?!\d)", "", piece)
        pieces += [_SIGNS.get(token, token) for token in _TOKEN.findall(kept)]
    # The best reading of each tail has the most letters in known words, and then the fewest words.
    best: dict[int, tuple[int, list[str]]] = {len(pieces): (0, [])}
    for at in reversed(range(len(pieces))):
        readings = [(best[at + 1][0], [pieces[at], *best[at + 1][1]])]
        for end in range(at + 1, min(len(pieces), at + _MOST_PIECES) + 1):
            letters = "".join(pieces[at:end])
            if found := _spelled(letters):
                readings.append((len(letters) + best[end][0], found + best[end][1]))
        best[at] = max(readings, key=lambda reading: (reading[0], -len(reading[1])))
    return best[0][1]


def _spelled(letters: str) -> list[str]:
    """The known word that `letters` spell, or the two of a number such as twenty-five."""
    if not _ANY_WORD.match(letters):
        return []
    if match := _ANY_WORD.fullmatch(letters):
        return [str(match.lastgroup)[1:]]
    for tens in TENS:
        if match := _VOCABULARY[tens].match(letters):
            unit = _ANY_WORD.fullmatch(letters, match.end())
            if unit and 0 < _NUMBERS.get(word := str(unit.lastgroup)[1:], 0) < 10:
                return [tens, word]
    return []


def _operands(words: list[str]) -> list[tuple[float, int]]:
    """Each number with its place. Where there are over two, "one claw" is no operand."""
    numbers: list[tuple[float, int]] = []
    at = 0
    while at < len(words):
        value, end = _number(words, at)
        if value is not None:
            numbers.append((value, at))
        at = max(end, at + 1)
    while len(numbers) > 2 and (ones := [number for number in numbers if number[0] == 1]):
        numbers.remove(ones[0])
    return numbers


def _number(words: list[str], at: int) -> tuple[float | None, int]:
    if words[at][0].isdigit():
        return float(words[at]), at + 1
    if words[at] not in _NUMBERS:
        return None, at
    total: float = 0
    room = float("inf")
    while at < len(words):
        word, following = words[at], _NUMBERS.get("".join(words[at + 1 : at + 2]))
        value = _NUMBERS.get(word)
        if word == "point" and following is not None and following < 10:
            return total + following / 10, at + 2
        if value is not None and value >= 100:
            total, room = total - total % 1000 + (total % 1000 or 1) * value, value
        elif value is not None and value < room:
            total, room = total + value, 10 if value >= 20 else 0
        elif not (word == "and" and room >= 100 and following is not None):
            break
        at += 1
    return total, at


def _operation(words: list[str], start: int, end: int) -> str:
    present = set(words)
    before_last = words[end - 1]
    after_last = set(words[end + 1 : end + 3])
    is_duration = "per" not in after_last and after_last & {"seconds", "minutes", "hours"}
    if is_duration and "per" in words[start:end] and (before_last == "for" or present & {"far", "distance"}):
        return "*"
    for sign, cues in _CUES:
        if present.intersection(cues.split()):
            # "each claw has 5 and the tail has 3" lists two things; it does not multiply them.
            if cues.startswith("each") and "and" in words[start:end] and "each" not in words[end:]:
                continue
            return sign
    return "/" if is_duration and before_last == "in" else "+"
