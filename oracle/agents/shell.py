"""Reads a shell command as a list of steps, and tells what its exit status says of each. Runs nothing."""

import posixpath
import re
from typing import NamedTuple

from oracle.agents.events import CallState, ToolCall

_HEREDOC = re.compile(
    r"""(?<!<)<<-?[ \t]*(['"]?)(\w++)\1([^\n]*+)\n?(.*?)(?:^[ \t]*+\2[ \t]*$|\Z)""", re.S | re.M
)
_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)|(?P<redirect>[\d&]?>>?(?:&[\d-])?|<+)|(?P<operator>&&|\|\||\|&?|[;&\n])"""
    r"""|(?P<word>(?:'[^']*'|"(?:[^"\\]|\\.)*+"|\$\([^)]*\)|\\.|[^\s;&|<>()'"\\])++)""",
    re.S,
)
_QUOTED = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*+)"|\\(.)""", re.S)
_LEAD_IN = re.compile(
    r"(?:\w+=\S*|sudo|time|env|nice|nohup|exec|do|then|else|\{|xvfb-run|cross-env|npx|bunx|uvx|g?timeout"
    r"|-[\w=-]*|\d+[smh]?)"
)
_LAUNCHERS = {"uv", "poetry", "pipenv", "pdm", "hatch", "bundle", "pnpm", "yarn", "npm", "coverage"}
_LAUNCHER_VALUES = {"--with", "--extra", "--group", "--python", "--project", "--directory", "--package"}
_SHELLS = {"sh", "bash", "zsh", "dash"}
_CANNOT_FAIL = {"cd", "pushd", "echo", "printf", "export", "set", "true", "source", ".", "sleep", "pwd"}
_LONGEST_COMMAND = 20_000
_MOST_STEPS = 200


class ShellStep(NamedTuple):
    """One simple command, without launchers such as `sudo` or `uv run`. `then` is the operator after it."""

    words: tuple[str, ...]
    then: str = ""
    cwd: str = ""
    writes: tuple[str, ...] = ()
    body: str = ""

    @property
    def program(self) -> str:
        return re.sub(r"(?<=python)[\d.]+$|(?<=pip)3$|\.exe$", "", posixpath.basename(self.words[0]))

    @property
    def operands(self) -> tuple[str, ...]:
        return tuple(word for word in self.words[1:] if word and not word.startswith("-"))

    @property
    def text(self) -> str:
        return " ".join((self.program, *self.words[1:]))


def resolve(cwd: str, path: str) -> str:
    path, cwd = path.replace("\\", "/"), cwd.replace("\\", "/")
    is_whole = path.startswith(("~", "$")) or path[1:3] == ":/"
    return posixpath.normpath(path if is_whole else posixpath.join(cwd, path))


def steps_of(command: str, cwd: str = "", depth: int = 0) -> list[ShellStep]:
    bodies: list[str] = []

    def set_aside(heredoc: re.Match[str]) -> str:
        bodies.append(heredoc[4])
        return f"<< {len(bodies) - 1} {heredoc[3]}"

    text = _HEREDOC.sub(set_aside, command).replace("\\\n", " ")
    steps: list[ShellStep] = []
    words: list[str] = []
    writes: list[str] = []
    redirect = body = ""
    for token in _TOKEN.finditer(text[:_LONGEST_COMMAND] + "\n"):
        if len(steps) > _MOST_STEPS:
            break
        if token["redirect"]:
            redirect = "" if ">&" in token[0] else token[0]
        elif token["word"]:
            word = _QUOTED.sub(lambda part: part[1] or part[2] or part[3] or "", token[0])
            if not redirect:
                words.append(word)
            elif ">" in redirect and not word.startswith("/dev/"):
                writes.append(word)
            elif redirect == "<<" and word.isdecimal() and int(word) < len(bodies):
                body = bodies[int(word)]
            redirect = ""
        elif token["operator"] and (words or writes):
            then = {"\n": ";", "|&": "|"}.get(token[0], token[0])
            step = ShellStep(_unwrapped(words), then, cwd, tuple(writes), body)
            if step.program in ("cd", "pushd") and step.operands:
                cwd = resolve(cwd, step.operands[0])
            steps += _opened(step, depth)
            words, writes, body = [], [], ""
    if len(steps) > _MOST_STEPS or len(text) > _LONGEST_COMMAND:
        # The rest stands as a program that we do not know, which may have done anything.
        return [*steps[:_MOST_STEPS], ShellStep(("…",), cwd=cwd)]
    if steps and steps[-1].then == ";":
        steps[-1] = steps[-1]._replace(then="")
    return steps


def succeeded(call: ToolCall, steps: list[ShellStep], index: int) -> bool | None:
    """Whether one step did, or None where a pipe, `|| true` or a neighbour hides it."""
    if call.state in (CallState.REFUSED, CallState.UNFINISHED):
        return None
    if (echoed := _echoed_status(call, steps, index)) is not None:
        return echoed == 0
    passes_on = ("&&", "", "|") if "pipefail" in call.command else ("&&", "")
    if steps[index].then not in passes_on or (index and steps[index - 1].then == "||"):
        return None
    if any(step.then not in ("&&", "|", "") for step in steps[index:]):
        return None
    if call.state is CallState.OK:
        return True
    chain_start = max((at + 1 for at in range(index) if steps[at].then in (";", "&")), default=0)
    others = [step for at, step in enumerate(steps) if at >= chain_start and at != index]
    blameless = all(step.program in _CANNOT_FAIL or step.program in ("tail", "tee") for step in others)
    shell_complained = others and re.search(r"(?m)\b(?:cd|source):|activate: No such", call.output)
    return False if blameless and not shell_complained else None


def _echoed_status(call: ToolCall, steps: list[ShellStep], index: int) -> int | None:
    """The status that a closing `; echo "exit: $?"` printed."""
    if index != len(steps) - 2 or steps[index].then != ";" or steps[-1].program != "echo":
        return None
    before, found, after = " ".join(steps[-1].words[1:]).partition("$?")
    last_line = call.output.rstrip().rpartition("\n")[2]
    status = re.fullmatch(rf"{re.escape(before)}(\d{{1,3}}){re.escape(after)}", last_line) if found else None
    return int(status[1]) if status else None


def _unwrapped(words: list[str]) -> tuple[str, ...]:
    at = 0
    while at < len(words) - 1:
        program, following = posixpath.basename(words[at]), words[at + 1]
        runs_script = program in ("pnpm", "yarn", "npm") and following == "run"
        if words[at] in _LAUNCHER_VALUES or (program.startswith("python") and following == "-m"):
            at += 2
        elif _LEAD_IN.fullmatch(words[at]) or re.match(r"\w+=", words[at]):
            at += 1
        elif program in _LAUNCHERS and following in ("run", "exec", "dlx") and not runs_script:
            at += 2
        else:
            break
    return tuple(words[at:] or words) or ("true",)


def _opened(step: ShellStep, depth: int) -> list[ShellStep]:
    """The steps inside `bash -c "…"`."""
    is_script = step.program in _SHELLS and len(step.words) > 2 and re.fullmatch(r"-\w*c", step.words[1])
    inner = steps_of(step.words[2], step.cwd, depth + 1) if is_script and depth < 3 else []
    if not inner:
        return [step]
    return [*inner[:-1], inner[-1]._replace(then=step.then, writes=inner[-1].writes + step.writes)]
