"""A measured figure beside its target."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Figure:
    """`basis` gives the raw measurements behind `value`, such as "1.62 s against 1.50 s"."""

    name: str
    value: float
    bound: Literal["at most", "at least"]
    target: float
    basis: str

    @property
    def holds(self) -> bool:
        return self.value <= self.target if self.bound == "at most" else self.value >= self.target
