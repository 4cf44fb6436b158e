"""The ledger's format is its Alembic revision: the number that starts a file name in `versions/`."""

from pathlib import Path

import sqlalchemy as sa

from oracle.core.errors import NewerFormatError

VERSION_TABLE = "ledger_version"
_FOLDER = Path(__file__).parent


def newest_revision() -> str:
    return max(path.name[:4] for path in (_FOLDER / "versions").glob("[0-9]*.py"))


def is_current(connection: sa.Connection) -> bool:
    """Answers without importing Alembic, which is slow. A newer format is refused."""
    if not sa.inspect(connection).has_table(VERSION_TABLE):
        return False
    found: str = connection.scalar(sa.text(f"SELECT version_num FROM {VERSION_TABLE}")) or ""
    newest = newest_revision()
    if found > newest:
        raise NewerFormatError("The ledger", found, newest)
    return found == newest


def upgrade(connection: sa.Connection, revision: str = "head") -> None:
    """Apply what is missing inside the caller's transaction, so that a crash applies none of it."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    command.upgrade(config, revision)
