"""Follows a guide in docs/guides/ as its reader would, and checks that what it shows is what is printed.

Each `$ ` line of a `console` block is run, in order, in the test's folder. The lines below it must appear in
its output, in that order. `…` stands for any text, and percentages, hashes and times may differ.

A comment on the line before a block changes what is done with it:

    <!-- file: verifyme.toml -->      writes the block to that file
    <!-- append: verifyme.toml -->    adds it to the end of that file
    <!-- exit: 1 -->                  expects that exit code from the block's last command
    <!-- not run: the reason -->      leaves it to tests/test_docs.py, which parses it against the real CLI
"""

import contextlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from oracle.cli.main import run
from tests.support import ROOT

BLOCK = re.compile(r"^(?:<!-- ([a-z ]+): (.+?) -->\n)?```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
VARIABLE = re.compile(r"\d+(?:\.\d+)?%|0x[0-9a-fA-F]+|\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?")


def follow(guide, monkeypatch, replace=None):
    """Give each command's output. `replace` swaps texts, such as a service's address for a loopback one."""
    text = (ROOT / "docs/guides" / guide).read_text()
    for shown, used in (replace or {}).items():
        assert shown in text, f"{guide} no longer has {shown!r}"
        text = text.replace(shown, used)
    shutil.copytree(ROOT / "examples", "examples", dirs_exist_ok=True)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    outputs = {}
    for mark, value, kind, block in BLOCK.findall(text):
        assert mark in ("", "file", "append", "exit", "not run"), f"{guide} has an unknown mark: {mark}"
        if mark in ("file", "append"):
            with Path(value).open("w" if mark == "file" else "a") as file:
                file.write(block)
        elif kind in ("console", "sh") and mark != "not run":
            steps = COMMAND.findall(block)
            assert steps, f"Start each command with '$ ', or mark the block as not run:\n{block}"
            for number, (command, shown) in enumerate(steps, 1):
                code, printed = _run(command.replace("\\\n", " "), monkeypatch)
                expected = int(value) if mark == "exit" and number == len(steps) else 0
                assert code == expected, f"$ {command}\nexited with {code}:\n{printed}"
                assert shows(printed, shown), f"$ {command}\nshould show:\n{shown}\nbut printed:\n{printed}"
                outputs[command] = printed
    assert outputs, f"{guide} has no command that is run"
    return outputs


def shows(printed, shown):
    """Spacing and line breaks are ignored, as they follow the terminal's width."""
    rest = _stable(printed)
    for piece in filter(None, map(_stable, re.split(r"…|\n", shown))):
        _, found, rest = rest.partition(piece)
        if not found:
            return False
    return True


def _stable(text):
    return " ".join(VARIABLE.sub("#", text).split())


def _run(command, monkeypatch):
    match shlex.split(command, comments=True):
        case ["cd", folder]:
            monkeypatch.chdir(folder)
            return 0, ""
        case ["export", assignment]:
            monkeypatch.setenv(*assignment.split("=", 1))
            return 0, ""
        # In this process, so that commands share the loaded libraries and the guard against outside hosts.
        case ["verifyme", *arguments] if not re.search(r"[|<>&;$`]", command):
            output = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
            with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
                code = run(arguments)
            return code, output.buffer.getvalue().decode()
    done = subprocess.run(
        ["bash", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    return done.returncode, done.stdout
