"""When, in words. Days are the place's own, and no time is finer than the forecast's hours."""

from collections.abc import Callable, Sequence
from datetime import date, datetime, time

from agent.period import DayPart, Grain
from agent.replies.voice import Voice, translatable
from agent.replies.weather.sentences import together
from agent.weather.facts import WeatherFacts
from agent.weather.forecast import DAY, HOUR
from agent.weather.hours import Hour, Spell
from agent.weather.spans import WEEK, dates_of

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


def day_name(day: date, facts: WeatherFacts, voice: Voice) -> str:
    """As in "tomorrow", "Saturday", or the date where a weekday could mean two days."""
    distance = (day - facts.now.date()).days
    if distance in _NEAR_DAYS:
        return voice.say(_NEAR_DAYS[distance])
    if 0 < distance < WEEK:
        return voice.weekday(day) if voice.language == "en" else voice.short_weekday(day)  # 周六, as spoken
    return voice.day(day)


def on_day(day: date, facts: WeatherFacts, voice: Voice) -> str:
    name = day_name(day, facts, voice)
    return name if (day - facts.now.date()).days in _NEAR_DAYS else voice.say("on {day_name}", day_name=name)


def on_days(days: Sequence[date], facts: WeatherFacts, voice: Voice) -> str:
    return together(voice, [on_day(days[0], facts, voice), *(day_name(d, facts, voice) for d in days[1:])])


def on_some_days(days: Sequence[date], facts: WeatherFacts, voice: Voice) -> str:
    """By name while they are few."""
    if len(days) <= _MOST_DAYS_NAMED:
        return on_days(days, facts, voice)
    return voice.say("on {day_count} of the days", day_count=len(days))


def when(facts: WeatherFacts, voice: Voice) -> str:
    period = facts.period
    if period.grain is Grain.NOW:
        return voice.say("right now")
    if period.grain is Grain.DAYS:
        days = _several_days(facts, voice)
        return voice.say(_DAILY_PARTS[period.part], days=days) if period.part else days
    day = on_day(period.start.date(), facts, voice)
    if period.grain is Grain.DAY:
        return day
    if period.grain is Grain.MOMENT:
        return voice.say("{day} at {clock_time}", day=day, clock_time=voice.clock(period.start))
    if period.part:
        distance = 0 if facts.is_under_way else (period.start.date() - facts.now.date()).days
        return voice.say(_NAMED_PARTS.get((distance, period.part), _PARTS[period.part]), day=day)
    if abs(period.start.timestamp() - facts.now.timestamp()) < 60:
        count = max(1, round((period.end.timestamp() - period.start.timestamp()) / 3600))
        return voice.say_counted("in the next hour", "in the next {count} hours", count)
    return voice.say("{day} {stretch}", day=day, stretch=_stretch(period.start, period.end, facts, voice))


def when_ahead(facts: WeatherFacts, voice: Voice) -> str:
    """For a verdict that the hours already over might contradict."""
    if facts.period.grain is Grain.DAY and len(facts.ahead) < len(facts.hours):
        return voice.say("for the rest of today")
    return when(facts, voice)


def when_late(facts: WeatherFacts, voice: Voice) -> str:
    """In the morning, the rest of today is simply today."""
    return when_ahead(facts, voice) if facts.now.hour >= 12 else when(facts, voice)


def when_it_holds(
    facts: WeatherFacts, voice: Voice, holds: Callable[[Hour], bool]
) -> tuple[str, WeatherFacts]:
    """Of several days, the one on which it happens, if there is just one; and the facts for that time."""
    days = {hour.start.date() for hour in facts.ahead if holds(hour)}
    if facts.is_whole_days and facts.period.grain is Grain.DAYS and len(days) == 1:
        facts = facts.on(*days)
    return when(facts, voice), facts


def dated(facts: WeatherFacts, voice: Voice) -> str:
    """The period for a card's title."""
    period = facts.period
    first, *later = dates_of(period)
    if facts.is_instant:
        return f"{voice.day(first)} {voice.clock(period.start)}"
    if period.grain is not Grain.HOURS:
        return " – ".join(map(voice.day, (first, *later[-1:])))
    if not later or period.end - period.start <= _LONGEST_NIGHT:
        return f"{voice.day(first)} {_stretch(period.start, period.end, facts, voice)}"
    return " – ".join(f"{voice.day(end.date())} {voice.clock(end)}" for end in (period.start, period.end))


def around(moment: datetime, facts: WeatherFacts, voice: Voice) -> str:
    """As in "around 14:00", with the day where the question leaves it open."""
    clock = voice.say("around {clock_time}", clock_time=voice.clock(moment))
    return _with_day(clock, moment, facts, voice)


def day_around(moment: datetime, facts: WeatherFacts, voice: Voice) -> str:
    there = moment.astimezone(facts.now.tzinfo)
    day = on_day(there.date(), facts, voice)
    return voice.say("{day} around {clock_time}", day=day, clock_time=voice.clock(there))


def hours_of(spell: Spell, facts: WeatherFacts, voice: Voice) -> str:
    return _stretch(spell.start, spell.end, facts, voice)


def spell_times(spells: Sequence[Spell], facts: WeatherFacts, voice: Voice) -> str:
    if len(spells) <= _MOST_SPELLS:
        return together(voice, (_spell_time(spell, facts, voice) for spell in spells))
    days = list(dict.fromkeys(hour.start.date() for spell in spells for hour in spell.hours))
    if facts.period.grain is Grain.DAYS and len(days) > 1:
        return on_some_days(days, facts, voice)
    whole = Spell((spells[0].hours[0], spells[-1].hours[-1]))
    return voice.say("on and off {times}", times=_spell_time(whole, facts, voice))


def _several_days(facts: WeatherFacts, voice: Voice) -> str:
    days = dates_of(facts.period)
    if len(days) <= 2:
        return on_days(days, facts, voice)
    if days[0] == facts.now.date():
        return voice.say("over the next {day_count} days", day_count=len(days))
    is_far = (days[-1] - facts.now.date()).days >= WEEK
    first, last = (voice.day(day) if is_far else day_name(day, facts, voice) for day in (days[0], days[-1]))
    return voice.say("from {first_day} to {last_day}", first_day=first, last_day=last)


def _spell_time(spell: Spell, facts: WeatherFacts, voice: Voice) -> str:
    if facts.period.grain is Grain.DAY and spell.end - spell.start >= len(facts.hours) * HOUR:
        return voice.say("all day")
    return _with_day(hours_of(spell, facts, voice), spell.start, facts, voice)


def _with_day(text: str, moment: datetime, facts: WeatherFacts, voice: Voice) -> str:
    period = facts.period
    is_plain = period.grain is not Grain.DAYS and (period.part or moment.date() == period.start.date())
    return text if is_plain else f"{on_day(moment.date(), facts, voice)} {text}"


def _stretch(start: datetime, end: datetime, facts: WeatherFacts, voice: Voice) -> str:
    end = end.astimezone(facts.now.tzinfo)
    last_day, clock = (end.date() - DAY, "24:00") if end.time() == time() else (end.date(), voice.clock(end))
    if last_day == start.date() or end - start < DAY:
        return f"{voice.clock(start)}–{clock}"
    day = day_name(last_day, facts, voice)
    return voice.say("{start} until {day} {end}", start=voice.clock(start), day=day, end=clock)
