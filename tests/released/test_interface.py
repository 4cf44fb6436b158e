"""Today's code offers all that each release offered. A saved description is never edited to pass this."""

import sys

import pytest

from tests.released.dumps import RELEASES
from tests.released.interface import breaks, describe, imported_names, saved_interface

KINDS = {"command", "json", "config", "route", "mcp", "python", "contract"}


def test_nothing_that_a_release_offered_is_gone_or_asks_for_more(home):
    released = {release.name: saved_interface(release) for release in RELEASES}
    today = describe(sys.executable, home, imported_names(set().union(*released.values())))
    for version, offered in released.items():
        assert {line.split()[0] for line in offered} == KINDS
        broken = breaks(offered, today)
        assert not broken, "\n".join([f"Programs written for {version} would break:", *broken])


@pytest.mark.parametrize(
    ("today", "broken"),
    [
        ({"python f: takes a=", "python f: needs a", "python f: takes b="}, []),
        ({"python f: takes a="}, []),
        ({"python f: takes a=", "python g: needs b"}, []),
        ({"python f: takes b="}, ["gone: python f: takes a="]),
        ({"python f: takes a=", "python f: needs b"}, ["new: python f: needs b"]),
    ],
)
def test_only_a_removal_or_a_new_demand_is_a_break(today, broken):
    assert breaks({"python f: takes a=", "python f: needs a"}, today) == broken
