"""Times that are counted from another: "the day after", "an hour later", "the last day"."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from agent.domain.when import TimePhrase, When

_NO_TIME: dict[str, Any] = {"part": None, "hour": None, "minute": 0, "clock": None, "edge": None}
_FRIDAY, _SUNDAY = 5, 7


@lru_cache(maxsize=64)
def days_only(phrase: TimePhrase) -> TimePhrase:
    return replace(phrase, **_NO_TIME)


def counted_from(anchor: When | None, phrase: TimePhrase) -> Iterable[TimePhrase]:
    """`anchor` is the time that was last spoken of."""
    if phrase.amount_seconds:
        return _hours_on(anchor, phrase)
    if phrase.weekday and not phrase.shift and anchor and any(one.edge == "until" for one in anchor.phrases):
        anchor = None  # the Friday of "until Tuesday" is the coming one
    return _days_on(anchor, phrase)


def _hours_on(anchor: When | None, phrase: TimePhrase) -> list[TimePhrase]:
    """For "an hour later": counted from the last time of day, or else from now."""
    if not (anchor and anchor.has_clock):
        return [replace(phrase, shift=0, reach="later" if phrase.shift > 0 else "ago")]
    minutes = phrase.shift * int(phrase.amount_seconds // 60)
    return [replace(one, minute=one.minute + minutes) for one in anchor.phrases]


def _outer_day(ends: Sequence[TimePhrase], is_last: bool) -> TimePhrase | None:
    """The first or the last day of a period. A single day may begin a stay, but does not tell its end."""
    if not ends:
        return None
    end = ends[-1 if is_last else 0]
    if end.span == "weekend":
        return replace(end, near_weekday=_SUNDAY if is_last else _SUNDAY - 1)
    if end.amount_days and end.reach in (None, "within"):
        start = replace(end, amount_days=0, reach=None) if end.has_day else TimePhrase(days=0)
        return replace(start, shift=start.shift + is_last * (int(end.amount_days) - 1))
    return end if len(ends) > 1 or not is_last else None


def _days_on(anchor: When | None, phrase: TimePhrase) -> Iterator[TimePhrase]:
    """For "the day after", "the two days after that" and "the weekend after"."""
    ends = [days_only(one) for one in anchor.phrases if one.has_day or one.amount_days] if anchor else []
    base = (ends or [TimePhrase(days=0)])[0 if phrase.shift < 0 else -1]
    hours = {name: getattr(phrase, name) for name in _NO_TIME}
    if phrase.nth:
        if day := _outer_day(ends, is_last=phrase.nth < 0):
            day = replace(day, shift=day.shift + phrase.shift, **hours)
            yield replace(day, amount_days=phrase.amount_days, reach=phrase.reach)
        return
    if phrase.weekday:
        if ends and not phrase.shift and phrase.weekday >= (ends[0].weekday or _SUNDAY + 1):
            base = ends[0]  # the Sunday of "Friday to Monday"
        is_told = (
            bool(ends) and base.days is None and not base.shift and base.weekday != phrase.weekday
        ) or bool(ends and phrase.shift)
        side = phrase.shift or int(base.span == "weekend" and phrase.weekday < _FRIDAY)
        is_later = phrase.shift or phrase.weekday > (base.weekday or 0)
        yield (
            replace(base, near_weekday=phrase.weekday, shift=side, **hours)
            if is_told and is_later
            else replace(phrase, shift=0)
        )
        return
    if phrase.weeks is not None and (base.day or base.feast):
        span = phrase.span or base.span
        yield replace(
            base, weeks_on=base.weeks_on + phrase.weeks, span=span, weekday=base.nth and base.weekday
        )
        return
    if phrase.weeks is not None:
        is_in_its_week = phrase.span == "weekend" and not base.span and (base.weekday or 0) <= _FRIDAY
        is_next_one = is_in_its_week and phrase.weeks > 0 and bool(base.weekday or base.days is not None)
        weeks = (base.weeks or 0) + phrase.weeks - is_next_one  # the weekend after a Friday is the next day
        is_whole = phrase.span is not None or not (base.weekday or base.span)
        yield replace(phrase, weeks=weeks) if is_whole else replace(base, weeks=weeks)
        return
    if base.near_weekday:
        yield replace(base, near_weekday=(base.near_weekday + phrase.shift - 1) % 7 + 1, **hours)
        return
    counts = sorted({phrase.shift, phrase.shift * int(phrase.amount_days or 1)})
    for shift in [max(counts, key=abs)] if phrase.reach == "later" else counts:
        if base.days is not None:
            yield replace(base, days=base.days + shift, **hours)
        else:
            yield replace(base, shift=base.shift + shift, **hours)
