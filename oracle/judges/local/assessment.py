"""What one model made of the evidence, and the opinion that follows from it."""

from dataclasses import dataclass

from oracle.core.reply import Answer, Opinion
from oracle.judges.local.calibration import Calibration
from oracle.judges.local.statements import Statement

# The arithmetic is certain. What is left is the chance that the claim meant other figures.
_WORKED_CONFIDENCE = 97


@dataclass(frozen=True, slots=True)
class Assessment:
    """`leaning` is the only firm answer that may be given, and `reason` explains it or its absence.

    Calibration can thus weaken an answer but never make one: silence in the evidence is not FALSE,
    however many of the claims that were fitted on turned out to be. With no `signals`, no model ran.
    """

    reason: str
    leaning: Answer = Answer.UNVERIFIABLE
    signals: tuple[float, ...] = ()
    hypothesis: str = ""
    statements: tuple[Statement, ...] = ()
    worked_quotes: tuple[str, ...] = ()
    """Set where the arithmetic gave the answer, and no model was needed."""

    def opinion(self, calibration: Calibration) -> Opinion:
        """The answer and its confidence, still without a quote."""
        if self.worked_quotes:
            return Opinion(
                self.leaning, _WORKED_CONFIDENCE, quotes=self.worked_quotes, explanation=self.reason
            )
        if not self.signals:
            return Opinion(Answer.UNVERIFIABLE, 0, explanation=self.reason)
        chances = calibration.chances(self.signals)
        percent = {answer: min(99, round(100 * chance)) for answer, chance in chances.items()}
        if not self.leaning.is_firm or percent[self.leaning] >= calibration.threshold:
            return Opinion(self.leaning, percent[self.leaning], explanation=self.reason)
        doubt = f"The evidence points to {self.leaning}, but too weakly to say so."
        return Opinion(Answer.UNVERIFIABLE, percent[Answer.UNVERIFIABLE], explanation=doubt)
