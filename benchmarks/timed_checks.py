"""Checks the claim on each line of input with the default local panel, and prints its answer and cost.

It uses only the public interface, so release 0.1.0 runs it too.
"""

import datetime
import json
import os
import resource
import sys
import time

from oracle import Oracle, Passage


def serve() -> None:
    os.chdir(os.environ["VERIFYME_HOME"])
    # Without keys, the default panel is the local one.
    for name in [name for name in os.environ if name.endswith("_API_KEY")]:
        del os.environ[name]
    with Oracle() as oracle:
        for row in map(json.loads, sys.stdin):
            evidence = [Passage(**passage) for passage in row["evidence"]]
            day = datetime.date.fromisoformat(row["claim_date"]) if row.get("claim_date") else None
            started, cpu = time.perf_counter(), time.process_time()
            verdict = oracle.check(row["claim"], evidence=evidence, claim_date=day, settle=False)
            cost = {"seconds": time.perf_counter() - started, "cpu": time.process_time() - cpu}
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
                1 if sys.platform == "darwin" else 1024
            )
            print(json.dumps({"answer": verdict.answer.value, "peak_gb": peak / 1e9, **cost}), flush=True)


if __name__ == "__main__":
    serve()
