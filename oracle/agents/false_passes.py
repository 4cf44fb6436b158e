"""Why a test run that counts no failure may still be no pass."""

import re

from oracle.agents.masking import masked
from oracle.agents.summaries import RunSummary
from oracle.core.text import one_line

NONE_RAN = "No test ran: the runner found none, or skipped them all."

_NO_TESTS = re.compile(
    r"(?im)\bno (?:tests?|specs?|examples?|tasks)(?: (?:files?|suites?|targets|cases?))?"
    r"(?: (?:were|was|is|are))? (?:ran|run|found|to run|files|specified|executed|available|match\w*"
    r"|discovered|defined|configured|yet)\b"
    r"|^[^\w\n]*no tests[^\w\n]*$|collected 0 items|\b(?:Ran|Executed|Running) 0 (?:tests|of)\b|^1\.\.0\b"
    r"|^[= ]*\d+ (?:skipped|deselected|xfailed)\b.* in \d|^ *\d+ (?:tests? )?skipped$"
    r"|\b(?:tests are|all tests(?: were)?) skipped|^Skipped! +- Failed"
    r"|^make\S* (?:Nothing to be done for .test|.tests?. is up to date)"
)
_GRADLE_TEST_TASK = re.compile(
    r"^(?:> Task )?\S*:(?:test(?:\w+Test)?|(?!compile)\w+Test)(?: ([A-Z-]+))?$", re.M
)
_LEAVES_TESTS_OUT = re.compile(
    r" -D(?:skipTests|maven\.test\.skip)(?:=true)?(?: |$)| (?:-x|--exclude-task) :?test\b"
)
# The runner's own word that something went wrong beside its tests, or that it never reached their end.
_BESIDE_THE_TESTS = re.compile(
    r"^[ \t]*(?:(?:Type )?Errors +[1-9]\d* (?:error|failed)|Vitest caught \d+ unhandled"  # vitest
    r"|Snapshots: +[1-9]\d* failed|● Test suite failed to run"  # jest
    r"|[#ℹ] cancelled [1-9]|# Unhandled error between tests"  # node, bun
    r"|[1-9]\d* (?:uncaught exception|unhandled rejection|interrupted$|did not run$)"  # ava, Playwright
    r"|[1-9]\d* errors?(?: (?:was|were) not a part of any test|$)"
    r"|Suite error:|Incomplete: |Bail out!|# bats warning: Executed"  # Jasmine, TAP
    r"|INTERNALERROR>|!+ .*(?:Interrupt|Exit:)|Fatal Python error"  # pytest
    r"|\d+ tests?, \d+ failures?.* [1-9]\d* invalid"  # ExUnit
    r"|error: (?:(?:doc)?test failed|could not compile|\d+ targets? failed)"  # cargo
    r"|Test Run Aborted|The active test run was aborted|Build FAILED"  # dotnet
    r"|(?:\[\w+\] )?(?:BUILD FAIL|The forked VM terminated)|ERRORS!$|PHP Fatal error).*",
    re.M,
)
# A test may print these itself, so they count only where the exit status is hidden.
_FAILED_EXIT = re.compile(
    r"^[ \t]*(?:make\S* \*\*\*|npm (?:ERR!|error) |ELIFECYCLE|error Command failed|panic: |Killed$"
    r"|Segmentation fault|Aborted \(core|FATAL ERROR: |\S+: error \w+\d:|ERROR: .*(?:failed|exited)).*",
    re.M,
)


def why_no_pass(command: str, output: str, summary: RunSummary | None, ok: bool | None) -> str:
    """Nothing, if all that is shown fits a pass."""
    error = _BESIDE_THE_TESTS.search(output) or (ok is None and _FAILED_EXIT.search(output))
    if error:
        line = one_line(masked(error[0][:1000]), 120)
        return f"The run reports an error outside its count of tests ({line})."
    if summary:
        return NONE_RAN if summary.passed == 0 else ""
    # One module of a build may have no tests, while another's ran.
    if outcomes := _GRADLE_TEST_TASK.findall(output):
        return NONE_RAN if set(outcomes) <= {"NO-SOURCE", "SKIPPED"} else ""
    return NONE_RAN if _NO_TESTS.search(output) or _LEAVES_TESTS_OUT.search(command) else ""
