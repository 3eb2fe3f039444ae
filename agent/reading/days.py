"""The days that a reading comes to, by which readings are compared."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import lru_cache

from agent.domain.errors import UnreadablePeriod
from agent.domain.period import Grain
from agent.domain.question import Intent, Question
from agent.domain.resolving import period_of
from agent.domain.when import When

_WEEK, _FORECAST_DAYS = 7, 16


@lru_cache(maxsize=64)
def days_from_today(when: When | None, now: datetime) -> range:
    """Empty if it cannot be worked out. A night belongs to the day on which it begins."""
    try:
        period = period_of(when, now)
    except UnreadablePeriod:
        return range(0)
    last = max(period.start, period.end - timedelta(hours=7 if period.grain is Grain.HOURS else 1))
    return range((period.start.date() - now.date()).days, (last.date() - now.date()).days + 1)


def day_features(question: Question, previous: Question | None, now: datetime) -> Iterator[str]:
    """How far off its days are, and how they lie to those of the last question."""
    spans = [days_from_today(one.when, now) for one in question.targets]
    if not all(spans):
        yield "unreadable"
        return
    first, last = min(one[0] for one in spans), max(one[-1] for one in spans)
    if question.intent is Intent.USUAL:
        yield f"usual, soon:{0 <= first < _FORECAST_DAYS}, days:{min(last - first, 2)}"
        return
    reach = sum(first >= edge for edge in (-4 * _WEEK, -_WEEK, 0, 1, _WEEK, _FORECAST_DAYS))
    yield from (
        f"reach:{reach}",
        f"length:{sum(last - first >= edge for edge in (1, 2, _WEEK, _FORECAST_DAYS))}",
    )
    yield f"across today:{first < 0 < last}"
    if previous and previous.when and (before := days_from_today(previous.targets[-1].when, now)):
        lies = (
            ("same", (first, last) == (before[0], before[-1])),
            ("within", first in before and last in before),
            ("around", first <= before[0] and before[-1] <= last),
            ("just after", 0 < first - before[-1] <= 3),
            ("just before", 0 < before[0] - last <= 3),
            ("after", first > before[0]),
        )
        where = next((name for name, holds in lies if holds), "before")
        yield f"{where}, gone:{first < 0} and {before[0] < 0}"
