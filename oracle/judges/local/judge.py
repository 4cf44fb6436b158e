"""A judge that reads the evidence with one local model."""

import datetime
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from oracle.core.claim import Claim
from oracle.core.evidence import Passage
from oracle.core.reply import Answer, Prompt, Reply
from oracle.facts import work_out
from oracle.judges.local.assessment import Assessment
from oracle.judges.local.calibration import BUILT_IN, Calibration, calibration_path, read_calibration
from oracle.judges.local.catalog import EMBEDDER, Model
from oracle.judges.local.digest import Digest, build_digest
from oracle.judges.local.figures import differing_figures
from oracle.judges.local.wording import (
    claim_parts,
    disputes,
    is_about_the_future,
    misquoted,
    other_subject,
    rests_on_silence,
)
from oracle.language.english import is_english
from oracle.language.negation import is_negated

LogChances = dict[Answer, float]

_LABELS = (Answer.TRUE, Answer.UNVERIFIABLE, Answer.FALSE)
# Cosines between the claim and its nearest statement.
_OFF_TOPIC = 0.35
_ON_TOPIC = 0.6
# The models learned that a contradiction is a flat impossibility, and give less to a mere refutation.
_LEAST_LEANING = {Answer.TRUE: math.log(0.7), Answer.FALSE: math.log(0.25)}
_DECISIVE = math.log(0.97)
_SUFFICIENT = math.log(0.6)
_STATEMENTS_TRIED = 3


class LocalJudge:
    provider = "local"
    host = None

    def __init__(self, checkpoint: Model, home: Path, *, offline: bool) -> None:
        self.checkpoint = checkpoint
        self.name = f"local/{checkpoint.name}"
        self.model = f"{checkpoint.repository}@{checkpoint.revision}"
        self.calibration_path = calibration_path(home / "calibration", checkpoint)
        self._offline = offline

    @cached_property
    def built_in_calibration(self) -> Calibration:
        return read_calibration(calibration_path(BUILT_IN, self.checkpoint))

    @property
    def calibration(self) -> Calibration:
        """The user's own, if there is one. It is read each time, so a running worker follows a new fit."""
        path = self.calibration_path
        return read_calibration(path) if path.exists() else self.built_in_calibration

    def prepare(self) -> None:
        """Download and load the models now, rather than at the first claim."""
        from oracle.judges.local.runtime import load

        load(EMBEDDER, offline=self._offline)
        load(self.checkpoint, offline=self._offline)

    def ask(self, claim: Claim, passages: Sequence[Passage], prompt: Prompt, deadline: float) -> Reply:
        """The prompt and the deadline are for hosted judges: this one's work is bounded by what it reads."""
        started, calibration = time.monotonic(), self.calibration
        assessment = self.read(claim, passages)
        opinion = assessment.opinion(calibration)
        if opinion.answer.is_firm and not opinion.quotes:
            opinion = replace(opinion, quotes=self._quotes(assessment))
        return Reply(
            self.name,
            self.provider,
            self.model,
            opinion.to_json(),
            sent={"calibration": calibration.named()},
            milliseconds=round(1000 * (time.monotonic() - started)),
        )

    def read(self, claim: Claim, passages: Sequence[Passage]) -> Assessment:
        if not is_english(claim.text):
            return Assessment("The claim is not in English, the only language that the local judges read.")
        if is_about_the_future(claim.text, claim.date or datetime.datetime.now(datetime.UTC).date()):
            return Assessment("The claim is about the future, which no evidence can settle yet.")
        if not passages:
            return Assessment("There is no evidence to read.")
        if (worked := work_out(claim.text, passages)).decides and worked.answer:
            quotes = worked.quotes(passages) if worked.answer.is_firm else ()
            return Assessment(
                worked.reason, worked.answer if quotes else Answer.UNVERIFIABLE, worked_quotes=quotes
            )
        digest = build_digest(claim.text, passages, offline=self._offline)
        if digest is None or digest.similarity < _OFF_TOPIC:
            if all(is_english(passage.text) for passage in passages):
                return Assessment("The evidence does not address the claim.")
            return Assessment(
                "Some evidence is not in English, the only language that the local judges read."
            )
        return self._weigh(claim.text, digest)

    def _weigh(self, claim: str, digest: Digest) -> Assessment:
        hypothesis, whole = self._weakest_part(claim, digest)
        leaning = _leaning(whole)
        # In the order of `SIGNALS`, and scaled to like sizes, as a fit pulls on all weights alike.
        signals = (
            1.0,
            whole[Answer.TRUE] - whole[Answer.UNVERIFIABLE],
            whole[Answer.FALSE] - whole[Answer.UNVERIFIABLE],
            10 * max(0, _ON_TOPIC - digest.similarity),
            float(disputes(digest.text, claim)),
            len(digest.text) / 500,
            float(not is_negated(claim) and any(is_negated(near.text) for near in digest.statements[:2])),
        )
        about = "the claim." if hypothesis == claim else f"this part of the claim: {hypothesis}"
        if not leaning.is_firm:
            return Assessment(f"The evidence does not settle {about}", signals=signals)
        if objection := _objection(leaning, claim, digest):
            return Assessment(objection, signals=signals)
        verb = "supports" if leaning is Answer.TRUE else "contradicts"
        return Assessment(f"The evidence {verb} {about}", leaning, signals, hypothesis, digest.statements)

    def _quotes(self, assessment: Assessment) -> tuple[str, ...]:
        """The statement that best gives the answer alone. If none does, the two that come nearest."""
        if len(assessment.statements) == 1:
            return (assessment.statements[0].quote,)
        strengths = {}
        for found in assessment.statements[:_STATEMENTS_TRIED]:
            strengths[found.quote] = self._log_chances(found.text, assessment.hypothesis)[assessment.leaning]
            if strengths[found.quote] >= _DECISIVE:
                return (found.quote,)
        ranked = sorted(strengths, key=lambda quote: -strengths[quote])
        return tuple(ranked[: 1 if strengths[ranked[0]] >= _SUFFICIENT else 2])

    def _weakest_part(self, claim: str, digest: Digest) -> tuple[str, LogChances]:
        """A compound claim is TRUE only if each part is. A simple claim is its own weakest part."""
        whole = self._log_chances(digest.text, claim)
        if _leaning(whole) is Answer.TRUE:
            for part in claim_parts(claim):
                read = self._log_chances(digest.text, part)
                if _leaning(read) is not Answer.TRUE:
                    return part, read
        return claim, whole

    def _log_chances(self, premise: str, hypothesis: str) -> LogChances:
        from oracle.judges.local.runtime import load

        logits = load(self.checkpoint, offline=self._offline).logits(premise, hypothesis)
        total = max(logits) + math.log(sum(math.exp(logit - max(logits)) for logit in logits))
        return {label: logit - total for label, logit in zip(_LABELS, logits, strict=True)}


def _leaning(chances: LogChances) -> Answer:
    stronger = max(Answer.TRUE, Answer.FALSE, key=lambda answer: chances[answer])
    return stronger if chances[stronger] >= _LEAST_LEANING[stronger] else Answer.UNVERIFIABLE


def _objection(leaning: Answer, claim: str, digest: Digest) -> str | None:
    """Why the words themselves rule out the model's answer, if they do."""
    if leaning is Answer.FALSE:
        other = other_subject(claim, digest.statements[0].text, digest.text)
        return other and f"The evidence is about {other}, and the claim is not."
    if differing := differing_figures(claim, digest.text):
        return f"The evidence does not bear out {', '.join(differing)}."
    if misquoted(claim, digest.text):
        return "The evidence does not have the quoted words."
    if rests_on_silence(claim, digest.text):
        return "The evidence does not say that this is unknown."
    return None
