"""What the main job needs from the outside, as Protocols."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from oracle.core.claim import Claim
from oracle.core.evidence import Evidence, Passage
from oracle.core.job import Judgement
from oracle.core.post import Extraction, Post
from oracle.core.record import Record
from oracle.core.reply import Prompt, Reply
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

    def select(self, claim: Claim, given: Sequence[Passage]) -> Evidence:
        """Fit the user's own evidence into the size budget, with no search."""


class Extractor(Protocol):
    @property
    def host(self) -> str | None: ...

    def extract(self, post: Post) -> Extraction: ...


class Chain(Protocol):
    @property
    def scope(self) -> str:
        """Names this deployment among all others, so that one ledger can serve several."""

    @property
    def is_development(self) -> bool: ...

    def read(self, query_hash: str, round: int | None = None) -> Settlement | None:
        """The given round, or the latest; None if it was never settled."""

    def settle(self, votes: Sequence[Vote]) -> list[Settlement | None]:
        """Sign and send the votes, then read each one's round back. Safe to repeat.

        A round that is already settled costs no transaction, and may rest on another record than
        ours. None means that the round still waits for a quorum.
        """


class Store(Protocol):
    def working_on(self, claim: Claim) -> AbstractContextManager[object]:
        """Make others who check this claim wait, so that they find our verdict."""

    def save(self, judgement: Judgement, *, scope: str | None = None, job_key: str | None = None) -> None:
        """Store the record durably, together with its round on the chain `scope` and its job."""

    def adopt(self, judgement: Judgement, job_key: str) -> None:
        """Make a stored judgement this job's too."""

    def path_of(self, record: Record) -> Path: ...

    def judgement_for(self, job_key: str) -> Judgement | None: ...

    def open_vote(self, scope: str, claim: Claim) -> Judgement | None:
        """A vote that was stored, and whose round has not been read back."""

    def record_behind(self, scope: str, settlement: Settlement) -> Record | None: ...

    def remember(self, scope: str, claim: Claim, settlement: Settlement, record: Record | None) -> None:
        """Note what the chain holds, and close our vote on it."""
