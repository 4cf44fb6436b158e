from pathlib import Path

import pytest

from tests.fakes.models import FakePanel, vote
from tests.samples import SENTENCE


@pytest.fixture
def panel(monkeypatch):
    """Three hosted judges that say TRUE, listed in ./verifyme.toml, and ./danube.txt as evidence."""
    with FakePanel(vote("TRUE", 90), vote("TRUE", 80), vote("TRUE", 71)) as fakes:
        Path("verifyme.toml").write_text(fakes.toml)
        Path("danube.txt").write_text(SENTENCE)
        fakes.set_keys(monkeypatch)
        yield fakes
