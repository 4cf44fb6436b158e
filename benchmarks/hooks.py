"""What a hook costs beside a bare Python start, with many claims in the ledger. Exits 1 over the limit.

python -m benchmarks.hooks [--claims N]
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from oracle.agents.hosts.installers import command
from oracle.ledger import Ledger
from oracle.ledger.reputation import outcomes
from oracle.ledger.schema import now
from oracle.ledger.work import agent_sessions, work_claims
from oracle.reputation.store import Reputation
from oracle.reputation.subjects import agent_subject

LIMIT = 10
ROUNDS = 25
CALL = {"session_id": "s", "tool_name": "Bash", "tool_input": {"command": "pytest -q | tail -50"}}
OUTPUT = "tests/test_a.py::test_one PASSED\n" * 49 + "1 failed, 49 passed in 0.5s"


def fill(home: Path, subject: str, count: int) -> None:
    shared = {"at": now(), "text": "All tests pass.", "status": "verified"}
    claim = shared | {"session": "s", "type": "test_passed", "reason": "", "receipts": [], "asked": False}
    outcome = shared | {"subject": subject, "weight": 1, "is_easy": True}
    counts = {"verified": count, "contradicted": 0, "unverified": 0}
    with closing(Ledger(home)) as ledger:
        with ledger.write() as connection:
            session = {"id": "s", "host_id": "s", "subject": subject, "last_at": now()}
            connection.execute(agent_sessions.insert(), session | counts)
            connection.execute(
                work_claims.insert(), [claim | {"id": str(n), "position": n} for n in range(count)]
            )
            connection.execute(outcomes.insert(), [outcome | {"source": str(n)} for n in range(count)])
        for source in "ab":
            Reputation(ledger).record(subject, source, "contradicted", weight=2)


def cost(words: list[str], request: dict[str, object], expected: str) -> tuple[float, float]:
    """CPU seconds and seconds on the clock."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    ran = subprocess.run(words, input=json.dumps(request), capture_output=True, text=True, check=True)
    elapsed, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    if expected not in ran.stdout or ran.stderr:
        sys.exit(f"The hook did not answer as expected: {ran.stdout}{ran.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, elapsed


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.hooks", description=__doc__)
    parser.add_argument("--claims", type=int, default=100_000, metavar="N", help="how many the ledger holds")
    count = parser.parse_args().claims
    hook = command(None, "hook", "claude-code")
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder).resolve()
        os.chdir(project)
        os.environ["VERIFYME_HOME"] = str(project / "home")
        (project / "verifyme.toml").write_text('[agents]\ngate = "block"\n')
        fill(project / "home", agent_subject("claude-code", str(project)), count)
        after = CALL | {"hook_event_name": "PostToolUse", "tool_response": {"stdout": OUTPUT}}
        cases = {
            "python -c pass": ([sys.executable, "-c", "pass"], {}, ""),
            "gate": (hook, CALL | {"hook_event_name": "PreToolUse"}, "deny"),
            "hint": (hook, after, "[VERIFY]"),
        }
        costs: dict[str, list[tuple[float, float]]] = {name: [] for name in cases}
        for turn in range(ROUNDS):
            for name, (words, request, expected) in cases.items():
                costs[name].append(cost(words, request | {"session_id": str(turn)}, expected))
    medians = {name: [*map(statistics.median, zip(*runs, strict=True))] for name, runs in costs.items()}
    bare_cpu, bare_clock = medians["python -c pass"]
    for name, (cpu, clock) in medians.items():
        print(f"{name:<15} CPU {cpu * 1000:5.1f} ms ({cpu / bare_cpu:.1f}x)  clock {clock / bare_clock:.1f}x")
    return int(any(cpu > LIMIT * bare_cpu for cpu, _ in medians.values()))


if __name__ == "__main__":
    sys.exit(main())
