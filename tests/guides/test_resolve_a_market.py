import sys

import pytest

from tests.guides.reader import follow
from tests.support import ROOT

pytestmark = pytest.mark.models


def test_the_guide_ends_with_the_right_side_paid(monkeypatch):
    market = f"{sys.executable} {ROOT}/scripts/market.py"
    printed = follow("resolve-a-market.md", monkeypatch, {"make market": market})[market]
    assert printed.endswith("The believer is paid 100.\nThe liar is paid 0.\n")
