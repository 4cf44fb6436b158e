"""What a document is made of once it is read: sentences, each with its claims or the reason for none."""

from dataclasses import dataclass
from enum import StrEnum

from oracle.core.claim import Claim
from oracle.core.text import Span
from oracle.documents.blocks import Block


class Unchecked(StrEnum):
    OPINION = "an opinion"
    QUESTION = "a question"
    INSTRUCTION = "an instruction"
    PREDICTION = "a prediction"
    SUPPOSITION = "a supposition"
    PERSONAL = "a personal remark"
    NO_STATEMENT = "no statement"
    UNNAMED = "does not name its subject"
    TOO_LONG = "too long for one claim"


@dataclass(frozen=True, slots=True)
class Statement:
    """A stretch of a block's text, with the claim that it makes or the reason why it makes none."""

    span: Span
    claim: Claim | Unchecked


@dataclass(frozen=True, slots=True)
class Sentence:
    """`lead` is the heading or the line that introduces it."""

    block: Block
    span: Span
    lead: str
    statements: tuple[Statement, ...]

    @property
    def text(self) -> str:
        return self.block.text[slice(*self.span)]

    @property
    def claims(self) -> list[Claim]:
        return [statement.claim for statement in self.statements if isinstance(statement.claim, Claim)]
