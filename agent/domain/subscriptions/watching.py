"""Whether the forecast for a watched day has changed enough to be worth a message."""

from enum import Enum, auto

from agent.domain.subscriptions.rules import Outlook
from agent.domain.weather import thresholds
from agent.domain.weather.forecast import Day
from agent.domain.weather.past import WET_DAY

DEGREES = 3  # °C, in the high or the low
RAIN_STEP = 10  # mm
GUST_STEP = 20  # km/h


class Change(Enum):
    TURNS_WET = auto()
    TURNS_DRY = auto()
    WETTER = auto()
    DRIER = auto()
    WARMER = auto()
    COLDER = auto()
    WINDIER = auto()
    CALMER = auto()


def outlook_of(day: Day) -> Outlook | None:
    summary = day.summary
    if day.hours and day.hours[0].start.hour > 1:
        return None  # the source has only the rest of the day
    if summary.low is None or summary.high is None or summary.precipitation is None:
        return None
    return Outlook(summary.low, summary.high, summary.precipitation, summary.gusts)


def changes(before: Outlook, after: Outlook) -> list[Change]:
    """What changed since the last message. Each needs a real step, so hovering at a limit is silent."""
    found = []
    rain = after.precipitation - before.precipitation
    if (before.precipitation >= WET_DAY) != (after.precipitation >= WET_DAY) and abs(rain) >= WET_DAY:
        found.append(Change.TURNS_WET if rain > 0 else Change.TURNS_DRY)
    elif abs(rain) >= RAIN_STEP:
        found.append(Change.WETTER if rain > 0 else Change.DRIER)
    warmth = max(after.high - before.high, after.low - before.low, key=abs)
    if abs(warmth) >= DEGREES:
        found.append(Change.WARMER if warmth > 0 else Change.COLDER)
    if before.gusts is not None and after.gusts is not None:
        gusts = after.gusts - before.gusts
        if abs(gusts) >= GUST_STEP and max(before.gusts, after.gusts) >= thresholds.WINDY:
            found.append(Change.WINDIER if gusts > 0 else Change.CALMER)
    return found
