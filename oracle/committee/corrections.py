"""A correction that operators sign off chain, and anyone relays. With no poll, it has no cooldown."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from oracle.chain.client import ChainClient
from oracle.chain.committee import CHOICES, Membership, SignedVotes, WireVote, hash_bytes
from oracle.core.claim import Claim
from oracle.core.errors import InputError, NewerFormatError, OutageError
from oracle.core.settlement import NO_POLL, Settlement, Vote
from oracle.files import read_text, write_durably

SIGNATURE_FORMAT = 1
_SIGN_AGAIN = "Its operator signs anew by running the same `verifyme correct` again."

_Word = Annotated[int, Field(ge=1, lt=2**32)]


class SignedCorrection(BaseModel):
    """The file that an operator hands on. It holds nothing secret."""

    format: int = SIGNATURE_FORMAT
    scope: str
    operator: str
    claim: str
    round: _Word
    epoch: _Word
    deadline: Annotated[int, Field(ge=0, lt=2**64)]
    choice: Annotated[int, Field(ge=1, le=4)]
    confidence: Annotated[int, Field(ge=0, le=100)]
    model_count: Annotated[int, Field(ge=0, le=255)]
    record_hash: Annotated[str, Field(pattern="^0x[0-9a-f]{64}$")]
    signature: Annotated[str, Field(pattern="^0x[0-9a-f]{128}1[bc]$")]

    @property
    def signed(self) -> SignedVotes:
        figures = (self.choice, self.confidence, self.model_count)
        query_hash = hash_bytes(Claim(self.claim).query_hash)
        vote = WireVote(query_hash, self.round, NO_POLL, *figures, hash_bytes(self.record_hash))
        return SignedVotes(self.epoch, self.deadline, (vote,), hash_bytes(self.signature))


def sign_correction(chain: ChainClient, vote: Vote, path: Path) -> SignedCorrection:
    """The signature lasts for the voting window, as a round is dated by it."""
    wire, epoch = WireVote.of(vote), chain.ensure_operator().epoch
    deadline = chain.committee.deadline_with_no_poll()
    signature = chain.committee.sign(chain.sender.wallet.account, epoch, deadline, [wire]).signature
    signed = SignedCorrection(
        scope=chain.scope,
        operator=chain.address,
        claim=vote.claim.text,
        round=vote.round,
        epoch=epoch,
        deadline=deadline,
        choice=wire.choice,
        confidence=wire.confidence,
        model_count=wire.model_count,
        record_hash=vote.record_hash,
        signature=f"0x{signature.hex()}",
    )
    write_durably(path, f"{signed.model_dump_json(indent=2)}\n".encode())
    return signed


def read_signature(path: Path) -> SignedCorrection:
    try:
        fields = json.loads(read_text(path))
        if fields["format"] > SIGNATURE_FORMAT:
            raise NewerFormatError(str(path), fields["format"], SIGNATURE_FORMAT)
        return SignedCorrection.model_validate(fields)
    except (ValidationError, ValueError, KeyError, TypeError, RecursionError):
        raise InputError(
            f"{path} is not a signed correction. Use the file exactly as `verifyme correct` wrote it."
        ) from None


def relay(chain: ChainClient, paths: Sequence[Path]) -> tuple[Claim, Settlement]:
    """Settle the answer that a quorum has signed. Safe to repeat."""
    files = {path: read_signature(path) for path in paths}
    if len({(Claim(one.claim).query_hash, one.round, one.scope) for one in files.values()}) > 1:
        raise InputError("The files are on different claims, rounds or chains. Give those of one correction.")
    first = files[paths[0]]
    if first.scope != chain.scope:
        raise InputError(f"The files are for the deployment {first.scope}. Use a config that names it.")
    claim = Claim(first.claim)
    if settled := chain.confirmed(claim.query_hash, first.round):
        if {vote.record_hash for vote in settled.votes}.isdisjoint(one.record_hash for one in files.values()):
            raise InputError(
                f"Round {first.round} was settled as {settled.verdict.answer} by other votes. "
                "If that is wrong too, each operator runs the same `verifyme correct` again."
            )
        return claim, settled
    members = chain.committee.membership()
    chain.sender.transact(chain.committee.settlement(members, _quorum_of(chain, members, files)))
    if (settled := chain.confirmed(claim.query_hash, first.round)) is None:
        raise OutageError("The correction was sent, but the node does not show it yet. Run this again.")
    return claim, settled


def _quorum_of(
    chain: ChainClient, members: Membership, files: dict[Path, SignedCorrection]
) -> dict[str, SignedVotes]:
    """The signatures by operator. A file that cannot count spoils no other."""
    by_choice, flaws = defaultdict[int, dict[str, SignedVotes]](dict), []
    for path, one in files.items():
        if chain.committee.signer_of(one.signed) != one.operator:
            flaws.append(f"{path} was changed after it was signed.")
        elif one.operator not in members.operators:
            flaws.append(f"{path} is not signed by an operator.")
        elif one.epoch != members.epoch:
            flaws.append(f"{path} was signed before the committee changed. {_SIGN_AGAIN}")
        elif one.deadline < chain.node.next_block_time():
            flaws.append(f"{path} is older than the voting window. {_SIGN_AGAIN}")
        else:
            by_choice[one.choice][one.operator] = one.signed
    for signatures in by_choice.values():
        if len(signatures) >= members.quorum:
            return signatures
    counts = ", ".join(f"{len(signed)} for {CHOICES[choice]}" for choice, signed in by_choice.items())
    problem = f"A correction takes {members.quorum} operators with one answer, and these files have"
    raise InputError(" ".join([f"{problem} {counts or 'none'}. Collect more.", *flaws]))
