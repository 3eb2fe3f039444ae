"""Reading the times, hours and thresholds that /daily and /alert take."""

import re
from dataclasses import dataclass, replace

from agent.commands.request import Request
from agent.errors import UnreadablePeriod
from agent.language.periods import time_of_day
from agent.replies import units
from agent.replies.voice import Units
from agent.subscriptions.rules import Alert, Briefing, Hazard

_HOURS = re.compile(r"(?<![\d.,#])(\d{1,2})(?::00|[点點])? ?[-–~到至] ?(\d{1,2})(?::00|[点點])?(?![\d.:])")
# A number beside a comma is half of a pair of coordinates.
_THRESHOLD = re.compile(
    r"(?<!, )(?<!\S)[<>]?(-?\d+(?:\.\d+)?) ?(°?[cf]|°|度|mm|cm|in|km/?h|mph)?(?!\S)", re.IGNORECASE
)
_IMPERIAL_MARKS = ("f", "°f", "in", "mph")


@dataclass(frozen=True)
class _Scale:
    least: float  # metric
    most: float
    imperial_zero: float = 0
    imperial_step: float = 1  # imperial units in a metric one


_DEGREES = _Scale(-60, 60, units.degrees(0, Units.IMPERIAL), 1.8)
_SCALES = {
    Hazard.RAIN: _Scale(0.1, 100, imperial_step=units.depth(1, Units.IMPERIAL)),
    Hazard.SNOW: _Scale(0.1, 30, imperial_step=units.depth(10, Units.IMPERIAL)),
    Hazard.FROST: _DEGREES,
    Hazard.HEAT: _DEGREES,
    Hazard.WIND: _Scale(5, 250, imperial_step=units.speed(1, Units.IMPERIAL)),
    Hazard.AIR: _Scale(1, 500),
}


def read_briefing(request: Request) -> tuple[Briefing, str] | None:
    """The rule, and the words that are left for the place. None if there is no time of day."""
    days, request = request.take("weekdays", "everyday")
    query = request.services.reader.read_arguments(request.text)
    try:
        return Briefing(time_of_day(query.when or ""), days == "weekdays"), " ".join(query.places)
    except UnreadablePeriod:
        return None


def read_alert(request: Request) -> tuple[Alert, str] | None:
    """The rule, and the words that are left for the place. None if a part makes no sense."""
    kind, request = request.take(*Hazard)
    if kind is None:
        return None
    days, request = request.take("weekdays", "everyday")
    alert = Alert(Hazard(kind), weekdays=days == "weekdays")
    if hours := _HOURS.search(request.text):
        start, end = map(int, hours.groups())
        if start > 23 or end > 24 or start == end:
            return None
        alert, request = replace(alert, hours=(start, end)), _without(request, hours)
    if number := _THRESHOLD.search(request.text):
        scale, value, mark = _SCALES[alert.hazard], float(number[1]), (number[2] or "").lower()
        if mark in _IMPERIAL_MARKS or (mark in ("", "°", "度") and request.voice.units is Units.IMPERIAL):
            value = round((value - scale.imperial_zero) / scale.imperial_step, 2)
        if not scale.least <= value <= scale.most:
            return None
        alert, request = replace(alert, threshold=value), _without(request, number)
    return alert, request.text


def _without(request: Request, match: re.Match[str]) -> Request:
    rest = f"{request.text[: match.start()]} {request.text[match.end() :]}"
    return replace(request, text=" ".join(rest.split()))
