"""Verdicts on chain that their beliefs no longer bear out."""

import datetime
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from oracle.beliefs.confidence import weigh
from oracle.beliefs.fingerprint import STALE
from oracle.beliefs.graph import Belief
from oracle.beliefs.guard import Rival
from oracle.beliefs.rivals import Rivals
from oracle.beliefs.rows import load
from oracle.beliefs.sources import Stance
from oracle.core.reply import Answer
from oracle.ledger import Ledger
from oracle.ledger.beliefs import last_changed, standing_verdicts
from oracle.ledger.history import SettledRound

_SEARCHED = 100


@dataclass(frozen=True, slots=True)
class Due:
    """A claim whose standing round, `round`, should be followed by a new one."""

    belief: Belief
    answer: Answer
    round: int
    settled_at: datetime.datetime
    reasons: tuple[str, ...]

    def to_json(self) -> dict[str, object]:
        standing = {"answer": self.answer, "round": self.round, "settled_at": self.settled_at.isoformat()}
        return {**self.belief.to_json(), **standing, "reasons": list(self.reasons)}


def find_due(ledger: Ledger, rivals: Rivals, on: datetime.date) -> list[Due]:
    """The oldest first. Beyond the rivals that are known, it searches from the beliefs changed last."""
    with ledger.read() as connection:
        standing = standing_verdicts(connection)
        loaded = load(connection, standing, on)

    true = {belief for belief, (settled, _) in standing.items() if settled.answer == Answer.TRUE}
    found = rivals.known(true)
    for belief, _, text, _ in last_changed(ledger, _SEARCHED) if true else ():
        for other, is_negation in rivals.search(text, belief).items():
            for one, rival in ((belief, other), (other, belief)):
                if one in true:
                    found[one][rival] = is_negation
    opposed = rivals.weighed(found, on)

    due = [
        Due(loaded[belief], Answer(settled.answer), settled.round, settled.settled_at, reasons)
        for belief, (settled, new_sources) in standing.items()
        if belief in loaded and Answer(settled.answer).is_firm
        if (reasons := tuple(_reasons(loaded[belief], settled, new_sources, opposed.get(belief, ()))))
    ]
    return sorted(due, key=lambda entry: entry.settled_at)


def _reasons(
    belief: Belief, standing: SettledRound, new_sources: Collection[str], rivals: Sequence[Rival]
) -> Iterator[str]:
    is_true = standing.answer == Answer.TRUE
    # Age is counted from the round, or a verdict on old sources would be due again at once.
    then = weigh(belief.sources, standing.settled_at.date()).value
    faded = then - belief.own.value if is_true else belief.own.value - then
    if faded >= STALE:
        yield f"It is stale: age has moved it from {then:.2f} to {belief.own.value:.2f} since it was settled."

    against = Stance.CONTRADICTS if is_true else Stance.SUPPORTS
    others = [it for it in belief.sources if it.stance is not against or it.id not in new_sources]
    if abs(weigh(others, standing.settled_at.date()).value - then) >= STALE:
        yield f"New sources speak against {standing.answer}, and leave it at {belief.confidence.value:.2f}."
    if is_true and belief.confidence.value < min(0.5, belief.own.value):
        yield f"Its premises have brought it down to {belief.confidence.value:.2f}."
    for rival in rivals:
        if rival.is_credible and rival.belief.confidence.value > 0.5:
            yield rival.objection
