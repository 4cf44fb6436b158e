"""How the guard scales, and our answers beside those of veritas-epistemic.

    python -m benchmarks.beliefs scale [--models]
    python -m benchmarks.beliefs compare --peer VENV/bin/python

Times are CPU times. `scale` exits 1 if a bound is missed. The peer runs from an environment of its
own, which is why this file imports `oracle` only inside its functions.
"""

import argparse
import datetime
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SAFE = "The backup is safe"
GUARDED = "The Oslo archive holds every signed contract."


def sources(count, name="study", **facts):
    return [{"citation": f"{name} {number}", **facts} for number in range(count)]


AGAINST = sources(1, "critic", stance="contradicts")
STALE = sources(3, years=12, type="meta")
# Name: the beliefs with their sources, each resting on the next by induction, and the statement to guard.
CASES = {
    "1 source": ({SAFE: sources(1)}, SAFE),
    "2 sources": ({SAFE: sources(2)}, SAFE),
    "7 sources": ({SAFE: sources(7)}, SAFE),
    "8 sources": ({SAFE: sources(8)}, SAFE),
    "1,000 sources": ({SAFE: sources(1000)}, SAFE),
    "1 for, 1 against": ({SAFE: sources(1) + AGAINST}, SAFE),
    "7 for, 1 against": ({SAFE: sources(7) + AGAINST}, SAFE),
    "One citation entered 5 times": ({SAFE: sources(1) * 5}, SAFE),
    "2 sources with one upstream": ({SAFE: sources(2, upstream=["wire"])}, SAFE),
    "6 sources with one upstream": ({SAFE: sources(6, upstream=["wire"])}, SAFE),
    "2 proofs, 200 years old": ({SAFE: sources(2, years=200, type="mathematical")}, SAFE),
    "3 reviews, 12 years old": ({SAFE: STALE}, SAFE),
    "The same, with a strong premise": ({SAFE: STALE, "Disks spin": sources(3)}, SAFE),
    "No source, with a strong premise": ({SAFE: [], "Disks spin": sources(3)}, SAFE),
    "The negation of a known belief": ({"It is false that the backup is safe": sources(3)}, SAFE),
    "The statement `%`": ({SAFE: sources(3)}, "%"),
    "2 sources of weight 5": ({SAFE: sources(2, weight=5)}, SAFE),
}


def cpu_seconds(call):
    start = time.process_time()
    result = call()
    return time.process_time() - start, result


def timed(call):
    """The median of five calls, or of one where it is slow."""
    seconds, result = cpu_seconds(call)
    if seconds < 0.5:
        seconds = statistics.median(cpu_seconds(call)[0] for _ in range(5))
    return seconds, result


def years_ago(years):
    return datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=365.25 * years)


def ours(case, folder):
    from oracle.beliefs import Beliefs, Source
    from oracle.core.errors import InputError
    from oracle.ledger import Ledger

    def source(years=0, **facts):
        return Source.of(date=years_ago(years).date(), **facts)

    stored, statement = CASES[case]
    beliefs = Beliefs(Ledger(folder))
    try:
        for text, evidence in stored.items():
            beliefs.add(text, *(source(**facts) for facts in evidence))
    except InputError:
        return "refused", "-"
    if len(stored) > 1:
        beliefs.link(*stored)
    seconds, guidance = timed(lambda: beliefs.guard(statement))
    return f"{guidance.confidence.value:.3f} {guidance.verdict}", f"{seconds * 1000:,.1f}"


def as_peer(case, folder):
    import veritas

    def source(citation, weight=0.7, stance="supports", type="empirical", years=0, upstream=()):
        kinds = veritas.Stance(stance.upper()), veritas.SourceType(type.upper())
        return veritas.Source(
            citation,
            weight,
            *kinds,
            source_date=years_ago(years).replace(tzinfo=None),
            upstream_ids=list(upstream),
        )

    stored, statement = CASES[case]
    store = veritas.VeritasDB(folder / "veritas.db")
    claims = [
        store.add_claim(veritas.Claim(text, sources=[source(**facts) for facts in evidence]))
        for text, evidence in stored.items()
    ]
    if len(claims) > 1:
        store.link_claims(*(claim.id for claim in claims))
    try:
        seconds, result = timed(lambda: veritas.ReasoningGuard(store).check(statement))
    except RecursionError:
        return "`RecursionError`", "-"
    return f"{result.confidence:.3f} {result.verdict}", f"{seconds * 1000:,.1f}"


def compare(python, folder):
    print("| Case | VerifyMe | ms | Veritas | ms |\n|---|---|--:|---|--:|")
    for number, case in enumerate(CASES):
        # Without -P, this file's folder would come first on the peer's import path.
        command = [python, "-P", __file__, "as-peer", "--case", case]
        theirs = json.loads(subprocess.check_output(command))
        print("|", " | ".join((case, *ours(case, folder / str(number)), *theirs)), "|", flush=True)


def filled(folder, count):
    """A ledger of beliefs with one source each. All share words with the guarded one."""
    from dataclasses import asdict

    from oracle.beliefs import Source
    from oracle.beliefs.rows import belief_row
    from oracle.core.claim import Claim
    from oracle.language.wording import Wording
    from oracle.ledger import Ledger
    from oracle.ledger.beliefs import belief_sources, belief_words, beliefs

    pick = random.Random(1).choice
    places = ["Oslo", "Lima", "Cairo", "Perth", "Quito", "Turin", "Osaka", "Accra"]
    things = ["contract", "invoice", "map", "photograph", "ledger", "deed", "letter"]
    texts = (f"Shelf {n} of the {pick(places)} archive holds a signed {pick(things)}." for n in range(count))
    worded = {number: (Claim(text), Wording.of(text)) for number, text in enumerate(texts, 1)}
    source = asdict(Source.of("The catalogue")) | {"rounds_before": 0}
    ledger = Ledger(folder)
    with ledger.write() as connection:
        connection.execute(beliefs.insert(), [{"id": n, **belief_row(*it, None)} for n, it in worded.items()])
        words = [{"word": word, "belief": n} for n, (_, it) in worded.items() for word in it.keywords]
        connection.execute(belief_words.insert(), words)
        connection.execute(belief_sources.insert(), [{"belief": n, **source} for n in worded])
    return ledger


def scale(folder, with_models):
    from oracle.beliefs import Source
    from oracle.wiring.beliefs import build_beliefs

    def grow(beliefs, count):
        beliefs.add(GUARDED, *(Source.of(url=f"https://site{n}.org") for n in range(count)))

    def guard_seconds(beliefs):
        return timed(lambda: beliefs.guard(GUARDED))[0]

    small, large = (
        build_beliefs(filled(folder / str(count), count), keywords=not with_models)
        for count in (10_000, 100_000)
    )
    for store in (small, large):
        grow(store, 1000)
        store.guard(GUARDED)
    # Taking turns spreads any drift of the machine over both.
    turns = [(guard_seconds(small), guard_seconds(large)) for _ in range(5)]
    in_small, in_large = (statistics.median(times) for times in zip(*turns, strict=True))
    grow(large, 10_000)
    with_more = guard_seconds(large)
    print(f"Contradictions by {large.method}. Guard with 1,000 sources:")
    print(f"  among 10,000 beliefs {in_small * 1000:.0f} ms, among 100,000 {in_large * 1000:.0f} ms")
    print(f"  ratio {in_large / in_small:.2f} (at most 2)")
    print(f"With 10,000 sources: {with_more * 1000:.0f} ms, ratio {with_more / in_large:.1f} (at most 10)")
    resolves = deep_chain(large)
    return in_large <= 2 * in_small and with_more <= 10 * in_large and resolves


def deep_chain(beliefs, depth=5000):
    from oracle.beliefs import Source

    steps = [f"Step {number} holds." for number in range(depth + 1)]
    for number, step in enumerate(steps):
        beliefs.add(step, Source.of("One proof"), Source.of("Another proof"))
        if number:
            beliefs.link(step, steps[number - 1], "deductive")
    before = beliefs.guard(steps[-1]).verdict
    beliefs.add_source(steps[0], Source.of("A counterexample", stance="contradicts", weight=1))
    seconds, after = timed(lambda: beliefs.guard(steps[-1]).verdict)
    print(
        f"A chain {depth:,} deep: {before}, then {after} once its foot is refuted, in {seconds * 1000:.0f} ms"
    )
    return (before, after, len(beliefs.chain(steps[-1]))) == ("PROCEED", "HALT", depth + 1)


def main():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.beliefs",
        description=__doc__,
        formatter_class=argparse.RawTextHelpFormatter,
    )
    parser.add_argument("task", choices=["scale", "compare", "as-peer"])
    parser.add_argument("--models", action="store_true", help="find contradictions by meaning")
    parser.add_argument("--peer", help="a Python that has veritas-epistemic 0.2.0")
    parser.add_argument("--case", choices=CASES, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.task == "scale":
            sys.exit(0 if scale(Path(folder), arguments.models) else 1)
        elif arguments.task == "compare":
            compare(arguments.peer or parser.error("compare needs --peer"), Path(folder))
        else:
            print(json.dumps(as_peer(arguments.case, Path(folder))))


if __name__ == "__main__":
    main()
