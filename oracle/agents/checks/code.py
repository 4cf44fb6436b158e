"""Claims that a symbol or a dependency was added or removed."""

import posixpath
import re
from pathlib import Path

from oracle.agents.checks.files import by_description
from oracle.agents.checks.known import KnownFacts, has_word
from oracle.agents.findings import Ruling, WorkClaim, contradicted, unverified, verified
from oracle.agents.history import Act

MANIFESTS = (
    *("package.json", "pyproject.toml", "requirements.txt", "requirements-dev.txt", "setup.py", "setup.cfg"),
    *("Pipfile", "Cargo.toml", "go.mod", "Gemfile", "composer.json", "pom.xml", "build.gradle", "mix.exs"),
)


def added(claim: WorkClaim, known: KnownFacts) -> Ruling:
    symbol = _symbol(claim)
    if not symbol:
        return _unnamed(claim, known)
    attempts = [act for act in known.edits(claim.path) if act.edit and _holds(act.edit.added, symbol)]
    if done := [act for act in attempts if act.ok]:
        return verified(f"An edit added {symbol}.", done[-1].receipt)
    file, text = _source(claim, known)
    if file and _holds(text, symbol):
        return verified(f"The file holds {symbol}.", known.file_receipt(file, f"holds {symbol}"))
    if failure := known.only_failures(known.edits(claim.path)):
        return contradicted("Every attempt to edit it failed.", failure.receipt)
    # Code may spell the name another way, as `dry_run` for `--dry-run`.
    is_absent = _squashed(symbol) not in _squashed(text) and not known.may_be_elsewhere(symbol)
    if file and is_absent and all(_shows_text(act) for act in known.edits(claim.path) if act.ok is not False):
        return contradicted(f"{symbol} is not in the file.", known.file_receipt(file, f"lacks {symbol}"))
    return _unshown(claim, known)


def removed(claim: WorkClaim, known: KnownFacts) -> Ruling:
    symbol = _symbol(claim)
    if not symbol:
        return _unnamed(claim, known)
    for act in reversed(known.edits(claim.path)):
        if act.ok and act.edit and act.edit.removed.count(symbol) > act.edit.added.count(symbol):
            return verified(f"An edit removed {symbol}.", act.receipt)
    file, text = _source(claim, known)
    if file and not _holds(text, symbol):
        return verified(f"The file is free of {symbol}.", known.file_receipt(file, f"lacks {symbol}"))
    if failure := known.only_failures(known.edits(claim.path)):
        return contradicted("Every attempt to edit it failed.", failure.receipt)
    # One of several uses may have gone, so the file must not have changed at all.
    unseen = any(act.opaque and act.receipt.source == "call" for act in known.history.acts)
    is_unchanged = file and known.workspace and not known.workspace.differs_from_git(file)
    if file and is_unchanged and not unseen and not known.may_be_elsewhere(claim.path):
        receipt = known.file_receipt(file, f"still holds {symbol}")
        return contradicted(f"No tool call changed the file, and {symbol} is still in it.", receipt)
    return _unshown(claim, known)


def dependency(claim: WorkClaim, known: KnownFacts) -> Ruling:
    name = re.split(r"(?<=.)[@=<>~^\[ ]", claim.name)[0]
    if not name:
        return unverified("It names no package.")
    installs = [act for act in known.about("install") if has_word(_dashed(act.mentions), _dashed(name))]
    manifests = [act for act in known.edits(claim.path) if claim.path or _is_manifest(act.path)]
    edits = [act for act in manifests if act.edit and has_word(_dashed(act.edit.added), _dashed(name))]
    attempts = sorted(installs + edits, key=lambda act: act.position)
    # `pip install` writes no manifest.
    done = [act for act in attempts if act.ok and not (claim.path and re.match("(uv )?pip", act.mentions))]
    if done:
        return verified(f"A tool call added {name}.", done[-1].receipt)
    lacking = []
    for manifest in [claim.path] if claim.path else MANIFESTS:
        for file in known.on_disk(manifest) or ():
            text = known.workspace.read(file) if known.workspace else None
            if text is not None and _squashed(name) not in _squashed(text):
                lacking.append(file)
            elif text and has_word(_dashed(text), _dashed(name)):
                return verified(f"The manifest lists {name}.", known.file_receipt(file, f"lists {name}"))
    if not any(act.ok is not False for act in manifests) and (failure := known.only_failures(attempts)):
        return contradicted(f"Every attempt to add {name} failed.", failure.receipt)
    is_untouched = all(act.ok is False for act in manifests + known.about("install"))
    if claim.path and lacking and is_untouched and not known.may_be_elsewhere(claim.path):
        return contradicted(
            f"{name} is not in the manifest.", known.file_receipt(lacking[0], f"lacks {name}")
        )
    return unverified(f"No tool call shows that {name} was added.", *(act.receipt for act in attempts[-1:]))


def _unnamed(claim: WorkClaim, known: KnownFacts) -> Ruling:
    if not claim.path:
        return by_description(claim, known)
    attempts = known.edits(claim.path)
    if done := [act for act in known.this_turn(attempts) or attempts if act.ok]:
        return verified(
            "A tool call changed the file; the claim names no symbol to look for.", done[-1].receipt
        )
    if failure := known.only_failures(attempts):
        return contradicted("Every attempt to edit it failed.", failure.receipt)
    return _unshown(claim, known)


def _unshown(claim: WorkClaim, known: KnownFacts) -> Ruling:
    if edits := known.this_turn(known.edits(claim.path)):
        return unverified("There was an edit, but the record does not show this in it.", edits[-1].receipt)
    return unverified("No edit of this turn shows it.")


def _symbol(claim: WorkClaim) -> str:
    """`Theme.border(level)` is written in code as `border`."""
    found = re.fullmatch(r"(?:[\w$]+(?:\.|::|#))*([\w$-]+)(?:\(.*\))?", claim.name)
    return found[1] if found else ""


def _source(claim: WorkClaim, known: KnownFacts) -> tuple[Path | None, str]:
    files = known.on_disk(claim.path) or []
    text = known.workspace.read(files[0]) if known.workspace and len(files) == 1 else None
    return (None, "") if text is None else (files[0], text)


def _shows_text(act: Act) -> bool:
    return bool(act.edit and act.edit.added and not re.match(r"\[\d+ lines? omitted", act.edit.added))


def _holds(text: str, symbol: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(symbol)}(?!\w)", text))


def _is_manifest(path: str) -> bool:
    return posixpath.basename(path) in MANIFESTS or "requirements" in path


def _dashed(text: str) -> str:
    return text.replace("_", "-")


def _squashed(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
