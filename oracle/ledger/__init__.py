"""The operator's database and records.

`Ledger` holds the connection, transactions and locks. Each other module has the tables of one
subject and the queries on them.
"""

from oracle.ledger.database import Ledger

__all__ = ["Ledger"]
