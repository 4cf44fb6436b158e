"""The claim and the evidence that an operator names in a correction."""

from collections.abc import Sequence
from pathlib import Path

from oracle.chain.client import ChainClient
from oracle.core.claim import Claim, parse_claim_or_hash
from oracle.core.errors import InputError
from oracle.core.evidence import Passage
from oracle.documents.reading import fetch, is_address
from oracle.evidence.documents import read_documents
from oracle.ledger import Ledger
from oracle.ledger.schema import now
from oracle.ledger.verdicts import Verdicts


def claim_to_correct(ledger: Ledger, chain: ChainClient, named: str) -> Claim:
    """A slip in the text must not settle a new claim, and leave the wrong verdict standing."""
    text, query_hash = parse_claim_or_hash(named)
    known = Verdicts(ledger).claim_text(query_hash)
    if not (known or chain.latest_round(query_hash) or chain.requests.latest_for(query_hash)):
        raise InputError(
            "No claim with exactly this text has been checked, so there is nothing to correct. "
            "Copy the text or the query hash from the verdict, or run `verifyme check` first."
        )
    if (text := text or known) is None:
        raise InputError("This machine does not know the text behind that hash. Give the claim's text.")
    return Claim(text)


def read_sources(sources: Sequence[str]) -> list[Passage]:
    paths = [Path(source).expanduser() for source in sources if not is_address(source)]
    pages = [fetch(source) for source in sources if is_address(source)]
    today = now().date().isoformat()
    return [
        *(read_documents(*paths) if paths else ()),
        *(Passage(page.text, page.url, page.name, retrieved=today) for page in pages),
    ]
