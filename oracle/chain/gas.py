"""The most gas that each kind of work takes. tests/peers/test_amsterdam.py holds these to measurements.

They are sized for the Amsterdam rules, where a new storage slot costs about 110,000 gas, five times
Prague's price. Gas that a transaction does not use is not charged.
"""

# EIP-7825. Amsterdam allows more for new state, but there a callback can draw on all gas above this.
MAX_TRANSACTION_GAS = 2**24

SLOT_GAS = 110_000
POLL_VOTE_GAS = 400_000
# Another operator's vote may land first, and make ours the one that settles.
POLL_VOTE_EXTRA_GAS = 330_000
_ADVANCE_GAS = 250_000


def verdict_gas(slot_gas: int = SLOT_GAS) -> int:
    return 50_000 + slot_gas


def advance_gas(callback_gas: int = 0) -> int:
    """For opening one request's poll, or for closing it and making its callback."""
    # A call is given at most 63/64 of the gas that is left (EIP-150).
    return _ADVANCE_GAS + callback_gas * 64 // 63


def with_margin(estimate: int, extra_gas: int = 0) -> int:
    """The limit to sign, as the state may change before the transaction is mined."""
    if estimate > MAX_TRANSACTION_GAS:
        return estimate  # More might not fit in a block.
    return min(estimate * 6 // 5 + extra_gas, MAX_TRANSACTION_GAS)
