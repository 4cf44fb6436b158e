"""Moltbook's challenges: any text gives a number or nothing, and garbling does not change a sum."""

import random
import re

from oracle.feeds.challenge import solve
from tests.fakes.moltbook import puzzle

WORDS = [
    f" {word} "
    for word in (
        *("zero", "one", "nine", "twenty", "hundred", "thousand", "point", "and", "from", "per", "for", "in"),
        *(
            "seconds",
            "each",
            "minus",
            "times",
            "divided",
            "doubles",
            "far",
            "*",
            "÷",
            "0.001",
            "999999999999",
        ),
    )
]


def seeds():
    chance = random.Random(1)
    plain = ["one hundred and five divided by 2.5", "subtract four from two point five", "nine doubles"]
    return [text.encode() for text in (*plain, *(puzzle(chance)[0] for _ in range(12)))]


def check(data):
    text = data.decode(errors="surrogateescape")[:300]
    answer = solve(text)
    assert answer is None or re.fullmatch(r"-?\d+\.\d\d", answer), answer
    assert answer != "-0.00"
    if text.isascii():
        assert solve(text.swapcase().replace(" ", " ^ ")) == answer, "case or noise changed the answer"
    garbled, right = puzzle(random.Random(data))
    assert solve(garbled) == right, garbled
