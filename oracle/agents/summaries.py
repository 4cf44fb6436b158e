"""What test runners and compilers print when they finish."""

import re
from typing import NamedTuple

_COUNT = r"\d{1,9} (?:passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?|rerun|subtests \w+)"
_PYTEST = re.compile(rf"^[= ]*({_COUNT}(?:, {_COUNT})*)(?: in [\d.]+ ?s[^=\n]*)?[= ]*$", re.M)
_UNITTEST = re.compile(r"^Ran (\d{1,9}) tests? in .*\n+(OK|FAILED)(.*)", re.M)
# Lines of these runners add up, as a workspace prints one for each package.
_TALLY_LINES = re.compile(
    r"^(?:\S+ \w+: |\S+:test: )?[ \t]*(?:"
    r"(?:Tests:?|Test Suites:|Test Files) +\d+ (?:passed|failed|skipped|todo).*"  # jest, vitest
    r"|test result: (?:ok|FAILED)\..*|Summary \[.*tests? run:.*"  # cargo
    r"|\d+ (?:passing|failing|pass|fail)(?: \(.*\))?|[#ℹ] (?:pass|fail) \d+"  # mocha, bun, node
    r"|\d+ (?:examples?|tests?|runs?),(?: \d+ assertions,)? \d+ failures?.*"  # rspec, ExUnit, minitest
    r"|(?:\[\w+\] )?Tests run: \d+, Failures.*|(?:Passed|Failed)! +- Failed:.*"  # Maven, dotnet
    r"|\d+ tests? completed, \d+ failed.*|\d+% tests passed, \d+ tests failed.*"  # Gradle, CTest
    r")$",
    re.M,
)
_PASSED = re.compile(r"(?<![\d%])(\d{1,9}) pass(?:ed|ing)?\b|(?:Passed:|[#ℹ] pass) +(\d{1,9})")
_FAILED = re.compile(
    r"(?<!\d)(\d{1,9}) (?:tests )?(?:fail(?:ed|ing|ures?)?|errors?)\b(?!:)"
    r"|(?:Failed:|Failures:|Errors:|[#ℹ] fail) +(\d{1,9})"
)
_TOTAL = re.compile(r"^\s*(\d{1,9}) (?:examples?|tests?|runs?)\b|Tests run: (\d{1,9})|out of (\d{1,9})")
_GO_OK = re.compile(r"^ok[ \t]+\S+[ \t]+(?:[\d.]+s|\(cached\))(?!.*no tests to run)", re.M)
_GO_FAIL = re.compile(r"^(?:--- FAIL: |FAIL[ \t]+\S+[ \t]+(?:[\d.]+s|\[(?:build|setup) failed\]))", re.M)
_NO_TESTS = re.compile(
    r"(?im)no tests? (?:ran|found|to run|files|specified)|collected 0 items|\bRan 0 tests"
    r"|^[= ]*\d+ (?:skipped|deselected)\b.* in \d"
)
_NOT_STARTED = re.compile(
    r"(?im)command not found|: not found$|is not recognized as|No module named '?(?:pytest|tox|mypy|ruff)\b"
    r"|missing script|no rule to make target|unrecognized arguments|unknown (?:option|flag|command)"
    r"|file or directory not found|can't open file|could not find `Cargo.toml`|enoent.*package\.json"
    r"|go\.mod file not found|does not contain main module|failed to spawn|unexpected argument"
)
_FAILURE_LINE = re.compile(
    r"^[ \t]*(?:(?:FAILED|ERROR|FAIL|E|not ok)[ \t:]|--- FAIL|[●✕×✖] |test .*FAILED|\w*(?:Error|Exception)\b"
    r"|(?:fatal )?error(?:\[\w+\])?:|fatal:|npm (?:ERR!|error)|make.*\*\*\*|BUILD FAIL"
    r"|! \[(?:remote )?rejected"
    r"|\S+(?: -)? (?:fatal )?error(?: TS\d+)?:|Found [1-9]\d* errors?\b(?! \(\d+ fixed, 0)).*",
    re.M,
)
_CLEAN = re.compile(
    r"(?im)^[^\w\n]*(?:Success: no issues found|All checks passed|BUILD SUCCE|compiled successfully"
    r"|built in \d|Finished .*target\(s\)|Found 0 errors)"
)


class RunSummary(NamedTuple):
    """`passed` is None where the runner does not count. `whole` means that one line covers the run."""

    passed: int | None
    failed: int
    text: str
    whole: bool = True


def summary_of(output: str) -> RunSummary | None:
    """Knows pytest, unittest, jest, vitest, go test, cargo test and others that count alike."""
    found = [summary for read in (_pytest, _tallies, _go) if (summary := read(output))]
    if not found and (counts := ", ".join(line[1] for line in _count_lines(output))):
        # Bare counts, as Playwright or a wrapper prints them. Beside a summary they are noise.
        return RunSummary(_sum(_PASSED, counts), _sum(_FAILED, counts), counts)
    return max(found, key=lambda summary: summary.failed > 0, default=None)


def ran_no_tests(output: str) -> bool:
    return bool(_NO_TESTS.search(output))


def could_not_compile(output: str) -> bool:
    """Cargo's last word when no test could be built."""
    return bool(re.search(r"(?m)^error: could not compile `", output))


def never_started(output: str) -> bool:
    """The command was mistyped or is not installed, which says nothing about the code."""
    return bool(_NOT_STARTED.search(output))


def reports_clean(output: str) -> bool:
    return bool(_CLEAN.search(output))


def failure_lines(output: str) -> list[str]:
    return [line.strip()[:300] for line in _FAILURE_LINE.findall(output)[:40]]


def _sum(pattern: re.Pattern[str], text: str) -> int:
    return sum(int("".join(groups)) for groups in pattern.findall(text))


def _count_lines(output: str) -> list[re.Match[str]]:
    return [line for line in _PYTEST.finditer(output) if re.search("pass|fail|error.* in ", line[0])]


def _pytest(output: str) -> RunSummary | None:
    # A test's captured output may hold another summary, so only the last one counts.
    if timed := [line[1] for line in _count_lines(output) if " in " in line[0]]:
        return RunSummary(_sum(_PASSED, timed[-1]), _sum(_FAILED, timed[-1]), timed[-1])
    if runs := _UNITTEST.findall(output):
        total, word, detail = runs[-1]
        failed = sum(map(int, re.findall(r"(?<!expected )(?:failures|errors)=(\d{1,9})", detail)))
        skipped = sum(map(int, re.findall(r"skipped=(\d{1,9})", detail)))
        failed = max(failed, int(word == "FAILED"))
        return RunSummary(int(total) - failed - skipped, failed, f"Ran {total} tests: {word}{detail}")
    return None


def _tallies(output: str) -> RunSummary | None:
    lines = [line.strip() for line in _TALLY_LINES.findall(output)]
    if not lines:
        return None
    files = [line for line in lines if re.search("Test (?:Suites|Files)", line)]
    tests = "\n".join(line for line in lines if line not in files and "Time elapsed" not in line)
    failed = _sum(_FAILED, tests) or _sum(_FAILED, "\n".join(files))
    passed = _sum(_PASSED, tests) or max(0, _sum(_TOTAL, tests) - failed)
    telling = [line for line in lines if _sum(_FAILED, line)] or lines
    return RunSummary(passed if tests else None, failed, "; ".join(telling[-3:]), "test result:" not in tests)


def _go(output: str) -> RunSummary | None:
    failed, passed = len(_GO_FAIL.findall(output)), len(_GO_OK.findall(output))
    if failed or (passed and re.search(r"^FAIL$", output, re.M)):
        return RunSummary(None, output.count("--- FAIL: ") or 1, "go test: FAIL", whole=False)
    return RunSummary(None, 0, f"go test: {passed} ok", whole=False) if passed else None
