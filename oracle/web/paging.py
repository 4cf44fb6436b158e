"""One numbered page of a long list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from fastapi import Query

ROWS_A_PAGE = 50
PageNumber = Annotated[int, Query(ge=1)]
Row = TypeVar("Row")


@dataclass(frozen=True)
class Paged(Generic[Row]):
    """`skipped` rows of the `total` come before these."""

    rows: Sequence[Row]
    total: int
    number: int
    skipped: int

    @property
    def has_more(self) -> bool:
        return self.skipped + len(self.rows) < self.total


def paged(
    read: Callable[[int, int], Sequence[Row]], total: int, number: int = 1, size: int = ROWS_A_PAGE
) -> Paged[Row]:
    """`read` takes a limit and an offset. A number past the end gives the last page, as lists shrink."""
    number = min(number, max(total - 1, 0) // size + 1)
    skipped = (number - 1) * size
    return Paged(read(size, skipped), total, number, skipped)
