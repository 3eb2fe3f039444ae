"""First lines that describe the weather: in general, and its warmth, wind, humidity, sun and fog."""

from bisect import bisect_right
from collections.abc import Callable

from agent.period import Grain
from agent.replies.units import whole
from agent.replies.voice import Voice, translatable
from agent.replies.weather import readings
from agent.replies.weather.sentences import Answer, cannot_tell, clauses, sentences, stated
from agent.replies.weather.timing import around, on_some_days, when, when_ahead, when_it_holds, when_late
from agent.weather import advice, codes, thresholds
from agent.weather.advice import Verdict
from agent.weather.facts import WeatherFacts
from agent.weather.forecast import HOUR
from agent.weather.hours import Hour, summarise

_BEAUFORT = (1, 6, 12, 20, 29, 39, 50, 62, 75, 89, 103, 118)  # km/h at which each force begins


def general(facts: WeatherFacts, voice: Voice) -> Answer:
    return _now_and_then(facts, voice, _conditions)._replace(describes=True)


def whole_period(facts: WeatherFacts, voice: Voice) -> str:
    """Without the present reading."""
    return _described(facts, _conditions(facts, voice), voice) or cannot_tell(voice, when(facts, voice))


def temperature(facts: WeatherFacts, voice: Voice) -> Answer:
    def figures(facts: WeatherFacts, voice: Voice) -> str:
        summary = facts.summary
        return clauses(voice, readings.temperatures(summary, voice), readings.feels_like(summary, voice))

    return _now_and_then(facts, voice, figures)


def cold(facts: WeatherFacts, voice: Voice) -> Answer:
    felt = facts.summary_ahead.coldest_felt
    scale = (
        (thresholds.FROST, translatable("very cold {when}")),
        (thresholds.COLD, translatable("cold {when}")),
        (thresholds.COOL, translatable("cool rather than cold {when}")),
    )
    is_mild_by_day = facts.is_whole_days and (facts.summary_ahead.hottest_felt or 0) > thresholds.COOL
    if is_mild_by_day and advice.coat(felt) is Verdict.YES:
        return _warmth(translatable("cold early and late {when}"), felt, facts, voice)
    verdicts = (message for limit, message in scale if felt is not None and whole(felt) <= limit)
    return _warmth(next(verdicts, translatable("not cold {when}")), felt, facts, voice)


def hot(facts: WeatherFacts, voice: Voice) -> Answer:
    felt = facts.summary_ahead.hottest_felt
    scale = (
        (thresholds.HEAT, translatable("very hot {when}")),
        (thresholds.HOT, translatable("hot {when}")),
        (thresholds.WARM, translatable("warm rather than hot {when}")),
    )
    verdicts = (message for limit, message in scale if felt is not None and whole(felt) >= limit)
    return _warmth(next(verdicts, translatable("not hot {when}")), felt, facts, voice)


def wind(facts: WeatherFacts, voice: Voice) -> Answer:
    summary, time = facts.summary_ahead, when_late(facts, voice)
    strongest = max(summary.gusts or 0, summary.wind or 0)
    if summary.wind is None and summary.gusts is None:
        return Answer(cannot_tell(voice, time))
    if strongest >= thresholds.WIND:
        verdict = translatable("very windy {when}")
    elif strongest >= thresholds.WINDY:
        verdict = translatable("windy {when}")
    elif (summary.wind or 0) >= thresholds.BREEZE:
        verdict = translatable("breezy {when}")
    else:
        verdict = translatable("little wind {when}")
    steady = readings.wind(summary, voice)
    if summary.wind is not None:
        steady = voice.say("{wind} (force {force})", wind=steady, force=bisect_right(_BEAUFORT, summary.wind))
    peak = None
    if strongest >= thresholds.WINDY and any(hour.gusts != summary.gusts for hour in facts.ahead):
        peak = next((around(h.start, facts, voice) for h in facts.ahead if h.gusts == summary.gusts), None)
    return Answer(
        stated(
            voice,
            voice.say(verdict, when=time),
            steady,
            readings.gusts(summary, voice, at_least=0),
            peak and voice.say("strongest {times}", times=peak),
        )
    )


def humidity(facts: WeatherFacts, voice: Voice) -> Answer:
    summary, time = facts.summary, when(facts, voice)
    if summary.humidity is None:
        return Answer(cannot_tell(voice, time))
    if summary.humidity >= thresholds.HUMID:
        verdict = translatable("humid {when}")
    elif summary.humidity <= thresholds.DRY_AIR:
        verdict = translatable("dry air {when}")
    else:
        verdict = translatable("neither humid nor dry {when}")
    return Answer(stated(voice, voice.say(verdict, when=time), readings.humidity(summary, voice)))


def _daylight_ahead(facts: WeatherFacts) -> tuple[list[Hour], int]:
    """The hours of daylight whose sky is known, and how many of them have some sun."""
    is_daylight = facts.forecast.is_daylight
    lit = [hour for hour in facts.ahead if hour.code is not None and is_daylight(hour.start + HOUR / 2)]
    return lit, sum(hour.code in codes.SKY and hour.code != codes.OVERCAST for hour in lit)


def cloud(facts: WeatherFacts, voice: Voice) -> Answer:
    lit, sunny = _daylight_ahead(facts)
    if len(lit) < 2:
        return general(facts, voice)
    grey, time = len(lit) - sunny, when_late(facts, voice)
    if not grey:
        sky = readings.condition(summarise(lit).code, voice)
        return Answer(stated(voice, voice.say("not overcast {when}", when=time), sky))
    verdict = (
        translatable("mostly overcast {when}") if grey > sunny else translatable("overcast at times {when}")
    )
    count = voice.say("no sun in {grey} of {total} daylight hours", grey=grey, total=len(lit))
    return Answer(stated(voice, voice.say(verdict, when=time), count))


def sun(facts: WeatherFacts, voice: Voice) -> Answer:
    lit, sunny = _daylight_ahead(facts)
    if len(lit) < 2:
        return general(facts, voice)
    if 3 * sunny >= 2 * len(lit):
        verdict = translatable("plenty of sun {when}")
    elif 4 * sunny >= len(lit):
        verdict = translatable("some sun {when}")
    else:
        verdict = translatable("little sun {when}") if sunny else translatable("no sun {when}")
    count = voice.say("sunshine in {sunny} of {total} daylight hours", sunny=sunny, total=len(lit))
    reason = count if sunny else readings.condition(summarise(lit).code, voice)
    return Answer(stated(voice, voice.say(verdict, when=when_late(facts, voice)), reason))


def fog(facts: WeatherFacts, voice: Voice) -> Answer:
    return _occurs(facts, voice, codes.FOG, translatable("foggy {when}"), translatable("no fog {when}"))


def storm(facts: WeatherFacts, voice: Voice) -> Answer:
    yes, no = translatable("thunder {when}"), translatable("no thunderstorms {when}")
    caveat = voice.say("I have no typhoon, hurricane or tornado warnings: follow the official ones.")
    return _occurs(facts, voice, codes.STORM, yes, no)._replace(lines=(caveat,))


def _occurs(facts: WeatherFacts, voice: Voice, kinds: frozenset[int], yes: str, no: str) -> Answer:
    def holds(hour: Hour) -> bool:
        return hour.code in kinds

    code = facts.summary_ahead.code
    if any(map(holds, facts.ahead)) or code in kinds:
        time, narrowed = when_it_holds(facts, voice, holds)
        times = readings.falling(narrowed.ahead, narrowed, voice, holds)
        return Answer(stated(voice, voice.say(yes, when=time), times))
    if code is None:
        return Answer(cannot_tell(voice, when(facts, voice)))
    time = when_ahead(facts, voice) if facts.earlier(holds) else when(facts, voice)
    reason = readings.falling(facts.ahead, facts, voice) or readings.sky_ahead(facts, voice)
    return Answer(
        stated(voice, voice.say(no, when=time), None if facts.period.grain is Grain.DAYS else reason)
    )


def _warmth(verdict: str, felt: float | None, facts: WeatherFacts, voice: Voice) -> Answer:
    summary, time = facts.summary_ahead, when_late(facts, voice)
    if felt is None:
        return Answer(cannot_tell(voice, time))
    figures = readings.temperatures(summary, voice), readings.feels_like(summary, voice)
    return Answer(stated(voice, voice.say(verdict, when=time), *figures))


def _now_and_then(
    facts: WeatherFacts, voice: Voice, describe: Callable[[WeatherFacts, Voice], str]
) -> Answer:
    """A question about now, or about today, gets both."""
    period = facts.today if facts.period.grain is Grain.NOW else facts
    present = None
    if period.period.grain is Grain.DAY and period.is_under_way and facts.current:
        instant = facts.at_present()
        present = _described(instant, describe(instant, voice), voice)
    overall = _described(period, describe(period, voice), voice)
    return Answer(sentences(voice, present, overall) or cannot_tell(voice, when(facts, voice)))


def _described(facts: WeatherFacts, description: str, voice: Voice) -> str:
    return description and voice.say(
        "{when}: {description}.", when=when(facts, voice), description=description
    )


def _conditions(facts: WeatherFacts, voice: Voice) -> str:
    """The temperatures are the whole period's, and the sky and rain those still ahead."""
    hours, summary = facts.ahead, facts.summary_ahead
    temperatures = readings.temperatures(facts.summary, voice)
    if facts.period.grain is Grain.DAYS:
        return clauses(voice, temperatures, _wet_days(facts, voice))
    is_dark = readings.in_the_dark(hours, facts)
    falling = readings.falling(hours, facts, voice) if summary.code in codes.WET else None
    if not falling:
        sky = readings.condition(summary.code, voice, is_dark)
        if sky and facts.summary.code in codes.WET and summary.code not in codes.WET:
            before = readings.condition(facts.summary.code, voice)
            sky = voice.say("{sky} after {kind} earlier", sky=sky, kind=before)
        return clauses(voice, sky, temperatures)
    is_mostly_dry = 2 * sum(hour.is_wet for hour in hours) < len(hours)
    sky = readings.condition(summary.sky, voice, is_dark) if is_mostly_dry else None
    return clauses(voice, falling, sky and voice.say("otherwise {sky}", sky=sky), temperatures)


def _wet_days(facts: WeatherFacts, voice: Voice) -> str | None:
    verdicts = [advice.wet(day.hours, day.summary) for day in facts.days]
    wet = [day for day, verdict in zip(facts.days, verdicts, strict=True) if verdict is Verdict.YES]
    if not wet:
        if all(verdict is Verdict.NO for verdict in verdicts):
            return voice.say("dry throughout")
        return None if Verdict.UNKNOWN in verdicts else voice.say("mostly dry")
    kind = readings.rain_or_snow([day.summary for day in wet], voice)
    return voice.say("{kind} {times}", kind=kind, times=on_some_days([day.date for day in wet], facts, voice))
