"""`scan` with the local panel on chatbots' answers, scored by the sentences that people labelled.

The scan sees only each answer's text and its pool of passages. A sentence is marked FALSE if any claim in
it is, and passes as wholly TRUE if it has claims and all of them are TRUE.
"""

import json
import resource
import sys
import tempfile
from collections.abc import Iterator

from benchmarks.figures import Figure
from oracle import Oracle, Passage
from tests.support import SHARED_DATA


def measure() -> Iterator[Figure]:
    if not (source := SHARED_DATA / "answers.jsonl").is_file():
        sys.exit(f"The benchmark of answers needs {source}.")
    sentences = list(_scanned([json.loads(line) for line in source.read_text("utf-8").splitlines()]))
    false, true = (
        [answers for label, answers in sentences if label == wanted] for wanted in ("FALSE", "TRUE")
    )
    marked_false = [label for label, answers in sentences if "FALSE" in answers]
    for name, hits, bound, target in (
        ("Holds a claim that was found", [bool(answers) for _, answers in sentences], "at least", 90),
        ("Marked FALSE, and is false", [label == "FALSE" for label in marked_false], "at least", 75),
        ("False, and marked FALSE", ["FALSE" in answers for answers in false], "at least", 20),
        ("False, and passed as wholly TRUE", [answers == {"TRUE"} for answers in false], "at most", 8),
        ("True, and passed as wholly TRUE", [answers == {"TRUE"} for answers in true], "at least", 35),
    ):
        share = 100 * sum(hits) / max(1, len(hits))
        yield Figure(f"`scan`, % of sentences: {name}", share, bound, target, f"{sum(hits)} of {len(hits)}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    yield Figure("`scan` with the local panel: peak memory in GB", peak, "at most", 3, "the whole process")


def _scanned(rows: list[dict]) -> Iterator[tuple[str, set[str]]]:
    """Each labelled sentence's label, and the answers of the claims that stand in it."""
    with tempfile.TemporaryDirectory() as home, Oracle(home=home) as oracle:
        for number, row in enumerate(rows, 1):
            print(f"Scanning answer {number} of {len(rows)}", file=sys.stderr)
            evidence = [Passage(**passage) for passage in row["evidence"]]
            claims = oracle.scan(row["text"], evidence=evidence, offline=True).claims
            for sentence in filter(lambda sentence: sentence["label"], row["sentences"]):
                inside = (
                    one for one in claims if one.start < sentence["end"] and sentence["start"] < one.end
                )
                yield sentence["label"], {one.answer.value for one in inside}
