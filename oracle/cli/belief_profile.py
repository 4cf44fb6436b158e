"""The `belief` commands that sum up many beliefs."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

import typer

from oracle.cli import options
from oracle.cli.belief_view import Context, opened
from oracle.cli.output import emit, say
from oracle.core.errors import InputError

if TYPE_CHECKING:
    from oracle.beliefs import Beliefs

Tag = Annotated[str, typer.Argument(help="The tag of a context.")]
_TOTALS = ("beliefs", "sources", "links", "mean_value", "mean_fragility")
_SHARES = ("unsourced", "single_origin", "contradicted", "fragile", "stale")


def report(as_json: options.Json = False, config: options.Config = None) -> None:
    """Show totals for all beliefs."""
    with opened(config) as beliefs:
        profile, contexts = _profile(beliefs, None), beliefs.contexts()
    totals = {name: profile[name] for name in _TOTALS + _SHARES}
    totals["contexts"] = {context or "": count for context, count in contexts.items()}
    if as_json:
        emit(totals)
    else:
        _show_columns({"": totals})


def fingerprint(
    context: Context = None, as_json: options.Json = False, config: options.Config = None
) -> None:
    """Show how carefully a set of beliefs is held.

    Rigor is the mean of three figures: density, which is full at 3 origins a belief; freshness, which
    is 1 - 6 x the mean staleness; and the share of beliefs with several origins. Calibration is 1 - 2
    x the share of overconfident beliefs, which have a value over 0.75 and fragility over 0.3. The
    overall score is the mean of rigor and calibration.
    """
    with opened(config) as beliefs:
        _show_profiles(beliefs, [context], as_json)


def compare(first: Tag, second: Tag, as_json: options.Json = False, config: options.Config = None) -> None:
    """Show two contexts' fingerprints side by side."""
    with opened(config) as beliefs:
        _show_profiles(beliefs, [first, second], as_json)


def _show_profiles(beliefs: "Beliefs", contexts: list[str | None], as_json: bool) -> None:
    profiles = {context: _profile(beliefs, context) for context in contexts}
    if as_json:
        for context, profile in profiles.items():
            emit({"context": context, **profile})
    else:
        _show_columns({context or "": profile for context, profile in profiles.items()})


def _profile(beliefs: "Beliefs", context: str | None) -> dict[str, Any]:
    profile = beliefs.fingerprint(context)
    if context and not profile.beliefs:
        raise InputError(f"context {context!r} has no beliefs. `verifyme belief report` lists the contexts.")
    return profile.to_json()


def _show_columns(profiles: Mapping[str, Mapping[str, Any]]) -> None:
    columns = [_flat(profile) for profile in profiles.values()]
    labels = list(dict.fromkeys(label for column in columns for label in column))
    width = max(map(len, labels))
    cell = max(10, *(len(heading) + 2 for heading in profiles))
    if any(profiles):
        say((" " * width + "".join(heading.rjust(cell) for heading in profiles), "bold"))
    for label in labels:
        numbers = (column.get(label, 0.0) for column in columns)
        shown = (f"{number:,}" if isinstance(number, int) else f"{number:.2f}" for number in numbers)
        say(label.ljust(width), *(text.rjust(cell) for text in shown))


def _flat(profile: Mapping[str, Any]) -> dict[str, float]:
    flat: dict[str, float] = {}
    for name, value in profile.items():
        label = name.replace("_", " ")
        if isinstance(value, dict):
            flat |= {f"{label}: {kind or '(none)'}": share for kind, share in value.items()}
        else:
            flat[label] = value
    return flat
