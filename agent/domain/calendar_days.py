"""The days that a mention names. Weeks begin on Monday."""

from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta

from agent.domain.feasts import feast_day, solar_day
from agent.domain.when import TimePhrase

_SATURDAY, _SUNDAY = 6, 7
_WEEKEND_ENDS = 18  # o'clock on Sunday; after it "the weekend" is the next one
# Unless the tense says otherwise, a date this recent is not next year's, nor a day next month's.
_RECENT_DATE, _RECENT_DAY = timedelta(days=31), timedelta(days=6)
_DAYS_OF_SPAN = {"weekend": (_SATURDAY, _SUNDAY), "workweek": (1, 5), "week": (1, _SUNDAY)}
_THIRDS = {"early": (1, 10), "middle": (11, 20), "late": (21, 31)}  # of a month


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def days_of(mention: TimePhrase, now: datetime) -> tuple[date, date]:
    """The first and the last. Raises ValueError for a day that does not exist."""
    today = now.date()
    if mention.days is not None:
        day = today + timedelta(mention.days)
    elif mention.feast or mention.day or mention.nth:
        day = _date(mention, today) + timedelta(weeks=mention.weeks_on)
        if mention.span in _DAYS_OF_SPAN:  # "the weekend of the 23rd"
            first, last = _DAYS_OF_SPAN[mention.span]
            return _monday(0, day) + timedelta(first - 1), _monday(0, day) + timedelta(last - 1)
    elif mention.weekday:
        day = _weekday(mention.weekday, mention, today)
    elif mention.month or mention.months is not None or mention.span in _THIRDS:
        return _month(mention, today)
    elif mention.span or mention.weeks is not None:
        return _week(mention, now)
    elif mention.year or mention.years is not None:
        year = mention.year or today.year + (mention.years or 0)
        return _cut_at(today, date(year, 1, 1), date(year, 12, 31), mention)
    else:
        day = today
    return day, day


def weekday_beside(first: date, last: date, weekday: int, side: int) -> date:
    """That weekday before those days, after them, or with a `side` of 0 in the week of the first."""
    if side > 0:
        return last + timedelta((weekday - last.isoweekday() - 1) % 7 + 1)
    if side < 0:
        return first - timedelta((first.isoweekday() - weekday - 1) % 7 + 1)
    return _monday(0, first) + timedelta(weekday - 1)


def _end(month: date) -> date:
    return add_months(month, 1) - timedelta(1)


def _cut_at(today: date, first: date, last: date, mention: TimePhrase) -> tuple[date, date]:
    """What is left of days that are under way, or in the past tense what is gone of them."""
    if not first <= today <= last:
        return first, last
    return (first, today) if mention.tense == "past" else (today, last)


def _month(mention: TimePhrase, today: date) -> tuple[date, date]:
    opening, closing = _THIRDS.get(mention.span or "", (1, 31))
    spans = [
        (month.replace(day=opening), month.replace(day=min(closing, _end(month).day)))
        for month in _months(mention, today)
    ]
    if not _is_pinned(mention):
        gone = [span for span in reversed(spans) if span[0] < today]
        spans = gone if mention.tense == "past" else [span for span in spans if span[1] >= today]
    return _cut_at(today, *spans[0], mention)


def _is_pinned(mention: TimePhrase) -> bool:
    return mention.year is not None or mention.years is not None or mention.months is not None


def _months(mention: TimePhrase, today: date) -> Iterator[date]:
    """The first of each month that may be meant, earliest first."""
    this_month = today.replace(day=1)
    if mention.months is not None:
        yield add_months(this_month, mention.months)
    elif _is_pinned(mention):
        yield date(mention.year or today.year + (mention.years or 0), mention.month or today.month, 1)
    elif mention.month or mention.feast:
        yield from (date(today.year + years, mention.month or 1, 1) for years in range(-2, 9))
    else:
        yield from (add_months(this_month, months) for months in range(-2, 4))


def _date(mention: TimePhrase, today: date) -> date:
    earliest = today
    if mention.tense == "recent" or (mention.day and not mention.feast and mention.tense is None):
        earliest -= _RECENT_DATE if mention.month or mention.feast else _RECENT_DAY
    months, looks_back = list(_months(mention, today)), mention.tense == "past"
    for month in reversed(months) if looks_back else months:
        with suppress(ValueError):
            day = _day_in(month, mention)
            if _is_pinned(mention) or (day <= today if looks_back else day >= earliest):
                return day
    raise ValueError("no such day")


def _day_in(month: date, mention: TimePhrase) -> date:
    if mention.nth and mention.weekday:
        first = 1 + (mention.weekday - month.isoweekday()) % 7
        return month.replace(day=first + 7 * (mention.nth - 1))
    if mention.feast == "lunar":
        return solar_day(month.year, month.month, mention.day or 1)
    if mention.day:
        return _end(month) if mention.day < 0 else month.replace(day=mention.day)
    return feast_day(mention.feast or "", month.year)


def _monday(weeks: int, today: date) -> date:
    return today + timedelta(weeks=weeks, days=-today.weekday())


def _weekday(weekday: int, mention: TimePhrase, today: date) -> date:
    weeks = mention.weeks
    if weeks is None and mention.tense == "past":
        return today - timedelta((today.isoweekday() - weekday - 1) % 7 + 1)
    if weeks is None and mention.tense == "next":
        return today + timedelta((weekday - today.isoweekday() - 1) % 7 + 1)
    if weeks is None or (weeks == 0 and today.isoweekday() == _SUNDAY):
        return today + timedelta((weekday - today.isoweekday()) % 7)
    if weeks == -1 and weekday < today.isoweekday() and today.isoweekday() == _SUNDAY:
        weeks = 0  # on Sunday, the week that is ending already counts as last week
    return _monday(weeks, today) + timedelta(weekday - 1)


def _week(mention: TimePhrase, now: datetime) -> tuple[date, date]:
    today, weeks = now.date(), mention.weeks or 0
    is_sunday = today.isoweekday() == _SUNDAY
    if mention.span == "weekend":
        first, last = _SATURDAY, _SUNDAY
        is_over = is_sunday and now.hour >= _WEEKEND_ENDS
    elif mention.span == "workweek":
        first, last = 1, _SATURDAY - 1
        is_over = today.isoweekday() >= _SATURDAY
    elif is_sunday and not weeks and mention.tense != "past":
        return today, today + timedelta(7)
    else:
        first, last, is_over = 1, _SUNDAY, False
    if mention.tense == "past":
        monday = _monday(weeks or -(today.isoweekday() < first), today)
    else:
        monday = _monday(weeks or is_over, today)
    return _cut_at(today, monday + timedelta(first - 1), monday + timedelta(last - 1), mention)
