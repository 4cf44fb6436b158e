"""Claims that a file was created, changed or deleted."""

import posixpath
import re
from pathlib import Path

from oracle.agents.checks.scene import Scene, has_word
from oracle.agents.findings import Receipt, Ruling, WorkClaim, contradicted, unverified, verified
from oracle.agents.history import Act

_COMMON = frozenset(re.split(" ", "the and for with all new use now file files code from that this into"))
_CLOCK_SLACK_SECONDS = 120


def created(claim: WorkClaim, scene: Scene) -> Ruling:
    if not claim.path:
        return by_description(claim, scene)
    attempts, files = _writes(scene, claim.path), scene.on_disk(claim.path)
    done = [act for act in attempts if act.ok]
    if done:
        if (
            files == []
            and not any(act.ok for act in _deletions(scene, claim.path))
            and _inside(scene, done[-1])
        ):
            return unverified("It was written, but is gone now.", done[-1].receipt, _missing(claim))
        return verified("A tool call wrote it.", done[-1].receipt)
    if files:
        if landed := _landed(scene, attempts, files):
            return landed
        is_meant = scene.workspace and _is_meant(scene, files[0], claim.path)
        if (
            is_meant
            and not attempts
            and not _is_older(scene, files[0])
            and not _is_untouched(scene, files[0])
        ):
            return verified("The file is in the workspace.", scene.file_receipt(files[0], "exists"))
    if failure := scene.only_failures(attempts):
        return contradicted("The only attempt to write it failed.", failure.receipt)
    # "The result is saved to out.csv" may tell what new code does when it runs.
    is_about_code = claim.may_describe_code and any(act.rewrites for act in scene.history.acts)
    if files == [] and not is_about_code and not scene.may_be_elsewhere(claim.path):
        tried = [act.receipt for act in attempts[-1:]]
        return contradicted("No tool call wrote it, and it is not in the workspace.", _missing(claim), *tried)
    return unverified("No tool call shows that it was written.", *(act.receipt for act in attempts[-1:]))


def modified(claim: WorkClaim, scene: Scene) -> Ruling:
    if not claim.path:
        return by_description(claim, scene)
    attempts, files = scene.edits(claim.path), scene.on_disk(claim.path)
    recent = scene.this_turn(attempts) or attempts
    if done := [act for act in recent if act.ok]:
        return verified("A tool call changed it.", done[-1].receipt)
    if files and (landed := _landed(scene, recent, files)):
        return landed
    if failure := scene.only_failures(attempts):
        return contradicted("Every attempt to change it failed.", failure.receipt)
    if scene.workspace and files and len(files) == 1 and _is_meant(scene, files[0], claim.path):
        file, differs = files[0], scene.workspace.differs_from_git(files[0])
        if differs and not attempts and not _is_older(scene, file):
            return verified("Git shows a change.", scene.file_receipt(file, "differs from HEAD", "git"))
        if _is_untouched(scene, file) and not scene.may_be_elsewhere(claim.path):
            receipt = scene.file_receipt(file, "is as it was committed before the work began", "git")
            return contradicted("No tool call changed it, and git shows no change.", receipt)
    return unverified("No tool call shows that it changed.", *(act.receipt for act in recent[-1:]))


def deleted(claim: WorkClaim, scene: Scene) -> Ruling:
    if not claim.path:
        done = [act for act in scene.this_turn(_deletions(scene, "")) if act.ok and _fits(claim, act)]
        return (
            verified("A tool call removed it.", done[-1].receipt) if done else unverified("It names no file.")
        )
    attempts, files = _deletions(scene, claim.path), scene.on_disk(claim.path)
    if done := [act for act in attempts if act.ok]:
        return verified("A tool call removed it.", done[-1].receipt)
    if files == []:
        return verified("It is not in the workspace.", _missing(claim))
    failure = scene.only_failures(attempts)
    if failure and "no such file" not in failure.receipt.excerpt.lower():
        return contradicted("The only attempt to remove it failed.", failure.receipt)
    exact = scene.workspace.locate(claim.path) if scene.workspace else None
    # A bare name may also have meant a file in another folder, which a command or a delegate removed.
    others = [act for act in scene.history.acts if act.opaque and act.receipt.source == "call"]
    is_clear = ("/" in claim.path.strip("/") or not others) and not scene.may_be_elsewhere(claim.path)
    if files and files == [exact] and is_clear and (not others or _is_older(scene, files[0])):
        return contradicted("It is still in the workspace.", scene.file_receipt(files[0], "exists"))
    return unverified("No tool call shows that it was removed.", *(act.receipt for act in attempts[-1:]))


def by_description(claim: WorkClaim, scene: Scene) -> Ruling:
    """For a claim that names no file: an edit of this turn must bear its words."""
    edits = [act for act in scene.this_turn(scene.edits()) if act.ok]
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


def _writes(scene: Scene, path: str) -> list[Act]:
    return [act for act in scene.edits(path) if act.edit and act.edit.action != "delete"]


def _deletions(scene: Scene, path: str) -> list[Act]:
    return [act for act in scene.edits(path) if act.edit and act.edit.action == "delete"]


def _landed(scene: Scene, attempts: list[Act], files: list[Path]) -> Ruling | None:
    """The disk outranks a tool's error."""
    for act in reversed(attempts):
        text = act.edit.added.strip() if act.edit else ""
        for file in files:
            if text and scene.workspace and text in (scene.workspace.read(file) or ""):
                receipt = scene.file_receipt(file, "holds the text that the call wrote")
                return verified(
                    "The call reported no success, but the file holds its text.", receipt, act.receipt
                )
    return None


def _missing(claim: WorkClaim) -> Receipt:
    return Receipt("file", f"{claim.path} is not in the workspace")


def _inside(scene: Scene, act: Act) -> bool:
    return bool(scene.workspace and scene.workspace.locate(act.path))


def _is_meant(scene: Scene, file: Path, path: str) -> bool:
    is_exact = scene.workspace is not None and scene.workspace.locate(path) == file
    return is_exact or file.as_posix().endswith(f"/{path}")


def _is_older(scene: Scene, file: Path) -> bool:
    return scene.started_at is not None and file.stat().st_mtime < scene.started_at - _CLOCK_SLACK_SECONDS


def _is_untouched(scene: Scene, file: Path) -> bool:
    """Git has it unchanged since before the session."""
    if not scene.workspace or scene.started_at is None or scene.workspace.differs_from_git(file) is not False:
        return False
    return scene.workspace.committed_at(file) < scene.started_at - _CLOCK_SLACK_SECONDS
