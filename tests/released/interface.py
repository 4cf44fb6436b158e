"""What a release offers to programs, and what of it another has broken."""

import json
import subprocess
from pathlib import Path

from tests.agents.scripts import FAIL, PASS, edit, write_lines, write_transcript
from tests.released.killed_worker import CLAIMS, worker_config, write_posts
from tests.released.services import SOURCE, Services

CLAIM, BELIEF = CLAIMS["answered"], "A lorry can cross the Orava."
# Each is run with --json, in order. The first part names it in the description. Only ever add to this.
CALLS = [
    ("run --dry-run",),
    ("run --once",),
    ("check", CLAIM, "--again"),
    ("check --file", "claims.jsonl"),
    ("show", CLAIM),
    ("audit", CLAIM),
    ("extract", CLAIM),
    ("eval", "labelled.jsonl"),
    ("calibrate --reset",),
    ("status",),
    ("retry --all",),
    ("doctor",),
    ("request", CLAIMS["asked"]),
    ("committee show",),
    ("committee requests",),
    ("committee advance",),
    ("belief add", BELIEF, "--context", "roads", "--source", "A map"),
    ("belief add", "The Orava is shallow.", "--context", "rivers"),
    ("belief source", BELIEF, "--citation", "An old sign", "--date", "2001-01-01"),
    ("belief depends", BELIEF, "--on", CLAIM),
    ("belief guard", BELIEF, "--keywords"),
    ("belief challenge", BELIEF, "--keywords"),
    ("belief trace", BELIEF),
    ("belief chain", BELIEF),
    ("belief query",),
    ("belief weakest",),
    ("belief stale",),
    ("belief due", "--keywords"),
    ("belief report",),
    ("belief fingerprint",),
    ("belief compare", "roads", "rivers"),
    ("belief unlink", BELIEF, "--on", CLAIM),
    ("belief delete", BELIEF, "--yes"),
    ("work check", "session.jsonl"),
    ("work sessions",),
    ("work show", "s1"),
    ("trust score",),
    ("trust history", "author:ada"),
    ("trust explain", "author:ada"),
    ("trust gate", "Bash", "newcomer"),
    ("trust judges",),
    ("trust reset", "author:ada"),
    ("install", "mcp", "--file", "host-settings.json"),
    ("uninstall", "mcp", "--file", "host-settings.json"),
    ("scan", "article.txt"),
    ("resolve", "Will people land on Mars by 2100?", "--after", "2101-01-01"),
    ("correct", CLAIM, "--answer", "FALSE", "--note", "It was measured anew."),
    ("correct --list",),
]


def describe(python, home, also=()):
    """The lines of describe.py. It looks for the Python names in `also`, beside the public ones."""
    row = {"id": "1", "claim": CLAIM, "label": "TRUE", "evidence": SOURCE}
    write_lines(Path("labelled.jsonl"), [row])
    write_lines(Path("claims.jsonl"), [row, {"id": "2", "claim": ""}])
    Path("article.txt").write_text(CLAIM)
    write_posts(["answered"])
    write_transcript(Path("session.jsonl"), [FAIL, "All tests pass.", edit("cart.py"), PASS], "/src/shop")
    with Services(home) as services:
        services.write_config(worker_config(None))
        command = [python, Path(__file__).with_name("describe.py")]
        asked = json.dumps({"calls": CALLS, "names": list(also)})
        ran = subprocess.run(
            command, input=asked, env=services.env, capture_output=True, text=True, check=False
        )
    assert ran.returncode == 0, ran.stderr
    return set(ran.stdout.splitlines())


def save_interface(python, home):
    by_kind = {}
    for line in sorted(describe(python, home)):
        name = f"{line.split()[0]}.txt"
        by_kind[name] = f"{by_kind.get(name, '')}{line}\n"
    return by_kind


def saved_interface(release):
    return {line for path in release.glob("interface/*.txt") for line in path.read_text("utf-8").splitlines()}


def imported_names(lines):
    return {line.split()[1].rstrip(":") for line in lines if line.endswith(": is imported")}


def breaks(released, today):
    """Each offer that is gone, and each new demand of something that was there."""
    things = {line.partition(": ")[0] for line in released}
    gone = [line for line in released - today if ": needs " not in line]
    demanded = [line for line in today - released if line.partition(": needs ")[0] in things]
    return sorted([*(f"gone: {line}" for line in gone), *(f"new: {line}" for line in demanded)])
