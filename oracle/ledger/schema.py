"""What the tables of every subject share."""

import datetime
from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

metadata = sa.MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


class Moment(sa.TypeDecorator[datetime.datetime]):
    """A time with its zone, stored as UTC. In a migration, write `sa.DateTime`."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime.datetime | None, dialect: sa.Dialect) -> Any:
        return value.astimezone(datetime.UTC).replace(tzinfo=None) if value else None

    def process_result_value(self, value: Any, dialect: sa.Dialect) -> datetime.datetime | None:
        return value.replace(tzinfo=datetime.UTC) if value else None


def now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


def upsert(
    connection: sa.Connection,
    table: sa.Table,
    row: Mapping[str, Any],
    update: Mapping[str, Any] | None = None,
) -> bool:
    """Insert `row`. If its primary key is taken, apply `update`, or nothing. True if anything was written."""
    dialect = postgresql if connection.dialect.name == "postgresql" else sqlite
    insert = dialect.insert(table).values(row)
    key = list(table.primary_key)
    statement = (
        insert.on_conflict_do_update(index_elements=key, set_=dict(update))
        if update
        else insert.on_conflict_do_nothing(index_elements=key)
    )
    return connection.execute(statement.returning(*key)).first() is not None
