"""Run one harness under atheris: `python -m fuzz NAME [libFuzzer's options] [FINDING]`."""

import importlib
import json
import random
import sys
from pathlib import Path

import atheris

from fuzz import HARNESSES

ODD_VALUES = (None, True, -1, 2**70, 0.5, float("nan"), "", "\0", "\ud800", "²", [], [[]], {}, [{}], {"": {}})


def mutate(data, max_size, seed):
    """Changing bytes seldom gives a JSON value another type, so some changes are made to the values."""
    chance, lines = random.Random(seed), data.split(b"\n")
    at = chance.randrange(len(lines))
    try:
        entry = json.loads(lines[at]) if chance.random() < 0.4 else None
    except (ValueError, RecursionError):
        entry = None
    if entry is None:
        return atheris.Mutate(data, max_size)
    lines[at] = json.dumps(changed(entry, chance)).encode()
    return b"\n".join(lines)[:max_size]


def changed(value, chance):
    if value and isinstance(value, dict | list) and chance.random() < 0.9:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = changed(value[key], chance)
        return value
    if isinstance(value, str) and chance.random() < 0.7:
        data = value.encode(errors="replace")
        return atheris.Mutate(data, len(data) + 40).decode(errors="surrogateescape")
    return chance.choice(ODD_VALUES)


def main(name="", *options):
    if name not in HARNESSES:
        sys.exit(f"Name one of: {', '.join(HARNESSES)}.")
    with atheris.instrument_imports(include=["oracle"], enable_loader_override=False):
        harness = importlib.import_module(f"fuzz.{name}")
    folder = Path(".fuzz", name)
    (corpus := folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(harness.seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in harness.WORDS)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    defaults = [f"-dict={folder}/words", f"-artifact_prefix={folder}/", "-timeout=10", "-max_len=4096"]
    inputs = [] if any(not option.startswith("-") for option in options) else [str(corpus)]
    atheris.Setup([name, *defaults, *options, *inputs], harness.check, custom_mutator=mutate)
    atheris.Fuzz()


main(*sys.argv[1:])
