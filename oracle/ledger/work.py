"""Agents' sessions, and their claims about their own work, with masked receipts."""

import datetime
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa

from oracle.core.text import storable
from oracle.ledger.database import Ledger
from oracle.ledger.reputation import Status
from oracle.ledger.schema import Moment, metadata, upsert

_STATUSES = tuple(status.value for status in Status)
ASKED = "asked"
STANDINGS = (*_STATUSES, ASKED)

agent_sessions = sa.Table(
    "agent_sessions",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("host_id", sa.Text, nullable=False, index=True),
    sa.Column("subject", sa.Text, nullable=False, index=True),
    sa.Column("last_at", Moment, nullable=False, index=True),
    *(sa.Column(name, sa.Integer, nullable=False) for name in _STATUSES),
)

work_claims = sa.Table(
    "work_claims",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("session", sa.Text, sa.ForeignKey("agent_sessions.id"), nullable=False),
    sa.Column("position", sa.Integer, nullable=False),
    sa.Column("at", Moment, nullable=False, index=True),
    *(sa.Column(name, sa.Text, nullable=False) for name in ("type", "text", "status", "reason")),
    sa.Column("target", sa.Text),
    sa.Column("line", sa.Integer),
    sa.Column("receipts", sa.JSON, nullable=False),
    sa.Column("asked", sa.Boolean, nullable=False),
    sa.Index("ix_work_claims_session_position", "session", "position"),
)
_CLAIMS = sa.select(*(column for column in work_claims.c if column.name != "position"))


@dataclass(frozen=True, slots=True)
class StoredSession:
    """`host_id` is the host's own name for it, and `subject` the key of its agent's reputation."""

    id: str
    host_id: str
    subject: str
    last_at: datetime.datetime
    verified: int
    contradicted: int
    unverified: int

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"last_at": self.last_at.isoformat()}


@dataclass(frozen=True, slots=True)
class StoredClaim:
    """An `asked` claim was put as a question, and counts for nothing."""

    id: str
    session: str
    at: datetime.datetime
    type: str
    text: str
    target: str | None
    status: str
    reason: str
    line: int | None
    receipts: list[dict[str, Any]]
    asked: bool = False

    @property
    def standing(self) -> str:
        """Its status, unless it was a question: one that the record refutes is no false claim."""
        return ASKED if self.asked else self.status

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"at": self.at.isoformat()}


class WorkLog:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def save(self, host_id: str, subject: str, claims: Sequence[StoredClaim]) -> None:
        """Store claims of one session, each in place of an earlier one with its id."""
        if not claims:
            return
        key, of_session = claims[0].session, work_claims.c.session == claims[0].session
        row = {"id": key, "host_id": host_id, "subject": subject, "last_at": claims[-1].at}
        with self._ledger.write() as connection:
            upsert(connection, agent_sessions, row | dict.fromkeys(_STATUSES, 0))
            known = connection.scalar(sa.select(sa.func.max(work_claims.c.position)).where(of_session)) or 0
            for position, claim in enumerate(claims, known + 1):
                values = asdict(claim)
                upsert(connection, work_claims, values | {"position": position}, values)
            said = sa.select(sa.func.count()).where(of_session, ~work_claims.c.asked)
            totals = {name: said.where(work_claims.c.status == name).scalar_subquery() for name in _STATUSES}
            last_at = sa.select(sa.func.max(work_claims.c.at)).where(of_session).scalar_subquery()
            connection.execute(agent_sessions.update().filter_by(id=key).values(last_at=last_at, **totals))

    def sessions(
        self, *, subject: str | None = None, limit: int = 50, offset: int = 0
    ) -> list[StoredSession]:
        """The latest first."""
        query = sa.select(agent_sessions)
        if subject is not None:
            query = query.filter_by(subject=storable(subject))
        return self._sessions(query.limit(limit).offset(offset))

    def count_sessions(self) -> int:
        return self._ledger.scalar(sa.select(sa.func.count()).select_from(agent_sessions)) or 0

    def session(self, name: str) -> StoredSession | None:
        """By our id, or by the host's."""
        named = sa.or_(agent_sessions.c.id == storable(name), agent_sessions.c.host_id == storable(name))
        return next(iter(self._sessions(sa.select(agent_sessions).where(named))), None)

    def claims(self, session: str) -> list[StoredClaim]:
        """In the order that they were made."""
        query = _CLAIMS.filter_by(session=storable(session))
        return self._claims(query.order_by(work_claims.c.at, work_claims.c.position))

    def standings(self, session: str) -> dict[str, int]:
        """How many of its claims have each standing."""
        query = sa.select(work_claims.c.asked, work_claims.c.status, sa.func.count())
        query = query.where(work_claims.c.session == session).group_by(*work_claims.c["asked", "status"])
        counts = dict.fromkeys(STANDINGS, 0)
        for asked, status, count in self._ledger.rows(query):
            counts[ASKED if asked else status] += count
        return counts

    def some_claims(self, session: str, standing: str | None, limit: int, offset: int) -> list[StoredClaim]:
        """In the order that they were made. With no `standing`, those of any."""
        query = _CLAIMS.filter_by(session=session).order_by(work_claims.c.at, work_claims.c.position)
        if standing:
            query = (
                query.filter_by(asked=True)
                if standing == ASKED
                else query.filter_by(asked=False, status=standing)
            )
        return self._claims(query.limit(limit).offset(offset))

    def claim(self, claim_id: str) -> StoredClaim | None:
        return next(iter(self._claims(_CLAIMS.filter_by(id=storable(claim_id)))), None)

    def search(self, words: str = "", *, status: str | None = None, limit: int = 50) -> list[StoredClaim]:
        """The latest claims whose text, target or reason holds each of the words."""
        query = _CLAIMS if status is None else _CLAIMS.filter_by(status=storable(status))
        columns = (work_claims.c.text, work_claims.c.target, work_claims.c.reason)
        for word in storable(words).split()[:20]:
            query = query.where(sa.or_(*(column.icontains(word, autoescape=True) for column in columns)))
        return self._claims(query.order_by(work_claims.c.at.desc()).limit(limit))

    def _claims(self, query: sa.Select[Any]) -> list[StoredClaim]:
        return [StoredClaim(**row._asdict()) for row in self._ledger.rows(query)]

    def _sessions(self, query: sa.Select[Any]) -> list[StoredSession]:
        ordered = query.order_by(agent_sessions.c.last_at.desc(), agent_sessions.c.id)
        return [StoredSession(**row._asdict()) for row in self._ledger.rows(ordered)]
