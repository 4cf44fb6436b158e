"""How well a statement is known now: its sources, their age, its premises and its rivals."""

from oracle.beliefs.confidence import Confidence, Inference
from oracle.beliefs.fingerprint import Fingerprint
from oracle.beliefs.graph import Belief
from oracle.beliefs.guard import Advice, Guidance
from oracle.beliefs.sources import Source, SourceType, Stance
from oracle.beliefs.store import Beliefs

__all__ = [
    "Advice",
    "Belief",
    "Beliefs",
    "Confidence",
    "Fingerprint",
    "Guidance",
    "Inference",
    "Source",
    "SourceType",
    "Stance",
]
