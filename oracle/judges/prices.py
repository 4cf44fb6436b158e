"""What a reply cost."""

import re
from dataclasses import dataclass

from oracle.core.reply import Reply

_SNAPSHOT_DATE = re.compile(r"-\d{4}-?\d\d-?\d\d$")


@dataclass(frozen=True, slots=True)
class Price:
    """US dollars for a million tokens."""

    input: float
    output: float


KNOWN_PRICES = {("openai", "gpt-6-luna"): Price(0.10, 0.50)}


def cost_usd(reply: Reply, price: Price | None = None) -> float | None:
    """By `price`, or else by the list price. None if neither is known; a local judge costs nothing."""
    if reply.provider == "local" or (reply.down and not reply.input_tokens):
        return 0.0
    price = price or KNOWN_PRICES.get((reply.provider, _SNAPSHOT_DATE.sub("", reply.model)))
    if price is None:
        return None
    return (reply.input_tokens * price.input + reply.output_tokens * price.output) / 1e6
