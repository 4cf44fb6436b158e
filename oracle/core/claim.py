"""A claim, its canonical text and the hash that names it on chain."""

import datetime
import re
import unicodedata
from dataclasses import dataclass, field

from eth_hash.auto import keccak

from oracle.core.errors import InputError
from oracle.core.question import Question
from oracle.core.text import storable

MAX_CLAIM_CHARACTERS = 2000
# Making a text canonical can take the square of its length.
_MAX_RAW_CHARACTERS = 10 * MAX_CLAIM_CHARACTERS


def keccak_hex(data: bytes) -> str:
    """Keccak-256 as `0x` and 64 lower-case digits, the form of every hash outside the chain client."""
    return "0x" + keccak(data).hex()


def canonical_text(text: str) -> str:
    """NFC, invisible format characters dropped, white space collapsed and trimmed."""
    # Dropping comes first, as it can bring a letter and its accent together.
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
    return " ".join(unicodedata.normalize("NFC", visible).split())


@dataclass(frozen=True, slots=True)
class Claim:
    """One self-contained statement. The text is made canonical; `date` is the day it was made.

    `requested` is the day that the chain put it to the judges. It is no part of what is claimed.
    With a `question`, the text is that question's, and the panel names an outcome. It is never settled.
    """

    text: str
    date: datetime.date | None = None
    requested: datetime.date | None = field(default=None, repr=False, compare=False)
    question: Question | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        text = canonical_text(self.text) if len(self.text) <= _MAX_RAW_CHARACTERS else self.text
        if not text:
            raise InputError('The claim is empty. Give one statement, such as "The Danube is a river."')
        if len(text) > MAX_CLAIM_CHARACTERS:
            raise InputError(
                f"The claim has {len(text):,} characters, and the limit is {MAX_CLAIM_CHARACTERS:,}. "
                "Shorten it, or split it into several claims."
            )
        if storable(text) != text:
            raise InputError("The claim holds bytes that are not text. Type it again, or save it as UTF-8.")
        object.__setattr__(self, "text", text)

    @property
    def query_hash(self) -> str:
        return keccak_hex((self.question.as_asked if self.question else self.text).encode())


def parse_claim_or_hash(text: str) -> tuple[str | None, str]:
    """The canonical text, which is None if a hash was given, and the query hash."""
    if re.fullmatch(r"(0x)?[0-9a-f]{64}", digits := text.strip().lower()):
        return None, "0x" + digits.removeprefix("0x")
    claim = Claim(text)
    return claim.text, claim.query_hash
