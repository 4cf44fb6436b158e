"""The ledger, for commands that need nothing else from the config."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from oracle.ledger import Ledger


@contextmanager
def opened_ledger(config: Path | None) -> Iterator["Ledger"]:
    from oracle.config.settings import load_config
    from oracle.wiring.ledger import open_ledger

    with closing(open_ledger(*load_config(config))) as ledger:
        yield ledger
