import importlib

import pytest

from fuzz import HARNESSES


@pytest.mark.parametrize("name", HARNESSES)
def test_a_harness_finds_nothing_in_its_seeds_or_their_first_halves(name):
    harness = importlib.import_module(f"fuzz.{name}")
    seeds = harness.seeds()
    assert seeds
    assert harness.WORDS
    for seed in seeds:
        harness.check(seed)
        harness.check(seed[: len(seed) // 2])
