"""The operator's database and records, and the only package that knows their SQL.

`Ledger` holds the connection, transactions and locks. Each other module has the tables of one
subject and the queries on them. Outside this package, a `Connection` is only handed to those queries.
"""

from typing import TYPE_CHECKING

__all__ = ["Connection", "Ledger"]

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from oracle.ledger.database import Ledger
else:

    def __getattr__(name: str) -> object:
        """Import late, so that `hook_totals` can be had without SQLAlchemy."""
        if name not in __all__:
            raise AttributeError(name)
        from sqlalchemy import Connection

        from oracle.ledger.database import Ledger

        return {"Connection": Connection, "Ledger": Ledger}[name]
