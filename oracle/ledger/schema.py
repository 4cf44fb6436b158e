"""What the tables of every subject share."""

import datetime
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

import sqlalchemy as sa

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
    changes = dict(update or {})
    if any(isinstance(value, sa.ClauseElement) for value in (*row.values(), *changes.values())):
        statement = _upserting(connection.dialect.name, table, changes).values(row)
        return connection.execute(statement).first() is not None
    values = {**row, **{f"new_{name}": value for name, value in changes.items()}}
    return connection.execute(_prepared(connection.dialect.name, table, *changes), values).first() is not None


@cache
def _prepared(dialect: str, table: sa.Table, *changed: str) -> sa.Insert:
    """Building a statement takes longer than running it."""
    changes = {name: sa.bindparam(f"new_{name}", type_=table.c[name].type) for name in changed}
    return _upserting(dialect, table, changes)


def _upserting(dialect: str, table: sa.Table, changes: dict[str, Any]) -> sa.Insert:
    insert, key = import_module(f"sqlalchemy.dialects.{dialect}").insert(table), list(table.primary_key)
    statement: sa.Insert = (
        insert.on_conflict_do_update(index_elements=key, set_=changes)
        if changes
        else insert.on_conflict_do_nothing(index_elements=key)
    )
    return statement.returning(*key)
