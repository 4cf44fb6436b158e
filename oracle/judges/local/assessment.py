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
    however many of the claims that were fitted on turned out to be. With no `signals`, no model ran,
    and a firm leaning is the arithmetic's. `missing` is said if the judge abstains. Where there are
    `statements`, the one to quote is yet to be chosen from them.
    """

    reason: str
    leaning: Answer = Answer.UNVERIFIABLE
    signals: tuple[float, ...] = ()
    missing: str = ""
    quotes: tuple[str, ...] = ()
    statements: tuple[Statement, ...] = ()
    conflict: bool = False

    def opinion(self, calibration: Calibration) -> Opinion:
        if self.signals:
            chances = calibration.chances(self.signals)
            percent = {answer: min(99, round(100 * chance)) for answer, chance in chances.items()}
        else:
            percent = {answer: _WORKED_CONFIDENCE if answer.is_firm else 0 for answer in Answer}
        if self.leaning.is_firm and (percent[self.leaning] >= calibration.threshold or not self.signals):
            return Opinion(self.leaning, percent[self.leaning], quotes=self.quotes, explanation=self.reason)
        doubt = f"The evidence points to {self.leaning}, but too weakly to say so."
        return Opinion(
            Answer.UNVERIFIABLE,
            percent[Answer.UNVERIFIABLE],
            explanation=doubt if self.leaning.is_firm else self.reason,
            missing=self.missing,
            conflict=self.conflict,
        )
