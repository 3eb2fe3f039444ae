"""First lines that describe the weather: in general, and its warmth, wind, humidity, sun and fog."""

from collections.abc import Callable

from agent.domain.period import Grain
from agent.domain.weather import advice, codes, thresholds
from agent.domain.weather.advice import Judgement
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.hazards import Threat
from agent.domain.weather.hours import Hour, summarise
from agent.domain.weather.wind import WindUnit
from agent.languages.locale import Locale, translatable
from agent.replies.units import whole
from agent.replies.weather import readings
from agent.replies.weather.sentences import Opening, cannot_tell, sentences, stated
from agent.replies.weather.timing import around, on_some_days, when, when_ahead, when_it_holds, when_late

# Most people call these a storm, and "no thunderstorms" would seem to deny them.
_STORMY = (Threat.GUSTS, Threat.GALE, Threat.BLIZZARD, Threat.RAIN)


def general(facts: WeatherFacts, locale: Locale) -> Opening:
    return _now_and_then(facts, locale, _conditions)._replace(describes=True)


def whole_period(facts: WeatherFacts, locale: Locale) -> str:
    """A sentence that describes the period, without the present reading."""
    return _described(facts, _conditions(facts, locale), locale) or cannot_tell(locale, when(facts, locale))


def temperature(facts: WeatherFacts, locale: Locale) -> Opening:
    def figures(facts: WeatherFacts, locale: Locale) -> str:
        summary = facts.summary
        return locale.clauses(readings.temperatures(summary, locale), readings.feels_like(summary, locale))

    return _now_and_then(facts, locale, figures)


def cold(facts: WeatherFacts, locale: Locale) -> Opening:
    felt = facts.summary_ahead.coldest_felt
    scale = (
        (thresholds.FROST, translatable("very cold {when}")),
        (thresholds.COLD, translatable("cold {when}")),
        (thresholds.COOL, translatable("cool rather than cold {when}")),
    )
    is_mild_by_day = facts.is_whole_days and (facts.summary_ahead.hottest_felt or 0) > thresholds.COOL
    if is_mild_by_day and advice.coat(felt) is Judgement.YES:
        return _warmth(translatable("cold early and late {when}"), felt, facts, locale)
    verdicts = (message for limit, message in scale if felt is not None and whole(felt) <= limit)
    return _warmth(next(verdicts, translatable("not cold {when}")), felt, facts, locale)


def hot(facts: WeatherFacts, locale: Locale) -> Opening:
    felt = facts.summary_ahead.hottest_felt
    scale = (
        (thresholds.HEAT, translatable("very hot {when}")),
        (thresholds.HOT, translatable("hot {when}")),
        (thresholds.WARM, translatable("warm rather than hot {when}")),
    )
    verdicts = (message for limit, message in scale if felt is not None and whole(felt) >= limit)
    return _warmth(next(verdicts, translatable("not hot {when}")), felt, facts, locale)


def wind(facts: WeatherFacts, locale: Locale) -> Opening:
    summary, time = facts.summary_ahead, when_late(facts, locale)
    strongest = max(summary.gusts or 0, summary.wind or 0)
    if summary.wind is None and summary.gusts is None:
        return Opening(cannot_tell(locale, time))
    if strongest >= thresholds.WIND:
        verdict = translatable("very windy {when}")
    elif strongest >= thresholds.WINDY:
        verdict = translatable("windy {when}")
    elif (summary.wind or 0) >= thresholds.BREEZE:
        verdict = translatable("breezy {when}")
    else:
        verdict = translatable("little wind {when}")
    steady = readings.wind(summary, locale)
    if summary.wind is not None and locale.wind is not WindUnit.BEAUFORT:
        steady = locale.say(
            "{wind} (force {force})", wind=steady, force=WindUnit.BEAUFORT.from_kmh(summary.wind)
        )
    peak = None
    if strongest >= thresholds.WINDY and any(hour.gusts != summary.gusts for hour in facts.ahead):
        peak = next((around(h.start, facts, locale) for h in facts.ahead if h.gusts == summary.gusts), None)
    return Opening(
        stated(
            locale,
            locale.say(verdict, when=time),
            steady,
            readings.gusts(summary, locale, at_least=0),
            peak and locale.say("strongest {times}", times=peak),
            _easing(facts, locale),
        )
    )


def _easing(facts: WeatherFacts, locale: Locale) -> str | None:
    """When a windy period has its last windy hour behind it."""
    windy = [at for at, hour in enumerate(facts.ahead) if (hour.gusts or 0) >= thresholds.WINDY]
    after = facts.ahead[windy[-1] + 1 :] if windy else ()
    if len(after) < 2 or after[0].gusts is None:
        return None
    return locale.say("easing {times}", times=around(after[0].start, facts, locale))


def humidity(facts: WeatherFacts, locale: Locale) -> Opening:
    summary, time = facts.summary, when(facts, locale)
    if summary.humidity is None:
        return Opening(cannot_tell(locale, time))
    if summary.humidity >= thresholds.HUMID:
        verdict = translatable("humid {when}")
    elif summary.humidity <= thresholds.DRY_AIR:
        verdict = translatable("dry air {when}")
    else:
        verdict = translatable("neither humid nor dry {when}")
    return Opening(stated(locale, locale.say(verdict, when=time), readings.humidity(summary, locale)))


def cloud(facts: WeatherFacts, locale: Locale) -> Opening:
    lit, sunny = advice.sunshine(facts)
    if len(lit) < 2 or readings.in_the_dark(facts.ahead, facts):
        return general(facts, locale)
    grey, time = len(lit) - sunny, when_late(facts, locale)
    if not grey:
        sky = readings.condition(summarise(lit).code, locale)
        return Opening(stated(locale, locale.say("not overcast {when}", when=time), sky))
    verdict = (
        translatable("mostly overcast {when}") if grey > sunny else translatable("overcast at times {when}")
    )
    count = locale.say("no sun in {grey} of {total} daylight hours", grey=grey, total=len(lit))
    return Opening(stated(locale, locale.say(verdict, when=time), count))


def sun(facts: WeatherFacts, locale: Locale) -> Opening:
    lit, sunny = advice.sunshine(facts)
    if len(lit) < 2:
        return general(facts, locale)
    if 3 * sunny >= 2 * len(lit):
        verdict = translatable("plenty of sun {when}")
    elif 4 * sunny >= len(lit):
        verdict = translatable("some sun {when}")
    else:
        verdict = translatable("little sun {when}") if sunny else translatable("no sun {when}")
    count = locale.say("sunshine in {sunny} of {total} daylight hours", sunny=sunny, total=len(lit))
    reason = count if sunny else readings.condition(summarise(lit).code, locale)
    return Opening(stated(locale, locale.say(verdict, when=when_late(facts, locale)), reason))


def fog(facts: WeatherFacts, locale: Locale) -> Opening:
    return _occurs(facts, locale, codes.FOG, translatable("foggy {when}"), translatable("no fog {when}"))


def storm(facts: WeatherFacts, locale: Locale) -> Opening:
    yes, no = translatable("thunder {when}"), translatable("no thunderstorms {when}")
    caveat = locale.say(
        "A forecast gives no typhoon, hurricane or tornado warnings: follow the official ones."
    )
    gusts = readings.gusts(facts.summary_ahead, locale, at_least=thresholds.WIND)
    if gusts or any(danger.threat in _STORMY for danger in facts.dangers):
        no = translatable("stormy {when}, though no thunder is forecast")
    return _occurs(facts, locale, codes.STORM, yes, no, gusts)._replace(lines=(caveat,))


def _occurs(
    facts: WeatherFacts, locale: Locale, kinds: frozenset[int], yes: str, no: str, instead: str | None = None
) -> Opening:
    """`instead` is what to tell in place of the sky, where it is dry."""

    def holds(hour: Hour) -> bool:
        return hour.code in kinds

    code = facts.summary_ahead.code
    if any(map(holds, facts.ahead)) or code in kinds:
        time, narrowed = when_it_holds(facts, locale, holds)
        times = readings.falling(narrowed.ahead, narrowed, locale, holds)
        return Opening(stated(locale, locale.say(yes, when=time), times))
    if code is None:
        return Opening(cannot_tell(locale, when(facts, locale)))
    time = when_ahead(facts, locale) if facts.earlier(holds) else when(facts, locale)
    reason = readings.falling(facts.ahead, facts, locale) or instead or readings.sky_ahead(facts, locale)
    return Opening(
        stated(locale, locale.say(no, when=time), None if facts.period.grain is Grain.DAYS else reason)
    )


def _warmth(verdict: str, felt: float | None, facts: WeatherFacts, locale: Locale) -> Opening:
    summary, time = facts.summary_ahead, when_late(facts, locale)
    if felt is None:
        return Opening(cannot_tell(locale, time))
    figures = readings.temperatures(summary, locale), readings.feels_like(summary, locale)
    return Opening(stated(locale, locale.say(verdict, when=time), *figures))


def _now_and_then(
    facts: WeatherFacts, locale: Locale, describe: Callable[[WeatherFacts, Locale], str]
) -> Opening:
    """The present reading and the whole day: a question about now or about today gets both."""
    period = facts.today if facts.period.grain is Grain.NOW else facts
    present = None
    if period.period.grain is Grain.DAY and period.is_under_way and facts.current:
        instant = facts.at_present()
        present = _described(instant, describe(instant, locale), locale)
    overall = _described(period, describe(period, locale), locale)
    return Opening(sentences(locale, present, overall) or cannot_tell(locale, when(facts, locale)))


def _described(facts: WeatherFacts, description: str, locale: Locale) -> str:
    return description and locale.say(
        "{when}: {description}.", when=when(facts, locale), description=description
    )


def _conditions(facts: WeatherFacts, locale: Locale) -> str:
    """The temperatures are the whole period's, and the sky and rain those still ahead."""
    hours, summary = facts.ahead, facts.summary_ahead
    gusts = readings.gusts(summary, locale, at_least=thresholds.WIND)
    gusts = None if gusts and facts.dangers else gusts  # a hazard leads, and the details have them
    temperatures = locale.clauses(readings.temperatures(facts.summary, locale), gusts)
    if facts.period.grain is Grain.DAYS:
        return locale.clauses(temperatures, _wet_days(facts, locale))
    is_dark = readings.in_the_dark(hours, facts)
    falling = readings.falling(hours, facts, locale) if summary.code in codes.WET else None
    if not falling:
        sky = readings.condition(summary.code, locale, is_dark)
        if sky and facts.summary.code in codes.WET and summary.code not in codes.WET:
            before = readings.condition(facts.summary.code, locale)
            sky = locale.say("{sky} after {kind} earlier", sky=sky, kind=before)
        return locale.clauses(sky, temperatures)
    is_mostly_dry = 2 * sum(hour.is_wet for hour in hours) < len(hours)
    sky = readings.condition(summary.sky, locale, is_dark) if is_mostly_dry else None
    return locale.clauses(falling, sky and locale.say("otherwise {sky}", sky=sky), temperatures)


def _wet_days(facts: WeatherFacts, locale: Locale) -> str | None:
    verdicts = [advice.wet(day.hours, day.summary) for day in facts.days]
    wet = [day for day, verdict in zip(facts.days, verdicts, strict=True) if verdict is Judgement.YES]
    if not wet:
        if all(verdict is Judgement.NO for verdict in verdicts):
            return locale.say("dry throughout")
        return None if Judgement.UNKNOWN in verdicts else locale.say("mostly dry")
    kind = readings.rain_or_snow([day.summary for day in wet], locale)
    if len(wet) == len(facts.days) > 1:
        return locale.say("{kind} each day", kind=kind)
    return locale.say(
        "{kind} {times}", kind=kind, times=on_some_days([day.date for day in wet], facts, locale)
    )
