"""What stands under a card's first line: the title, the readings, the caveats and the credit."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from math import ceil

from agent.chat import Card, Link
from agent.period import Grain
from agent.places.place import Place
from agent.replies import units
from agent.replies.voice import Voice
from agent.replies.weather import readings
from agent.replies.weather.sentences import line, tidy
from agent.replies.weather.timing import dated, hours_of
from agent.weather import thresholds
from agent.weather.facts import WeatherFacts
from agent.weather.forecast import DAY, HOUR
from agent.weather.hours import Spell, Summary, summarise
from agent.weather.spans import dates_of

OPEN_METEO = Link("Open-Meteo.com", "https://open-meteo.com/")
_MOST_HOUR_ROWS = 12


def card(headline: str, title: str, lines: Iterable[str | None], voice: Voice) -> Card:
    credit = voice.say("Weather data by {source}", source=OPEN_METEO.label)
    return Card(tidy(headline), title, tuple(map(tidy, filter(None, lines))), credit, (OPEN_METEO,))


def place_name(place: Place, voice: Voice) -> str:
    if place.stands_for:
        return voice.say("{city}, for {area}", city=voice.name(place.name), area=voice.name(place.stands_for))
    return voice.place(place)


def title(facts: WeatherFacts, voice: Voice, icon: str | None = None) -> str:
    if icon is None:
        icon = readings.icon(facts.summary_ahead.code, readings.in_the_dark(facts.ahead, facts))
    return f"{icon} {line(place_name(facts.place, voice), dated(facts, voice))}".lstrip()


def caveats(facts: WeatherFacts, voice: Voice) -> list[str]:
    found = []
    if facts.is_cut:
        days = dates_of(facts.period)
        first, last = voice.day(days[0]), voice.day(days[-1])
        found.append(
            voice.say("There is data for only part of that time: {first} to {last}.", first=first, last=last)
        )
    if facts.age is not None:
        found.append(voice.say("No fresh data is available: this is {age} old.", age=_age(facts.age, voice)))
    return found


def details(facts: WeatherFacts, voice: Voice, *, terse: bool = False) -> list[str]:
    """`terse` leaves out the conditions and temperatures, for a first line that has them."""
    if facts.period.grain is Grain.DAYS:
        return day_rows(facts, voice)
    is_today = facts.period.grain is Grain.NOW or (facts.period.grain is Grain.DAY and facts.is_under_way)
    if not (is_today and facts.current):
        return period_details(facts, voice, terse=terse)
    now, today = summarise([facts.current]), facts.today
    sky = readings.condition(now.code, voice, not facts.forecast.is_daylight(facts.now))
    air = readings.humidity(now, voice), readings.wind(now, voice)
    rest = _rain_of(today, voice), readings.gusts(today.summary_ahead, voice)
    if terse:
        return [line(readings.feels_like(now, voice), *air), labelled(voice.say("today"), voice, *rest)]
    day = readings.sky_ahead(today, voice), readings.temperatures(today.summary, voice)
    return [
        labelled(voice.say("right now"), voice, *_warmth(now, sky, voice, terse)),
        line(*air),
        labelled(voice.say("today"), voice, *day, *rest),
    ]


def period_details(facts: WeatherFacts, voice: Voice, *, terse: bool) -> list[str]:
    summary = facts.summary
    warmth, rain = _warmth(summary, readings.sky_ahead(facts, voice), voice, terse), _rain_of(facts, voice)
    air = line(
        readings.humidity(summary, voice), readings.wind(summary, voice), readings.gusts(summary, voice)
    )
    return [line(*warmth, rain), air] if terse else [line(*warmth), line(rain), air]


def labelled(label: str, voice: Voice, *parts: str | None) -> str:
    text = line(*parts)
    return text and voice.say("{label}: {readings}", label=label, readings=text)


def row(label: str, summary: Summary, voice: Voice, *, is_dark: bool = False, worded: bool = True) -> str:
    """One line of a list of days, hours or places."""
    may_rain = summary.chance is not None and summary.chance >= thresholds.RAIN_POSSIBLE
    figures = line(
        readings.temperatures(summary, voice),
        readings.condition(summary.code, voice, is_dark) if worded else None,
        readings.amount(summary, voice) or (readings.chance(summary, voice) if may_rain else None),
    )
    parts = label, readings.icon(summary.code, is_dark), figures or voice.say("no forecast")
    return " ".join(filter(None, parts))


def day_rows(facts: WeatherFacts, voice: Voice) -> list[str]:
    worded = len(facts.days) <= 10  # more would not fit a picture's caption
    return [
        row(
            voice.say(
                "{weekday} {day_number}", weekday=voice.short_weekday(day.date), day_number=day.date.day
            ),
            day.summary,
            voice,
            is_dark=readings.in_the_dark(day.hours, facts),
            worded=worded,
        )
        for day in facts.days
    ]


def hour_rows(facts: WeatherFacts, voice: Voice) -> Sequence[str]:
    hours = facts.hours
    step = 1 if len(hours) <= _MOST_HOUR_ROWS else 3 * ceil(len(hours) / 27)
    rows = []
    for first in range(0, len(hours), step):
        block = Spell(hours[first : first + step])
        label = hours_of(block, facts, voice) if step > 1 else voice.clock(block.start)
        if facts.period.end - facts.period.start > DAY + HOUR or (first and block.start.hour < step):
            label = f"{voice.short_weekday(block.start)} {label}"
        summary = summarise(block.hours)
        text = row(label, summary, voice, is_dark=readings.in_the_dark(block.hours, facts), worded=False)
        rows.append(line(text, None if summary.wind is None else units.wind_speed(summary.wind, voice)))
    return rows


def _rain_of(facts: WeatherFacts, voice: Voice) -> str | None:
    """Rain that is over is not passed off as rain to come."""
    fallen = facts.summary.precipitation
    if not fallen or facts.summary_ahead.precipitation != 0:
        return readings.precipitation(facts.summary, voice)
    earlier = voice.say("{amount} fell earlier", amount=units.rainfall(fallen, voice))
    return line(readings.precipitation(facts.summary_ahead, voice), earlier)


def _warmth(summary: Summary, sky: str | None, voice: Voice, terse: bool) -> list[str | None]:
    felt = readings.feels_like(summary, voice)
    return [felt] if terse else [sky, readings.temperatures(summary, voice), felt]


def _age(age: timedelta, voice: Voice) -> str:
    if age < 1.5 * HOUR:
        return voice.say_counted("{count} minute", "{count} minutes", round(age.total_seconds() / 60))
    return voice.say_counted("{count} hour", "{count} hours", round(age / HOUR))
