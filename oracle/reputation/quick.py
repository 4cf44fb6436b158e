"""Scores for a process that lives for one tool call, and has no time to open the whole ledger."""

import json
import os
import zlib
from pathlib import Path

from oracle.ledger.hook_totals import read_totals
from oracle.reputation.score import Score, Totals, score_of

_CACHE_FORMAT = 1


def read_score(database: Path, subject: str, now: float) -> Score:
    """An agent's score from an SQLite ledger, in one read by key. With no ledger yet, it is a newcomer's."""
    return score_of(Totals(*read_totals(database, subject) or ()), now)


class ScoreCache:
    """Scores that cost a trip over the network, kept as small files in the state folder."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "scores"

    def get(self, key: str, now: float, lifetime_seconds: float) -> Score | None:
        try:
            kept = json.loads(self._path(key).read_bytes())
            if (kept["format"], kept["key"]) == (_CACHE_FORMAT, key):
                return Score(*kept["score"]) if 0 <= now - kept["at"] < lifetime_seconds else None
        except (OSError, ValueError, KeyError, TypeError):
            pass  # A damaged entry is a miss.
        return None

    def put(self, key: str, score: Score, now: float) -> None:
        path = self._path(key)
        draft = path.with_suffix(f".{os.getpid()}")
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft.write_text(json.dumps({"format": _CACHE_FORMAT, "key": key, "at": now, "score": score}))
            draft.replace(path)
        except OSError:
            pass  # The next call looks the score up again.

    def forget(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return self._folder / f"{zlib.crc32(key.encode(errors='replace')):08x}.json"
