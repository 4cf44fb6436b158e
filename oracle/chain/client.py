"""The chain as an operator uses it: reads verdicts, and settles them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from oracle.chain.committee import Committee, Membership, WireVote
from oracle.chain.contract import Call
from oracle.chain.deployment import Deployment
from oracle.chain.reader import ChainReader
from oracle.chain.sender import TRIES, Sender
from oracle.core.errors import ConfigError, OutageError
from oracle.core.settlement import Settlement, Vote

# With a new storage slot at about 110,000 gas, this many stay under a transaction's gas limit.
MAX_VOTES_PER_TRANSACTION = 100


class ChainClient(ChainReader):
    committee: Committee

    def __init__(self, sender: Sender, deployment: Deployment, explorer_url: str | None = None) -> None:
        ensure_writable(deployment)
        super().__init__(sender.wallet.node, deployment, explorer_url)
        self.sender = sender
        self.address = sender.wallet.address

    @property
    def guard(self) -> Callable[[], None]:
        """Called right before anything is signed or sent. A worker's raises once its lease is lost."""
        return self.sender.wallet.guard

    @guard.setter
    def guard(self, guard: Callable[[], None]) -> None:
        self.sender.wallet.guard = guard

    def balance_wei(self) -> int:
        return self.node.balance_wei(self.address)

    def ensure_ready(self) -> None:
        """Raise now what would stop a settlement later, before money is spent on judges."""
        if self.committee.contract.read("consumer") != self.deployment.consumer:
            raise ConfigError(
                f"The committee {self.deployment.committee} does not write to {self.deployment.consumer}. "
                "Use the deployment file that `verifyme deploy` wrote."
            )
        self._sole_membership()
        self.sender.wallet.ensure_funds()

    def settle(self, votes: Sequence[Vote]) -> list[Settlement | None]:
        """Sign and send the votes, then read each one's round back. Safe to repeat."""
        distinct: dict[str, Vote] = {}
        for vote in sorted(votes, key=lambda vote: vote.round):
            distinct.setdefault(self._intent(vote), vote)
        intents = list(distinct)
        settled: dict[str, Settlement] = {}
        for start in range(0, len(intents), MAX_VOTES_PER_TRANSACTION):
            batch = intents[start : start + MAX_VOTES_PER_TRANSACTION]
            settled |= self._settle_batch({intent: distinct[intent] for intent in batch})
        return [settled[self._intent(vote)] for vote in votes]

    def _intent(self, vote: Vote) -> str:
        return f"vote {self.scope} {vote.claim.query_hash} {vote.round}"

    def _settle_batch(self, votes: Mapping[str, Vote]) -> dict[str, Settlement]:
        """Goes round again when a transaction lost its nonce, its deadline or its block."""
        for _ in range(TRIES):
            self.sender.send(list(votes), partial(self._build, votes))
            found = self._read_back(votes)
            # Someone else may have settled a round, in a block that can still be reorganised.
            if found and self.sender.watcher.wait_for_depth(max(s.block_number for s in found.values())):
                found = self._read_back(votes)
            if len(found) == len(votes):
                return found
        vote = next(vote for intent, vote in votes.items() if intent not in found)
        raise OutageError(
            f"Round {vote.round} of {vote.claim.query_hash} could not be settled on {self.name}, which shows "
            f"{self.latest_round(vote.claim.query_hash)} rounds of it. Try again later."
        )

    def _read_back(self, votes: Mapping[str, Vote]) -> dict[str, Settlement]:
        rounds = {intent: self.read(vote.claim.query_hash, vote.round) for intent, vote in votes.items()}
        return {intent: settlement for intent, settlement in rounds.items() if settlement}

    def _build(self, votes: Mapping[str, Vote], intents: Sequence[str]) -> tuple[Call, list[str]] | None:
        latest: dict[str, int] = {}
        due = []
        for intent in intents:
            query_hash = votes[intent].claim.query_hash
            if query_hash not in latest:
                latest[query_hash] = self.latest_round(query_hash)
            if votes[intent].round == latest[query_hash] + 1:
                latest[query_hash] += 1
                due.append(intent)
        if not due:
            return None
        epoch, deadline = self._sole_membership().epoch, self.committee.deadline_with_no_poll()
        self.guard()
        wire_votes = [WireVote.of(votes[intent]) for intent in due]
        batches = [self.committee.sign(self.sender.wallet.account, epoch, deadline, wire_votes)]
        return (self.committee.submission(batches), due) if self.committee.would_count(batches) else None

    def _sole_membership(self) -> Membership:
        membership = self.committee.membership()
        if self.address not in membership.operators:
            raise ConfigError(
                f"The key's address {self.address} is not an operator of the committee "
                f"{self.deployment.committee}. Use an operator's key, or ask the owner to add this one."
            )
        if len(membership.operators) > 1:
            raise ConfigError(
                f"The committee has {len(membership.operators)} operators, and this release settles only for "
                "a committee of one. Deploy with a single operator."
            )
        return membership


def ensure_writable(deployment: Deployment) -> None:
    if deployment.committee is None:
        raise ConfigError(
            "This deployment takes verdicts only from its Chainlink workflow, so VerifyMe can only read it. "
            "Use `verifyme show`, or `check --no-settle`."
        )
