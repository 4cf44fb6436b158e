"""What the main job needs from the outside, as Protocols."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from oracle.core.claim import Claim
from oracle.core.correction import Pin
from oracle.core.errors import OutageError
from oracle.core.evidence import Evidence, Passage
from oracle.core.job import Job, Judgement
from oracle.core.post import Extraction, Post
from oracle.core.record import Record
from oracle.core.reply import Prompt, Reply
from oracle.core.request import Asked, Request
from oracle.core.settlement import Settlement, Vote


class Party(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def host(self) -> str | None:
        """Who receives the text; None if it stays in this process."""


class Judge(Party, Protocol):
    def ask(self, claim: Claim, passages: Sequence[Passage], prompt: Prompt, deadline: float) -> Reply:
        """Give a reply, with its `error` set on any failure. `deadline` is on `time.monotonic`."""


class SearchProvider(Party, Protocol):
    def search(self, query: str) -> Sequence[Passage]:
        """Give the results, best first, or raise `OutageError`."""


class Panel(Protocol):
    @property
    def judges(self) -> Sequence[Judge]: ...

    def ask(self, claim: Claim, evidence: Evidence) -> tuple[Prompt, Sequence[Reply]]:
        """Give one reply for each judge, in order; none if every search failed."""


class Researcher(Protocol):
    @property
    def providers(self) -> Sequence[SearchProvider]: ...

    def gather(self, claim: Claim, exclude: Collection[Post] = ()) -> Evidence:
        """Search, read and rank. Failures go in `searches`. Posts in `exclude` are never evidence."""

    def look_again(self, first: Record, exclude: Collection[Post] = ()) -> Evidence:
        """The record's evidence, with the searches for what it lacks and whatever new they found."""

    def select(self, claim: Claim, given: Sequence[Passage]) -> Evidence:
        """Fit the user's own evidence into the size budget, with no search."""


class Extractor(Protocol):
    @property
    def host(self) -> str | None: ...

    def extract(self, post: Post) -> Extraction: ...


class Requests(Protocol):
    def needs_quorum(self) -> bool:
        """Whether a verdict takes other operators' votes, and so a request."""

    def ask(self, claim: Claim, asked: Asked) -> Request:
        """The request for this round, published now if there is none. Safe to repeat."""

    def refreshed(self, request: Request) -> Request: ...


class PartlyReadError(OutageError):
    """`Chain.settle` could not read every round back. `settled` has those that it could, and else None."""

    def __init__(self, cause: OutageError, settled: Sequence[Settlement | None]) -> None:
        super().__init__(str(cause))
        self.cause = cause
        self.settled = settled


class Chain(Protocol):
    @property
    def requests(self) -> Requests: ...

    @property
    def scope(self) -> str:
        """Names this deployment among all others, so that one ledger can serve several."""

    @property
    def is_development(self) -> bool: ...

    @property
    def voting_window_seconds(self) -> int: ...

    def read(self, query_hash: str, round: int | None = None) -> Settlement | None:
        """The given round, or the latest; None if it was never settled."""

    def confirmed(self, query_hash: str, round: int) -> Settlement | None:
        """Like `read`, but waits until the round's block is confirmed."""

    def settle(self, votes: Sequence[Vote]) -> list[Settlement | None]:
        """Sign and send the votes, then read each one's round back. Safe to repeat.

        A round that is already settled costs no transaction, and may rest on another record than
        ours. None means that no quorum has settled the round.
        """


class Holds(Protocol):
    """Keeps new votes back for a person. `request` is the poll that a vote is for, if it has one."""

    def look_up(self, job: Job, round: int, request: Request | None) -> Judgement | None:
        """What was held for this round. If it is approved, it is now a stored vote. Else it has no round."""

    def keep(self, job: Job, vote: Judgement, request: Request | None) -> bool:
        """If this vote must wait, store its record with no vote, and give True."""

    def polls(self) -> list[tuple[Claim, int, int]]:
        """The claim, round and poll of each held vote whose poll we have not seen end."""

    def lapse(self, claim: Claim, poll: int) -> None: ...


class Asks(Protocol):
    def find(self, scope: str, job: Job) -> Asked | None: ...

    def save(self, scope: str, job: Job, asked: Asked) -> None: ...

    def forget(self, scope: str, job: Job) -> None: ...


class Pins(Protocol):
    def find(self, query_hash: str) -> Pin | None: ...


class Store(Protocol):
    @property
    def pins(self) -> Pins: ...

    @property
    def asks(self) -> Asks: ...

    def working_on(self, claim: Claim) -> AbstractContextManager[object]:
        """Make others who check this claim wait, so that they find our vote."""

    def save(self, judgement: Judgement, *, scope: str | None = None, job_key: str | None = None) -> None:
        """Store the record durably, together with its round on the chain `scope` and the job it is for."""

    def adopt(self, judgement: Judgement, job_key: str) -> None:
        """Make a stored judgement this job's too."""

    def path_of(self, record: Record) -> Path: ...

    def judgement_for(self, job_key: str) -> Judgement | None: ...

    def open_vote(self, scope: str, claim: Claim) -> Judgement | None:
        """A vote with no poll that was stored, and whose round has not been read back."""

    def vote_in(self, scope: str, request: Request) -> Judgement | None:
        """Our vote in the request's poll."""

    def close_poll(self, scope: str, query_hash: str, poll: int, lapse: str) -> None:
        """Close our vote in a poll that ended with no verdict."""

    def void(self, scope: str, judgement: Judgement) -> None:
        """Close a vote that will never be cast, and free its jobs to be judged again."""

    def record_behind(self, scope: str, settlement: Settlement) -> Record | None: ...

    def remember(self, scope: str, claim: Claim, settlement: Settlement, record: Record | None) -> None:
        """Note what the chain holds, and close our vote on it."""
