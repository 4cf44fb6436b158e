"""VerifyMe decides whether a claim is true, shows its evidence, and settles the verdict on chain."""

__version__ = "0.2.0"

# Every command and hook imports this module, so it loads nothing until a name is used.
_MODULES = {
    "api.client": ("Oracle", "Verdict"),
    "api.plugins": ("Feed", "Judge", "Search"),
    "api.resolutions": ("Resolution",),
    "api.scans": ("Scan", "ScannedClaim"),
    "committee.findings": ("Audit",),
    "core.claim": ("Claim",),
    "core.errors": ("ConfigError", "InputError", "OutageError", "VerifyMeError"),
    "core.evidence": ("Passage",),
    "core.post": ("Post",),
    "core.reply": ("Answer", "Opinion", "Prompt"),
}

__all__ = sorted(name for names in _MODULES.values() for name in names)


def __getattr__(name: str) -> object:
    from importlib import import_module

    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"oracle.{module}"), name)
    raise AttributeError(f"module 'oracle' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
