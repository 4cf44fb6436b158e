"""The main job. `Pipeline` takes one claim from its evidence to its settlement: start reading there."""

from oracle.pipeline.checking import Pipeline, judge_claim
from oracle.pipeline.rounds import Unsigned

__all__ = ["Pipeline", "Unsigned", "judge_claim"]
