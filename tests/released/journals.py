"""Has a release write its journals and a calibration."""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock

from tests.agents.scripts import FAIL, write_lines
from tests.fakes.models import Status, vote
from tests.released.dumps import texts_of
from tests.released.services import SOURCE, Services

# A journal is found by a hash of the file's path and the services' addresses, so these never change.
CLAIM_FILE = Path("/tmp/verifyme-released-claims.jsonl")
_PORTS = (28471, 28472, 28473, 28474)

ROWS = [
    {"claim": "The Orava Bridge is 201 metres long.", "label": "TRUE"},
    {"claim": "The Orava Bridge is 202 metres long.", "label": "FALSE", "evidence": SOURCE},
    {"claim": "The Orava Bridge is 203 metres long.", "label": "TRUE", "evidence": SOURCE},
]
LEFT_OUT = ROWS[-1]["claim"]
# Each would judge every row if it did not find its earlier run.
FILE_COMMANDS = {
    "eval": ("eval", CLAIM_FILE, "--json"),
    "again": ("check", "--file", CLAIM_FILE, "--again", "--json"),
    "no-settle": ("check", "--file", CLAIM_FILE, "--no-settle", "--json"),
}
LOCAL_JUDGE = '[[judges]]\nprovider = "local"\nmodel = "deberta-base"\n'


@contextmanager
def at_the_same_addresses(home):
    if CLAIM_FILE.resolve() != CLAIM_FILE:
        pytest.skip(f"{CLAIM_FILE.parent} is a link on this system")
    with FileLock(f"{CLAIM_FILE}.lock"), Services(home, _PORTS) as services:
        write_lines(CLAIM_FILE, ROWS)
        services.callback(CLAIM_FILE.unlink)
        services.write_config()
        yield services


def interrupt_files(python, home):
    with at_the_same_addresses(home) as services:
        services.script(lambda asked: Status(503) if asked.claim == LEFT_OUT else vote())
        for command in FILE_COMMANDS.values():
            assert services.start_release(python, *command).wait() == os.EX_TEMPFAIL
    return texts_of(home) | {"stopped-at.txt": f"{time.time():.0f}\n"}


def tell_hook(python, home, session, event, **fields):
    """Gives the hook's answer. There is no transcript, so all that it knows is in its journal."""
    request = {"session_id": session, "cwd": "/src/shop", "hook_event_name": event, **fields}
    env = {**os.environ, "VERIFYME_HOME": str(home), "CLAUDE_PROJECT_DIR": "/src/shop"}
    command = [python, "-m", "oracle", "hook", "claude-code"]
    return json.loads(subprocess.check_output(command, input=json.dumps(request), env=env, text=True) or "{}")


def start_a_turn(python, home):
    call = {"tool_use_id": "call-1", "tool_name": FAIL.tool, "tool_input": FAIL.arguments}
    tell_hook(python, home, "open", "PostToolUseFailure", **call, error=f"Exit code 1\n{FAIL.output}")
    # The settings that a hook keeps ready are a cache, and name the machine's paths.
    return {name: text for name, text in texts_of(home).items() if name.suffix != ".hook"}


def calibrate(python, home):
    rows = [
        {
            "claim": f"The Orava Bridge is {length} metres long.",
            "label": "FALSE" if length % 2 else "TRUE",
            "evidence": f"The Orava Bridge is {length + 50 * (length % 2)} metres long.",
        }
        for length in range(300, 320)
    ]
    write_lines(Path("labelled.jsonl"), rows)
    with Services(home) as services:
        services.judges.pop()
        services.write_config(LOCAL_JUDGE)
        assert services.start_release(python, "calibrate", "labelled.jsonl", "--threshold", "97").wait() == 0
    return {name: text for name, text in texts_of(home).items() if name.parts[0] == "calibration"}
