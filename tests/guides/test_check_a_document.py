"""The README and the first guide, with the local models that a reader with no key gets."""

from pathlib import Path

import pytest

from tests.guides.reader import follow

pytestmark = pytest.mark.models


def test_the_readme_shows_a_real_result(monkeypatch, verifyme):
    follow("../../README.md", monkeypatch)
    assert verifyme("audit", "Mars has five moons.").code == 0


def test_the_guide_ends_in_a_report_and_a_corrected_text(monkeypatch):
    follow("check-a-document.md", monkeypatch)
    assert "Phobos and Deimos" in Path("report.html").read_text()
