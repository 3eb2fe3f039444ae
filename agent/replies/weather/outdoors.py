"""First lines for going outside: what to wear, frost, the sun's strength, washing, and the best hours."""

from bisect import bisect_right
from collections.abc import Sequence

from agent.period import Grain
from agent.replies import units
from agent.replies.voice import Voice, translatable
from agent.replies.weather import readings
from agent.replies.weather.layout import labelled, row
from agent.replies.weather.sentences import Answer, cannot_tell, clauses, line, stated
from agent.replies.weather.timing import (
    around,
    day_name,
    hours_of,
    on_day,
    on_days,
    spell_times,
    when,
    when_ahead,
)
from agent.weather import advice, windows
from agent.weather.advice import Verdict
from agent.weather.facts import WeatherFacts
from agent.weather.hours import Hour, Summary, spells, summarise
from agent.weather.windows import Flaw, Window

_UV_BAND_STARTS = (3, 6, 8, 11)  # the WHO's
_UV_BANDS = (
    translatable("UV is low {when}"),
    translatable("UV is moderate {when}"),
    translatable("UV is high {when}"),
    translatable("UV is very high {when}"),
    translatable("UV is extreme {when}"),
)
_FLAWS = {
    Flaw.WET: translatable("wet"),
    Flaw.WINDY: translatable("too windy"),
    Flaw.COLD: translatable("too cold"),
    Flaw.HOT: translatable("too hot"),
    Flaw.FOGGY: translatable("foggy"),
    Flaw.DARK: translatable("dark"),
}
_RUNNERS_UP = 2


def coat(facts: WeatherFacts, voice: Voice) -> Answer:
    summary = advice.waking_summary(facts)
    messages = {
        Verdict.YES: translatable("wear a warm coat {when}"),
        Verdict.MAYBE: translatable("take a jacket {when}"),
        Verdict.NO: translatable("no coat needed {when}"),
    }
    felt, time = summary.coldest_felt, when(facts, voice)
    if felt is None:
        return Answer(cannot_tell(voice, time))
    coldest = units.temperature(felt, voice)
    if facts.is_instant:
        reason = readings.feels_like(summary, voice) or coldest
    elif summary.feels_low is None:
        reason = voice.say("down to {temperature}", temperature=coldest)
    else:
        reason = voice.say("it feels like {temperature} at its coldest", temperature=coldest)
    verdict = voice.say(messages[advice.coat(felt)], when=time)
    rain = None if facts.period.grain is Grain.DAYS else readings.falling(facts.ahead, facts, voice)
    return Answer(stated(voice, verdict, reason, rain))


def frost(facts: WeatherFacts, voice: Voice) -> Answer:
    low = facts.summary_ahead.low
    time = when(facts, voice)
    if low is None:
        return Answer(cannot_tell(voice, time))
    messages = {
        Verdict.YES: translatable("frost {when}"),
        Verdict.MAYBE: translatable("ground frost is possible {when}"),
        Verdict.NO: translatable("no frost or ice {when}"),
    }
    verdict = advice.frost(facts.summary_ahead)
    message = messages[verdict]
    if verdict is not advice.frost(facts.summary):
        time = when_ahead(facts, voice)
    if advice.is_icy(facts.ahead, facts.forecast):
        message = translatable("roads may be icy {when}")
    reason = units.temperature(low, voice)
    if not facts.is_instant:
        reason = voice.say("down to {temperature}", temperature=reason)
        reason = _timed(reason, [hour for hour in facts.ahead if hour.temperature == low], facts, voice)
    return Answer(stated(voice, voice.say(message, when=time), reason))


def sunscreen(facts: WeatherFacts, voice: Voice) -> Answer:
    if advice.needs_sunscreen(facts.summary_ahead.uv):
        return _about_uv(voice.say("wear sunscreen {when}", when=when(facts, voice)), facts, voice)
    time = when_ahead(facts, voice) if advice.needs_sunscreen(facts.summary.uv) else when(facts, voice)
    return _about_uv(voice.say("no sunscreen needed {when}", when=time), facts, voice)


def uv(facts: WeatherFacts, voice: Voice) -> Answer:
    index = facts.summary_ahead.uv
    band = _UV_BANDS[bisect_right(_UV_BAND_STARTS, units.whole(index or 0))]
    time = when(facts, voice) if index == facts.summary.uv else when_ahead(facts, voice)
    return _about_uv(voice.say(band, when=time), facts, voice)


def laundry(facts: WeatherFacts, voice: Voice) -> Answer:
    time = when(facts, voice)
    if facts.period.grain is Grain.DAYS and (days := _drying_days(facts, voice)):
        return Answer(
            stated(voice, voice.say("washing will dry outside {when}", when=days), voice.say("no rain"))
        )
    hours, summary = _drying(facts.ahead, facts.summary_ahead, facts)
    verdict = advice.laundry(hours, summary)
    if verdict is Verdict.UNKNOWN:
        return Answer(cannot_tell(voice, time))
    if verdict is Verdict.NO:
        reason = readings.falling(hours, facts, voice) or readings.precipitation(summary, voice)
        return Answer(stated(voice, voice.say("dry the washing indoors {when}", when=time), reason))
    figures = readings.humidity(summary, voice), readings.temperatures(summary, voice)
    is_dark = bool(hours) and not advice.drying_hours(hours, facts.forecast)
    if verdict is Verdict.MAYBE or is_dark:
        headline = voice.say("washing will dry only slowly {when}", when=time)
        return Answer(stated(voice, headline, voice.say("no daylight") if is_dark else None, *figures))
    headline = voice.say("washing will dry outside {when}", when=time)
    dry = voice.say("no rain in daylight") if facts.is_whole_days and hours else voice.say("no rain")
    return Answer(stated(voice, headline, dry, *figures))


def best_window(facts: WeatherFacts, voice: Voice) -> Answer:
    time = when(facts, voice)
    ranked = windows.best_windows(facts)
    if not ranked:
        if not any(map(windows.can_be_judged, facts.ahead)):
            return Answer(cannot_tell(voice, time))
        length = windows.window_length(facts)
        return Answer(voice.say("No stretch of {length} h is left {when}.", length=length, when=time))
    best, *others = ranked
    summary = summarise(best.hours)
    times = f"{on_day(best.start.date(), facts, voice)} {hours_of(best, facts, voice)}"
    if best.flaws:
        flaws = voice.listing(voice.say(_FLAWS[flaw]) for flaw in best.flaws)
        is_dated = facts.period.grain is not Grain.DAY
        least_bad = times if is_dated else hours_of(best, facts, voice)
        reason = voice.say("even the best, {times}, is {flaws}", times=least_bad, flaws=flaws)
        headline = stated(voice, voice.say("no good time {when}", when=time), reason)
    else:
        sky = readings.condition(summary.code, voice, readings.in_the_dark(best.hours, facts))
        figures = readings.temperatures(summary, voice), readings.wind(summary, voice)
        headline = stated(voice, voice.say("the best time is {times}", times=times), sky, *figures)
    good = [window for window in others if not window.flaws][:_RUNNERS_UP]
    also = labelled(voice.say("also good"), voice, *(_named(window, facts, voice) for window in good))
    about = facts.on(best.start.date()) if facts.period.grain is Grain.DAYS else None
    if not best.flaws:
        return Answer(headline, about, (also,))
    figures = readings.feels_like(summary, voice), readings.gusts(summary, voice)
    return Answer(headline, about, (line(row(hours_of(best, facts, voice), summary, voice), *figures),))


def _named(window: Window, facts: WeatherFacts, voice: Voice) -> str:
    return f"{day_name(window.start.date(), facts, voice)} {hours_of(window, facts, voice)}"


def _about_uv(verdict: str, facts: WeatherFacts, voice: Voice) -> Answer:
    index = facts.summary_ahead.uv
    if index is None:
        return Answer(cannot_tell(voice, when(facts, voice)))
    if facts.is_instant or not units.whole(index):
        return Answer(stated(voice, verdict, voice.say("UV index {index}", index=units.whole(index))))
    reason = voice.say("UV index up to {index}", index=units.whole(index))
    lines = []
    if burning := spells(facts.ahead, lambda hour: advice.needs_sunscreen(hour.uv)):
        reason = _timed(reason, [hour for hour in facts.ahead if hour.uv == index], facts, voice)
        lines.append(voice.say("protect your skin {times}", times=spell_times(burning, facts, voice)))
    if facts.is_under_way and facts.current and facts.current.uv is not None:
        reason = clauses(voice, reason, voice.say("{index} at present", index=units.whole(facts.current.uv)))
    return Answer(stated(voice, verdict, reason), lines=tuple(lines))


def _timed(reading: str, peak: Sequence[Hour], facts: WeatherFacts, voice: Voice) -> str:
    """With its time, unless it holds for most of the period."""
    if not peak or 2 * len(peak) > len(facts.ahead):
        return reading
    return voice.say("{reading} {times}", reading=reading, times=around(peak[0].start, facts, voice))


def _drying(hours: Sequence[Hour], summary: Summary, facts: WeatherFacts) -> tuple[Sequence[Hour], Summary]:
    lit = advice.drying_hours(hours, facts.forecast) if facts.is_whole_days else ()
    return (lit, summarise(lit)) if lit else (hours, summary)


def _drying_days(facts: WeatherFacts, voice: Voice) -> str | None:
    ahead = set(facts.ahead)
    left = {day.date: [hour for hour in day.hours if hour in ahead] for day in facts.days}
    days = [
        day.date
        for day in facts.days
        if (not day.hours or advice.drying_hours(left[day.date], facts.forecast))
        and advice.laundry(*_drying(left[day.date], day.summary, facts)) is Verdict.YES
    ]
    if len(days) == len(facts.days):
        return when(facts, voice)
    return on_days(days, facts, voice) if days else None
