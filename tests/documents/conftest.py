from pathlib import Path

import pytest

from tests.documents.support import SOURCE, by_the_source
from tests.fakes.models import FakePanel


@pytest.fixture
def panel(monkeypatch):
    """Three hosted judges in ./verifyme.toml that go by ./source.txt. The rules find the claims."""
    with FakePanel(by_the_source) as fakes:
        Path("verifyme.toml").write_text(fakes.toml + '[extract]\nmethod = "local"\n')
        Path("source.txt").write_text(SOURCE)
        fakes.set_keys(monkeypatch)
        yield fakes
