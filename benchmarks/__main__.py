"""Measure the product against its speed targets. Exits 1 if one is missed. Run it on a quiet machine."""

import argparse
import importlib
import os
import platform
import sys

# Each is a module here, whose `measure()` yields figures.
BENCHMARKS = (
    "startup",
    "one_check",
    "latency",
    "throughput",
    "workers",
    "flaky",
    "local_panel",
    "large_ledger",
    "large_file",
    "long_run",
    "answers",
    "long_document",
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of: {', '.join(BENCHMARKS)}")
    names = parser.parse_args().names or BENCHMARKS
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"no benchmark is called {min(unknown)}. Choose from {', '.join(BENCHMARKS)}.")
    print(f"{os.cpu_count()} cores, {platform.platform(terse=True)}, Python {platform.python_version()}")
    print("\n| Figure | Measured | Target | From |\n|---|---|---|---|", flush=True)
    missed = 0
    for name in names:
        for figure in importlib.import_module(f"benchmarks.{name}").measure():
            missed += not figure.holds
            target = f"{figure.bound} {figure.target:g}{'' if figure.holds else ', MISSED'}"
            print(f"| {figure.name} | {figure.value:.2f} | {target} | {figure.basis} |", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
