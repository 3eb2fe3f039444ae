"""Holidays whose date moves from year to year."""

from datetime import date, timedelta
from typing import cast

from borax.calendars.lunardate import LunarDate, TermUtils
from dateutil.easter import easter

_QINGMING = 6  # among the solar terms
# Lunar month and day, and days to add.
_LUNAR = {
    "spring_eve": (1, 1, -1),
    "spring": (1, 1, 0),
    "lantern": (1, 15, 0),
    "dragon_boat": (5, 5, 0),
    "qixi": (7, 7, 0),
    "mid_autumn": (8, 15, 0),
    "double_ninth": (9, 9, 0),
}


def feast_day(feast: str, year: int) -> date:
    """Raises ValueError for a year that the lunar tables lack."""
    if feast == "easter":
        return easter(year)
    if feast == "qingming":
        return cast(date, TermUtils.nth_term_day(year, _QINGMING))
    month, day, shift = _LUNAR[feast]
    return solar_day(year, month, day) + timedelta(shift)


def solar_day(year: int, month: int, day: int) -> date:
    """The date of a lunar day. Raises ValueError for one that the month lacks."""
    return cast(date, LunarDate(year, month, day).to_solar_date())
