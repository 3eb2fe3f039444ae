"""A phrase such as "next Tuesday morning" as a stretch of time in a place's zone."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from math import ceil

from agent.domain.calendar_days import add_months, days_of, weekday_beside
from agent.domain.errors import UnreadablePeriod
from agent.domain.period import PART_HOURS, DayPart, Grain, Period
from agent.domain.when import TimePhrase, When

_USUAL_HOURS = {"noon": 12, "afternoon": 15, "evening": 19, "night": 21}
_BREAKFAST = 7
_STILL_NIGHT = 4  # until this hour, "tonight" is the night under way
_DAY = timedelta(days=1)


def period_of(when: When | None, now: datetime) -> Period:
    """`now` carries the place's zone. Raises UnreadablePeriod."""
    if when is None:
        return Period(now, now, Grain.NOW)
    if not (phrases := when.phrases):
        raise UnreadablePeriod(when.words)
    try:
        return _single(phrases[0], now) if len(phrases) == 1 else _range(list(phrases), now)
    except (ValueError, OverflowError):  # 30 February, or a million years from now
        raise UnreadablePeriod(when.words) from None


def time_of_day(when: When) -> time:
    """The same on every day, as a briefing's is. Raises UnreadablePeriod."""
    phrases = when.phrases
    if len(phrases) != 1 or not phrases[0].has_time or phrases[0].has_day or phrases[0].has_amount:
        raise UnreadablePeriod(when.words)
    return clock_time(phrases[0])


def hours_of_day(when: When) -> tuple[int, int]:
    """From and until, the same on every day and widened to whole hours. Raises UnreadablePeriod."""
    phrases = when.phrases
    if any(phrase.has_day or phrase.has_amount for phrase in phrases):
        raise UnreadablePeriod(when.words)
    match phrases:
        case [TimePhrase(hour=None, edge=None, part=str(part))]:
            start, end = PART_HOURS[DayPart(part)]
        case [TimePhrase(hour=int(opening)), TimePhrase(hour=int(closing))]:
            first, last = _completed(*phrases)
            if not (first.clock or first.part) and 1 <= opening <= 4 and closing < 12:
                first = replace(first, clock="pm")
            if not (last.clock or last.part) and closing > opening:
                last = replace(last, clock=first.clock, part=first.part)
            start, end = clock_time(first).hour, clock_time(last).hour + bool(last.minute)
        case _:
            raise UnreadablePeriod(when.words)
    end = end % 24 or 24
    if start == end:
        raise UnreadablePeriod(when.words)
    return start, end


def clock_time(phrase: TimePhrase) -> time:
    if phrase.hour is None:
        return time(_USUAL_HOURS.get(phrase.part or "", _BREAKFAST))
    hour = _hour_of(replace(phrase, clock=phrase.clock or (None if phrase.part else "24h")))
    return time(*divmod((hour * 60 + phrase.minute) % (24 * 60), 60))


def nearer_half(said: time, known: time) -> time:
    """Of a time before noon and its twin after noon, the one that is nearer to another."""
    return min((said, said.replace(hour=said.hour + 12)), key=lambda one: abs(one.hour - known.hour))


def _hour_of(phrase: TimePhrase) -> int:
    """On the 24-hour clock, and past 24 for the small hours that end a night."""
    hour = phrase.hour or 0
    if hour > 12:
        return hour
    if phrase.part in (DayPart.EVENING, DayPart.NIGHT):
        is_after_midnight = phrase.clock == "am" or (phrase.clock != "pm" and hour % 12 < 5)
        return hour % 12 + (24 if is_after_midnight else 12)
    if phrase.clock == "pm" or phrase.part == DayPart.AFTERNOON:
        return hour % 12 + 12
    if phrase.clock == "am" or phrase.part == DayPart.SMALL_HOURS:
        return hour % 12
    # Few people ask about three in the morning without saying so.
    return hour + 12 if 1 <= hour <= 5 and not phrase.clock and phrase.part != DayPart.MORNING else hour


def _at(day: date, now: datetime, hours: int = 0, minutes: int = 0) -> datetime:
    return datetime.combine(day, time(), now.tzinfo) + timedelta(hours=hours, minutes=minutes)


def _whole_days(first: date, last: date, now: datetime, part: str | None = None) -> Period:
    grain = Grain.DAY if first == last else Grain.DAYS
    return Period(_at(first, now), _at(last + _DAY, now), grain, DayPart(part) if part else None)


def _single(phrase: TimePhrase, now: datetime) -> Period:
    if phrase.amount_seconds or (phrase.reach and not phrase.has_amount):
        return _by_the_clock(phrase, now)
    if phrase == TimePhrase(now=True):
        return Period(now, now, Grain.NOW)
    first, last = _counted_days(phrase, now) if phrase.has_amount else days_of(phrase, now)
    if phrase.near_weekday:
        first = last = weekday_beside(first, last, phrase.near_weekday, phrase.shift)
    elif phrase.shift:
        first = last = (last if phrase.shift > 0 else first) + phrase.shift * _DAY
    if first != last or not phrase.has_time:
        period = _whole_days(first, last, now, phrase.part)
    elif phrase.hour is not None:
        period = _moment(phrase, first, now)
    else:
        period = _part_of_day(phrase, first, now)
    return _open_ended(period, phrase.edge, now) if phrase.edge else period


def _by_the_clock(phrase: TimePhrase, now: datetime) -> Period:
    if phrase.has_day and phrase.days != 0 and not phrase.has_time:
        return _whole_days(*days_of(phrase, now), now)
    start = now
    if phrase.has_time:
        start = _single(replace(phrase, amount_seconds=0, amount_days=0, reach=None, edge=None), now).start
    amount = timedelta(days=phrase.amount_days, seconds=phrase.amount_seconds)
    sign = -1 if phrase.reach in ("ago", "past") else 1
    other = (start.astimezone(UTC) + sign * amount).astimezone(now.tzinfo)
    if phrase.reach in ("later", "ago") or not amount:
        return Period(other, other, Grain.MOMENT)
    return Period(start, other, Grain.HOURS) if sign > 0 else Period(other, start, Grain.HOURS)


def _counted_days(phrase: TimePhrase, now: datetime) -> tuple[date, date]:
    base = days_of(phrase, now)[0]
    sign = -1 if phrase.reach in ("ago", "past") else 1
    months, fraction = divmod(phrase.amount_months, 1)
    days = phrase.amount_days + 30 * fraction
    other = add_months(base, sign * int(months)) + timedelta(sign * ceil(days))
    if phrase.reach in ("later", "ago"):
        return other, other
    return (base, other - _DAY) if sign > 0 else (other, base - _DAY)


def _moment(phrase: TimePhrase, day: date, now: datetime) -> Period:
    hour = _hour_of(phrase)
    moment = _at(day, now, hour, phrase.minute)
    if hour >= 24 and not phrase.days and day == now.date() and moment - _DAY >= now:
        moment -= _DAY
    is_undated = not phrase.has_day and not phrase.has_amount
    passed = now.replace(second=0, microsecond=0)
    if phrase.tense == "past":
        moment -= _DAY * (is_undated and moment > now)
    elif moment < passed and (is_undated or phrase.days == 0):
        evening = moment + timedelta(hours=12)
        if not phrase.clock and not phrase.part and 0 < hour < 12 and evening >= passed:
            moment = evening
        elif is_undated:
            moment += _DAY
    return Period(moment, moment, Grain.MOMENT)


def _part_of_day(phrase: TimePhrase, day: date, now: datetime) -> Period:
    part = DayPart(phrase.part or "")
    first_hour, last_hour = PART_HOURS[part]
    is_undated = not phrase.has_day and not phrase.has_amount
    if phrase.tense == "past":
        day -= _DAY * (is_undated and now.hour < first_hour)
    elif part is DayPart.NIGHT and now.hour < _STILL_NIGHT and (is_undated or phrase.days == 0):
        day -= _DAY
    elif is_undated and now.hour >= last_hour:
        day += _DAY
    start, end = _at(day, now, first_hour), _at(day, now, last_hour)
    if start < now < end and (phrase.days or 0) >= 0 and phrase.tense != "past":
        start = now.replace(minute=0, second=0, microsecond=0)
    return Period(start, end, Grain.HOURS, part)


def _open_ended(period: Period, edge: str, now: datetime) -> Period:
    day = period.start.date()
    if period.grain in (Grain.DAY, Grain.DAYS):
        if edge == "after":
            return _whole_days(period.end.date(), period.end.date() + 2 * _DAY, now)
        if edge == "since":
            return _whole_days(min(day, now.date()), max(day, now.date()), now)
        last = day - _DAY if edge == "before" else period.end.date() - _DAY
        return _whole_days(now.date(), last, now) if last >= now.date() else period
    if edge == "since":
        return Period(period.start, now, Grain.HOURS) if period.start < now else period
    if edge == "after":
        start = period.start if period.part in (DayPart.EVENING, DayPart.NIGHT) else period.end
        return Period(start, max(_at(day + _DAY, now), start + timedelta(hours=6)), Grain.HOURS)
    start = now if edge == "until" or day == now.date() else _at(day, now)
    return Period(start, period.start, Grain.HOURS) if start < period.start else period


def _range(phrases: list[TimePhrase], now: datetime) -> Period:
    first, last = _completed(replace(phrases[0], edge=None), replace(phrases[-1], edge=None))
    opening = _single(first, now)
    # What the second end leaves unsaid is counted from the first: "Saturday to Monday", "10pm to 2am".
    is_relative = not last.has_amount and not replace(last, weekday=None).has_day
    is_relative = (is_relative and not (last.shift or last.near_weekday)) or last == TimePhrase(
        month=last.month, tense=last.tense, season=last.season
    )
    closing = _single(replace(last, tense=None), opening.start) if is_relative else _single(last, now)
    periods = [opening, closing, *(_single(phrase, now) for phrase in phrases[1:-1] if phrase.has_day)]
    start, end = min(period.start for period in periods), max(period.end for period in periods)
    if opening.grain in (Grain.DAY, Grain.DAYS) and closing.grain in (Grain.DAY, Grain.DAYS):
        return _whole_days(start.date(), end.date() - _DAY, now)
    if first.hour is None and first.part and first.part == last.part:
        return _whole_days(start.date(), max(opening.start, closing.start).date(), now, first.part)
    return Period(start, end, Grain.HOURS) if start < end else opening


def _completed(first: TimePhrase, last: TimePhrase) -> tuple[TimePhrase, TimePhrase]:
    """Each end with what only the other said: "2 to 4pm tomorrow", "15 to 18 March"."""
    if last.has_day and not first.has_day and not first.now and not first.has_amount:
        first = replace(last, hour=first.hour, minute=first.minute, clock=first.clock, part=first.part)
        last = TimePhrase(hour=last.hour, minute=last.minute, clock=last.clock, part=last.part)
    if first.weekday and last.weekday and first.weeks is None and first.weekday < last.weekday:
        first = replace(first, weeks=last.weeks)
    if first.day and last.day and first.day <= last.day:
        first = replace(first, month=first.month or last.month, year=first.year or last.year)
        last = replace(last, month=last.month or first.month, year=last.year or first.year)
    if first.hour is not None and last.hour is not None:
        is_bare = not first.clock and not first.part
        if is_bare and first.hour % 12 <= last.hour % 12:
            first = replace(first, clock=last.clock, part=last.part)
        elif is_bare and last.clock in ("am", "pm") and (first.hour or 0) <= 12:
            first = replace(first, clock="am" if last.clock == "pm" else "pm")  # "11 to 1pm"
    elif first.has_day and last.has_day and first.hour is None and last.hour is None and first.days != 0:
        first = replace(first, part=first.part or last.part)
    return first, last
