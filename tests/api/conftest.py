from pathlib import Path

import pytest

from tests.fakes.models import FakePanel, vote


@pytest.fixture
def panel(monkeypatch):
    """Three hosted judges that say TRUE, listed in ./verifyme.toml."""
    with FakePanel(vote("TRUE", 90)) as fakes:
        Path("verifyme.toml").write_text(fakes.toml + '[extract]\nmethod = "local"\n')
        fakes.set_keys(monkeypatch)
        yield fakes
