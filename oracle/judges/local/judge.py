"""A judge that reads the evidence with one local model."""

import datetime
import math
import time
from collections.abc import Sequence
from pathlib import Path

from oracle.core.claim import Claim
from oracle.core.errors import VerifyMeError
from oracle.core.evidence import Passage
from oracle.core.reply import Answer, Opinion, Prompt, Reply
from oracle.judges.local.catalog import EMBEDDER, Model
from oracle.judges.local.excerpts import choose_excerpts
from oracle.judges.local.wording import is_about_the_future, is_english


class LocalJudge:
    host = None

    def __init__(self, model: Model, home: Path, *, offline: bool) -> None:
        self.model = model
        self.name = f"local/{model.name}"
        self._home = home
        self._offline = offline

    def prepare(self) -> None:
        """Download and load the models now, rather than at the first claim."""
        from oracle.judges.local.runtime import load

        load(EMBEDDER, offline=self._offline)
        load(self.model, offline=self._offline)

    def ask(self, claim: Claim, passages: Sequence[Passage], prompt: Prompt, deadline: float) -> Reply:
        """The prompt and the deadline are for hosted judges: this one's work is bounded by what it reads."""
        started = time.monotonic()
        model = f"{self.model.repository}@{self.model.revision}"
        try:
            text = self._opinion(claim, passages).to_json()
        except VerifyMeError as error:
            return Reply(self.name, "local", model, error=str(error), down=True)
        return Reply(self.name, "local", model, text, milliseconds=round(1000 * (time.monotonic() - started)))

    def _opinion(self, claim: Claim, passages: Sequence[Passage]) -> Opinion:
        from oracle.judges.local.runtime import load

        if not is_english(claim.text):
            return Opinion(Answer.UNVERIFIABLE, 0, explanation="The local judges read only English.")
        if is_about_the_future(claim.text, claim.date or datetime.datetime.now(datetime.UTC).date()):
            return Opinion(Answer.UNVERIFIABLE, 0, explanation="The claim is about the future.")
        excerpts = choose_excerpts(claim.text, passages, offline=self._offline)
        if excerpts is None:
            return Opinion(Answer.UNVERIFIABLE, 0, explanation="There is no evidence to read.")
        logits = load(self.model, offline=self._offline).logits(excerpts.digest.text, claim.text)
        weights = [math.exp(logit - max(logits)) for logit in logits]
        true, neutral, false = (round(100 * weight / sum(weights)) for weight in weights)
        if max(true, false) < 60 or excerpts.similarity < 0.4:
            return Opinion(
                Answer.UNVERIFIABLE, neutral, explanation="The evidence does not settle the claim."
            )
        answer, verb = (Answer.TRUE, "supports") if true > false else (Answer.FALSE, "contradicts")
        quotes = (excerpts.digest.statements[0].quote,)
        return Opinion(answer, max(true, false), quotes=quotes, explanation=f"The evidence {verb} the claim.")
