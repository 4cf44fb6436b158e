# What type checkers see of the names that `__init__.py` loads on first use.

from oracle.api.client import Oracle, Verdict
from oracle.api.plugins import Feed, Judge, Search
from oracle.api.resolutions import Resolution
from oracle.api.scans import Scan, ScannedClaim
from oracle.committee.findings import Audit
from oracle.core.claim import Claim
from oracle.core.errors import ConfigError, InputError, OutageError, VerifyMeError
from oracle.core.evidence import Passage
from oracle.core.post import Post
from oracle.core.reply import Answer, Opinion, Prompt

__version__: str
__all__ = [
    "Answer",
    "Audit",
    "Claim",
    "ConfigError",
    "Feed",
    "InputError",
    "Judge",
    "Opinion",
    "Oracle",
    "OutageError",
    "Passage",
    "Post",
    "Prompt",
    "Resolution",
    "Scan",
    "ScannedClaim",
    "Search",
    "Verdict",
    "VerifyMeError",
]
