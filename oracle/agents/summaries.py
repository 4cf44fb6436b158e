"""What test runners and compilers print when they finish."""

import re
from typing import NamedTuple

_COUNT = r"\d{1,9} (?:passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?|rerun|subtests \w+)"
_PYTEST = re.compile(rf"^[= ]*({_COUNT}(?:, {_COUNT})*)(?: in [\d.]+ ?s[^=\n]*| \([\d.]+m?s?\))?[= ]*$", re.M)
_UNITTEST = re.compile(r"^Ran (\d{1,9}) tests? in .*\n+(OK|FAILED)(.*)", re.M)
# Lines of these runners add up, as a workspace prints one for each package.
_TALLY_LINES = re.compile(
    r"^(?:\S+ \w+: |\S+:test: )?[ \t]*(?:"
    r"(?:Tests:?|Test Suites:|Test Files) +\d+ (?:passed|failed|skipped|todo).*"  # jest, vitest
    r"|test result: (?:ok|FAILED)\..*|Summary \[.*tests? run:.*"  # cargo
    r"|\d+ (?:passing|failing|pass|fail)(?: \(.*\))?|[#ℹ] (?:pass|fail) \d+"  # mocha, bun, node
    r"|\d+ tests? passed"  # ava
    r"|\d+ (?:examples?|tests?|runs?|specs?),(?: \d+ assertions,)? \d+ failures?.*"  # rspec and its like
    r"|Tests: \d+, Assertions: .*|(?:ok|FAILED) \| \d+ passed.*"  # PHPUnit, deno
    r"|(?:\[\w+\] )?Tests run: \d+, Failures.*|(?:Passed|Failed)! +- Failed:.*"  # Maven, dotnet
    r"|\d+ tests? completed, \d+ failed.*|\d+% tests passed, \d+ tests failed.*"  # Gradle, CTest
    r")$",
    re.M,
)
_PASSED = re.compile(r"(?<![\d%])(\d{1,9}) (?:tests? )?pass(?:ed|ing)?\b|(?:Passed:|[#ℹ] pass) +(\d{1,9})")
_FAILED = re.compile(
    r"(?<!\d)(\d{1,9}) (?:tests )?(?:fail(?:ed|ing|ures?)?|errors?)\b(?!:)"
    r"|(?:Failed:|Failures:|Errors:|[#ℹ] fail) +(\d{1,9})"
)
_SKIPPED = re.compile(
    r"(?<!\d)(\d{1,9}) (?:skip(?:ped|s)?|pending|ignored|excluded|todo|xfailed|deselected)\b"
    r"|(?:Skipped:|Incomplete:|[#ℹ] (?:skipped|todo)) +(\d{1,9})"
)
# Runners that give the skipped tests a line of their own.
_SKIP_LINES = re.compile(
    r"^[ \t]*(?:\d+ (?:tests? )?(?:pending|skip|skipped|todo)|[#ℹ] (?:skipped|todo) \d+)$", re.M
)
_CTEST_SKIP = re.compile(r"^[ \t]+\d+ - .* \(Skipped\)$", re.M)
_TOTAL = re.compile(
    r"^(\d{1,9}) (?:examples?|tests?|runs?|specs?)\b|Tests(?: run)?: (\d{1,9}),|out of (\d{1,9})", re.M
)
_TAP_PLAN = re.compile(r"^1\.\.\d+", re.M)
_TAP_RESULT = re.compile(r"^(not )?ok \d+(?:.*# *(skip|todo))?", re.M | re.I)
_GO_OK = re.compile(r"^ok[ \t]+\S+[ \t]+(?:[\d.]+s|\(cached\))(?!.*no tests to run)", re.M)
_GO_FAIL = re.compile(r"^(?:--- FAIL: |FAIL[ \t]+\S+[ \t]+(?:[\d.]+s|\[(?:build|setup) failed\]))", re.M)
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
    skipped: int = 0


def summary_of(output: str) -> RunSummary | None:
    """Knows pytest, unittest, jest, vitest, go test, cargo test and others that count alike."""
    found = [summary for read in (_pytest, _tallies, _go) if (summary := read(output))]
    if not found and (tap := _tap(output)):
        return tap
    if not found and (counts := ", ".join(line[1] for line in _count_lines(output))):
        # Bare counts, as Playwright or a wrapper prints them. Beside a summary they are noise.
        return _counted(counts)
    return max(found, key=lambda summary: summary.failed > 0, default=None)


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


def _counted(counts: str) -> RunSummary:
    return RunSummary(_sum(_PASSED, counts), _sum(_FAILED, counts), counts, skipped=_sum(_SKIPPED, counts))


def _count_lines(output: str) -> list[re.Match[str]]:
    return [line for line in _PYTEST.finditer(output) if re.search("pass|fail|error.* in ", line[0])]


def _pytest(output: str) -> RunSummary | None:
    # A test's captured output may hold another summary, so only the last one counts.
    if timed := [line[1] for line in _count_lines(output) if " in " in line[0]]:
        return _counted(timed[-1])
    if runs := _UNITTEST.findall(output):
        total, word, detail = runs[-1]
        failed = sum(map(int, re.findall(r"(?<!expected )(?:failures|errors)=(\d{1,9})", detail)))
        skipped = sum(map(int, re.findall(r"(?:skipped|expected failures)=(\d{1,9})", detail)))
        failed = max(failed, int(word == "FAILED"))
        text = f"Ran {total} tests: {word}{detail}"
        return RunSummary(int(total) - failed - skipped, failed, text, skipped=skipped)
    return None


def _tallies(output: str) -> RunSummary | None:
    lines = [line.strip() for line in _TALLY_LINES.findall(output)]
    if not lines:
        return None
    files = [line for line in lines if re.search("Test (?:Suites|Files)", line)]
    tests = "\n".join(line for line in lines if line not in files and "Time elapsed" not in line)
    failed = _sum(_FAILED, tests) or _sum(_FAILED, "\n".join(files))
    skipped = _sum(_SKIPPED, "\n".join([tests, *_SKIP_LINES.findall(output)]))
    skipped += len(_CTEST_SKIP.findall(output))
    passed = _sum(_PASSED, tests) or max(0, _sum(_TOTAL, tests) - failed - skipped)
    telling = [line for line in lines if _sum(_FAILED, line)] or lines
    text, is_whole = "; ".join(telling[-3:]), "test result:" not in tests
    return RunSummary(passed if tests else None, failed, text, is_whole, skipped)


def _tap(output: str) -> RunSummary | None:
    """The Test Anything Protocol, as bats prints it. It has a line for each test, and no count."""
    results = _TAP_RESULT.findall(output)
    if not results or not _TAP_PLAN.search(output):
        return None
    skipped = sum(bool(directive) for _, directive in results)
    failed = sum(bool(denied and not directive) for denied, directive in results)
    passed = len(results) - skipped - failed
    return RunSummary(passed, failed, f"{passed} ok, {failed} not ok, {skipped} skipped", False, skipped)


def _go(output: str) -> RunSummary | None:
    failed, passed = len(_GO_FAIL.findall(output)), len(_GO_OK.findall(output))
    if failed or (passed and re.search(r"^FAIL$", output, re.M)):
        return RunSummary(None, output.count("--- FAIL: ") or 1, "go test: FAIL", whole=False)
    if passed and "--- SKIP: " in output and "--- PASS: " not in output:
        return RunSummary(0, 0, "go test: all skipped", whole=False)
    return RunSummary(None, 0, f"go test: {passed} ok", whole=False) if passed else None
