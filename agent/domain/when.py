"""A time as it was said. It becomes a `Period` once the place, and so the zone, is known."""

from dataclasses import dataclass, field, replace
from datetime import date
from operator import attrgetter
from typing import Self

DAY_FIELDS = frozenset({"days", "weekday", "weeks", "day", "month", "months", "span", "feast"})
_SOUTHERN_SEASONS = -10  # degrees; nearer the equator, people who speak of summer mean the northern one
_days_of, _NO_DAY = attrgetter(*DAY_FIELDS), (None,) * len(DAY_FIELDS)


@dataclass(frozen=True)
class TimePhrase:
    """One end of a period, as it was said. docs/language.md lists the fields."""

    now: bool = False
    days: int | None = None
    weeks: int | None = None
    months: int | None = None
    years: int | None = None
    weekday: int | None = None
    nth: int | None = None
    day: int | None = None
    month: int | None = None
    year: int | None = None
    feast: str | None = None
    span: str | None = None
    season: bool = False  # its month is that of a season in the northern hemisphere
    part: str | None = None
    hour: int | None = None
    minute: int = 0
    clock: str | None = None
    edge: str | None = None
    reach: str | None = None
    amount_seconds: float = 0
    amount_days: float = 0
    amount_months: float = 0
    shift: int = 0  # days after the last that the rest names, or before the first
    weeks_on: int = 0  # from a date
    near_weekday: int | None = (
        None  # instead, this weekday: before or after by `shift`, else in the same week
    )
    tense: str | None = (
        None  # "past" or "future" picks between two Mondays; a "recent" feast may be just gone
    )

    @property
    def has_day(self) -> bool:
        return _days_of(self) != _NO_DAY

    @property
    def has_time(self) -> bool:
        return self.hour is not None or self.part is not None

    @property
    def has_amount(self) -> bool:
        return bool(self.amount_seconds or self.amount_days or self.amount_months)

    @property
    def looks_back(self) -> bool:
        steps = (self.days, self.weeks, self.months, self.years)
        return self.tense == "past" or self.reach in ("ago", "past") or any((step or 0) < 0 for step in steps)

    @property
    def is_relative(self) -> bool:
        """Whether it is counted from today, so that no tense can change it."""
        return self.has_amount or any(
            step is not None for step in (self.days, self.weeks, self.months, self.years)
        )


@dataclass(frozen=True)
class When:
    words: str  # only ever quoted
    phrases: tuple[TimePhrase, ...] = ()  # none if the words could not be read
    # The parts of `words` that a follow-up may keep while it changes the other.
    day_words: str = field(default="", compare=False)
    hour_words: str = field(default="", compare=False)

    @property
    def has_day(self) -> bool:
        return any(phrase.has_day or phrase.has_amount for phrase in self.phrases)

    @property
    def has_clock(self) -> bool:
        return any(phrase.hour is not None for phrase in self.phrases)

    @property
    def length_seconds(self) -> float:
        """Of "for two hours", but not of "in two hours"."""
        return sum(phrase.amount_seconds for phrase in self.phrases if not phrase.reach)

    @property
    def looks_back(self) -> bool:
        return any(phrase.looks_back for phrase in self.phrases[:1])

    @property
    def is_present(self) -> bool:
        """Now or today."""
        return bool(self.phrases) and all(phrase.now or phrase.days == 0 for phrase in self.phrases)

    def at_latitude(self, latitude: float) -> Self:
        """With a season's months as they are there."""
        phrases = (
            replace(one, month=(one.month + 5) % 12 + 1, season=False) if one.season and one.month else one
            for one in self.phrases
        )
        return replace(self, phrases=tuple(phrases)) if latitude < _SOUTHERN_SEASONS else self

    @classmethod
    def on(cls, day: date) -> Self:
        return cls(day.isoformat(), (TimePhrase(year=day.year, month=day.month, day=day.day),))
