"""What a transaction offers for its gas, always under the operator's cap."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from oracle.chain.networks import gwei
from oracle.core.errors import OutageError


@dataclass(frozen=True, slots=True)
class GasPrices:
    """On a chain without EIP-1559, `base_fee_wei` is the gas price and there is no tip."""

    base_fee_wei: int
    tip_wei: int | None


@dataclass(frozen=True, slots=True)
class Fees:
    max_fee_wei: int
    tip_wei: int | None

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> "Fees":
        return cls(fields.get("maxFeePerGas", fields.get("gasPrice")), fields.get("maxPriorityFeePerGas"))

    def as_fields(self) -> dict[str, int]:
        if self.tip_wei is None:
            return {"gasPrice": self.max_fee_wei}
        return {"maxFeePerGas": self.max_fee_wei, "maxPriorityFeePerGas": self.tip_wei}


def highest_price_wei(prices: GasPrices, cap_wei: int) -> int:
    """Room for the base fee to double, which takes six full blocks."""
    if prices.tip_wei is None:
        return min(prices.base_fee_wei, cap_wei)
    return min(2 * prices.base_fee_wei + prices.tip_wei, cap_wei)


def first_offer(prices: GasPrices, cap_wei: int) -> Fees:
    if prices.base_fee_wei > cap_wei:
        raise OutageError(
            f"Gas costs {gwei(prices.base_fee_wei)}, over the cap of {gwei(cap_wei)}. "
            "Try again later, or raise chain.max_fee_gwei."
        )
    max_fee = highest_price_wei(prices, cap_wei)
    return Fees(max_fee, None if prices.tip_wei is None else min(prices.tip_wei, max_fee))


def raised_offer(old: Fees, prices: GasPrices, cap_wei: int) -> Fees:
    """Nodes take a replacement only if both of its fees are at least a tenth higher."""
    fresh = first_offer(prices, cap_wei)
    max_fee = max(_raised(old.max_fee_wei), fresh.max_fee_wei)
    if max_fee > cap_wei:
        raise OutageError(
            f"The waiting transaction's offer of {gwei(old.max_fee_wei)} cannot be raised "
            f"under the cap of {gwei(cap_wei)}. Try again later, or raise chain.max_fee_gwei."
        )
    return Fees(max_fee, None if old.tip_wei is None else max(_raised(old.tip_wei), fresh.tip_wei or 0))


def most_wei(fields: Mapping[str, Any]) -> int:
    """The most that a transaction's gas can cost."""
    return int(fields["gas"]) * Fees.of(fields).max_fee_wei


def _raised(wei: int) -> int:
    return wei * 9 // 8 + 1
