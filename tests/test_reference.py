"""The generated pages are current, and every command, option and setting on them is explained."""

import runpy

import pytest

from tests.support import ROOT


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(ROOT / "scripts/build_reference.py"))


def test_the_generated_pages_are_current(script):
    for path, text in script["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, f"{path.name} is out of date. Run: make docs"


def test_every_command_and_option_has_help(script):
    unexplained = [
        f"{context.command_path} {part.name}"
        for context in script["contexts"]()
        for part in (context.command, *context.command.params)
        if not part.help
    ]
    assert unexplained == []


def test_every_setting_has_a_description(script):
    unexplained = [
        f"{heading} {name}"
        for heading, model in script["sections"]()
        for name, field in script["keys"](model).items()
        if not field.description
    ]
    assert unexplained == []
