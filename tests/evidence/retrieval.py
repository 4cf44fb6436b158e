"""Measures retrieval with no judge: `python -m tests.evidence.retrieval FILE.jsonl...`.

Each claim's own passages are hidden among all of the file's, and the researcher must find them.
"""

import sys
from collections import Counter
from pathlib import Path

from oracle.core.claim import Claim
from oracle.core.evidence import Passage
from oracle.evidence.providers.local import PoolProvider
from tests.evidence.support import researcher
from tests.support import json_lines


def passages_of(rows):
    return [
        Passage(item["text"], item.get("url"), item.get("title")) for row in rows for item in row["evidence"]
    ]


def in_a_pool(rows):
    finder = researcher(providers=[PoolProvider(passages_of(rows))])
    return _score((row, finder.gather(Claim(row["claim"])).passages) for row in rows)


def in_one_long_document(rows):
    """The same passages as the paragraphs of a single given file."""
    document = [Passage("\n".join(passage.text for passage in passages_of(rows)), "file:///long.txt")]
    finder = researcher(providers=[])
    return _score((row, finder.select(Claim(row["claim"]), document).passages) for row in rows)


def junk_rate(rows, other_rows):
    """How often a claim gets any passage from a pool on other subjects."""
    finder = researcher(providers=[PoolProvider(passages_of(other_rows))])
    return sum(bool(finder.gather(Claim(row["claim"])).passages) for row in rows) / len(rows)


def _score(results):
    total = Counter()
    for row, found in results:
        gold = {item["text"].strip() for item in row["evidence"]}
        right = [any(_overlap(passage.text, text) for text in gold) for passage in found]
        recalled = sum(any(_overlap(passage.text, text) for passage in found) for text in gold)
        total.update(claims=1, found=len(found), right=sum(right), first=any(right[:1]), any=any(right))
        total.update(gold=len(gold), recalled=recalled)
    return {
        "any": total["any"] / total["claims"],
        "first": total["first"] / total["claims"],
        "precision": total["right"] / total["found"],
        "recall": total["recalled"] / total["gold"],
        "passages": total["found"] / total["claims"],
    }


def _overlap(piece, gold):
    """Whether either holds the middle of the other, since long passages come back in pieces."""
    return any(a[max(0, len(a) // 2 - 40) :][:80] in b for a, b in ((piece, gold), (gold, piece)))


if __name__ == "__main__":
    sets = {name: json_lines(Path(name).read_text()) for name in sys.argv[1:]}
    for name, claims in sets.items():
        for measure in (in_a_pool, in_one_long_document):
            print(name, measure.__name__, {key: round(value, 3) for key, value in measure(claims).items()})
        if others := [row for other, rows in sets.items() if other != name for row in rows]:
            print(name, "junk_rate", round(junk_rate(claims, others), 3))
