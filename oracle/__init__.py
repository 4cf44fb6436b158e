"""VerifyMe decides whether a claim is true, shows its evidence, and settles the verdict on chain."""

__version__ = "0.1.0"

# Every command and hook imports this module, so it loads nothing, not even `typing`, until asked.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from oracle.api.client import Oracle, Verdict
    from oracle.api.plugins import Feed, Judge, Search
    from oracle.committee.findings import Audit
    from oracle.core.claim import Claim
    from oracle.core.errors import ConfigError, InputError, OutageError, VerifyMeError
    from oracle.core.evidence import Passage
    from oracle.core.post import Post
    from oracle.core.reply import Answer, Opinion, Prompt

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
    "Search",
    "Verdict",
    "VerifyMeError",
]

_MODULES = {
    "api.client": ("Oracle", "Verdict"),
    "api.plugins": ("Feed", "Judge", "Search"),
    "committee.findings": ("Audit",),
    "core.claim": ("Claim",),
    "core.errors": ("ConfigError", "InputError", "OutageError", "VerifyMeError"),
    "core.evidence": ("Passage",),
    "core.post": ("Post",),
    "core.reply": ("Answer", "Opinion", "Prompt"),
}

if not TYPE_CHECKING:
    # Hidden from type checkers, which would otherwise accept any misspelt name.
    def __getattr__(name):
        from importlib import import_module

        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"oracle.{module}"), name)
        raise AttributeError(f"module 'oracle' has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]
