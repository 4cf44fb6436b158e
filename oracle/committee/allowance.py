"""Which requests pay for their work, and the daily allowance that the rest comes out of.

What counts is the fee that is earned. The contract refunds a request that a standing verdict answers,
that is declined or that lapses, however much was attached to it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from oracle.chain.client import ChainClient
from oracle.chain.gas import POLL_VOTE_GAS, advance_gas
from oracle.committee.sleepers import NEVER
from oracle.core.request import Request, Status, flaw_in
from oracle.ledger.spend import Spend
from oracle.ledger.unpaid import UnpaidWork

_GWEI = 10**9
# Gas can be all but free, and judging is not.
_LEAST_GAS_PRICE_WEI = _GWEI
_DAY_SECONDS = 86_400
_PRICE_WAIT_SECONDS = 300


@dataclass(frozen=True, slots=True)
class RequestTerms:
    """What an operator asks of strangers. `daily_caps` are those that paid work and posts depend on."""

    min_fee_wei: int = 0
    daily_unpaid_wei: int = 0
    daily_caps: Mapping[Spend, int] = field(default_factory=dict)

    @property
    def allowance_wei(self) -> int:
        return 0 if self.min_fee_wei else self.daily_unpaid_wei


class Allowance:
    """For one pass, as it reads the operators, the gas price and the balance once."""

    def __init__(self, chain: ChainClient, store: UnpaidWork, terms: RequestTerms) -> None:
        self._chain = chain
        self._store = store
        self._terms = terms

    @cached_property
    def operators(self) -> tuple[str, ...]:
        return self._chain.committee.membership().operators

    def is_needed_for(self, request: Request) -> bool:
        """False for a request that pays its way, and for the committee's own, such as those of posts."""
        if request.asker in self.operators and not (request.status.is_final and request.callback_gas):
            return False
        if not _earned_wei(request):
            return True
        if self._terms.min_fee_wei:
            return request.fee_wei < self._terms.min_fee_wei
        return not self._pays_at(request, self._gas_price_wei)

    def has_room_for(self, request: Request) -> bool:
        return (
            self._left_gwei > 0 and self._cost_gwei(request) <= self._left_gwei and self._may_judge(request)
        )

    def charge(self, request: Request) -> bool:
        """Count the most that the request's next step can cost, if there is room for it."""
        if not self.has_room_for(request):
            return False
        cost = self._cost_gwei(request)
        fits = self._store.charge(cost, self._limit_gwei)
        self._left_gwei = self._left_gwei - cost if fits else 0
        return fits

    def next_look(self, request: Request, now: int) -> int:
        """The chain time from which a request that found no room is worth reading again."""
        if not self._terms.min_fee_wei and self._pays_at(request, _LEAST_GAS_PRICE_WEI):
            return now + _PRICE_WAIT_SECONDS
        # Until a block shows the expiry, a paid request may yet turn out to have moved to the next poll.
        is_unseen_expiry = request.status is Status.EXPIRED and request.due_at > request.deadline
        if is_unseen_expiry and not self.is_needed_for(replace(request, status=Status.OPEN)):
            return now
        if request.status.is_final or not self._terms.allowance_wei:
            return NEVER
        return now - now % _DAY_SECONDS + _DAY_SECONDS

    def _pays_at(self, request: Request, gas_price_wei: int) -> bool:
        gas = POLL_VOTE_GAS + advance_gas(request.callback_gas)
        return _earned_wei(request) // len(self.operators) >= gas * gas_price_wei

    def _may_judge(self, request: Request) -> bool:
        """Half of the day's tokens and searches are kept for paid work and posts."""
        caps = self._terms.daily_caps
        return request.status.is_final or all(
            2 * self._store.spent_today(kind) < caps[kind]
            for kind in (Spend.TOKENS, Spend.SEARCHES)
            if caps.get(kind)
        )

    def _cost_gwei(self, request: Request) -> int:
        if request.status is Status.OPEN:
            gas = POLL_VOTE_GAS
        else:
            gas = advance_gas(request.callback_gas if request.status.is_final else 0)
        return gas * self._gas_price_wei // _GWEI

    @cached_property
    def _gas_price_wei(self) -> int:
        prices = self._chain.sender.wallet.gas_prices()
        return max(prices.base_fee_wei + (prices.tip_wei or 0), _LEAST_GAS_PRICE_WEI)

    @cached_property
    def _limit_gwei(self) -> int:
        """At most a tenth of what paid work and posts have to spend."""
        if not self._terms.allowance_wei:
            return 0
        funds = self._chain.balance_wei() // _GWEI
        spendable = min(funds, self._terms.daily_caps.get(Spend.FEES_GWEI, funds))
        return min(self._terms.allowance_wei // _GWEI, spendable // 10)

    @cached_property
    def _left_gwei(self) -> int:
        return self._limit_gwei - self._store.spent_today(Spend.UNPAID_GWEI)


def _earned_wei(request: Request) -> int:
    """What the operators have got for it, or get if its poll settles."""
    if request.status.is_final:
        return request.fee_wei if request.status is Status.SETTLED and request.poll else 0
    return 0 if flaw_in(request.text) else request.fee_wei
