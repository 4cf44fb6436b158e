"""A judge that reads the evidence with one local model."""

import datetime
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from oracle.core.claim import Claim
from oracle.core.evidence import Passage
from oracle.core.reply import Answer, Prompt, Reply
from oracle.core.worked import Working
from oracle.facts import work_out
from oracle.judges.local.assessment import Assessment
from oracle.judges.local.calibration import BUILT_IN, Calibration, calibration_path, read_calibration
from oracle.judges.local.catalog import EMBEDDER, Model
from oracle.judges.local.digest import build_digest, with_worked_facts
from oracle.judges.local.reasons import what_is_open
from oracle.judges.local.weighing import LogChances, supporting_quotes, weigh
from oracle.judges.local.wording import is_about_the_future
from oracle.language.english import is_english

_LABELS = (Answer.TRUE, Answer.UNVERIFIABLE, Answer.FALSE)
# The cosine between the claim and its nearest statement.
_OFF_TOPIC = 0.35
_ONLY_ENGLISH = "is not in English, the only language that the local judges read."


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
        if opinion.answer.is_firm and assessment.statements:
            quotes = supporting_quotes(claim.text, assessment.statements, self._log_chances)
            opinion = replace(opinion, quotes=tuple(dict.fromkeys(quotes + opinion.quotes)))
        return Reply(
            self.name,
            self.provider,
            self.model,
            opinion.to_json(),
            sent={"calibration": calibration.named()},
            milliseconds=round(1000 * (time.monotonic() - started)),
        )

    def read(self, claim: Claim, passages: Sequence[Passage]) -> Assessment:
        today = claim.date or claim.requested or datetime.datetime.now(datetime.UTC).date()
        if not is_english(claim.text):
            return Assessment(f"The claim {_ONLY_ENGLISH}", missing="It would take the claim in English.")
        if is_about_the_future(claim.text, today):
            reason = "The claim is about the future, which no evidence can settle yet."
            return Assessment(reason, missing="It would take a source from after the time that it speaks of.")
        if not passages:
            return Assessment("There is no evidence to read.")
        worked = work_out(claim.text, passages)
        if worked.decides and worked.answer:
            return _as_worked(worked, passages)
        evidence = " ".join(f"{passage.title or ''}. {passage.text}" for passage in passages)
        digest = build_digest(claim.text, passages, offline=self._offline)
        if digest.similarity < _OFF_TOPIC:
            return _unaddressed(claim.text, passages, evidence, digest.namesake)
        digest, holds = with_worked_facts(digest, worked, passages), worked.answer is Answer.TRUE
        assessment = weigh(claim.text, digest, evidence, cache(self._log_chances), figures_hold=holds)
        if worked.rules_out(assessment.leaning):
            return replace(assessment, reason=worked.reason, leaning=Answer.UNVERIFIABLE)
        if assessment.leaning.is_firm and assessment.leaning is worked.answer:
            quotes = tuple(dict.fromkeys(assessment.quotes + worked.quotes(passages)))
            return replace(assessment, reason=worked.reason or assessment.reason, quotes=quotes)
        return assessment

    def _log_chances(self, premise: str, hypothesis: str) -> LogChances:
        from oracle.judges.local.runtime import load

        logits = load(self.checkpoint, offline=self._offline).logits(premise, hypothesis)
        total = max(logits) + math.log(sum(math.exp(logit - max(logits)) for logit in logits))
        return {label: logit - total for label, logit in zip(_LABELS, logits, strict=True)}


def _as_worked(worked: Working, passages: Sequence[Passage]) -> Assessment:
    if worked.answer and worked.answer.is_firm and (quotes := worked.quotes(passages)):
        return Assessment(worked.reason, worked.answer, quotes=quotes)
    return Assessment(
        worked.reason, missing=f"{worked.reason} It would take a source with exact figures for it."
    )


def _unaddressed(claim: str, passages: Sequence[Passage], evidence: str, namesake: str | None) -> Assessment:
    if namesake:
        reason = f"The evidence is about {namesake}, and the claim is not."
        return Assessment(reason, missing=f"{reason} {what_is_open(claim, evidence)}")
    if all(is_english(passage.text) for passage in passages):
        return Assessment("The evidence does not address the claim.", missing=what_is_open(claim, evidence))
    return Assessment(f"Some evidence {_ONLY_ENGLISH}", missing="It would take a source in English.")
