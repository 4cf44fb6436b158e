"""Worked facts: code reads the figures that a claim is about, and does the arithmetic. Pure, with no I/O."""

from oracle.facts.mismatch import figure_mismatch
from oracle.facts.working import work_out

__all__ = ["figure_mismatch", "work_out"]
