"""The chain as an operator uses it: reads verdicts, and votes on them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from oracle.chain.committee import Committee, Membership, SignedVotes, WireVote
from oracle.chain.contract import ContractCall
from oracle.chain.deployment import Deployment
from oracle.chain.node import Receipt
from oracle.chain.reader import ChainReader, RoundKey
from oracle.chain.requests import Requests
from oracle.chain.sender import TRIES, Sender
from oracle.chain.wallet import utc_now
from oracle.core.errors import ConfigError, OutageError
from oracle.core.ports import PartlyReadError
from oracle.core.request import Request, Status
from oracle.core.settlement import NO_POLL, Settlement, Vote

# With a new storage slot at about 110,000 gas, this many stay under a transaction's gas limit.
MAX_VOTES_PER_TRANSACTION = 100
# Any of them may turn out to settle its poll, and the wallet must cover that for all.
MAX_POLL_VOTES_PER_TRANSACTION = 10
_MOST_SENT_AGAIN = 200

_Unread = dict[RoundKey, OutageError]


class ChainClient(ChainReader):
    committee: Committee

    def __init__(self, sender: Sender, deployment: Deployment, explorer_url: str | None = None) -> None:
        ensure_writable(deployment)
        super().__init__(sender.wallet.node, deployment, explorer_url)
        self.sender = sender
        self.address = sender.wallet.address
        self.requests = Requests(self, self.committee, sender)

    @property
    def guard(self) -> Callable[[], None]:
        """Called right before anything is signed or sent. A worker's raises once its lease is lost."""
        return self.sender.wallet.guard

    @guard.setter
    def guard(self, guard: Callable[[], None]) -> None:
        self.sender.wallet.guard = guard

    @property
    def voting_window_seconds(self) -> int:
        return self.committee.voting_window_seconds

    def balance_wei(self) -> int:
        return self.node.balance_wei(self.address)

    def ensure_ready(self) -> None:
        """Raise now what would stop a settlement later, before money is spent on judges."""
        if self.committee.contract.read("consumer") != self.deployment.consumer:
            raise ConfigError(
                f"The committee {self.deployment.committee} does not write to {self.deployment.consumer}. "
                "Use the deployment file that `verifyme deploy` wrote."
            )
        self.ensure_operator()
        self.sender.wallet.ensure_funds()

    def settle(self, votes: Sequence[Vote]) -> list[Settlement | None]:
        """Sign and send the votes, then read each one's round back. Safe to repeat."""
        wire_votes = [WireVote.of(vote, vote.poll) for vote in votes]
        settled, unread = self._cast(wire_votes)
        results = [settled.get(self._intent(vote)) for vote in wire_votes]
        if unread:
            raise PartlyReadError(next(iter(unread.values())), results)
        return results

    def confirmed(self, query_hash: str, round: int) -> Settlement | None:
        """The round, once a reorganisation is unlikely to remove it. Others may have only just settled it."""
        settlement = self.read(query_hash, round)
        if settlement and self.sender.watcher.wait_for_depth(settlement.block_number):
            return self.read(query_hash, round)
        return settlement

    def send_again(self, lost: Sequence[Settlement]) -> None:
        """The next `settle` of these rounds sends their old bytes, while the votes in them are in time."""
        journal, hashes = self.sender.wallet.journal, {settlement.tx_hash for settlement in lost}
        for attempt in journal.mined(_MOST_SENT_AGAIN):
            age = utc_now() - attempt.signed_at
            if attempt.tx_hash in hashes and age.total_seconds() < self.voting_window_seconds / 2:
                journal.reopen(attempt.series)

    def decline(self, requests: Sequence[Request]) -> None:
        """Vote that these open requests hold no claim. Safe to repeat."""
        _, unread = self._cast([WireVote.declining(request) for request in requests])
        for error in unread.values():
            raise error

    def _intent(self, vote: WireVote) -> str:
        in_poll = f" poll {vote.poll}" if vote.poll != NO_POLL else ""
        return f"vote {self.scope} {vote.claim_hash} {vote.round}{in_poll}"

    def _cast(self, votes: Sequence[WireVote]) -> tuple[dict[str, Settlement], _Unread]:
        unread: _Unread = {}
        distinct: dict[str, WireVote] = {}
        for vote in sorted(votes, key=lambda vote: vote.round):
            distinct.setdefault(self._intent(vote), vote)
        settled: dict[str, Settlement] = {}
        for in_polls, size in ((False, MAX_VOTES_PER_TRANSACTION), (True, MAX_POLL_VOTES_PER_TRANSACTION)):
            alike = [item for item in distinct.items() if (item[1].poll != NO_POLL) == in_polls]
            for start in range(0, len(alike), size):
                settled |= self._cast_batch(dict(alike[start : start + size]), unread)
        return settled, unread

    def _cast_batch(self, votes: Mapping[str, WireVote], unread: _Unread) -> dict[str, Settlement]:
        """Goes round again when a transaction lost its nonce, its deadline or its block."""
        for _ in range(TRIES):
            receipts = self.sender.send(list(votes), partial(self._build, votes))
            found = self._read_back(votes, receipts, unread)
            # Someone else may have settled a round, in a block that can still be reorganised.
            if found and self.sender.watcher.wait_for_depth(max(s.block_number for s in found.values())):
                found = self._read_back(votes, receipts, unread)
            missing = (vote for intent, vote in votes.items() if intent not in found)
            owed = [v for v in missing if (v.claim_hash, v.round) not in unread and self._deadline(v)]
            if not owed:
                return found
        raise OutageError(
            f"Round {owed[0].round} of {owed[0].claim_hash} could not be settled on {self.name}, which shows "
            f"{self.latest_round(owed[0].claim_hash)} rounds of it. Try again later."
        )

    def _read_back(
        self, votes: Mapping[str, WireVote], receipts: Sequence[Receipt], unread: _Unread
    ) -> dict[str, Settlement]:
        rounds = {intent: (vote.claim_hash, vote.round) for intent, vote in votes.items()}
        settled = self.read_rounds(rounds.values(), receipts, unread)
        # A round that a receipt shows and storage does not was reorganised, or the node that answered lags.
        shown = {*self.announced(log for receipt in receipts for log in receipt.logs)} & {*rounds.values()}
        for _ in self.sender.watcher.while_lagging():
            if not (late := shown - settled.keys() - unread.keys()):
                break
            settled |= self.read_rounds(late, receipts, unread)
        return {intent: settled[round] for intent, round in rounds.items() if round in settled}

    def _deadline(self, vote: WireVote) -> int | None:
        """The deadline to sign, or None if there is no place for this vote of ours."""
        if vote.poll == NO_POLL:
            return None if self.requests.needs_quorum() else self.committee.deadline_with_no_poll()
        poll = self.requests.poll(vote.claim_hash, vote.poll)
        if (
            poll
            and (poll.status, poll.round) == (Status.OPEN, vote.round)
            and poll.tally.awaits(self.address)
        ):
            return poll.deadline
        return None

    def _build(
        self, votes: Mapping[str, WireVote], intents: Sequence[str]
    ) -> tuple[ContractCall, list[str]] | None:
        # One simulation shows that every vote of a batch is due, which spares a question about each.
        batch = [votes[intent] for intent in intents]
        is_plain = len(batch) > 1 and all(vote.poll == NO_POLL for vote in batch)
        if is_plain and (shared := self._deadline(batch[0])):
            signed = self._signed(batch, shared)
            if self.committee.would_count(signed) == len(batch):
                return self.committee.submission(signed), list(intents)
        return self._build_one_by_one(votes, intents)

    def _build_one_by_one(
        self, votes: Mapping[str, WireVote], intents: Sequence[str]
    ) -> tuple[ContractCall, list[str]] | None:
        latest: dict[str, int] = {}
        due, deadline = [], None
        for intent in intents:
            vote = votes[intent]
            if vote.claim_hash not in latest:
                latest[vote.claim_hash] = self.latest_round(vote.claim_hash)
            if vote.round != latest[vote.claim_hash] + 1:
                continue
            # Votes with no poll share a deadline. Each poll enforces its own, so the last serves for all.
            if own := (deadline if deadline and vote.poll == NO_POLL else self._deadline(vote)):
                latest[vote.claim_hash] += vote.poll == NO_POLL
                deadline = max(deadline or 0, own)
                due.append(intent)
        if deadline is None:
            return None
        signed = self._signed([votes[intent] for intent in due], deadline)
        return (self.committee.submission(signed), due) if self.committee.would_count(signed) else None

    def _signed(self, votes: Sequence[WireVote], deadline: int) -> list[SignedVotes]:
        epoch = self.ensure_operator().epoch
        self.guard()
        return [self.committee.sign(self.sender.wallet.account, epoch, deadline, votes)]

    def ensure_operator(self) -> Membership:
        membership = self.committee.membership()
        if self.address not in membership.operators:
            raise ConfigError(
                f"The key's address {self.address} is not an operator of the committee "
                f"{self.deployment.committee}. Use an operator's key, or ask with `verifyme request`."
            )
        return membership


def ensure_writable(deployment: Deployment) -> None:
    if deployment.committee is None:
        raise ConfigError(
            "This deployment takes verdicts only from its Chainlink workflow, so VerifyMe can only read it. "
            "Use `verifyme show`, or `check --no-settle`."
        )
