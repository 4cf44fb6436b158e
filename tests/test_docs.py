"""The docs name only links, commands, options and settings that exist."""

import re
import tomllib

import pytest

from oracle.config.settings import Settings, _keys
from tests.support import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md")), ROOT / "deployments" / "README.md"]
pytestmark = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
# Their keys are the user's own.
OPEN_TABLES = ("trust.tools", "evidence.domain_weights")
# Files, and a setting of SearXNG.
NOT_SETTINGS = {"ledger.db", "ledger.locks", "web.token", "search.formats"}
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", FENCED.sub("", page.read_text()))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def code_in(page):
    text = page.read_text()
    shell = (block for kind, block in FENCED.findall(text) if kind in ("sh", "console"))
    return [*"\n".join(shell).splitlines(), *re.findall(r"`([^`]+)`", FENCED.sub("", text))]


def keys_in(table, prefix=""):
    for name, value in table.items():
        yield prefix + name
        for inner in value if isinstance(value, list) else [value]:
            if isinstance(inner, dict) and prefix + name not in OPEN_TABLES:
                yield from keys_in(inner, f"{prefix}{name}.")


def test_each_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", FENCED.sub("", page.read_text())):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link


def test_each_command_has_the_options_shown(page, verifyme):
    for line in code_in(page):
        if call := re.match(r"(?:\$ |\w+=\S+ )*verifyme((?: [a-z][a-z-]*){1,2})([^#&|]*)", line):
            shown = verifyme(*call[1].split(), "--help")
            assert shown.code == 0, line
            assert set(re.findall(r"--[a-z-]+", call[2])) <= set(re.findall(r"--[a-z-]+", shown.out)), line


def test_each_setting_exists(page):
    known = set(_keys(Settings))
    named = {code for code in code_in(page) if re.fullmatch(r"[a-z_]+(\.[a-z_]+)+", code)}
    named = {name for name in named if name.partition(".")[0] in known}
    for kind, block in FENCED.findall(page.read_text()):
        named.update(keys_in(tomllib.loads(block)) if kind == "toml" else ())
    assert named - known - NOT_SETTINGS == set()
