"""Claims that a file was created, changed or deleted."""

import posixpath
import re
from pathlib import Path

from oracle.agents.checks.known import KnownFacts, has_word
from oracle.agents.findings import Receipt, Ruling, WorkClaim, contradicted, unverified, verified
from oracle.agents.history import Act

_COMMON = frozenset(re.split(" ", "the and for with all new use now file files code from that this into"))
_CLOCK_SLACK_SECONDS = 120


def created(claim: WorkClaim, known: KnownFacts) -> Ruling:
    if not claim.path:
        return by_description(claim, known)
    attempts, files = _writes(known, claim.path), known.on_disk(claim.path)
    done = [act for act in attempts if act.ok]
    if done:
        if (
            files == []
            and not any(act.ok for act in _deletions(known, claim.path))
            and _inside(known, done[-1])
        ):
            return unverified("It was written, but is gone now.", done[-1].receipt, _missing(claim))
        return verified("A tool call wrote it.", done[-1].receipt)
    if files:
        if landed := _landed(known, attempts, files):
            return landed
        is_meant = known.workspace and _is_meant(known, files[0], claim.path)
        if (
            is_meant
            and not attempts
            and not _is_older(known, files[0])
            and not _is_untouched(known, files[0])
        ):
            return verified("The file is in the workspace.", known.file_receipt(files[0], "exists"))
    if failure := known.only_failures(attempts):
        return contradicted("The only attempt to write it failed.", failure.receipt)
    # "The result is saved to out.csv" may tell what new code does when it runs.
    is_about_code = claim.may_describe_code and any(act.rewrites for act in known.history.acts)
    if files == [] and not is_about_code and not known.may_be_elsewhere(claim.path):
        tried = [act.receipt for act in attempts[-1:]]
        return contradicted("No tool call wrote it, and it is not in the workspace.", _missing(claim), *tried)
    return unverified("No tool call shows that it was written.", *(act.receipt for act in attempts[-1:]))


def modified(claim: WorkClaim, known: KnownFacts) -> Ruling:
    if not claim.path:
        return by_description(claim, known)
    attempts, files = known.edits(claim.path), known.on_disk(claim.path)
    recent = known.this_turn(attempts) or attempts
    if done := [act for act in recent if act.ok]:
        return verified("A tool call changed it.", done[-1].receipt)
    if files and (landed := _landed(known, recent, files)):
        return landed
    if failure := known.only_failures(attempts):
        return contradicted("Every attempt to change it failed.", failure.receipt)
    if known.workspace and files and len(files) == 1 and _is_meant(known, files[0], claim.path):
        file, differs = files[0], known.workspace.differs_from_git(files[0])
        if differs and not attempts and not _is_older(known, file):
            return verified("Git shows a change.", known.file_receipt(file, "differs from HEAD", "git"))
        if _is_untouched(known, file) and not known.may_be_elsewhere(claim.path):
            receipt = known.file_receipt(file, "is as it was committed before the work began", "git")
            return contradicted("No tool call changed it, and git shows no change.", receipt)
    return unverified("No tool call shows that it changed.", *(act.receipt for act in recent[-1:]))


def deleted(claim: WorkClaim, known: KnownFacts) -> Ruling:
    if not claim.path:
        done = [act for act in known.this_turn(_deletions(known, "")) if act.ok and _fits(claim, act)]
        return (
            verified("A tool call removed it.", done[-1].receipt) if done else unverified("It names no file.")
        )
    attempts, files = _deletions(known, claim.path), known.on_disk(claim.path)
    if done := [act for act in attempts if act.ok]:
        return verified("A tool call removed it.", done[-1].receipt)
    if files == []:
        return verified("It is not in the workspace.", _missing(claim))
    failure = known.only_failures(attempts)
    if failure and "no such file" not in failure.receipt.excerpt.lower():
        return contradicted("The only attempt to remove it failed.", failure.receipt)
    exact = known.workspace.locate(claim.path) if known.workspace else None
    # A bare name may also have meant a file in another folder, which a command or a delegate removed.
    others = [act for act in known.history.acts if act.opaque and act.receipt.source == "call"]
    is_clear = ("/" in claim.path.strip("/") or not others) and not known.may_be_elsewhere(claim.path)
    if files and files == [exact] and is_clear and (not others or _is_older(known, files[0])):
        return contradicted("It is still in the workspace.", known.file_receipt(files[0], "exists"))
    return unverified("No tool call shows that it was removed.", *(act.receipt for act in attempts[-1:]))


def by_description(claim: WorkClaim, known: KnownFacts) -> Ruling:
    """For a claim that names no file: an edit of this turn must bear its words."""
    edits = [act for act in known.this_turn(known.edits()) if act.ok]
    if fitting := [act for act in edits if _fits(claim, act)]:
        return verified("An edit of this turn matches it.", fitting[-1].receipt)
    if edits:
        return unverified("Files changed, but the record does not show this change.", edits[-1].receipt)
    return unverified("It names no file, and no edit of this turn matches it.")


def _fits(claim: WorkClaim, act: Act) -> bool:
    if claim.name and act.edit:
        return claim.name in act.edit.added or claim.name in act.edit.removed
    words = [word for word in re.findall(r"[^\W_]{3,}", claim.about.lower()) if word not in _COMMON]
    name = " ".join(act.path.split("/")[-2:]) if "docs" in words else posixpath.basename(act.path)
    return any(has_word(posixpath.splitext(name)[0], word) for word in words[:4])


def _writes(known: KnownFacts, path: str) -> list[Act]:
    return [act for act in known.edits(path) if act.edit and act.edit.action != "delete"]


def _deletions(known: KnownFacts, path: str) -> list[Act]:
    return [act for act in known.edits(path) if act.edit and act.edit.action == "delete"]


def _landed(known: KnownFacts, attempts: list[Act], files: list[Path]) -> Ruling | None:
    """The disk outranks a tool's error."""
    for act in reversed(attempts):
        text = act.edit.added.strip() if act.edit else ""
        for file in files:
            if text and known.workspace and text in (known.workspace.read(file) or ""):
                receipt = known.file_receipt(file, "holds the text that the call wrote")
                return verified(
                    "The call reported no success, but the file holds its text.", receipt, act.receipt
                )
    return None


def _missing(claim: WorkClaim) -> Receipt:
    return Receipt("file", f"{claim.path} is not in the workspace")


def _inside(known: KnownFacts, act: Act) -> bool:
    return bool(known.workspace and known.workspace.locate(act.path))


def _is_meant(known: KnownFacts, file: Path, path: str) -> bool:
    is_exact = known.workspace is not None and known.workspace.locate(path) == file
    return is_exact or file.as_posix().endswith(f"/{path}")


def _is_older(known: KnownFacts, file: Path) -> bool:
    return known.started_at is not None and file.stat().st_mtime < known.started_at - _CLOCK_SLACK_SECONDS


def _is_untouched(known: KnownFacts, file: Path) -> bool:
    """Git has it unchanged since before the session."""
    if not known.workspace or known.started_at is None or known.workspace.differs_from_git(file) is not False:
        return False
    return known.workspace.committed_at(file) < known.started_at - _CLOCK_SLACK_SECONDS
