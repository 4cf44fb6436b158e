"""All that is known when a claim is made."""

import posixpath
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from oracle.agents.findings import Receipt
from oracle.agents.history import Act, History
from oracle.agents.workspace import Workspace

_ELSEWHERE = re.compile(
    r"(?:ssh|scp|rsync|docker|podman|kubectl|adb)\b|git (?:worktree|checkout|switch|clone)"
)

_READS_HISTORY = re.compile(r"git (?:\S+ )?(?:log|show|diff)\b|gh pr ")


@dataclass(frozen=True, slots=True)
class KnownFacts:
    """A `final` message ends its turn: the agent was not just between two steps."""

    history: History
    workspace: Workspace | None = None
    started_at: float | None = None
    final: bool = True

    def edits(self, path: str = "") -> list[Act]:
        """The attempts to change the file that `path` may mean, or any file."""
        return [act for act in self.history.acts if act.path and (not path or is_named(act.path, path))]

    def about(self, *topics: str) -> list[Act]:
        return [act for act in self.history.acts if act.topic in topics]

    def this_turn(self, acts: list[Act]) -> list[Act]:
        return [act for act in acts if act.turn == self.history.turn]

    def only_failures(self, attempts: list[Act]) -> Act | None:
        """The last attempt, if it is of this turn, all surely failed, and nothing else may have done it."""
        if not self.this_turn(attempts) or any(act.ok is not False for act in attempts):
            return None
        turn = self.this_turn(list(self.history.acts))
        is_other_way = any(
            act.opaque and act.receipt.source == "call" and act not in attempts for act in turn
        )
        unseen = is_other_way or self.about("gap") or any(act.rewrites and not act.path for act in turn)
        return None if unseen or not self.history.is_whole else attempts[-1]

    def may_be_elsewhere(self, name: str) -> bool:
        """Whether work on `name` may have gone where the workspace does not show it."""
        name, acts = posixpath.basename(name.rstrip("/")).casefold(), self.history.acts
        # An agent that changed nothing and read the history may be telling of someone else's work.
        if any(act.step and _READS_HISTORY.match(act.step.text) for act in acts) and not self.edits():
            return True
        for act in acts:
            if act.topic in ("gap", "stash") or (act.topic == "delegate" and "worktree" in act.mentions):
                return True
            if act.ok is False or act.topic == "delegate":
                continue
            if name in act.mentions.casefold() or (act.edit and name in act.edit.added.casefold()):
                return True
            if (act.path and _stem(act.path) == _stem(name)) or self._reaches_outside(act):
                return True
        return not self.history.is_whole

    def _reaches_outside(self, act: Act) -> bool:
        if not (act.step and act.opaque and self.workspace):
            return False
        places = [act.step.cwd, *(word for word in act.step.operands if word.startswith(("/", "~", "..")))]
        return bool(_ELSEWHERE.match(act.step.text)) or not all(map(self.workspace.locate, places))

    def on_disk(self, path: str) -> list[Path] | None:
        return self.workspace.find(path) if self.workspace and path else None

    def file_receipt(self, file: Path, fact: str, source: str = "file") -> Receipt:
        return Receipt(source, f"{self.workspace.name_of(file) if self.workspace else file} {fact}")


def is_named(path: str, name: str) -> bool:
    """Whether `name`, as a message gives it, may mean `path`: agents leave out folders and extensions."""
    path, name = path.casefold(), posixpath.normpath(name.replace("\\", "/")).casefold().removeprefix("~/")
    while name.startswith("../"):
        name = name[3:]
    whole, tail = f"/{path}", f"/{name.lstrip('/')}"
    return (
        whole.endswith(tail)
        or f"{tail}/" in whole
        or posixpath.splitext(whole)[0].endswith(tail)
        or ("*" in path and fnmatchcase(posixpath.basename(name), posixpath.basename(path)))
    )


def has_word(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])", text, re.IGNORECASE))


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0].casefold()
