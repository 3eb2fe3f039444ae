"""Which of several places or days is the warmest, coldest, driest, wettest, windiest or calmest."""

from collections.abc import Mapping
from typing import TypeVar

from agent.domain.question import Focus
from agent.domain.weather.hours import Summary

Label = TypeVar("Label")

BY_WIND = (Focus.WINDIEST, Focus.CALMEST)
# What each focus ranks by, when it is asked of several places.
RANKED_AS = {
    **dict.fromkeys((Focus.WARMEST, Focus.HOT, Focus.TEMPERATURE), Focus.WARMEST),
    **dict.fromkeys((Focus.COLDEST, Focus.COLD), Focus.COLDEST),
    **dict.fromkeys((Focus.WETTEST, Focus.RAIN), Focus.WETTEST),
    **{focus: focus for focus in (Focus.DRIEST, *BY_WIND)},
}


def measure(summary: Summary, ranking: Focus) -> float | None:
    """The high for warmth, the low for cold, the amount for rain, the strongest steady wind for wind."""
    if ranking in BY_WIND:
        return summary.wind
    if ranking in (Focus.DRIEST, Focus.WETTEST):
        return summary.precipitation
    return summary.high if ranking is Focus.WARMEST else summary.low


def ranked(entries: Mapping[Label, Summary], ranking: Focus) -> list[Label]:
    """The winner first; the chance of rain settles a tie. An entry without the reading is left out."""
    sign = -1 if ranking in (Focus.WARMEST, Focus.WETTEST, Focus.WINDIEST) else 1
    keys = {
        label: (sign * value, sign * (summary.chance or 0) * (ranking in (Focus.DRIEST, Focus.WETTEST)))
        for label, summary in entries.items()
        if (value := measure(summary, ranking)) is not None
    }
    return sorted(keys, key=keys.__getitem__)
