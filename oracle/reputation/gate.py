"""Whether a tool may run: a pure function of the tool, the score and the policy."""

from typing import NamedTuple

from oracle.reputation.score import Score
from oracle.reputation.tools import known_class, tool_class


class Policy(NamedTuple):
    """Scores are 0 to 1000, thresholds 0 to 100. `Policy(**fields)` reads `_asdict()` back from JSON.

    `tools` and `allowlist` hold tool names, names that end in `*`, or classes, in any case.
    """

    min_score: int = 0
    tools: dict[str, int] = {}  # noqa: RUF012 (never changed)
    allowlist: tuple[str, ...] = ()
    warning_threshold: int = 70
    block_threshold: int = 30
    fail_closed: bool = False
    cache_seconds: float = 60.0


class Decision(NamedTuple):
    """`warning` marks a call that is allowed, but whose `reason` is worth showing."""

    allowed: bool
    reason: str
    warning: bool = False
    needed: int | None = None
    held: int | None = None


def is_allowlisted(tool: str, policy: Policy) -> bool:
    """Such a tool needs no look-up."""
    return any(_names(entry, tool) or entry.casefold() == known_class(tool) for entry in policy.allowlist)


def gate(tool: str, score: Score | None, policy: Policy, *, problem: str = "") -> Decision:
    """Decide one call. `score` is None if the look-up failed, and `problem` then says how.

    The two thresholds bind only a subject that is at fault, so a newcomer can work. The block
    threshold spares reading, so a blocked agent can still look into what went wrong.
    """
    if is_allowlisted(tool, policy):
        return Decision(True, f"{tool} is on the allowlist.")
    if score is None:
        outcome = "is refused, as trust.fail_closed is set" if policy.fail_closed else "runs unchecked"
        reason = f"{tool} {outcome}: the trust score could not be read. {problem}".strip()
        return Decision(not policy.fail_closed, reason, warning=not policy.fail_closed)

    blockable = score.at_fault and known_class(tool) != "read"
    needed, setting = max(
        (_tool_threshold(tool, policy), "trust.tools"),
        (policy.min_score, "trust.min_score"),
        (policy.block_threshold * 10 * blockable, "trust.block_threshold"),
    )
    held = f"{score.points} ({score.tier})"
    if score.points < needed:
        reason = f"{tool} needs a trust score of {needed} ({setting}), and the score held is {held}."
        return Decision(False, reason, needed=needed, held=score.points)
    if score.at_fault and score.percent < policy.warning_threshold:
        reason = (
            f"{tool} may run, but contradicted claims have left the trust score at {score.percent} "
            f"of 100, under the warning threshold of {policy.warning_threshold}."
        )
        return Decision(True, reason, warning=True, needed=needed, held=score.points)
    return Decision(True, f"{tool} may run: the trust score is {held}.", needed=needed, held=score.points)


def _tool_threshold(tool: str, policy: Policy) -> int:
    """The entry that names the tool most closely, or else the one for its class."""
    by_entry = {entry.casefold(): needed for entry, needed in policy.tools.items()}
    if named := [entry for entry in by_entry if _names(entry, tool)]:
        return by_entry[max(named, key=lambda entry: (not entry.endswith("*"), len(entry)))]
    return by_entry.get(tool_class(tool) or "", 0)


def _names(entry: str, tool: str) -> bool:
    entry, tool = entry.casefold(), tool.casefold()
    return tool.startswith(entry[:-1]) if entry.endswith("*") else tool == entry
