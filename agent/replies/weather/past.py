"""Cards about weather that is over: in the past tense, with totals, and named as estimates."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby

from agent.chat import Card
from agent.domain.period import Grain
from agent.domain.question import Focus
from agent.domain.weather import codes, thresholds
from agent.domain.weather.forecast import Day
from agent.domain.weather.hours import Summary
from agent.domain.weather.past import LAST_TIME, PastFacts, froze, rain_in, rained, snowed
from agent.domain.weather.ranking import RANKED_AS, measure, ranked
from agent.domain.weather.spans import RANKING, dates_of
from agent.languages.locale import Locale, translatable
from agent.replies import units
from agent.replies.weather import layout, readings, timing
from agent.replies.weather.sentences import line, sentences, stated

_MOST_DAY_ROWS = 10
_FEWEST_DAYS_BY_MONTH = 45
_RECENT_DAYS = 90  # an older date is not clear without its year

# By the day's high, coldest first.
_WARMTH = (
    (thresholds.FROST, translatable("It was freezing {when}")),
    (thresholds.COLD, translatable("It was cold {when}")),
    (thresholds.COOL, translatable("It was cool {when}")),
    (thresholds.IDEAL_HIGH, translatable("It was mild {when}")),
    (thresholds.HOT, translatable("It was warm {when}")),
    (float("inf"), translatable("It was hot {when}")),
)
_WINNERS = {
    Focus.WARMEST: translatable("The warmest was {winner}"),
    Focus.COLDEST: translatable("The coldest was {winner}"),
    Focus.WETTEST: translatable("The wettest was {winner}"),
    Focus.DRIEST: translatable("The driest was {winner}"),
}
_LAST_TIMES = {
    Focus.LAST_RAIN: (translatable("It last rained {when}"), translatable("I found no rain since {day}")),
    Focus.LAST_SNOW: (translatable("It last snowed {when}"), translatable("I found no snow since {day}")),
    Focus.LAST_FROST: (
        translatable("The last frost was {when}"),
        translatable("I found no frost since {day}"),
    ),
}
_NOT_KEPT = (
    Focus.UV, Focus.SUNSCREEN, Focus.SNOW_DEPTH, Focus.VISIBILITY, Focus.PRESSURE, Focus.FOG, Focus.STORM,
    Focus.HAIL, Focus.TORNADO, Focus.FREEZING_RAIN,
)  # fmt: skip
# Reanalyses have no codes for these, so their absence proves nothing.
_SHOWN_BY_CODE = {Focus.FOG: codes.FOG, Focus.STORM: codes.STORM, Focus.FREEZING_RAIN: codes.FREEZING}


def past_cards(facts: Sequence[PastFacts], locale: Locale) -> list[Card]:
    return [*_comparison(facts, locale), *(_card(one, locale) for one in facts)]


def _card(facts: PastFacts, locale: Locale) -> Card:
    shown = facts
    if facts.summary.high is None or facts.summary.precipitation is None:
        headline = locale.say("I have no figures for the weather {when}.", when=_when(facts, locale))
    elif facts.focus in LAST_TIME:
        found = facts.days_when(LAST_TIME[facts.focus])
        shown = facts.on(found[-1].date) if found else facts
        headline = _last_time(facts, found[-1] if found else None, locale)
    else:
        headline = _ANSWERS.get(facts.focus, _general)(facts, locale)
    lines = [*_details(shown, locale), *_caveats(facts, locale), *layout.staleness(facts, locale)]
    return layout.card(headline, _title(shown, locale), lines, facts.forecast.credit, locale)


def _comparison(facts: Sequence[PastFacts], locale: Locale) -> Iterator[Card]:
    """Which of several places won, over the same time."""
    ranking = RANKED_AS.get(facts[0].focus)
    places = {locale.name(one.place.name): one.summary for one in facts}
    if ranking is None or len(places) < max(2, len(facts)):
        return
    order = ranked(places, ranking)
    if len(order) == len(places) and measure(places[order[0]], ranking) != measure(places[order[1]], ranking):
        yield Card(locale.tidy(_winner(order[0], places[order[0]], ranking, locale)))


def _general(facts: PastFacts, locale: Locale) -> str:
    summary, when = facts.summary, _when(facts, locale)
    verdict = locale.say(
        "It was {temperatures} {when}", temperatures=readings.temperatures(summary, locale), when=when
    )
    return stated(locale, locale.clauses(verdict, _fallen(facts, locale)))


def _rain(facts: PastFacts, locale: Locale) -> str:
    summary, when = facts.summary, _when(facts, locale)
    if rain_in(summary) < thresholds.RAIN_TOTAL and snowed(summary):
        return sentences(locale, locale.say("It fell as snow, not rain."), _snow(facts, locale))
    if not summary.precipitation:
        return stated(locale, locale.say("It did not rain {when}", when=when))
    amount = locale.say("about {amount}", amount=units.rainfall(rain_in(summary), locale))
    if not rained(summary):
        return stated(locale, locale.say("It hardly rained {when}", when=when), amount)
    verdict = locale.say("It rained {when}", when=when)
    return stated(
        locale, verdict, amount, _on_days(facts, rained, locale), readings.snowfall(summary, locale)
    )


def _snow(facts: PastFacts, locale: Locale) -> str:
    summary, when = facts.summary, _when(facts, locale)
    if summary.snowfall is None:
        return _not_kept(facts, locale)
    if not snowed(summary):
        return stated(locale, locale.say("It did not snow {when}", when=when))
    amount = locale.say("about {amount}", amount=units.snowfall(summary.snowfall, locale))
    return stated(locale, locale.say("It snowed {when}", when=when), amount, _on_days(facts, snowed, locale))


def _temperature(facts: PastFacts, locale: Locale) -> str:
    low, high = facts.summary.low, facts.summary.high
    if low is None or high is None or low == high:
        return _general(facts, locale)
    return locale.say(
        "The high {when} was {high}, and the low was {low}.",
        when=_when(facts, locale),
        high=units.temperature(high, locale),
        low=units.temperature(low, locale),
    )


def _warmth(facts: PastFacts, locale: Locale) -> str:
    high = (facts.mean_day if facts.period.grain is Grain.DAYS else facts.summary).high or 0
    verdict = next(words for limit, words in _WARMTH if high <= limit)
    return stated(
        locale, locale.say(verdict, when=_when(facts, locale)), readings.temperatures(facts.summary, locale)
    )


def _frost(facts: PastFacts, locale: Locale) -> str:
    when, low = _when(facts, locale), readings.temperatures(Summary(low=facts.summary.low), locale)
    if froze(facts.summary):
        return stated(locale, locale.say("It froze {when}", when=when), low, _on_days(facts, froze, locale))
    return stated(locale, locale.say("The air stayed above freezing {when}", when=when), low)


def _wind(facts: PastFacts, locale: Locale) -> str:
    if facts.summary.wind is None:
        return _not_kept(facts, locale)
    speed = units.wind_speed(facts.summary.wind, locale)
    verdict = locale.say("The wind reached {speed} {when}", speed=speed, when=_when(facts, locale))
    return stated(locale, locale.clauses(verdict, readings.gusts(facts.summary, locale, at_least=0)))


def _humidity(facts: PastFacts, locale: Locale) -> str:
    if facts.summary.humidity is None:
        return _not_kept(facts, locale)
    percent = units.percent(facts.summary.humidity)
    return locale.say("Humidity averaged {percent} {when}.", percent=percent, when=_when(facts, locale))


def _not_kept(facts: PastFacts, locale: Locale) -> str:
    kinds = _SHOWN_BY_CODE.get(facts.focus, ())
    if code := next((hour.code for hour in facts.hours if hour.code in kinds), None):
        kind = readings.condition(code, locale)
        return locale.say("The model shows {kind} {when}.", kind=kind, when=_when(facts, locale))
    return sentences(locale, locale.say("My past weather cannot tell that."), _general(facts, locale))


def _extreme(facts: PastFacts, locale: Locale) -> str:
    days = {day.date: day.summary for day in facts.known_days}
    if len({measure(summary, facts.focus) for summary in days.values()}) < 2:
        return _general(facts, locale)
    best = ranked(days, facts.focus)[0]
    return _winner(timing.dates_title([best], facts.now.date(), locale), days[best], facts.focus, locale)


def _winner(name: str, summary: Summary, ranking: Focus, locale: Locale) -> str:
    unit = units.rainfall if ranking in (Focus.WETTEST, Focus.DRIEST) else units.temperature
    figure = unit(measure(summary, ranking) or 0, locale)
    return stated(locale, locale.say(_WINNERS[ranking], winner=name), figure)


def _last_time(facts: PastFacts, day: Day | None, locale: Locale) -> str:
    happened, never = _LAST_TIMES[facts.focus]
    if day is None:
        return stated(locale, locale.say(never, day=locale.day(facts.period.start.date(), "date")))
    verdict = locale.say(happened, when=_when(facts.on(day.date), locale))
    ago = (facts.now.date() - day.date).days
    if ago > 1:
        verdict = locale.clauses(verdict, locale.say_counted("{count} day back", "{count} days back", ago))
    figures = {
        Focus.LAST_RAIN: units.rainfall(rain_in(day.summary), locale),
        Focus.LAST_SNOW: units.snowfall(day.summary.snowfall or 0, locale),
        Focus.LAST_FROST: units.temperature(day.summary.low or 0, locale),
    }
    return stated(locale, verdict, locale.say("about {amount}", amount=figures[facts.focus]))


_ANSWERS: Mapping[Focus, Callable[[PastFacts, Locale], str]] = {
    **dict.fromkeys((Focus.RAIN, Focus.UMBRELLA, Focus.RAIN_START, Focus.RAIN_STOP, Focus.FLOOD), _rain),
    **dict.fromkeys((Focus.SNOW, Focus.BLIZZARD), _snow),
    **dict.fromkeys((Focus.HOT, Focus.COLD, Focus.COAT), _warmth),
    **dict.fromkeys((Focus.WIND, Focus.CYCLONE), _wind),
    **dict.fromkeys(_NOT_KEPT, _not_kept),
    **dict.fromkeys(RANKING, _extreme),
    Focus.TEMPERATURE: _temperature,
    Focus.FROST: _frost,
    Focus.HUMIDITY: _humidity,
}


def _fallen(facts: PastFacts, locale: Locale) -> str:
    summary = facts.summary
    if not summary.precipitation:
        return locale.say("and dry")
    rain = locale.say("{amount} of rain", amount=units.rainfall(rain_in(summary), locale))
    snow = readings.snowfall(summary, locale)
    amounts = [snow] if snow and not rained(summary) else filter(None, (rain, snow))
    return locale.say("with about {amounts}", amounts=locale.together(amounts))


def _on_days(facts: PastFacts, happened: Callable[[Summary], bool], locale: Locale) -> str | None:
    count = len(facts.days_when(happened))
    if facts.period.grain is not Grain.DAYS or not count:
        return None
    return locale.say("on {some} of {all} days", some=count, all=len(facts.known_days))


def _details(facts: PastFacts, locale: Locale) -> Iterator[str]:
    summary = facts.summary
    air = readings.humidity(summary, locale), readings.wind(summary, locale), readings.gusts(summary, locale)
    if facts.period.grain is not Grain.DAYS:
        sky = readings.condition(summary.code, locale, readings.in_the_dark(facts.hours, facts))
        yield line(sky, readings.temperatures(summary, locale), readings.precipitation(summary, locale))
        yield line(*air)
        return
    if len(facts.days) <= _MOST_DAY_ROWS:
        yield from (
            _row(locale.day(day.date, "day_of_month"), day.summary, locale) for day in facts.known_days
        )
    elif len(facts.days) >= _FEWEST_DAYS_BY_MONTH and facts.focus not in LAST_TIME:
        for _, grouped in groupby(dates_of(facts.period), key=lambda day: day.month):
            days = list(grouped)
            yield _row(locale.month(days[0]), facts.on(days[0], len(days)).summary, locale)
    else:
        yield layout.labelled(
            locale.say("average day"), locale, readings.temperatures(facts.mean_day, locale)
        )
    totals = readings.temperatures(summary, locale), readings.precipitation(summary, locale)
    yield layout.labelled(locale.say("in all"), locale, *totals, air[-1])


def _row(label: str, summary: Summary, locale: Locale) -> str:
    return layout.row(label, summary, locale) if summary.high is not None else ""


def _caveats(facts: PastFacts, locale: Locale) -> Iterator[str]:
    missing = len(facts.days) - len(facts.known_days)
    if missing and facts.known_days and facts.period.grain is Grain.DAYS:
        yield locale.say_counted(
            "{count} day has no data, and is left out.",
            "{count} days have no data, and are left out.",
            missing,
        )
    if facts.is_cut:
        yield locale.say("This is only the part of that time that I have past weather for.")
    yield locale.say("Estimates from a weather model, not station records.")


def _when(facts: PastFacts, locale: Locale) -> str:
    days, today = dates_of(facts.period), facts.now.date()
    is_recent = (today - days[0]).days <= _RECENT_DAYS
    if not facts.is_whole_days or (is_recent and len(days) <= 2):
        return timing.when(facts, locale)
    form = "day_and_month_in_sentence" if is_recent else "date_in_sentence"
    first, last = (locale.day(day, form) for day in (days[0], days[-1]))
    if len(days) == 1:
        return locale.say("on {day_name}", day_name=first)
    return locale.say("from {first_day} to {last_day}", first_day=first, last_day=last)


def _title(facts: PastFacts, locale: Locale) -> str:
    days, today = dates_of(facts.period), facts.now.date()
    dated = timing.dates_title(days, today, locale)
    if facts.period.grain not in (Grain.DAY, Grain.DAYS):
        dated = timing.dated(facts, locale).replace(
            locale.day(days[0]), timing.dates_title(days[:1], today, locale)
        )
    icon = readings.icon(facts.summary.code, readings.in_the_dark(facts.hours, facts)) or "🗓"
    return f"{icon} {line(layout.place_name(facts.place, locale), dated)}"
