"""The operator's scans. They run one at a time in the server, and only its memory holds their texts."""

import logging
import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from fastapi import HTTPException

from oracle.core.errors import VerifyMeError
from oracle.core.evidence import Passage
from oracle.documents.findings import Finding, Mark, count_marks
from oracle.documents.reading import Document
from oracle.wiring.scans import Scanner

log = logging.getLogger(__name__)

KEPT_SCANS = 20
MAX_UPLOAD_BYTES = 32 * 2**20


@dataclass
class ScanRun:
    """`error` says why a scan that is `done` left claims without a verdict."""

    id: str
    scanner: Scanner
    findings: list[Finding] = field(default_factory=list)
    done: bool = False
    error: str | None = None

    @property
    def total(self) -> int:
        return sum(len(sentence.claims) for sentence in self.scanner.sentences)

    @property
    def counts(self) -> dict[Mark, int]:
        return count_marks(self.findings)


class Scans:
    def __init__(self, make_scanner: Callable[[Document, Sequence[Passage] | None], Scanner]) -> None:
        self._make_scanner = make_scanner
        self._runs: dict[str, ScanRun] = {}
        self._listing, self._turn = threading.Lock(), threading.Lock()

    def start(self, document: Document, given: Sequence[Passage] | None) -> ScanRun:
        run = ScanRun(secrets.token_hex(16), self._make_scanner(document, given))
        with self._listing:
            if len(self._runs) >= KEPT_SCANS:
                if (oldest := next((old for old in self._runs.values() if old.done), None)) is None:
                    problem = f"{KEPT_SCANS} scans are under way. Wait for one to end."
                    raise HTTPException(429, problem, {"Retry-After": "60"})
                del self._runs[oldest.id]
            self._runs[run.id] = run
        # A pool's threads would hold the server's exit until the scan ends.
        threading.Thread(target=self._work, args=(run,), daemon=True).start()
        return run

    def get(self, id: str) -> ScanRun:
        if (run := self._runs.get(id)) is None:
            raise HTTPException(
                404, f"There is no such scan. The last {KEPT_SCANS} are kept until the server stops."
            )
        return run

    def latest(self) -> list[ScanRun]:
        with self._listing:
            return list(reversed(self._runs.values()))

    def _work(self, run: ScanRun) -> None:
        try:
            with self._turn:
                run.scanner.finish_reading()
                for finding in run.scanner.check():
                    run.findings.append(finding)
            run.error = next((one.reason for one in run.findings if one.mark is Mark.UNFINISHED), None)
        except VerifyMeError as error:
            run.error = str(error)
        except Exception:
            log.exception("a scan failed")
            run.error = "The scan failed. The server's log says why."
        finally:
            run.done = True
