"""What stands under a card's first line: the title, the readings, the caveats and the credit."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from math import ceil

from agent.chat import Card, Link
from agent.domain.period import Grain
from agent.domain.place import Place
from agent.domain.question import Focus
from agent.domain.weather import thresholds
from agent.domain.weather.facts import ABOUT_AIR, WeatherFacts
from agent.domain.weather.forecast import DAY, HOUR, Credit
from agent.domain.weather.hours import HourlySpell, Summary, summarise
from agent.domain.weather.spans import dates_of
from agent.languages.locale import Locale
from agent.replies import units
from agent.replies.weather import readings
from agent.replies.weather.sentences import line
from agent.replies.weather.timing import dated, hours_of

MOST_WORDED_DAYS = 10  # more would not fit a picture's caption
_MOST_HOUR_ROWS = 12
_ASTRONOMY = (Focus.SUNRISE, Focus.SUNSET, Focus.MOON)


def card(
    headline: str, title: str, lines: Iterable[str | None], credit: Credit | None, locale: Locale
) -> Card:
    made = Card(locale.tidy(headline), title, tuple(map(locale.tidy, filter(None, lines))))
    if credit is None:
        return made
    link = Link(credit.name, credit.url)
    thanks, links = locale.say("Weather data by {source}", source=link.label), [link]
    if credit.licence:
        links.append(Link(*credit.licence))
        thanks = locale.say(
            "Data from {source}, adapted ({licence})", source=link.label, licence=links[1].label
        )
    return replace(made, credit=thanks, links=tuple(links))


def also_credited(card: Card, other: Card) -> Card:
    """The card with the other's credit too, unless its own names all of those sources."""
    if set(other.links) <= set(card.links):
        return card
    links = tuple(dict.fromkeys((*card.links, *other.links)))
    return replace(card, credit=line(card.credit, other.credit), links=links)


def place_name(place: Place, locale: Locale) -> str:
    if place.stands_for:
        return locale.say(
            "{city}, for {area}", city=locale.name(place.name), area=locale.name(place.stands_for)
        )
    return locale.place(place)


def title(facts: WeatherFacts, locale: Locale, icon: str | None = None) -> str:
    if icon is None:
        icon = readings.icon(facts.summary_ahead.code, readings.in_the_dark(facts.ahead, facts))
    return f"{icon} {line(place_name(facts.place, locale), dated(facts, locale))}".lstrip()


def caveats(facts: WeatherFacts, locale: Locale) -> list[str]:
    found = []
    if facts.is_cut:
        days = dates_of(facts.period)
        first, last = locale.day(days[0]), locale.day(days[-1])
        found.append(
            locale.say("There is data for only part of that time: {first} to {last}.", first=first, last=last)
        )
    if facts.focus not in _ASTRONOMY:
        found += less_certain(facts, locale)
    if facts.focus not in (*_ASTRONOMY, *ABOUT_AIR):
        found += _gaps(facts, locale)
    return found + staleness(facts, locale)


def staleness(facts: WeatherFacts, locale: Locale) -> list[str]:
    if facts.age is None:
        return []
    return [locale.say("No fresh data is available: this is {age} old.", age=_age(facts.age, locale))]


def less_certain(facts: WeatherFacts, locale: Locale) -> list[str]:
    far = [day for day in dates_of(facts.period) if (day - facts.now.date()).days >= thresholds.FAR]
    if not far:
        return []
    if far[0] == facts.period.start.date():
        return [locale.say("That is a week or more ahead, so the forecast is less certain.")]
    return [locale.say("From {day} on, the forecast is less certain.", day=locale.day(far[0]))]


def _gaps(facts: WeatherFacts, locale: Locale) -> Iterator[str]:
    """What a source that has no past hours, or no hourly steps for later days, leaves out."""
    today, coarse_from = facts.forecast.day(facts.now.date()), facts.forecast.coarse_from
    uses_today = facts.period.start.date() == today.date or facts.focus is Focus.VERSUS_YESTERDAY
    if uses_today and today.hours and today.hours[0].start.hour > 1:  # a clock change can skip midnight
        first = locale.clock(today.hours[0].start)
        yield locale.say("Today's figures cover only the hours from {clock_time}.", clock_time=first)
    if coarse_from and facts.period.end > coarse_from:
        day = locale.day(coarse_from.astimezone(facts.now.tzinfo))
        yield locale.say(
            "From {day} on, times and amounts are rough: the data comes in six-hour steps.", day=day
        )


def details(facts: WeatherFacts, locale: Locale, headline: str = "", *, terse: bool = False) -> list[str]:
    """`terse` leaves out the conditions and temperatures, for a first line that has them."""
    if facts.period.grain is Grain.DAYS:
        return day_rows(facts, locale)
    is_today = facts.period.grain is Grain.NOW or (facts.period.grain is Grain.DAY and facts.is_under_way)
    if not (is_today and facts.current):
        return period_details(facts, locale, headline, terse=terse)
    now, today = summarise([facts.current]), facts.today
    sky = readings.condition(now.code, locale, not facts.forecast.is_daylight(facts.now))
    air = readings.humidity(now, locale), readings.wind(now, locale)
    rest = _rain_of(today, locale), readings.gusts(today.summary_ahead, locale)
    if terse:
        return [line(readings.feels_like(now, locale), *air), labelled(locale.say("today"), locale, *rest)]
    day = readings.sky_ahead(today, locale), readings.temperatures(today.summary, locale)
    return [
        labelled(locale.say("right now"), locale, *_warmth(now, sky, locale, terse)),
        line(*air),
        labelled(locale.say("today"), locale, *day, *rest),
    ]


def period_details(facts: WeatherFacts, locale: Locale, headline: str = "", *, terse: bool) -> list[str]:
    """Figures that the headline has in the same words are left out."""
    summary = facts.summary
    sky = readings.sky_ahead(facts, locale)
    *warmth, rain = (
        None if part and part != sky and _has(headline, part) else part
        for part in (*_warmth(summary, sky, locale, terse), _rain_of(facts, locale))
    )
    air = line(
        readings.humidity(summary, locale), readings.wind(summary, locale), readings.gusts(summary, locale)
    )
    is_short = terse or not any(warmth[1:])  # the sky alone makes no line
    return [line(*warmth, rain), air] if is_short else [line(*warmth), line(rain), air]


def _has(text: str, figure: str) -> bool:
    """Whether the text has that figure, and not just the end of a longer one."""
    return bool(re.search(rf"(?<![-–.,\d]){re.escape(figure)}", text, re.IGNORECASE))


def labelled(label: str, locale: Locale, *parts: str | None) -> str:
    text = line(*parts)
    return text and locale.say("{label}: {readings}", label=label, readings=text)


def row(
    label: str,
    summary: Summary,
    locale: Locale,
    *,
    is_dark: bool = False,
    worded: bool = True,
    is_day: bool = False,
) -> str:
    """One line of a list of days, hours or places."""
    graded = readings.rain_grade(summary.code, summary.precipitation, locale) if is_day else None
    may_rain = summary.chance is not None and summary.chance >= thresholds.RAIN_POSSIBLE
    figures = line(
        readings.temperatures(summary, locale),
        (graded or readings.condition(summary.code, locale, is_dark)) if worded else None,
        readings.amount(summary, locale) or (readings.chance(summary, locale) if may_rain else None),
    )
    parts = label, readings.icon(summary.code, is_dark), figures or locale.say("no forecast")
    return " ".join(filter(None, parts))


def day_rows(facts: WeatherFacts, locale: Locale) -> list[str]:
    worded = len(facts.days) <= MOST_WORDED_DAYS
    return [
        row(
            locale.day(day.date, "day_of_month"),
            day.summary,
            locale,
            is_dark=readings.in_the_dark(day.hours, facts),
            worded=worded,
            is_day=True,
        )
        for day in facts.days
    ]


def hour_rows(facts: WeatherFacts, locale: Locale) -> Sequence[str]:
    hours = facts.hours
    step = 1 if len(hours) <= _MOST_HOUR_ROWS else 3 * ceil(len(hours) / 27)
    rows = []
    for first in range(0, len(hours), step):
        block = HourlySpell(hours[first : first + step])
        label = hours_of(block, facts, locale) if step > 1 else locale.clock(block.start)
        if facts.period.end - facts.period.start > DAY + HOUR or (first and block.start.hour < step):
            label = f"{locale.short_weekday(block.start)} {label}"
        summary = summarise(block.hours)
        text = row(label, summary, locale, is_dark=readings.in_the_dark(block.hours, facts), worded=False)
        rows.append(line(text, None if summary.wind is None else units.wind_speed(summary.wind, locale)))
    return rows


def _rain_of(facts: WeatherFacts, locale: Locale) -> str | None:
    """The period's rain in words. Rain that is over is not passed off as rain to come."""
    fallen = facts.summary.precipitation
    if not fallen or facts.summary_ahead.precipitation != 0:
        return readings.precipitation(facts.summary, locale)
    earlier = locale.say("{amount} fell earlier", amount=units.rainfall(fallen, locale))
    return line(readings.precipitation(facts.summary_ahead, locale), earlier)


def _warmth(summary: Summary, sky: str | None, locale: Locale, terse: bool) -> list[str | None]:
    felt = readings.feels_like(summary, locale)
    return [felt] if terse else [sky, readings.temperatures(summary, locale), felt]


def _age(age: timedelta, locale: Locale) -> str:
    if age < 1.5 * HOUR:
        return locale.say_counted("{count} minute", "{count} minutes", round(age.total_seconds() / 60))
    return locale.say_counted("{count} hour", "{count} hours", round(age / HOUR))
