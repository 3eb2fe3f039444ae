"""When, in words. Days are the place's own, and no time is finer than the forecast's hours."""

from collections.abc import Callable, Sequence
from datetime import date, datetime, time

from agent.domain.period import DayPart, Grain
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.forecast import DAY, HOUR
from agent.domain.weather.hours import Hour, HourlySpell
from agent.domain.weather.spans import WEEK, dates_of
from agent.languages.locale import Locale, translatable

_NEAR_DAYS = {-1: translatable("yesterday"), 0: translatable("today"), 1: translatable("tomorrow")}
_PARTS = {
    DayPart.SMALL_HOURS: translatable("{day} in the small hours"),
    DayPart.MORNING: translatable("{day} morning"),
    DayPart.NOON: translatable("{day} around noon"),
    DayPart.AFTERNOON: translatable("{day} afternoon"),
    DayPart.EVENING: translatable("{day} evening"),
    DayPart.NIGHT: translatable("{day} night"),
}
_NAMED_PARTS = {
    (-1, DayPart.NIGHT): translatable("last night"),
    (0, DayPart.MORNING): translatable("this morning"),
    (0, DayPart.AFTERNOON): translatable("this afternoon"),
    (0, DayPart.EVENING): translatable("this evening"),
    (0, DayPart.NIGHT): translatable("tonight"),
}
_DAILY_PARTS = {
    DayPart.SMALL_HOURS: translatable("in the small hours {days}"),
    DayPart.MORNING: translatable("in the mornings {days}"),
    DayPart.NOON: translatable("around noon {days}"),
    DayPart.AFTERNOON: translatable("in the afternoons {days}"),
    DayPart.EVENING: translatable("in the evenings {days}"),
    DayPart.NIGHT: translatable("at night {days}"),
}
_MOST_SPELLS = 2
_MOST_DAYS_NAMED = 4
_LONGEST_NIGHT = 16 * HOUR


def day_name(day: date, facts: WeatherFacts, locale: Locale) -> str:
    """As in "tomorrow", "Saturday", or the date where a weekday could mean two days."""
    distance = (day - facts.now.date()).days
    if distance in _NEAR_DAYS:
        return locale.say(_NEAR_DAYS[distance])
    if 0 < distance < WEEK:
        return locale.day(day, "weekday_in_sentence")
    return locale.day(day, "day_in_sentence")


def on_day(day: date, facts: WeatherFacts, locale: Locale) -> str:
    name = day_name(day, facts, locale)
    return name if (day - facts.now.date()).days in _NEAR_DAYS else locale.say("on {day_name}", day_name=name)


def on_days(days: Sequence[date], facts: WeatherFacts, locale: Locale) -> str:
    return locale.together([on_day(days[0], facts, locale), *(day_name(d, facts, locale) for d in days[1:])])


def on_some_days(days: Sequence[date], facts: WeatherFacts, locale: Locale) -> str:
    """The days by name while they are few, and otherwise their count."""
    if len(days) <= _MOST_DAYS_NAMED:
        return on_days(days, facts, locale)
    return locale.say("on {day_count} of the days", day_count=len(days))


def when(facts: WeatherFacts, locale: Locale) -> str:
    period = facts.period
    if period.grain is Grain.NOW:
        return locale.say("right now")
    if period.grain is Grain.DAYS:
        days = _several_days(facts, locale)
        return locale.say(_DAILY_PARTS[period.part], days=days) if period.part else days
    day = on_day(period.start.date(), facts, locale)
    if period.grain is Grain.DAY:
        return day
    if period.grain is Grain.MOMENT:
        return locale.say("{day} at {clock_time}", day=day, clock_time=locale.clock(period.start))
    if period.part:
        distance = 0 if facts.is_under_way else (period.start.date() - facts.now.date()).days
        return locale.say(_NAMED_PARTS.get((distance, period.part), _PARTS[period.part]), day=day)
    if abs(period.start.timestamp() - facts.now.timestamp()) < 60:
        count = max(1, round((period.end.timestamp() - period.start.timestamp()) / 3600))
        return locale.say_counted("in the next hour", "in the next {count} hours", count)
    return locale.say("{day} {stretch}", day=day, stretch=_stretch(period.start, period.end, facts, locale))


def when_ahead(facts: WeatherFacts, locale: Locale) -> str:
    """The period in words, as "the rest of today" once some of its hours are over."""
    if facts.period.grain is Grain.DAY and len(facts.ahead) < len(facts.hours):
        return locale.say("for the rest of today")
    return when(facts, locale)


def when_late(facts: WeatherFacts, locale: Locale) -> str:
    """As `when_ahead`, but before noon the rest of today is simply today."""
    return when_ahead(facts, locale) if facts.now.hour >= 12 else when(facts, locale)


def when_it_holds(
    facts: WeatherFacts, locale: Locale, holds: Callable[[Hour], bool]
) -> tuple[str, WeatherFacts]:
    """The time in words, and its facts: narrowed to one day if the condition holds on only that one."""
    days = {hour.start.date() for hour in facts.ahead if holds(hour)}
    if facts.is_whole_days and facts.period.grain is Grain.DAYS and len(days) == 1:
        facts = facts.on(days.pop())
    return when(facts, locale), facts


def dated(facts: WeatherFacts, locale: Locale) -> str:
    """The period for a card's title."""
    period = facts.period
    first, *later = dates_of(period)
    if facts.is_instant:
        return f"{locale.day(first)} {locale.clock(period.start)}"
    if period.grain is not Grain.HOURS:
        return " – ".join(map(locale.day, (first, *later[-1:])))
    if not later or period.end - period.start <= _LONGEST_NIGHT:
        return f"{locale.day(first)} {_stretch(period.start, period.end, facts, locale)}"
    return " – ".join(f"{locale.day(end.date())} {locale.clock(end)}" for end in (period.start, period.end))


def dates_title(days: Sequence[date], today: date, locale: Locale) -> str:
    """The first and the last date, with the year unless it is this one."""
    form = "day" if days[0].year == days[-1].year == today.year else "date"
    return " – ".join(locale.day(day, form) for day in dict.fromkeys((days[0], days[-1])))


def around(moment: datetime, facts: WeatherFacts, locale: Locale) -> str:
    """As in "around 14:00", with the day where the question leaves it open."""
    clock = locale.say("around {clock_time}", clock_time=locale.clock(moment))
    return _with_day(clock, moment, facts, locale)


def day_around(moment: datetime, facts: WeatherFacts, locale: Locale) -> str:
    there = moment.astimezone(facts.now.tzinfo)
    day = on_day(there.date(), facts, locale)
    return locale.say("{day} around {clock_time}", day=day, clock_time=locale.clock(there))


def hours_of(spell: HourlySpell, facts: WeatherFacts, locale: Locale) -> str:
    return _stretch(spell.start, spell.end, facts, locale)


def spell_times(spells: Sequence[HourlySpell], facts: WeatherFacts, locale: Locale) -> str:
    if len(spells) <= _MOST_SPELLS:
        return locale.together(_spell_time(spell, facts, locale) for spell in spells)
    days = list(dict.fromkeys(hour.start.date() for spell in spells for hour in spell.hours))
    if facts.period.grain is Grain.DAYS and len(days) > 1:
        return on_some_days(days, facts, locale)
    whole = HourlySpell((spells[0].hours[0], spells[-1].hours[-1]))
    return locale.say("on and off {times}", times=_spell_time(whole, facts, locale))


def _several_days(facts: WeatherFacts, locale: Locale) -> str:
    days = dates_of(facts.period)
    if len(days) <= 2:
        return on_days(days, facts, locale)
    if days[0] == facts.now.date():
        return locale.say("over the next {day_count} days", day_count=len(days))
    is_far = (days[-1] - facts.now.date()).days >= WEEK
    first, last = (
        locale.day(day, "day_in_sentence") if is_far else day_name(day, facts, locale)
        for day in (days[0], days[-1])
    )
    return locale.say("from {first_day} to {last_day}", first_day=first, last_day=last)


def _spell_time(spell: HourlySpell, facts: WeatherFacts, locale: Locale) -> str:
    if facts.period.grain is Grain.DAY and spell.end - spell.start >= len(facts.hours) * HOUR:
        return locale.say("all day")
    return _with_day(hours_of(spell, facts, locale), spell.start, facts, locale)


def _with_day(text: str, moment: datetime, facts: WeatherFacts, locale: Locale) -> str:
    period = facts.period
    is_plain = period.grain is not Grain.DAYS and (period.part or moment.date() == period.start.date())
    return text if is_plain else f"{on_day(moment.date(), facts, locale)} {text}"


def _stretch(start: datetime, end: datetime, facts: WeatherFacts, locale: Locale) -> str:
    end = end.astimezone(facts.now.tzinfo)
    ends_the_day = end.time() == time()
    last_day, clock = (end.date() - DAY, locale.hour(24)) if ends_the_day else (end.date(), locale.clock(end))
    if last_day == start.date() or end - start <= _LONGEST_NIGHT:
        return f"{locale.clock(start)}–{clock}"
    day = day_name(last_day, facts, locale)
    return locale.say("{start} until {day} {end}", start=locale.clock(start), day=day, end=clock)
