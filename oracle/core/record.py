"""The record: everything that a verdict rests on, as canonical JSON (RFC 8785)."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import rfc8785
from pydantic import TypeAdapter, ValidationError

from oracle.core.ballot import Ballot, cast_ballot
from oracle.core.claim import Claim, keccak_hex
from oracle.core.consensus import Rules, Verdict, decide, ruling
from oracle.core.correction import Correction
from oracle.core.error_kinds import error_kind
from oracle.core.errors import InputError, NewerFormatError
from oracle.core.evidence import Evidence, Passage
from oracle.core.formats import RECORD_FORMAT, in_format
from oracle.core.nesting import IntricateError, load_json
from oracle.core.outcomes import decide_question
from oracle.core.quotes import Quote
from oracle.core.reply import Prompt, Reply
from oracle.core.worked import Working


@dataclass(frozen=True, slots=True)
class FirstLook:
    """What the panel was asked and said before a second search found more. No verdict rests on it."""

    prompt: Prompt
    replies: tuple[Reply, ...]


@dataclass(frozen=True)
class Record:
    """`ballots` and `verdict` follow from the other fields, so anyone can work them out again.

    Only the process that judged has the full text of errors. The file has their kinds.
    """

    claim: Claim
    query_hash: str
    judged_at: datetime.datetime
    evidence: Evidence
    prompt: Prompt
    rules: Rules
    replies: tuple[Reply, ...]
    ballots: tuple[Ballot, ...]
    verdict: Verdict
    format: int = RECORD_FORMAT
    first_look: FirstLook | None = None
    worked: Working = Working()  # noqa: RUF009
    correction: Correction | None = None

    @cached_property
    def data(self) -> bytes:
        """The bytes of the record's file."""
        fields = in_format(_SCHEMA.dump_python(self, mode="json"), self.format)
        if self.format > 1:
            _keep_only_kinds_of_errors(fields)
        return rfc8785.dumps(fields)

    @cached_property
    def record_hash(self) -> str:
        return keccak_hex(self.data)

    @property
    def is_ruling(self) -> bool:
        """Whether a person gave the answer. Then there is no prompt, reply or ballot."""
        return bool(self.correction and self.correction.ruling)

    @property
    def is_public(self) -> bool:
        """Whether it may be published: all its evidence is from the web, or was pinned by a correction."""
        pinned = self.correction.sources if self.correction else ()
        rest = replace(
            self.evidence, passages=tuple(p for p in self.evidence.passages if p.url not in pinned)
        )
        return rest.is_from_the_web or bool(self.correction and rest == Evidence())

    @property
    def all_replies(self) -> tuple[Reply, ...]:
        """Every reply that was paid for."""
        return (*(self.first_look.replies if self.first_look else ()), *self.replies)

    @property
    def tokens(self) -> int:
        return sum(reply.input_tokens + reply.output_tokens for reply in self.all_replies)

    @property
    def majority(self) -> list[Ballot]:
        """The ballots that made the verdict, the most confident first."""
        if self.verdict.rejected:
            return []
        agreeing = (ballot for ballot in self.ballots if self.verdict.is_shared_by(ballot))
        return sorted(agreeing, key=lambda ballot: -ballot.confidence)

    @property
    def explanation(self) -> str:
        """A ruling's note, or the figures' own reason where they settle it, or that of the surest judge."""
        if self.correction and self.is_ruling:
            return self.correction.note
        if self.worked.decides and self.majority and self.worked.answer is self.verdict.answer:
            return self.worked.reason
        return next((ballot.explanation for ballot in self.majority if ballot.explanation), "")

    @property
    def failures(self) -> list[str]:
        """The judges and searches that were down, each once, with its error."""
        judges = [f"{ballot.judge}: {ballot.error}" for ballot in self.ballots if ballot.down]
        searches = [f"{search.provider}: {search.error}" for search in self.evidence.searches if search.error]
        return list(dict.fromkeys(judges + searches))

    @property
    def citations(self) -> list[tuple[Quote, Passage]]:
        """The majority's real quotes with their passages, each once."""
        quotes = dict.fromkeys(quote for ballot in self.majority for quote in ballot.quotes)
        return [(quote, self.evidence.passages[quote.passage]) for quote in quotes]


_SCHEMA = TypeAdapter(Record)


def _keep_only_kinds_of_errors(fields: dict[str, Any]) -> None:
    # Any other ballot's error is our own word on a reply that the record holds anyway.
    pairs = zip(fields["ballots"], fields["replies"], strict=False)
    ballots = [ballot for ballot, reply in pairs if reply["error"] is not None]
    earlier = fields["first_look"]["replies"] if fields["first_look"] else []
    for part in (*ballots, *fields["replies"], *earlier, *fields["evidence"]["searches"]):
        if part["error"] is not None:
            part["error"] = error_kind(part["error"]).value


def build_record(
    claim: Claim,
    evidence: Evidence,
    prompt: Prompt,
    replies: Sequence[Reply],
    rules: Rules,
    judged_at: datetime.datetime,
    format: int = RECORD_FORMAT,
    worked: Working = Working(),  # noqa: B008
    correction: Correction | None = None,
) -> Record:
    """Apply the rules of `format` to the judges' replies."""
    ballots: tuple[Ballot, ...]
    if correction and correction.ruling:
        ballots, verdict = (), ruling(correction.ruling)
    elif claim.question:
        ballots, verdict = decide_question(claim.question, replies, evidence, rules, judged_at)
    else:
        cast = (
            cast_ballot(reply, evidence.passages, require_quotes=rules.require_quotes, format=format)
            for reply in replies
        )
        ballots = tuple(map(worked.applied_to, cast))
        verdict = decide(ballots, evidence, rules)
    return Record(
        claim,
        claim.query_hash,
        judged_at,
        evidence,
        prompt,
        rules,
        tuple(replies),
        ballots,
        verdict,
        format,
        worked=worked,
        correction=correction,
    )


def parse_record(data: bytes) -> Record:
    """Read a record as it is written, right or wrong. Its hash is that of `data`."""
    advice = "Use the file exactly as its operator published it."
    try:
        fields = load_json(data)
        version = fields["format"]
        if version > RECORD_FORMAT:
            raise NewerFormatError("The record", version, RECORD_FORMAT)
        format = max(1, int(version))
        record = _SCHEMA.validate_python(in_format(fields, format) | {"format": format})
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise InputError(f"The record is damaged at {place}: {problem['msg']}. {advice}") from None
    except IntricateError as error:
        raise InputError(f"This is not a record: its JSON is {error}. {advice}") from None
    except (ValueError, KeyError, TypeError, OverflowError):
        raise InputError(f"This is not a record, which is JSON with a format number. {advice}") from None
    # What was signed is the file, which a later release might not write back byte for byte.
    vars(record)["data"] = data
    return record
