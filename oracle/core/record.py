"""The record: everything that a verdict rests on, as canonical JSON (RFC 8785)."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import rfc8785
from pydantic import TypeAdapter, ValidationError

from oracle.core.ballot import Ballot, cast_ballot
from oracle.core.claim import Claim, keccak_hex
from oracle.core.consensus import Rules, Verdict, decide
from oracle.core.errors import InputError, NewerFormatError
from oracle.core.evidence import Evidence, Passage
from oracle.core.formats import RECORD_FORMAT, in_format
from oracle.core.nesting import IntricateError, load_json
from oracle.core.quotes import Quote
from oracle.core.reply import Prompt, Reply


@dataclass(frozen=True)
class Record:
    """`ballots` and `verdict` follow from the other fields, so anyone can work them out again."""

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

    @cached_property
    def data(self) -> bytes:
        """The bytes of the record's file."""
        return rfc8785.dumps(in_format(_SCHEMA.dump_python(self, mode="json"), self.format))

    @cached_property
    def record_hash(self) -> str:
        return keccak_hex(self.data)

    @property
    def majority(self) -> list[Ballot]:
        """The ballots that made the verdict, the most confident first."""
        if self.verdict.rejected:
            return []
        agreeing = (ballot for ballot in self.ballots if ballot.answer is self.verdict.answer)
        return sorted(agreeing, key=lambda ballot: -ballot.confidence)

    @property
    def explanation(self) -> str:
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


def build_record(
    claim: Claim,
    evidence: Evidence,
    prompt: Prompt,
    replies: Sequence[Reply],
    rules: Rules,
    judged_at: datetime.datetime,
    format: int = RECORD_FORMAT,
) -> Record:
    """Apply the rules of `format` to the judges' replies."""
    ballots = tuple(
        cast_ballot(reply, evidence.passages, require_quotes=rules.require_quotes, format=format)
        for reply in replies
    )
    verdict = decide(ballots, evidence, rules)
    return Record(
        claim, claim.query_hash, judged_at, evidence, prompt, rules, tuple(replies), ballots, verdict, format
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
