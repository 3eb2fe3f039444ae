"""An alert's threshold: a number, with or without its unit."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from agent.commands.arguments import Refused, Words
from agent.domain.subscriptions.rules import Hazard
from agent.domain.weather.wind import WindUnit
from agent.languages.locale import Locale, Units
from agent.reading.keywords import meaning_of

# A number beside a comma is half of a pair of coordinates, and a longer one is a postcode.
_NUMBER = re.compile(r"(?<!, )(?<!\S)[<>]?([-−]?\d{1,4}(?:\.\d+)?)([^\s\d:,.]*)(?!\S)")

_DEGREES: Mapping[str, Callable[[float], float]] = {"c": float, "f": lambda value: (value - 32) / 1.8}
_SPEEDS: Mapping[str, Callable[[float], float]] = {unit: unit.to_kmh for unit in WindUnit}


def _depths(millimetres: float) -> Mapping[str, Callable[[float], float]]:
    sizes = {"mm": 1, "cm": 10, "in": 25.4}
    return {unit: (size / millimetres).__mul__ for unit, size in sizes.items()}


@dataclass(frozen=True)
class _Limits:
    """What a hazard's threshold may be, and the units that it may be typed in."""

    least: float  # metric
    most: float
    to_metric: Mapping[str, Callable[[float], float]]
    imperial: str = ""  # the unit of a bare number, for those who chose imperial


_LIMITS = {
    Hazard.RAIN: _Limits(0.1, 100, _depths(1), "in"),
    Hazard.SNOW: _Limits(0.1, 30, _depths(10), "in"),
    Hazard.FROST: _Limits(-60, 60, _DEGREES, "f"),
    Hazard.HEAT: _Limits(-60, 60, _DEGREES, "f"),
    Hazard.WIND: _Limits(5, 250, _SPEEDS),
    Hazard.AIR: _Limits(1, 500, {}),
    Hazard.STORM: _Limits(5, 250, _SPEEDS),
    Hazard.ICE: _Limits(0.1, 100, _depths(1), "in"),
}
_HOURS_OF_A_TOTAL = 10  # at the most that falls in one
_UNITS = [f"unit_{unit}" for unit in (*_DEGREES, *_SPEEDS, *_depths(1), "degrees")]


@dataclass(frozen=True)
class Threshold:
    value: float
    unit: str = ""  # none means the person's own
    is_total: bool = False  # of a spell of rain or snow, and not of an hour

    def metric(self, hazard: Hazard, locale: Locale) -> float:
        """Raises Refused for a unit of another kind, or a value that no weather has."""
        limits = _LIMITS[hazard]
        own = limits.imperial if locale.units is Units.IMPERIAL else ""
        unit = self.unit or (locale.wind_unit if limits.to_metric is _SPEEDS else own)
        try:
            value = round(limits.to_metric[unit](self.value) if unit else self.value, 2)
        except (KeyError, ValueError):
            raise Refused from None
        if self.is_total and limits.imperial != "in":
            raise Refused
        if not limits.least <= value <= limits.most * (_HOURS_OF_A_TOTAL if self.is_total else 1):
            raise Refused
        return value


def take_threshold(words: Words) -> Threshold | None:
    """The first number that is no part of a time."""
    for number in _NUMBER.finditer(words.text):
        (start, end), text = number.span(), words.text
        before, after = text[:start].rstrip().rpartition(" ")[2], text[end:].lstrip().partition(" ")[0]
        if meaning_of(before, ("range", "range_start")) or meaning_of(after, ("range", "half_day")):
            continue
        unit = meaning_of(number[2], _UNITS)
        if number[2] and not unit:
            continue
        # Before a place, "in" is not an inch.
        is_preposition = meaning_of(after, ("unit_in",)) and len(after) == 2 and text[end:].strip() != after
        if not unit and not is_preposition and (unit := meaning_of(after, _UNITS)):
            end += len(after) + 1
        elif not unit and (unit := meaning_of(before, ("unit_beaufort",))):
            start -= len(before) + 1
        words.remove(start, end)
        words.keyword("beyond")
        name = (unit or "").removeprefix("unit_")
        is_total = bool(words.keyword("total"))
        return Threshold(float(number[1].replace("−", "-")), "" if name == "degrees" else name, is_total)
    return None
