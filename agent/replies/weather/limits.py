"""First lines for "will it drop below 10?" and "will the wind stay under 15?"."""

from dataclasses import replace

from agent.domain.question import Focus, Limit
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.wind import WindUnit
from agent.languages.locale import Locale, Units, translatable
from agent.replies import units
from agent.replies.weather import readings
from agent.replies.weather.sentences import Opening, cannot_tell, stated
from agent.replies.weather.timing import when_late

_DEGREES = {"c": Units.METRIC, "f": Units.IMPERIAL}
_OF_WARMTH = (Focus.TEMPERATURE, Focus.HOT, Focus.COLD, Focus.FROST)


def against_limit(facts: WeatherFacts, locale: Locale) -> Opening | None:
    """None without a limit, or with one that is of something else."""
    limit = facts.limit
    if limit and facts.focus in _OF_WARMTH and limit.unit in ("", *_DEGREES):
        return _temperature(facts, limit, locale)
    if limit and facts.focus is Focus.WIND and limit.unit in ("", *WindUnit):
        return _wind(facts, limit, locale)
    return None


def _temperature(facts: WeatherFacts, limit: Limit, locale: Locale) -> Opening:
    """Judged by the rounded figures, so that the verdict agrees with those beside it."""
    summary, time = facts.summary_ahead, when_late(facts, locale)
    if summary.low is None or summary.high is None:
        return Opening(cannot_tell(locale, time))
    scale = _DEGREES.get(limit.unit, locale.units)
    low, high = (units.whole(units.degrees(one, scale)) for one in (summary.low, summary.high))
    if high < limit.value:
        verdict = translatable("it stays below {limit} {when}")
    elif low > limit.value:
        verdict = translatable("it stays above {limit} {when}")
    elif limit.is_below:
        dips = translatable("it drops below {limit} at times {when}")
        verdict = dips if low < limit.value else translatable("it does not drop below {limit} {when}")
    else:
        passes = translatable("it goes above {limit} at times {when}")
        verdict = passes if high > limit.value else translatable("it does not go above {limit} {when}")
    figure = f"{locale.number(limit.value)}{units.degree_unit(scale)}"
    said = locale.say(verdict, limit=figure, when=time)
    return Opening(stated(locale, said, readings.temperatures(summary, locale)))


def _wind(facts: WeatherFacts, limit: Limit, locale: Locale) -> Opening:
    summary, time = facts.summary_ahead, when_late(facts, locale)
    if summary.wind is None:
        return Opening(cannot_tell(locale, time))
    unit = WindUnit(limit.unit) if limit.unit else locale.wind_unit
    wind, gusts = (units.whole(unit.from_kmh(one)) for one in (summary.wind, summary.gusts or summary.wind))
    if wind > limit.value:
        verdict = translatable("the wind goes above {limit} {when}")
    elif gusts > limit.value:
        verdict = translatable("only gusts go above {limit} {when}")
    else:
        verdict = translatable("the wind does not go above {limit} {when}")
    own = replace(locale, wind=unit)
    said = locale.say(verdict, limit=units.wind_speed(unit.to_kmh(limit.value), own), when=time)
    return Opening(
        stated(locale, said, readings.wind(summary, own), readings.gusts(summary, own, at_least=0))
    )
