"""What the commands about requests share: the chain, and a request as text and as JSON."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oracle.chain.networks import ether
from oracle.core.errors import InputError, OutageError
from oracle.core.request import Request, Status

if TYPE_CHECKING:
    from oracle.chain.client import ChainClient


@contextmanager
def signing_chain(config: Path | None) -> Iterator["ChainClient"]:
    """For commands that send a transaction, with any funded key."""
    from oracle.config.settings import load_config
    from oracle.wiring.chain import open_chain
    from oracle.wiring.ledger import open_ledger

    settings, env = load_config(config)
    with closing(open_ledger(settings, env)) as ledger, closing(open_chain(settings, env, ledger)) as chain:
        yield chain


def request_json(request: Request) -> dict[str, Any]:
    return {
        "request_id": request.id,
        "claim": request.text.decode(errors="replace"),
        "query_hash": request.query_hash,
        "status": request.status,
        "cause": request.cause,
        "asker": request.asker,
        "fee_wei": request.fee_wei,
        "not_before": iso_time(request.not_before),
        "deadline": iso_time(request.deadline),
        "due_at": iso_time(request.due_at),
        "round": request.round or None,
        "tally": asdict(request.tally) if request.tally else None,
    }


def request_lines(request: Request) -> list[str]:
    """Where it stands and why, then its votes, its next date and its fee."""
    lines = [f"{request.id} is {request.status}: {request.cause}"]
    if request.tally:
        lines.append(f"votes: {request.tally}")
    if request.status is Status.OPEN:
        lines.append(f"the poll closes at {time_text(request.deadline)}")
    if request.status is Status.WAITING:
        lines.append(f"the poll can open at {time_text(request.due_at)}")
    if request.fee_wei:
        returned = request.status.is_lapse or (request.status is Status.SETTLED and not request.poll)
        back = ", which its asker takes back with `verifyme committee withdraw`" if returned else ""
        lines.append(f"fee: {ether(request.fee_wei)}{back}")
    return lines


def unsettled_code(request: Request | None) -> int:
    """The exit code where there is no verdict. Asking again may help, unless the text was declined."""
    declined = request is not None and request.status is Status.DECLINED
    return InputError.exit_code if declined else OutageError.exit_code


def time_text(unix_seconds: int) -> str:
    return f"{datetime.fromtimestamp(unix_seconds, UTC):%Y-%m-%d %H:%M:%S} UTC"


def iso_time(unix_seconds: int) -> str | None:
    return datetime.fromtimestamp(unix_seconds, UTC).isoformat() if unix_seconds else None
