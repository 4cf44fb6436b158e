"""How a belief's value and a source's weight come about, in words, for the command line and the pages."""

import datetime
from collections.abc import Iterator, Sequence

from oracle.beliefs.confidence import Inference, pull
from oracle.beliefs.graph import Belief, Step
from oracle.beliefs.guard import quoted
from oracle.beliefs.sources import HALF_LIFE_YEARS, Source, Stance
from oracle.core.text import plural

# Less than this does not show in two decimals.
_LEAST_SHOWN = 0.005
_PREMISES_NAMED = 10


def explain_weight(source: Source, on: datetime.date) -> str:
    if source.stance is Stance.QUALIFIES:
        return "It only qualifies the belief, and leaves its value alone."
    weight, now = source.weight, source.weight_on(on)
    if weight - now < _LEAST_SHOWN:
        return f"It counts with its full weight, {weight:.2f}."
    causes = [f"Its weight is {weight:.2f}, and it counts {now:.2f} today."]
    if source.independence < 1:
        causes.append(f"It is only {source.independence:.0%} independent.")
    if source.weight_on(datetime.date.min) - now >= _LEAST_SHOWN:
        causes.append(
            f"It is {source.age_years(on):.1f} years old, and a source of the type {source.type} "
            f"loses half its weight every {HALF_LIFE_YEARS[source.type]:g} years, down to a tenth."
        )
    return " ".join(causes)


def explain_value(steps: Sequence[Step]) -> list[str]:
    """`steps` are the belief and its premises, as `walk` gives them."""
    belief = steps[0].belief
    premises = [(step.inference, step.belief) for step in steps if step.depth == 1 and step.inference]
    lines = list(_from_sources(belief))
    if premises:
        effects = list(_from_premises(belief, premises))
        lines += effects[:_PREMISES_NAMED] or ["Its premises do not change that."]
        if len(effects) > _PREMISES_NAMED:
            lines.append(f"It is moved by {plural(len(effects) - _PREMISES_NAMED, 'more premise')}.")
        if effects:
            lines.append(f"That makes {belief.confidence.value:.2f}.")
    return lines


def _from_sources(belief: Belief) -> Iterator[str]:
    own = belief.own
    if not (own.support_count or own.contra_count):
        yield "No source counts for it or against it, which gives 0.50."
        return
    yield (
        f"Its sources alone give {own.value:.2f}, with {plural(own.support_count, 'origin')} for it "
        f"and {own.contra_count:,} against."
    )
    for stance, origins in ((Stance.SUPPORTS, own.support_count), (Stance.CONTRADICTS, own.contra_count)):
        if (count := sum(source.stance is stance for source in belief.sources)) > origins > 0:
            yield (
                f"The {count:,} sources {'for' if stance is Stance.SUPPORTS else 'against'} it have "
                f"{plural(origins, 'origin')}, and an origin counts once, at its strongest source."
            )
    if abs(own.fresh_value - own.value) >= _LEAST_SHOWN:
        yield f"Sources count for less as they age. If these were new, they would give {own.fresh_value:.2f}."


def _from_premises(belief: Belief, premises: Sequence[tuple[Inference, Belief]]) -> Iterator[str]:
    """The ceiling that holds it down, if one does, and then what drags it and what lifts it."""
    value = belief.confidence.value
    for inference, premise in premises:
        if inference is Inference.DEDUCTIVE and premise.confidence.value <= value:
            yield f"It is deduced from {quoted(premise)}, held at {value:.2f}, and cannot be surer than that."
    pulls = sorted(
        ((pull(kind, it.confidence.value), it) for kind, it in premises if kind is not Inference.DEDUCTIVE),
        key=lambda entry: entry[0],
    )
    for place, (change, premise) in enumerate(pulls, 1):
        if change <= -_LEAST_SHOWN or (change >= _LEAST_SHOWN and place == len(pulls)):
            effect = f"takes {-change:.2f} away" if change < 0 else f"adds {change:.2f}"
            yield f"It rests on {quoted(premise)}, held at {premise.confidence.value:.2f}, which {effect}."
