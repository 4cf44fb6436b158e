import random

from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.claim import Claim
from oracle.wiring.evidence import build_researcher

DANUBE = Claim("The Danube flows through ten countries.")
FACT = "The Danube flows through ten countries, more than any other river."

_WORDS = "committee harbour budget weather orchard railway museum lantern granite meadow archive council"


def researcher(*fakes, ledger=None, fresh=False, providers=None, **evidence):
    settings = Settings.model_validate(
        {"search": [fake.settings for fake in fakes], "evidence": {"fetch_pages": False, **evidence}}
    )
    env = Environment({name: key for fake in fakes for name, key in fake.env.items()})
    return build_researcher(settings, env, ledger=ledger, fresh=fresh, providers=providers)


def filler(paragraphs, seed=0):
    """Prose on nothing that a test asks about, no two paragraphs alike."""
    pick = random.Random(seed)

    def sentence():
        return "The " + " ".join(pick.choices(_WORDS.split(), k=9)) + " was discussed."

    return "\n".join(" ".join(sentence() for _ in range(4)) for _ in range(paragraphs))


def texts(evidence):
    return [passage.text for passage in evidence.passages]
