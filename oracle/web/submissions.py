"""Claims that programs and the operator's page hand to the worker's queue."""

import datetime
import hashlib
import math
import secrets
import threading
import time
from collections import deque

from fastapi import HTTPException

from oracle.core.claim import MAX_CLAIM_CHARACTERS, Claim, canonical_text
from oracle.core.text import storable
from oracle.ledger import Ledger
from oracle.ledger.queue import Item, Queue
from oracle.ledger.statistics import count_open_items
from oracle.ledger.waiting import QueuedItem, open_key, queued_item

_PREFIX = "api/"
_WINDOW_SECONDS = 60


class Submissions:
    """`max_waiting` bounds what a worker finds to pay for when it starts."""

    def __init__(self, ledger: Ledger, per_minute: int, max_waiting: int) -> None:
        self._ledger = ledger
        self._queue = Queue(ledger)
        self._per_minute = per_minute
        self._max_waiting = max_waiting
        self._recent: deque[float] = deque()
        self._lock = threading.RLock()

    def submit(self, text: str, date: datetime.date | None = None, idempotency_key: str | None = None) -> str:
        """Queue the claim durably, and give its id. The same key again gives the same id, at no cost."""
        claim = _claim(text, date)
        name = hashlib.sha256((idempotency_key or secrets.token_hex()).encode()).hexdigest()[:32]
        with self._lock:
            if self.get(name) is None:
                self._ensure_room()
                self._queue.submit(_PREFIX + name, claim)
                self._recent.append(time.monotonic())
        if (item := self.get(name)) and item.claim != claim:
            raise HTTPException(409, "This Idempotency-Key was used for another claim. Send a new one.")
        return name

    def submit_form(self, text: str, form_id: str) -> str:
        """As `submit`, for a person. A form sent twice, or a claim still under way, is queued once."""
        claim = _claim(text, None)
        with self._lock:
            if key := open_key(self._ledger, claim.query_hash, _PREFIX):
                return key.removeprefix(_PREFIX)
            return self.submit(text, None, form_id and f"form {storable(form_id)} {claim.query_hash}")

    def queued(self, name: str) -> QueuedItem | None:
        return queued_item(self._ledger, _PREFIX + storable(name))

    def get(self, name: str) -> Item | None:
        return self._queue.get(_PREFIX + storable(name))

    def _ensure_room(self) -> None:
        start = time.monotonic() - _WINDOW_SECONDS
        while self._recent and self._recent[0] <= start:
            self._recent.popleft()
        if len(self._recent) >= self._per_minute:
            seconds = math.ceil(self._recent[0] - start)
            problem = f"The limit is {self._per_minute} claims a minute (web.submissions_per_minute)."
            raise HTTPException(429, f"{problem} Try again in {seconds} s.", {"Retry-After": str(seconds)})
        if (count := count_open_items(self._ledger, _PREFIX)) >= self._max_waiting:
            problem = f"{count:,} claims wait already (web.max_waiting). Check that `verifyme run` is up."
            raise HTTPException(429, problem, {"Retry-After": str(_WINDOW_SECONDS)})


def submission_id(key: str) -> str | None:
    """The id of a queue's item, if it was submitted here."""
    return key.removeprefix(_PREFIX) if key.startswith(_PREFIX) else None


def _claim(text: str, date: datetime.date | None) -> Claim:
    if (length := len(canonical_text(text))) > MAX_CLAIM_CHARACTERS:
        problem = f"The claim has {length:,} characters, and the limit is {MAX_CLAIM_CHARACTERS:,}."
        raise HTTPException(413, f"{problem} Shorten it, or split it into several claims.")
    return Claim(text, date)
